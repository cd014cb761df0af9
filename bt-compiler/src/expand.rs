//! Runs the stages in order.

use proc_macro2::TokenStream;
use quote::quote;

use crate::check::{Header, check, warn};
use crate::generate;
use crate::splice::Siblings;
use crate::syntax::{self, Input};
#[cfg(feature = "alloc")]
use crate::{diagnostics::Diagnostics, tree::Tree};

#[derive(Clone, Copy, PartialEq)]
pub enum Backend {
    Machine,
    #[cfg(feature = "alloc")]
    Boxed,
}

/// A tree with errors is still generated, with stand-ins for the broken nodes. So its uses raise
/// no errors of their own, and rustc checks its other leaves in the same build.
pub fn expand(input: TokenStream, backend: Backend) -> TokenStream {
    let mut input = input.into_iter();
    let runtime: TokenStream = input.next().into_iter().collect();
    match syntax::parse(input.collect()) {
        Err(error) => error.into_compile_error(),
        Ok(Input::Inline(mut form)) => {
            let tree = check(form.root.take(), Header::default(), &mut form.diagnostics);
            warn([(None, &tree, &mut form.diagnostics)]);
            match backend {
                Backend::Machine => generate::inline(&runtime, &form, &tree),
                #[cfg(feature = "alloc")]
                Backend::Boxed => {
                    reject_futures(&tree, &mut form.diagnostics);
                    generate::boxed(&runtime, &form, &tree)
                }
            }
        }
        Ok(Input::Named { trees: mut forms, stray }) => {
            let checked = forms.iter_mut().map(|form| {
                #[cfg(feature = "alloc")]
                if backend == Backend::Boxed {
                    reject_named(&form.name, &mut form.diagnostics);
                }
                let header = Header { name: Some(&form.name), parameters: &form.parameters };
                check(form.root.take(), header, &mut form.diagnostics)
            });
            let trees: Vec<_> = checked.collect();
            warn(
                forms
                    .iter_mut()
                    .zip(&trees)
                    .map(|(form, tree)| (Some(&form.name), tree, &mut form.diagnostics)),
            );
            let siblings = Siblings::new(&forms, &trees);
            let trees = forms.iter().zip(&trees).map(|(form, written)| {
                generate::named(&runtime, form, &forms, written, siblings.spliced(form, written))
            });
            quote!(#stray #(#trees)*)
        }
    }
}

#[cfg(feature = "alloc")]
fn reject_named(name: &syn::Ident, diagnostics: &mut Diagnostics) {
    let message = "`bt_dyn!` has no named form: write `bt_dyn!(for Context: ..)`, or use `bt!`";
    diagnostics.error(name, message);
}

#[cfg(feature = "alloc")]
fn reject_futures(tree: &Tree, diagnostics: &mut Diagnostics) {
    for node in tree.nodes.iter().filter(|node| node.future().is_some()) {
        diagnostics.error_at(node.span, "a boxed tree cannot hold a `future`: use `bt!`");
    }
}
