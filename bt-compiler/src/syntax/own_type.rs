//! `Self` in a named tree is the user's struct, though the tree's code is written in other types.

use proc_macro2::{Delimiter, Group, Ident, TokenStream, TokenTree};
use quote::ToTokens;
use syn::Generics;

use super::rust::mentions;

/// Spells out each `Self`, except in the items that a closure declares, which have their own.
pub fn replace_self(tokens: TokenStream, name: &Ident, generics: &Generics) -> TokenStream {
    let (mut replaced, mut is_in_item) = (TokenStream::new(), false);
    for token in tokens {
        match &token {
            TokenTree::Group(body) if is_in_item => {
                is_in_item = body.delimiter() != Delimiter::Brace;
            }
            TokenTree::Punct(end) if is_in_item => is_in_item = end.as_char() != ';',
            TokenTree::Ident(word) if word == "Self" && !is_in_item => {
                let mut name = name.clone();
                name.set_span(name.span().located_at(word.span()));
                name.to_tokens(&mut replaced);
                generics.split_for_impl().1.as_turbofish().to_tokens(&mut replaced);
                continue;
            }
            TokenTree::Ident(word) => {
                is_in_item |= ["impl", "trait", "struct", "enum"].iter().any(|item| word == item);
            }
            TokenTree::Group(group) if mentions(group.stream(), &|word| word == "Self") => {
                let inside = replace_self(group.stream(), name, generics);
                let mut new = Group::new(group.delimiter(), inside);
                new.set_span(group.span());
                new.to_tokens(&mut replaced);
                continue;
            }
            TokenTree::Group(_) | TokenTree::Punct(_) | TokenTree::Literal(_) => {}
        }
        token.to_tokens(&mut replaced);
    }
    replaced
}
