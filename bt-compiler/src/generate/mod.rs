//! The intermediate form to tokens. Nothing here knows one kind of node from another.
//!
//! Both forms become the same machine. The named form writes the user's expressions into it; the
//! inline form evaluates them where it stands, and the machine is generic over the result.
//!
//! The user's tokens keep their spans, and the scaffolding has the macro's, which hides it from
//! lints and from rust-analyzer. Its names begin with `__`, since hygiene does not protect them
//! from the user's items. It calls functions by their paths, since a trait of the user's could
//! take over a method call.

#[cfg(feature = "alloc")]
mod boxed;
mod bundle;
mod calls;
mod checked;
mod digest;
mod env;
mod exits;
mod exprs;
mod forms;
mod functions;
mod futures;
mod gates;
mod halt;
mod jumps;
mod leaves;
mod members;
mod moves;
mod ops;
mod parameters;
mod places;
mod regions;
mod rust;
#[cfg(feature = "serde")]
mod saved;
mod shape;
mod signature;
mod site;
mod ticks;
mod traits;
mod values;
mod variants;

#[cfg(feature = "alloc")]
pub use boxed::boxed;
pub use forms::{inline, named};

use bt_kinds::Finished;
use proc_macro2::{Literal, TokenStream};
use quote::quote;

use crate::ir::Layout;
use crate::tree::Tree;
use leaves::Leaves;
use signature::Signature;

/// What every part of the generator needs to know.
struct Machine<'t> {
    tree: &'t Tree,
    layout: Layout<'t>,
    signature: Signature,
    leaves: Leaves<'t>,
}

impl Machine<'_> {
    /// All the code and types behind the tree's struct. The ticks come first, for a reader.
    fn items(&self) -> TokenStream {
        let regions = 0..self.layout.regions.len();
        let called = regions.clone().filter(|&id| self.layout.regions[id].owner == id);
        let (ticks, values) = (called.map(|id| self.tick(id)), self.value_functions());
        let types = regions.flat_map(|id| [self.region(id), self.halt(id)]);
        ticks.chain([values]).chain(types).chain([self.padding_types()]).collect()
    }
}

/// A number without a suffix.
fn number(value: usize) -> Literal {
    Literal::usize_unsuffixed(value)
}

fn status(result: Finished) -> TokenStream {
    match result {
        Finished::Success => quote!(__bt::Success),
        Finished::Failure => quote!(__bt::Failure),
    }
}
