//! The user's values and patterns as Rust expressions.

use proc_macro2::{Delimiter, Group, Literal, Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};

use super::number;
use crate::tree::{Arm, NodeId, Role, Source, Tree, Unit, Value};

/// For scaffolding at which rustc may report the user's mistake: it stands where `span` does, but
/// lints still know that a macro wrote it.
pub fn located_at(span: Span) -> Span {
    Span::call_site().located_at(span)
}

/// Where the first of the tokens is.
pub fn start_of(tokens: &TokenStream) -> Span {
    located_at(tokens.clone().into_iter().next().map_or_else(Span::call_site, |token| token.span()))
}

impl Unit {
    /// The type in which the user gives it.
    pub(super) fn rust_type(self) -> TokenStream {
        match self {
            Self::Count | Self::Quorum(_) => quote!(__bt::u32),
            Self::Weight => quote!(__bt::u16),
            Self::Score => quote!(__bt::f32),
            Self::Duration => quote!(__bt::Duration),
        }
    }
}

/// A literal or a constant, of the unit's type; `None` for `from(f)`.
pub fn fixed_value(value: &Value) -> Option<TokenStream> {
    let Role::Number(unit) = value.role else {
        return None;
    };
    Some(match &value.source {
        Source::Integer(integer) => Literal::u32_unsuffixed(*integer).into_token_stream(),
        Source::Score(score) => Literal::f32_suffixed(*score).into_token_stream(),
        Source::Duration(duration) => {
            let (seconds, nanos) = (duration.as_secs(), duration.subsec_nanos());
            quote!(__bt::Duration::new(#seconds, #nanos))
        }
        Source::Constant { inside, braces } => {
            let (rust_type, span) = (unit.rust_type(), located_at(braces.join()));
            let mut block = Group::new(Delimiter::Brace, inside.clone());
            block.set_span(span);
            let Unit::Quorum(children) = unit else {
                return Some(quote!(const { let __value: #rust_type = #block; __value }));
            };
            let message =
                format!("`k` is how many children must succeed: it must be from 1 to {children}");
            let children = number(children);
            // From brace to brace: a token with the span of both would also stand for the words
            // between them, and an editor would offer it as their definition.
            let (open, close) = (located_at(braces.open()), located_at(braces.close()));
            let assert = quote_spanned!(open=> ::core::assert!);
            let arguments = quote_spanned!(close=> (1 <= __k && __k <= #children, #message));
            let check =
                quote!(let __k = (#block) as __bt::u64; #assert #arguments; __k as __bt::u32);
            let check = quote_spanned!(close=> { #check });
            quote_spanned!(open=> const #check)
        }
        Source::Function(_) | Source::Default => return None,
    })
}

/// The same, but a duration is a `Period`: made at compile time, so that firmware needs no division.
pub fn fixed_in_machine(value: &Value) -> TokenStream {
    let fixed = fixed_value(value).unwrap_or_default();
    let is_duration = value.role == Role::Number(Unit::Duration);
    if is_duration { quote!(const { __bt::Period::new(#fixed) }) } else { fixed }
}

/// A `match` that gives the index of the child whose pattern fits `__value`.
pub fn case_index(tree: &Tree, id: NodeId) -> TokenStream {
    let cases = tree[id].children.iter().enumerate().filter_map(|(index, &child)| {
        let Some(Arm::Pattern(pattern)) = &tree[child].arm else {
            return None;
        };
        Some(quote!(#pattern => #index,))
    });
    let value = quote_spanned!(located_at(tree[id].span)=> __value);
    quote!(match #value { #(#cases)* })
}

/// A value of the node as a leaf, passed through the `expansion::Context` in `__context`. Literals
/// and constants are none.
pub fn checked_value(tree: &Tree, id: NodeId, value: &Value) -> Option<TokenStream> {
    let (keyword, rust_type) = (located_at(tree[id].span), &tree[id].operands.rust_type);
    let checked = match (value.role, value.function()) {
        (Role::Condition, function) => quote_spanned!(keyword=> __context.cond(#function)),
        (Role::Action, function) => quote_spanned!(keyword=> __context.act(#function)),
        (Role::Task, Some(make)) => quote!(__context.task::<#rust_type>().made_by(#make)),
        (Role::Task, None) => quote!(__context.task::<#rust_type>().by_default::<#rust_type>()),
        (Role::Control, _) => quote!(__context.custom::<#rust_type>()),
        (Role::Case, read) => {
            let index = case_index(tree, id);
            quote!(__context.switch(#read, |__value| #index))
        }
        (Role::Number(unit), read) => return Some(checked_read(&unit.rust_type(), read?)),
    };
    Some(quote!(#checked.leaf()))
}

/// The same for a function that reads a `rust_type` from the context.
pub fn checked_read(rust_type: &TokenStream, function: &TokenStream) -> TokenStream {
    quote!(__context.from(__bt::PhantomData::<#rust_type>, #function).leaf())
}

/// The same for a subtree.
pub fn checked_subtree(tree: &Tree, id: NodeId) -> TokenStream {
    let subtree = &tree[id].operands.rust_type;
    quote!(__context.subtree::<#subtree>().leaf())
}
