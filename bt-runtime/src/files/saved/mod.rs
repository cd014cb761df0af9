//! Saves of a tree from a file. They have the header and the records of its compiled form, so a
//! save moves between the two.
#![allow(missing_docs, clippy::missing_errors_doc)]

mod entered;
mod probe;
mod read;
mod write;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub use entered::Entered;
pub use probe::LacksSerde;

use super::instance::Instance;
use super::{Definition, FileTree, Loaded, Registry};
use crate::identity::Outline;
use crate::machine::storage::Machine;
use crate::saved::carry::{CarriedOver, carry_over};
use crate::saved::earlier::Sums;
use crate::saved::strict::restore;
use crate::saved::subject::Subject;
use crate::saved::{Fingerprinted, Load, Summary};
use crate::shape::Node;

impl<R: Registry> Subject for Instance<R> {
    fn root(&self) -> Node<'_> {
        self.linked.root()
    }

    fn sums_of_format_2(&self) -> (Sums, &'static str) {
        (self.linked.sums, "")
    }

    fn with_outline<T>(&self, read: impl FnOnce(Outline<'_>) -> T) -> T {
        self.linked.with_outline(read)
    }

    fn summarize(&self, summary: &mut Summary<'_>) {
        self.list(0, true, summary);
    }
}

/// It is an error if the tree holds a value whose type lacks one of serde's two traits.
impl<R: Registry, K> Serialize for Loaded<R, K> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        crate::saved::write::serialize(&self.0, serializer)
    }
}

/// A form of a file's tree that can be read from a save.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be read from a save",
    label = "its tree needs `#[derive(Serialize, Deserialize)]`"
)]
pub trait Restores<'de>: Sized {
    fn __restore<D: Deserializer<'de>>(self, save: D) -> Result<Self, D::Error>;

    fn __carry_over<T: Deserialize<'de>, D: Deserializer<'de>>(
        self,
        save: D,
    ) -> Result<CarriedOver<Self, T>, D::Error>;
}

impl<'de, M: Machine<Root: Load<'de>> + Fingerprinted + Default> Restores<'de> for M {
    fn __restore<D: Deserializer<'de>>(mut self, save: D) -> Result<Self, D::Error> {
        *self.__storage_mut() = Deserialize::deserialize(save)?;
        Ok(self)
    }

    fn __carry_over<T: Deserialize<'de>, D: Deserializer<'de>>(
        self,
        save: D,
    ) -> Result<CarriedOver<Self, T>, D::Error> {
        CarriedOver::deserialize(save)
    }
}

impl<'de, R: Registry, K> Restores<'de> for Loaded<R, K> {
    fn __restore<D: Deserializer<'de>>(self, save: D) -> Result<Self, D::Error> {
        restore(self.0, save).map(Self::of)
    }

    fn __carry_over<T: Deserialize<'de>, D: Deserializer<'de>>(
        self,
        save: D,
    ) -> Result<CarriedOver<Self, T>, D::Error> {
        Ok(carry_over(self.0, save)?.map(Self::of))
    }
}

impl<T: FileTree> Definition<T> {
    /// The tree in a save, which either form of the same file has written.
    ///
    /// # Errors
    ///
    /// If the save is damaged, or is of another tree.
    pub fn restore<'de, S: Deserializer<'de>>(&self, save: S) -> Result<T, S::Error>
    where
        T: Restores<'de>,
    {
        self.tree().__restore(save)
    }

    /// The same for a save from before an edit. See [`CarriedOver`].
    ///
    /// # Errors
    ///
    /// If the save is damaged.
    pub fn carry_over<'de, D: Deserialize<'de>, S: Deserializer<'de>>(
        &self,
        save: S,
    ) -> Result<CarriedOver<T, D>, S::Error>
    where
        T: Restores<'de>,
    {
        self.tree().__carry_over(save)
    }
}
