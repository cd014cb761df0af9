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

mod definition;
mod error;
pub(crate) mod link;
mod loaded;
pub(crate) mod operand;
mod probe;
mod registry;
mod slots;
#[cfg(feature = "watch")]
mod watch;

pub use definition::{Definition, Either, FileTree};
pub use error::{Diagnostic, LoadError};
pub use loaded::Loaded;
pub use registry::{Registry, Serves};
#[cfg(feature = "watch")]
pub use watch::TreeFile;

/// The most bytes that a file may have.
const MAX_BYTES: usize = 1 << 20;

/// What `bt_registry!` uses.
pub(crate) mod expansion {
    pub use core::fmt::Debug;
    pub use core::ops::Fn;
    pub use core::option::Option::{self, None, Some};

    pub use bt_compiler::files::Literal;

    pub use super::operand::Operand;
    pub use super::probe::{Lacks, Probe, Scalar};
    pub use super::registry::*;
    pub use super::slots::{Lent, Slots, lend};
    pub use crate::dynamic::engine::{Guest, Hook, Inside, Reporter, guest_hook};
    pub use crate::machine::readings::Shown;
    pub use crate::machine::storage::Machine;
    pub use crate::{Control, Status, Task, TaskWith};
    #[cfg(feature = "serde")]
    pub use {
        crate::saved::{
            Fingerprint, SeqAccess, SerializeSeq, Sink, Source, Summary, loaded::LacksSerde,
        },
        core::result::Result,
        serde::{Deserializer, Serializer},
    };
}
