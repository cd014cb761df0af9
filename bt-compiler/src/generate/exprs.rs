//! The expressions of the intermediate form.

use std::ops::Range;

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};

use super::{Machine, number};
use crate::ir::{Content, Expr, Protected};
use crate::tree::NodeId;

impl Machine<'_> {
    pub(super) fn expr(&self, expr: &Expr<'_>) -> TokenStream {
        let list =
            |items: &[Expr<'_>]| items.iter().map(|item| self.expr(item)).collect::<Vec<_>>();
        match expr {
            Expr::Number(value) => number(*value).into_token_stream(),
            Expr::Bool(flag) => quote!(#flag),
            Expr::Status(status) => quote!(#status),
            Expr::Local(name) => format_ident!("__{name}").into_token_stream(),
            Expr::Field(field) => self.field(*field),
            Expr::Lane(region) => {
                let lane = self.member(Content::Lane(*region));
                quote!(&__group.#lane)
            }
            Expr::Value(node, value) => self.leaves.value(*node, value),
            Expr::Now => self.leaves.now(),
            Expr::Running => quote!(__bt::Running),
            Expr::Item { read, index } => {
                let (Expr::Value(node, value), index) = (&**read, self.expr(index)) else {
                    return self.expr(read);
                };
                self.leaves.through_closure(*node, value, &quote!(#index,))
            }
            Expr::Clones(node) => self.leaves.clones(*node),
            Expr::Watch => quote!(__watch),
            Expr::Draw => {
                let next_u32 = self.leaves.next_u32();
                quote!({ __bt::note_effect(__watch); #next_u32 })
            }
            Expr::Later(inner) => {
                let inner = self.expr(inner);
                quote!(|| #inner)
            }
            Expr::Loop { value, goes_on } => {
                let (value, goes_on) = (self.expr(value), self.expr(goes_on));
                quote!(loop { let __status = #value; if !#goes_on { break __status; } })
            }
            Expr::IsProtected(protected) => {
                let own = self.signature.tree_type();
                let test = self.is_protected(
                    protected,
                    &quote!(__bt::Home::place(__home)),
                    &quote!(__bt::is_protected_inside(__home)),
                );
                quote!((<#own as __bt::Machine>::CAN_PROTECT && #test))
            }
            Expr::IsRunning(ranges) => self.is_running(ranges),
            Expr::Call(function, arguments) => {
                let (path, arguments) =
                    (function.split("::").map(|word| format_ident!("{word}")), list(arguments));
                quote!(__bt #(::#path)*(#(#arguments),*))
            }
            Expr::Array(items) => {
                let items = list(items);
                quote!([#(#items),*])
            }
            Expr::Borrow(inner) => {
                let inner = self.expr(inner);
                quote!(&mut #inner)
            }
            Expr::All(conditions) => all(&list(conditions)),
            Expr::Not(inner) => {
                let inner = self.expr(inner);
                quote!(!#inner)
            }
            Expr::TickTask { field, make } => self.tick_task(*field, &self.expr(make)),
            Expr::Tick(content) => self.tick_inside(*content),
            Expr::Showing(node, lane) => {
                let (tick, row, shown) =
                    (self.tick_inside(*lane), number(*node), self.leaves.shown(*node));
                quote!({ let __status = #tick; if __W::ACTIVE { __bt::tell_variable(__watch, #row, #shown); } __status })
            }
            Expr::TickControl { group, field, make } => {
                self.tick_control(*group, *field, &self.expr(make))
            }
        }
    }

    /// `first, last` of the places of some nodes, if they have any.
    pub(super) fn bounds(&self, nodes: &Range<NodeId>) -> Option<TokenStream> {
        let region = self.layout.region_of(nodes.clone().next()?);
        let places = region.places_in(nodes);
        let (first, last) = (number(places.start), number(places.last()?));
        Some(quote!(#first, #last))
    }

    pub(super) fn is_running(&self, ranges: &[Range<NodeId>]) -> TokenStream {
        self.is_among(&quote!(__bt::Home::place(__home)), ranges)
    }

    /// Whether `place` is that of a node in one of the ranges.
    fn is_among(&self, place: &TokenStream, ranges: &[Range<NodeId>]) -> TokenStream {
        let places = ranges.iter().filter_map(|nodes| {
            let places = self.layout.region_of(nodes.clone().next()?).places_in(nodes);
            let (first, last) = (number(places.start), number(places.last()?));
            Some(quote!(#first..=#last))
        });
        let places: Vec<_> = places.collect();
        if places.is_empty() {
            quote!(false)
        } else {
            quote!(::core::matches!(#place, #(#places)|*))
        }
    }

    /// `inside` asks the subtree or group at `place`.
    pub(super) fn is_protected(
        &self,
        protected: &Protected,
        place: &TokenStream,
        inside: &TokenStream,
    ) -> TokenStream {
        let [always, asked] =
            [&protected.always, &protected.if_inside].map(|ranges| self.is_among(place, ranges));
        quote!((#always || (#asked && #inside)))
    }
}

/// Balanced, since rustc recurses through a chain of `&&`.
fn all(conditions: &[TokenStream]) -> TokenStream {
    if let [only] = conditions {
        return only.clone();
    }
    let (first, second) = conditions.split_at(conditions.len() / 2);
    let (first, second) = (all(first), all(second));
    quote!((#first && #second))
}
