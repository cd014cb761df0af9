//! What saving and loading need of a tree's state, be it generated or loaded from a file.

use core::any::type_name;

use super::earlier::Sums;
use super::{Fingerprinted, Load, Save, SeqAccess, SerializeSeq, Sink, Source, Summarize, Summary};
use crate::identity::Outline;
use crate::machine::storage::{Machine, Storage};
use crate::shape::Node;
use crate::shape::table::Scope;

pub(crate) trait Subject {
    fn root(&self) -> Node<'_>;
    /// With the name of the tree's type, if that has generic arguments.
    fn sums_of_format_2(&self) -> (Sums, &'static str);
    fn with_outline<T>(&self, read: impl FnOnce(Outline<'_>) -> T) -> T;
    fn summarize(&self, summary: &mut Summary<'_>);
}

pub(crate) trait Writes: Subject {
    fn write<S: SerializeSeq>(&self, sink: &mut Sink<S>);
}

pub(crate) trait Reads<'de>: Subject {
    /// A new state of the same tree.
    #[cfg(feature = "alloc")]
    fn blank(&self) -> Self;
    fn read<A: SeqAccess<'de>>(&mut self, source: &mut Source<A>) -> Result<(), A::Error>;
}

impl<M: Machine<Root: Summarize> + Fingerprinted> Subject for Storage<M> {
    fn root(&self) -> Node<'_> {
        Node::new(M::TABLE, 0)
    }

    fn sums_of_format_2(&self) -> (Sums, &'static str) {
        (M::FINGERPRINT.sums, type_name::<M>())
    }

    fn with_outline<T>(&self, read: impl FnOnce(Outline<'_>) -> T) -> T {
        let fingerprint = M::FINGERPRINT;
        read(Outline { root: self.root(), hashes: &|id| fingerprint.hashes(id as usize) })
    }

    fn summarize(&self, summary: &mut Summary<'_>) {
        M::Root::summarize(Some(&self.root), &self.memory, Scope::new(M::TABLE, 0), summary);
    }
}

impl<M: Machine<Root: Save> + Fingerprinted> Writes for Storage<M> {
    fn write<S: SerializeSeq>(&self, sink: &mut Sink<S>) {
        M::Root::save(Some(&self.root), &self.memory, Scope::new(M::TABLE, 0), sink);
    }
}

impl<'de, M: Machine<Root: Load<'de>> + Fingerprinted> Reads<'de> for Storage<M> {
    #[cfg(feature = "alloc")]
    fn blank(&self) -> Self {
        Self::NEW
    }

    fn read<A: SeqAccess<'de>>(&mut self, source: &mut Source<A>) -> Result<(), A::Error> {
        self.root.load(&mut self.memory, Scope::new(M::TABLE, 0), source)
    }
}
