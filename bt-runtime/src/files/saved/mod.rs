//! Saves of a tree from a file. They have the header and the records of its compiled form, so a
//! save moves between the two.
#![allow(missing_docs, clippy::missing_errors_doc)]

mod probe;
mod read;
mod write;

use core::array;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub use probe::LacksSerde;

use super::call::Call;
use super::link::Sums;
use super::{Definition, FileTree, Loaded, Registry};
use crate::machine::storage::Machine;
use crate::saved::carry::{CarriedOver, carry_over};
use crate::saved::fingerprint::{Fingerprinted, Wording, fold, no_arguments};
use crate::saved::open::open;
use crate::saved::outline::{NodeHashes, Outline};
use crate::saved::subject::Subject;
use crate::saved::{Fingerprint, Load, Number, Summary};
use crate::shape::Node;

impl<R: Registry> Loaded<R> {
    fn sums(sums: &Sums) -> [u64; 3] {
        match sums {
            Sums::Own(own, subtrees) => subtrees.iter().map(Self::sums).fold(*own, fold),
            Sums::Guest(number) => {
                R::__fingerprint(*number).map(Fingerprint::sums).unwrap_or_default()
            }
        }
    }

    /// The step that has this number in the shape, or whose guest holds that node.
    fn step_holding(&self, number: u32) -> usize {
        self.linked.steps.partition_point(|step| step.number <= number) - 1
    }

    fn hashes(&self, number: u32) -> NodeHashes {
        let id = self.step_holding(number);
        let (inner, mut bytes) = (number - self.linked.steps[id].number, self.linked.hashes[id]);
        if let (1.., Call::Entry { entry, .. }) = (inner, &self.linked.calls[id]) {
            match R::__fingerprint(R::__ENTRIES[*entry as usize].own_type) {
                Some(fingerprint) => return fingerprint.hashes(inner as usize - 1),
                None => bytes = [0; 8],
            }
        }
        let [work, wording] =
            [0, 4].map(|at| u32::from_le_bytes(array::from_fn(|byte| bytes[at + byte])));
        NodeHashes { work, wording }
    }
}

impl<R: Registry> Subject for Loaded<R> {
    fn root(&self) -> Node<'_> {
        self.linked.root()
    }

    fn identity(&self) -> (Number, Wording) {
        let all = Fingerprint::new(
            self.linked.sums.as_ref().map(Self::sums).unwrap_or_default(),
            &[],
            &[],
        );
        // A loaded tree has no generic arguments.
        (all.of_root::<()>(), all.wording)
    }

    fn with_outline<T>(&self, read: impl FnOnce(Outline<'_>) -> T) -> T {
        read(Outline {
            root: self.root(),
            arguments: no_arguments(),
            hashes: &|id| self.hashes(id),
        })
    }

    fn summarize(&self, summary: &mut Summary<'_>) {
        self.list(0, true, summary);
    }
}

/// It is an error if the tree holds a value whose type lacks one of serde's two traits.
impl<R: Registry> Serialize for Loaded<R> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        crate::saved::write::serialize(self, serializer)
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

impl<'de, R: Registry> Restores<'de> for Loaded<R> {
    fn __restore<D: Deserializer<'de>>(self, save: D) -> Result<Self, D::Error> {
        open(self, save)
    }

    fn __carry_over<T: Deserialize<'de>, D: Deserializer<'de>>(
        self,
        save: D,
    ) -> Result<CarriedOver<Self, T>, D::Error> {
        carry_over(self, save)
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
