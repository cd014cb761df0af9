//! What saving and loading need of a tree's state, be it generated or loaded from a file.

use super::fingerprint::{Fingerprinted, Wording, with_outline};
use super::outline::Outline;
use super::{Load, Number, Save, SeqAccess, SerializeSeq, Sink, Source, Summarize, Summary};
use crate::machine::storage::{Machine, Storage};
use crate::shape::Node;
use crate::shape::table::Scope;

pub(crate) trait Subject {
    fn root(&self) -> Node<'_>;
    fn identity(&self) -> (Number, Wording);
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

    fn identity(&self) -> (Number, Wording) {
        (M::FINGERPRINT.of_root::<M>(), M::FINGERPRINT.wording)
    }

    fn with_outline<T>(&self, read: impl FnOnce(Outline<'_>) -> T) -> T {
        with_outline::<M, _>(read)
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
