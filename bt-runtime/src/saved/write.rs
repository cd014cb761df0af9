//! Saving, and the walk over a state's records with which loading checks itself.

use core::cell::Cell;
use core::fmt;

use serde::ser::{Error, SerializeSeq, SerializeStruct};
use serde::{Serialize, Serializer};

use super::checksum::Checksum;
use super::mark::Mark;
use super::members::Members;
use super::subject::{Subject, Writes};
use super::{FORMAT, Fingerprinted, Number, Record};
use crate::identity::{Entry, Outline, mix};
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
    /// Writes the records in pre-order, as `summarize` lists them. What is idle may have no state.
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

/// The record of the place that runs, until the records of the nodes before it have been put.
#[derive(Default)]
struct Early(Option<(u32, Record<()>)>);

impl Early {
    fn take_before(&mut self, node: u32) -> Option<(u32, Record<()>)> {
        self.0.take_if(|(early, _)| *early <= node)
    }
}

pub struct Summary<'a> {
    early: Early,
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
        let mut summary = Self {
            early: Early::default(),
            records: 0,
            checksum: Checksum::default(),
            impossible: None,
            visit,
        };
        tree.summarize(&mut summary);
        summary.catch_up(u32::MAX);
        match summary.impossible {
            Some(id) => Err(Impossible(tree.root().with_id(id))),
            None => Ok((summary.records, summary.checksum)),
        }
    }

    pub fn put<T>(&mut self, scope: Scope, row: u16, record: &Record<&T>) {
        self.put_at(scope.id(row), record);
    }

    pub fn put_in_turn(&mut self, scope: Scope, row: u16, record: Record<()>) {
        self.catch_up(u32::MAX);
        self.early = Early(Some((scope.id(row), record)));
    }

    fn catch_up(&mut self, node: u32) {
        if let Some((early, record)) = self.early.take_before(node) {
            self.add(Entry::new(early, &record));
        }
    }

    pub(crate) fn put_at<T>(&mut self, node: u32, record: &Record<&T>) {
        self.catch_up(node);
        self.add(Entry::new(node, record));
    }

    fn add(&mut self, entry: Entry) {
        self.records += 1;
        self.checksum += Checksum::of_record(entry);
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
    early: Early,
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

    pub fn put_in_turn(&mut self, scope: Scope, row: u16, record: Record<()>) {
        self.catch_up(u32::MAX);
        self.early = Early(Some((scope.id(row), record)));
    }

    fn catch_up(&mut self, node: u32) {
        if let Some((early, record)) = self.early.take_before(node) {
            self.add(early, &record);
        }
    }

    pub(crate) fn put_at<T: Serialize>(&mut self, node: u32, record: &Record<&T>) {
        self.catch_up(node);
        self.add(node, record);
    }

    fn add<T: Serialize>(&mut self, node: u32, record: &Record<T>) {
        if self.written.is_ok() {
            self.written = self.records.serialize_element(&(node, record));
        }
    }
}

struct Marks<'a, M> {
    nodes: &'a Nodes<'a, M>,
    outline: Outline<'a>,
    /// Known once they are written.
    checksum: Cell<Checksum>,
}

impl<M: Writes> Serialize for Marks<'_, M> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut marks = serializer.serialize_seq(Some(self.nodes.count))?;
        let (mut written, mut checksum) = (Ok(()), Checksum::default());
        let listed = Summary::of(self.nodes.storage, &mut |entry| {
            let mark = Mark::new(self.outline, entry);
            checksum += mark.checksum();
            if written.is_ok() {
                written = marks.serialize_element(&mark);
            }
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
        let mut sink = Sink {
            early: Early::default(),
            records: serializer.serialize_seq(Some(self.count))?,
            written: Ok(()),
        };
        self.storage.write(&mut sink);
        sink.catch_up(u32::MAX);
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
    tree.with_outline(|outline| {
        let mut members = Members::new(outline);
        // Only a leaf's panic leaves such a state, and its save could never be loaded.
        let (count, mut checksum) =
            Summary::of(tree, &mut |entry| members.add(entry)).map_err(S::Error::custom)?;
        let (members, of_members) = members.listed();
        let nodes = Nodes { storage: tree, count };
        let marks = Marks { nodes: &nodes, outline, checksum: Cell::default() };
        let mut saved = serializer.serialize_struct("SavedTree", 6)?;
        saved.serialize_field("bt_format", &FORMAT)?;
        saved.serialize_field("fingerprint", &Number(fingerprint(outline)))?;
        saved.serialize_field("members", &members)?;
        saved.serialize_field("index", &marks)?;
        saved.serialize_field("nodes", &nodes)?;
        checksum += of_members;
        checksum += marks.checksum.get();
        saved.serialize_field("checksum", &Number(checksum.0))?;
        saved.end()
    })
}

/// The lower half is a hash of the tree's shape and of the work that its leaves do, and the upper
/// half is one of all the rest.
pub(super) fn fingerprint(tree: Outline<'_>) -> u64 {
    let root = (tree.hashes)(0);
    u64::from(mix(root.exact, root.names)) << 32 | u64::from(root.all_work())
}
