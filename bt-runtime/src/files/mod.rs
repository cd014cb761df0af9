//! Trees that are loaded from `.bt` files while the program runs.
//!
//! The file is the one that [`bt_file!`](crate::bt_file) compiles, and a
//! [`bt_registry!`](crate::bt_registry) lists what it may name. `docs/files.md` in the repository
//! is the guide.
//!
//! ```
//! use bt_runtime::files::{Definition, Loaded};
//! use bt_runtime::{bt_registry, prelude::*};
//!
//! fn is_below(level: &u32, limit: u32) -> bool {
//!     *level < limit
//! }
//!
//! fn fill(level: &mut u32) {
//!     *level += 1;
//! }
//!
//! bt_registry!(
//!     type Leaves: Registry<u32> {
//!         cond(is_below, u32);
//!         act(fill);
//!     }
//! );
//!
//! let text = "bt!(type Tank: Tree<u32> = sequence<cond<is_below, 2>, act(fill)>;);";
//! let definition = Definition::<Loaded<Leaves>>::load("tank.bt", text, "Tank")?;
//! let (mut tree, mut level) = (definition.tree(), 0);
//! while tree.tick(&mut level) == Status::Success {}
//! assert_eq!(level, 2);
//! # Ok::<(), bt_runtime::files::LoadError>(())
//! ```

mod call;
mod definition;
mod error;
mod instance;
mod link;
mod loaded;
mod probe;
mod records;
mod registry;
mod reload;
#[cfg(feature = "serde")]
mod saved;
mod slots;
mod source;
mod user_code;
#[cfg(feature = "watch")]
mod watch;

pub use definition::{Definition, Either, FileTree};
pub use error::{Diagnostic, LoadError};
pub use loaded::Loaded;
pub use registry::{Registry, Serves};
#[cfg(feature = "serde")]
pub use saved::Entered;
#[cfg(feature = "watch")]
pub use watch::TreeFile;

/// What `bt_registry!` uses.
#[doc(hidden)]
pub mod expansion {
    pub use core::clone::Clone;
    pub use core::cmp::{Eq, PartialEq};
    pub use core::fmt::Debug;
    pub use core::hash::{Hash, Hasher};
    pub use core::ops::Fn;
    pub use core::option::Option::{self, None, Some};

    pub use bt_compiler::files::Literal;
    pub use bt_macros::bt_registry;

    pub use super::call::Argument;
    pub use super::definition::StandsFor;
    pub use super::probe::{Lacks, Probe, Scalar};
    pub use super::registry::{Entry, Parameter, Registry, Role, Serves, Type, ask, status};
    pub use super::slots::{Slots, Variables};
    pub use super::user_code::Caller;
    pub use crate::engine::{Guest, Inside, Lent, Number, Request, TakesArguments, held, lend};
    pub use crate::machine::readings::Shown;
    pub use crate::machine::storage::Machine;
    pub use crate::{Control, Status, Task, TaskWith};
    #[cfg(feature = "serde")]
    pub use {
        super::saved::LacksSerde,
        crate::saved::{Fingerprint, SeqAccess, SerializeSeq, Sink, Source, Summary},
        core::result::Result,
        serde::{Deserializer, Serializer},
    };
}
