//! The tolerant load: it gives the records of a save new node numbers, and then loads them as usual.

mod open;
mod plan;
mod records;
mod salvage;

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

#[cfg(feature = "files")]
pub(crate) use open::carry_over;

/// The tree `T`, loaded from a save that an earlier version of it may have written.
///
/// Deserialize this in place of `T`. The tree goes on where it was if that place is still there and
/// is reached in the same way, and otherwise starts afresh. It keeps what its unchanged nodes
/// remembered. No hook is called, so release what [`dropped`](Self::dropped) lists.
///
/// `D` is what the data of dropped tasks, variables and controls is read as: an enum with a newtype
/// variant for each [name](Dropped::name) that matters, or a type that takes any data, such as
/// `serde_json::Value`. `docs/saved-state.md` in the repository has the rules and an example.
#[derive(Debug)]
#[non_exhaustive]
pub struct CarriedOver<T, D = ()> {
    /// The tree, with all that still fits it.
    pub tree: T,
    /// Whether the saved tree was running and this one is idle.
    pub restarted: bool,
    /// What the tree did not take over, each node before those below it.
    pub dropped: Vec<Dropped<D>>,
}

/// Something in a save that an edited tree has no place for.
#[derive(Debug)]
#[non_exhaustive]
pub struct Dropped<D = ()> {
    /// What it was.
    pub kind: DroppedKind,
    /// As the old tree wrote it: the type of a task or control (`Walk`), the declaration of a
    /// variable (`door: Door`), a clean-up (`finally(unlock)`), or the label and keyword of a node
    /// that remembered (`heal: cooldown`). A save of format 1 has only a number: `node 7`.
    pub name: String,
    /// Its data, if it had some and `D` takes it.
    pub data: Option<D>,
}

/// What a [`Dropped`] was.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DroppedKind {
    /// A running task, whose `halt` was not called.
    Task,
    /// A variable.
    Variable,
    /// A `finally` whose function was not called. Its data is a tuple of the variables it cloned.
    CleanUp,
    /// The value of a `custom`.
    Control,
    /// What a `cooldown`, `once`, `limit` or `resume_sequence` remembered.
    Memory,
}

impl<D> fmt::Display for Dropped<D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = match self.kind {
            DroppedKind::Task => "task",
            DroppedKind::Variable => "variable",
            DroppedKind::CleanUp => "clean-up",
            DroppedKind::Control => "control",
            DroppedKind::Memory => "memory of",
        };
        write!(f, "{kind} `{}`", self.name)
    }
}
