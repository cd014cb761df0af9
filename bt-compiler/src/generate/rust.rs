//! The user's values and patterns as Rust expressions.

use std::time::Duration;

use proc_macro2::{Delimiter, Group, Literal, Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};

use super::number;
use crate::syntax::first_span;
use crate::tree::{Arm, NodeId, Role, Source, Tree, Unit, Value};

/// For scaffolding at which rustc may report the user's mistake: it stands where `span` does, but
/// lints still know that a macro wrote it.
pub fn located_at(span: Span) -> Span {
    Span::call_site().located_at(span)
}

/// Where the first of the tokens is.
pub fn start_of(tokens: &TokenStream) -> Span {
    located_at(first_span(tokens))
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
        Source::Duration(duration) => duration_value(*duration),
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
        Source::Literal(_)
        | Source::Function(_)
        | Source::Variable(_)
        | Source::Between(_)
        | Source::Default
        | Source::Missing => return None,
    })
}

fn duration_value(duration: Duration) -> TokenStream {
    let (seconds, nanos) = (duration.as_secs(), duration.subsec_nanos());
    quote!(__bt::Duration::new(#seconds, #nanos))
}

/// A literal or a constant whose type is inferred.
pub fn any_fixed_value(value: &Value) -> TokenStream {
    let span = located_at(value.span);
    if let Source::Literal(literal) = &value.source {
        literal.clone()
    } else if let Source::Duration(duration) = value.source {
        let duration = duration_value(duration);
        quote_spanned!(span=> (#duration))
    } else if let Source::Constant { inside, .. } = &value.source {
        quote_spanned!(span=> const { #inside })
    } else {
        quote!(__bt::value_of(__bt::PhantomData))
    }
}

/// As [`fixed_value`], but a duration is a `Period`: made at compile time, so that firmware needs no division.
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
