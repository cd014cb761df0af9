//! The errors and warnings of one tree.

use std::fmt::Display;

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote};

#[derive(Default)]
pub struct Diagnostics {
    pub(crate) errors: Vec<syn::Error>,
    pub(crate) warnings: Vec<(Span, String)>,
    /// Warnings, and code for editors.
    items: Vec<TokenStream>,
    /// The angle brackets do not match, so children may have been given to the wrong parents.
    pub is_unbalanced: bool,
}

impl Diagnostics {
    pub fn error(&mut self, at: impl ToTokens, message: impl Display) {
        self.push(syn::Error::new_spanned(at, message));
    }

    pub fn error_at(&mut self, span: Span, message: impl Display) {
        self.push(syn::Error::new(span, message));
    }

    pub fn push(&mut self, error: syn::Error) {
        self.errors.push(error);
    }

    pub fn error_count(&self) -> usize {
        self.errors.len()
    }

    pub fn has_errors(&self) -> bool {
        !self.errors.is_empty()
    }

    /// Statements that only rust-analyzer sees.
    pub fn for_editors(&mut self, statements: &TokenStream) {
        self.items.push(quote! {
            #[allow(unexpected_cfgs)]
            const _: () = { #[cfg(rust_analyzer)] { #statements } };
        });
    }

    /// Stable Rust gives a macro one way to warn: the use of a deprecated item, here `name`.
    pub fn warn(&mut self, span: Span, name: &str, message: &str) {
        self.warnings.push((span, message.to_owned()));
        let (defined, used) = (Ident::new(name, Span::call_site()), Ident::new(name, span));
        self.items.push(quote! {
            const _: () = {
                #[deprecated = #message]
                const #defined: () = ();
                #used
            };
        });
    }
}

/// As items.
impl ToTokens for Diagnostics {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.extend(self.errors.iter().map(syn::Error::to_compile_error));
        tokens.extend(self.items.iter().cloned());
    }
}
