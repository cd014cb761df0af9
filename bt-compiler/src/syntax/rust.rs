//! Hands Rust types to syn, after making sure that they cannot overflow its stack.

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use syn::parse::Parse;

use super::cursor::Cursor;
use crate::diagnostics::Diagnostics;

/// Several later stages, and syn, recurse into brackets.
const MAX_BRACKET_DEPTH: usize = 200;

/// syn may recurse once for each token of a type, up to the next comma.
const MAX_TYPE_LENGTH: usize = 200;

pub fn first_span(tokens: &TokenStream) -> Span {
    tokens.clone().into_iter().next().map_or_else(Span::call_site, |token| token.span())
}

pub fn is_type(tokens: &TokenStream) -> bool {
    parse_rust::<syn::Type>(tokens.clone(), &mut Diagnostics::default()).is_some()
}

/// Whether a word for which `is_wanted` holds may be among the tokens. A macro may hide any.
pub fn mentions(tokens: TokenStream, is_wanted: &impl Fn(&Ident) -> bool) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Ident(word) => is_wanted(&word),
        TokenTree::Group(group) => mentions(group.stream(), is_wanted),
        TokenTree::Punct(punct) => punct.as_char() == '!',
        TokenTree::Literal(_) => false,
    })
}

pub fn parse_rust<T: Parse>(tokens: TokenStream, diagnostics: &mut Diagnostics) -> Option<T> {
    let parsed = check_type_length(tokens.clone(), 0).and_then(|()| syn::parse2(tokens));
    parsed.map_err(|error| diagnostics.push(error)).ok()
}

/// `before` counts the tokens on the way here, each since the last comma of its own level.
fn check_type_length(tokens: TokenStream, before: usize) -> syn::Result<()> {
    let (mut length, mut at_angles) = (before, Vec::new());
    let mut cursor = Cursor::of_expression(tokens);
    while !cursor.is_empty() {
        length += 1;
        if length > MAX_TYPE_LENGTH {
            let message = "this type is nested too deeply: give a part of it a name with `type`";
            return Err(syn::Error::new(cursor.span(), message));
        }
        if cursor.is_pair(0, ['-', '>']) {
            cursor.next();
        } else if cursor.is_punct(0, '<') {
            at_angles.push(length);
        } else if cursor.is_punct(0, '>') {
            at_angles.pop();
        } else if cursor.is_punct(0, ',') {
            length = at_angles.last().copied().unwrap_or(before);
        }
        if let Some(TokenTree::Group(group)) = cursor.next() {
            check_type_length(group.stream(), length)?;
        }
    }
    Ok(())
}

pub fn check_bracket_depth(tokens: TokenStream) -> syn::Result<()> {
    let mut open = vec![tokens.into_iter()];
    while let Some(innermost) = open.last_mut() {
        match innermost.next() {
            Some(TokenTree::Group(group)) if open.len() > MAX_BRACKET_DEPTH => {
                let message = "these brackets are nested too deeply: move the code into a function";
                return Err(syn::Error::new(group.span_open(), message));
            }
            Some(TokenTree::Group(group)) => open.push(group.stream().into_iter()),
            Some(_) => {}
            None => _ = open.pop(),
        }
    }
    Ok(())
}
