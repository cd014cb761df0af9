//! The procedural macros behind `bt-runtime`. Depend on that crate, which re-exports them.

use bt_compiler::{Backend, expand};
use proc_macro::TokenStream;

/// Called by `bt_runtime::bt!`, with the path of that crate before the tree.
#[proc_macro]
pub fn bt(input: TokenStream) -> TokenStream {
    expand(input.into(), Backend::Machine).into()
}

/// Called by `bt_runtime::bt_file!`.
#[proc_macro]
pub fn bt_file(input: TokenStream) -> TokenStream {
    bt_compiler::folder::expand(input.into()).into()
}

/// Called by `bt_runtime::bt_dyn!`, with the path of that crate before the tree.
#[cfg(feature = "alloc")]
#[proc_macro]
pub fn bt_dyn(input: TokenStream) -> TokenStream {
    expand(input.into(), Backend::Boxed).into()
}

/// Called by `bt_runtime::bt_registry!`, with the path of that crate before the registry.
#[cfg(feature = "registry")]
#[proc_macro]
pub fn bt_registry(input: TokenStream) -> TokenStream {
    bt_compiler::registry::expand(input.into()).into()
}
