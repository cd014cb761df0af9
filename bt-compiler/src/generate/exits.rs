//! The statement that ends a block.

use std::collections::BTreeMap;

use proc_macro2::TokenStream;
use quote::quote;

use super::jumps::Writer;
use super::number;
use super::site::Site;
use crate::ir::{Exit, RegionId, Target, Way};

impl Writer<'_> {
    pub fn exit(&mut self, exit: &Exit<'_>, site: &Site<'_>) -> TokenStream {
        match exit {
            Exit::Jump(target) => self.jump(*target),
            Exit::Branch { condition, yes, no } => {
                let (condition, yes, no) = (site.expr(condition), self.jump(*yes), self.jump(*no));
                match (yes.is_empty(), no.is_empty()) {
                    (_, true) => quote!(if #condition { #yes }),
                    (true, false) => quote!(if !#condition { #no }),
                    (false, false) => quote!(if #condition { #yes } else { #no }),
                }
            }
            Exit::IfSome { option, then, some, none } => {
                let then = site.clone().ops(std::slice::from_ref(then));
                let (some, none) = (self.jump(*some), self.jump(*none));
                let arms = quote!(__bt::Some(__value) => { #then #some } __bt::None => { #none });
                match_on(&site.expr(option), &arms)
            }
            Exit::Status { status, success, failure, running } => {
                let [success, failure, running] =
                    [success, failure, running].map(|way| self.jump(*way));
                let arms = quote! {
                    __bt::Success => { #success }
                    __bt::Failure => { #failure }
                    __bt::Running => { #running }
                };
                match_on(&site.expr(status), &arms)
            }
            Exit::Switch { index, ways, otherwise } => {
                let ways =
                    ways.iter().copied().enumerate().filter(|(_, target)| target != otherwise);
                let (arms, otherwise) =
                    (self.arms(&ways.collect::<Vec<_>>()), self.jump(*otherwise));
                match_on(&site.expr(index), &quote!(#arms _ => { #otherwise }))
            }
            Exit::Resume { region, ways, otherwise, is_full_table } => {
                let place = site.with_region(*region, |state| quote!(__bt::Region::place(#state)));
                let arms = self.resume(*region, ways, *otherwise, *is_full_table);
                quote!(match #place { #arms })
            }
        }
    }

    /// Match arms for numbers that lead to targets. rustc makes a jump table only of literals.
    fn arms(&mut self, ways: &[(usize, Target)]) -> TokenStream {
        let arm = |same: &[(usize, Target)]| {
            let (values, jump) =
                (same.iter().map(|&(value, _)| number(value)), self.jump(same[0].1));
            quote!(#(#values)|* => { #jump })
        };
        ways.chunk_by(|a, b| a.1 == b.1).map(arm).collect()
    }

    fn resume(
        &mut self,
        region: RegionId,
        ways: &[Way],
        otherwise: Target,
        is_full_table: bool,
    ) -> TokenStream {
        let layout = &self.machine.layout;
        let of_way = |way: &Way| layout.numbers(&way.places).zip(std::iter::repeat(way.target));
        let all: BTreeMap<_, _> = ways.iter().flat_map(of_way).collect();
        let (same, others): (Vec<_>, Vec<_>) =
            all.clone().into_iter().partition(|&(_, target)| target == otherwise);
        let (arms, start) = (self.arms(&others), self.jump(otherwise));
        if !is_full_table {
            return quote!(#arms _ => { #start });
        }
        let same = same.into_iter().map(|(place, _)| number(place));
        let numbers = 1..=layout.regions[region].places.len();
        let mut foreign = numbers.filter(|place| !all.contains_key(place)).map(number).peekable();
        // Otherwise LLVM takes so many rows for the common case, and tests for them first.
        let foreign =
            foreign.peek().is_some().then(|| quote!(#(#foreign)|* => { __bt::rarely(); #start }));
        quote!(0 #(| #same)* => { #start } #arms #foreign _ => return __bt::Failure,)
    }
}

fn match_on(value: &TokenStream, arms: &TokenStream) -> TokenStream {
    quote!(let __answer = #value; match __answer { #arms })
}
