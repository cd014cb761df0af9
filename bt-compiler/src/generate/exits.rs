//! The statement that ends a block.

use std::collections::BTreeSet;

use proc_macro2::TokenStream;
use quote::quote;

use super::jumps::Writer;
use super::number;
use crate::ir::{Exit, Expr, Region, Target, Way};

impl Writer<'_> {
    pub fn exit(&mut self, exit: &Exit<'_>) -> TokenStream {
        let machine = self.machine;
        match exit {
            Exit::Jump(target) => self.jump(*target),
            Exit::Branch { condition, yes, no } => {
                let (condition, yes, no) =
                    (machine.expr(condition), self.jump(*yes), self.jump(*no));
                match (yes.is_empty(), no.is_empty()) {
                    (_, true) => quote!(if #condition { #yes }),
                    (true, false) => quote!(if !#condition { #no }),
                    (false, false) => quote!(if #condition { #yes } else { #no }),
                }
            }
            Exit::Status { status, success, failure, running } => {
                let [success, failure, running] =
                    [success, failure, running].map(|way| self.jump(*way));
                let arms = quote! {
                    __bt::Success => { #success }
                    __bt::Failure => { #failure }
                    __bt::Running => { #running }
                };
                self.match_on(status, &arms)
            }
            Exit::Switch { index, ways, otherwise } => {
                let ways =
                    ways.iter().copied().enumerate().filter(|(_, target)| target != otherwise);
                let (arms, otherwise) =
                    (self.arms(&ways.collect::<Vec<_>>()), self.jump(*otherwise));
                self.match_on(index, &quote!(#arms _ => { #otherwise }))
            }
            Exit::Resume { ways, otherwise, is_full_table } => match self.region {
                Some(id) => {
                    self.resume(&machine.layout.regions[id], ways, *otherwise, *is_full_table)
                }
                None => self.jump(*otherwise),
            },
            Exit::Pause(_) => quote!(return __bt::Running;),
        }
    }

    fn match_on(&self, value: &Expr<'_>, arms: &TokenStream) -> TokenStream {
        let value = self.machine.expr(value);
        quote!(let __answer = #value; match __answer { #arms })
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
        region: &Region<'_>,
        ways: &[Way],
        otherwise: Target,
        is_full_table: bool,
    ) -> TokenStream {
        let all = ways
            .iter()
            .rev()
            .flat_map(|way| region.places_in(&way.nodes).map(|place| (place, way.target)));
        let own: BTreeSet<_> = all.clone().map(|(place, _)| place).collect();
        let (same, others): (Vec<_>, Vec<_>) = all.partition(|&(_, target)| target == otherwise);
        let (arms, start) = (self.arms(&others), self.jump(otherwise));
        if !is_full_table {
            return quote!(match __bt::Home::place(__home) { #arms _ => { #start } });
        }
        let same = same.into_iter().map(|(place, _)| number(place));
        let mut foreign =
            (1..=region.last_place()).filter(|place| !own.contains(place)).map(number).peekable();
        // Otherwise LLVM takes so many rows for the common case, and tests for them first.
        let foreign =
            foreign.peek().is_some().then(|| quote!(#(#foreign)|* => { __bt::rarely(); #start }));
        quote!(match __bt::Home::place(__home) {
            0 #(| #same)* => { #start }
            #arms
            #foreign
            _ => return __bt::Failure,
        })
    }
}
