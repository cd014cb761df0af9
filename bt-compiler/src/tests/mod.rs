//! Tests of the stages themselves. What trees do is tested in the workspace's `tests/`.

mod damage;
mod layout;
mod snapshots;
mod syntax;

use proc_macro2::TokenStream;
use quote::quote;

use crate::check::{Header, check, warn};
use crate::expand::{self, Backend};
use crate::syntax::{Input, parse};
use crate::tree::Tree;

fn tokens(source: &str) -> TokenStream {
    source.parse().unwrap()
}

fn expand(input: &TokenStream, backend: Backend) -> TokenStream {
    expand::expand(quote!(bt_runtime #input), backend)
}

/// An inline tree, with its errors and warnings as text.
fn checked(source: &str) -> (Tree, String) {
    let Ok(Input::Inline(mut form)) = parse(tokens(source)) else {
        panic!("not an inline tree: {source}")
    };
    let tree = check(form.root.take(), Header::default(), &mut form.diagnostics);
    warn([(None, &tree, &mut form.diagnostics)]);
    let diagnostics = &form.diagnostics;
    (tree, quote!(#diagnostics).to_string())
}
