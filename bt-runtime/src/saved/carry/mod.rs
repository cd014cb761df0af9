//! The tolerant load: it gives the records of a save new node numbers, and then loads them as usual.

mod records;
mod release;
mod salvage;

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use serde::{Deserialize, Deserializer};

pub(crate) use records::carry_over;

use super::{Fingerprinted, Load};
use crate::Tree;
use crate::machine::storage::{Machine, Storage};

/// The tree `T`, loaded from a save that an earlier version of it may have written.
///
/// Deserialize this in place of `T`. The tree goes on where it was if that place is still there and
/// is reached in the same way, and otherwise starts afresh. It keeps what its unchanged nodes
/// remembered. Loading calls no hook, so call [`release`](Self::release), and see to what is left in
/// [`dropped`](Self::dropped).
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
    /// A second tree, in which just the dropped nodes run that can be released.
    abandoned: Option<Box<T>>,
}

impl<T, D> CarriedOver<T, D> {
    /// Calls the halts and clean-ups of what was dropped, as [`Tree::halt`] would, and takes those
    /// out of [`dropped`](Self::dropped).
    ///
    /// It can do so for a task, control or clean-up that the new tree has too, with the same
    /// arguments and variables, unless `D` has taken the data that it needs.
    pub fn release<C: ?Sized>(&mut self, ctx: &mut C)
    where
        T: Tree<C>,
    {
        if let Some(mut abandoned) = self.abandoned.take() {
            self.dropped.retain(|dropped| !dropped.can_be_released);
            abandoned.halt(ctx);
        }
    }

    pub(crate) fn map<U>(self, wrap: impl Fn(T) -> U) -> CarriedOver<U, D> {
        let Self { tree, restarted, dropped, abandoned } = self;
        let abandoned = abandoned.map(|tree| Box::new(wrap(*tree)));
        CarriedOver { tree: wrap(tree), restarted, dropped, abandoned }
    }
}

impl<'de, T, D> Deserialize<'de> for CarriedOver<T, D>
where
    T: Machine<Root: Load<'de>> + Fingerprinted + Default,
    D: Deserialize<'de>,
{
    fn deserialize<R: Deserializer<'de>>(deserializer: R) -> Result<Self, R::Error> {
        Ok(carry_over(Storage::NEW, deserializer)?.map(|storage| {
            let mut tree = T::default();
            *tree.__storage_mut() = storage;
            tree
        }))
    }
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
    /// Those of a clean-up, as the old tree wrote them: `3, &door`.
    pub arguments: String,
    /// Its data, if it had some and `D` takes it.
    pub data: Option<D>,
    can_be_released: bool,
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
    /// What a `cooldown`, `once`, `limit` or `resume_` node remembered.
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
