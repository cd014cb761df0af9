//! Saving, and the walk over a state's records with which loading checks itself.

use core::fmt;

use serde::ser::{Error, SerializeSeq};
use serde::{Serialize, Serializer};

use super::checksum::Checksum;
use super::fingerprint::{Fingerprinted, Wording};
use super::{FORMAT, Number, Record};
use crate::machine::region::Region;
use crate::machine::state::State;
use crate::machine::storage::{Machine, Storage};
use crate::shape::Node;
use crate::shape::table::Scope;

/// A state whose records can be listed. Either derive gives it.
#[diagnostic::on_unimplemented(
    message = "this subtree cannot be saved or loaded",
    label = "it needs the same serde derives as the tree that holds it"
)]
pub trait Summarize: State {
    /// Counts the records, and notes a node whose state no tick can leave.
    fn summarize(state: Option<&Self>, memory: &Self::Memory, scope: Scope, sink: &mut Summary);
}

#[diagnostic::on_unimplemented(
    message = "this subtree cannot be saved or loaded",
    label = "it needs the same serde derives as the tree that holds it"
)]
pub trait Save: Summarize {
    /// Writes the records in pre-order. What is idle may have no state.
    fn save<S: SerializeSeq>(
        state: Option<&Self>,
        memory: &Self::Memory,
        scope: Scope,
        sink: &mut Sink<S>,
    );
}

/// The state, if one of the places `first..=last` runs.
pub fn running<R: Region>(state: Option<&R>, first: u16, last: u16) -> Option<&R> {
    state.filter(|state| (first..=last).contains(&state.place()))
}

#[derive(Default)]
pub struct Summary {
    records: usize,
    pub(super) checksum: Checksum,
    impossible: Option<u32>,
}

impl Summary {
    pub(super) fn of<M: Machine<Root: Summarize>>(
        storage: &Storage<M>,
    ) -> Result<Self, Impossible> {
        let mut summary = Self::default();
        M::Root::summarize(
            Some(&storage.root),
            &storage.memory,
            Scope::new(M::TABLE, 0),
            &mut summary,
        );
        match summary.impossible {
            Some(id) => Err(Impossible(Node::new(M::TABLE, id))),
            None => Ok(summary),
        }
    }

    pub fn put<T>(&mut self, scope: Scope, row: u16, record: &Record<&T>) {
        self.records += 1;
        self.checksum.add(scope.id(row), record);
    }

    pub fn require(&mut self, scope: Scope, row: u16, holds: bool) {
        if !holds {
            self.impossible.get_or_insert(scope.id(row));
        }
    }
}

/// A node in a state that no tick can leave it in.
pub(super) struct Impossible(pub Node<'static>);

impl fmt::Display for Impossible {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "impossible state: node {}, `{}`, cannot be in it",
            self.0.index(),
            self.0
        )
    }
}

/// Keeps the first error, so that generated code need not pass it up.
pub struct Sink<S: SerializeSeq> {
    records: S,
    written: Result<(), S::Error>,
}

impl<S: SerializeSeq> Sink<S> {
    pub fn put<T: Serialize>(&mut self, scope: Scope, row: u16, record: &Record<&T>) {
        if self.written.is_ok() {
            self.written = self.records.serialize_element(&(scope.id(row), record));
        }
    }
}

#[derive(Serialize)]
#[serde(rename = "SavedTree")]
struct Saved<N> {
    bt_format: u32,
    fingerprint: Number,
    nodes: N,
    checksum: Number,
    wording: Wording,
}

struct Nodes<'a, M: Machine> {
    storage: &'a Storage<M>,
    count: usize,
}

impl<M: Machine<Root: Save>> Serialize for Nodes<'_, M> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut sink = Sink {
            records: serializer.serialize_seq(Some(self.count))?,
            written: Ok(()),
        };
        M::Root::save(
            Some(&self.storage.root),
            &self.storage.memory,
            Scope::new(M::TABLE, 0),
            &mut sink,
        );
        sink.written?;
        sink.records.end()
    }
}

impl<M: Machine<Root: Save> + Fingerprinted> Serialize for Storage<M> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        // Only a leaf's panic leaves such a state, and its save could never be loaded.
        let summary = Summary::of(self).map_err(S::Error::custom)?;
        let saved = Saved {
            bt_format: FORMAT,
            fingerprint: M::FINGERPRINT.of_root::<M>(),
            nodes: Nodes {
                storage: self,
                count: summary.records,
            },
            checksum: Number(summary.checksum.0),
            wording: M::FINGERPRINT.wording,
        };
        saved.serialize(serializer)
    }
}
