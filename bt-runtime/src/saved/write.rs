//! Saving, and the walk over a state's records with which loading checks itself.

use core::cell::Cell;
use core::fmt;

use serde::ser::{Error, SerializeSeq, SerializeStruct};
use serde::{Serialize, Serializer};

use super::checksum::{Checksum, Entry};
use super::fingerprint::Fingerprinted;
use super::mark::{Mark, NameHash};
use super::subject::{Subject, Writes};
use super::{FORMAT, Number, Record};
use crate::machine::region::{Region, is_among};
use crate::machine::storage::{Machine, Storage};
use crate::shape::Node;
use crate::shape::table::Scope;

/// A state whose records can be listed. Either derive gives it.
#[diagnostic::on_unimplemented(
    message = "this subtree cannot be saved or loaded",
    label = "it needs the same serde derives as the tree that holds it"
)]
pub trait Summarize: Region {
    /// Counts the records, and notes a node whose state no tick can leave.
    fn summarize(state: Option<&Self>, memory: &Self::Memory, scope: Scope, sink: &mut Summary<'_>);
}

#[diagnostic::on_unimplemented(
    message = "this subtree cannot be saved or loaded",
    label = "it needs the same serde derives as the tree that holds it"
)]
pub trait Save: Summarize {
    /// Writes the records in the order of `summarize`. What is idle may have no state.
    fn save<S: SerializeSeq>(
        state: Option<&Self>,
        memory: &Self::Memory,
        scope: Scope,
        sink: &mut Sink<S>,
    );
}

/// Whether one of the places `first..=last` runs. There may be none.
pub fn is_running<R: Region>(state: Option<&R>, first: u16, last: u16) -> bool {
    first <= last && state.is_some_and(|state| is_among(state, first, last))
}

/// The row of the running place, if `is_wanted` holds of that place.
pub fn running_row<R: Region>(state: Option<&R>, is_wanted: fn(u16) -> bool) -> Option<u16> {
    let place = Some(state?.place()).filter(|&place| is_wanted(place))?;
    R::NODES.get(usize::from(place).checked_sub(1)?).copied()
}

pub struct Summary<'a> {
    records: usize,
    checksum: Checksum,
    impossible: Option<u32>,
    visit: &'a mut dyn FnMut(Entry),
}

impl<'a> Summary<'a> {
    /// Visits the records, and gives their number and checksum.
    pub(super) fn of<'t>(
        tree: &'t impl Subject,
        visit: &'a mut dyn FnMut(Entry),
    ) -> Result<(usize, Checksum), Impossible<'t>> {
        let mut summary =
            Self { records: 0, checksum: Checksum::default(), impossible: None, visit };
        tree.summarize(&mut summary);
        match summary.impossible {
            Some(id) => Err(Impossible(tree.root().with_id(id))),
            None => Ok((summary.records, summary.checksum)),
        }
    }

    pub fn put<T>(&mut self, scope: Scope, row: u16, record: &Record<&T>) {
        self.put_at(scope.id(row), record);
    }

    pub(crate) fn put_at<T>(&mut self, node: u32, record: &Record<&T>) {
        let entry = Entry::new(node, record);
        self.records += 1;
        self.checksum += entry.checksum();
        (self.visit)(entry);
    }

    pub fn require(&mut self, scope: Scope, row: u16, holds: bool) {
        self.require_at(scope.id(row), holds);
    }

    pub(crate) fn require_at(&mut self, node: u32, holds: bool) {
        if !holds {
            self.impossible.get_or_insert(node);
        }
    }
}

/// A node in a state that no tick can leave it in.
pub(super) struct Impossible<'t>(pub Node<'t>);

impl fmt::Display for Impossible<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "impossible state: node {}, `{}`, cannot be in it", self.0.index(), self.0)
    }
}

/// Keeps the first error, so that generated code need not pass it up.
pub struct Sink<S: SerializeSeq> {
    records: S,
    written: Result<(), S::Error>,
}

impl<S: SerializeSeq> Sink<S> {
    pub fn put<T: Serialize>(&mut self, scope: Scope, row: u16, record: &Record<&T>) {
        self.put_at(scope.id(row), record);
    }

    #[cfg(feature = "files")]
    pub(crate) fn fail(&mut self, message: impl fmt::Display) {
        self.written = Err(Error::custom(message));
    }

    pub(crate) fn put_at<T: Serialize>(&mut self, node: u32, record: &Record<&T>) {
        if self.written.is_ok() {
            self.written = self.records.serialize_element(&(node, record));
        }
    }
}

struct Marks<'a, M> {
    nodes: &'a Nodes<'a, M>,
    /// Known once they are written.
    checksum: Cell<Checksum>,
}

impl<M: Writes> Serialize for Marks<'_, M> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut marks = serializer.serialize_seq(Some(self.nodes.count))?;
        let (mut written, mut checksum) = (Ok(()), Checksum::default());
        let listed = self.nodes.storage.with_outline(|outline| {
            Summary::of(self.nodes.storage, &mut |entry| {
                let mark = Mark::new(outline, entry);
                checksum += mark.checksum(NameHash::of(&mark.name));
                if written.is_ok() {
                    written = marks.serialize_element(&mark);
                }
            })
        });
        listed.map_err(S::Error::custom).and(written)?;
        self.checksum.set(checksum);
        marks.end()
    }
}

struct Nodes<'a, M> {
    storage: &'a M,
    count: usize,
}

impl<M: Writes> Serialize for Nodes<'_, M> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut sink =
            Sink { records: serializer.serialize_seq(Some(self.count))?, written: Ok(()) };
        self.storage.write(&mut sink);
        sink.written?;
        sink.records.end()
    }
}

impl<M: Machine<Root: Save> + Fingerprinted> Serialize for Storage<M> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serialize(self, serializer)
    }
}

pub(crate) fn serialize<S: Serializer>(
    tree: &impl Writes,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let (fingerprint, wording) = tree.identity();
    // Only a leaf's panic leaves such a state, and its save could never be loaded.
    let (count, mut checksum) = Summary::of(tree, &mut |_| ()).map_err(S::Error::custom)?;
    let nodes = Nodes { storage: tree, count };
    let marks = Marks { nodes: &nodes, checksum: Cell::default() };
    let mut saved = serializer.serialize_struct("SavedTree", 6)?;
    saved.serialize_field("bt_format", &FORMAT)?;
    saved.serialize_field("fingerprint", &fingerprint)?;
    saved.serialize_field("marks", &marks)?;
    saved.serialize_field("nodes", &nodes)?;
    checksum += marks.checksum.get();
    saved.serialize_field("checksum", &Number(checksum.0))?;
    saved.serialize_field("wording", &wording)?;
    saved.end()
}
