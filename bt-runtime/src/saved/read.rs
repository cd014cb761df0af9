//! Reading a save's records. Each is applied to a new tree as it is read.

use core::fmt;

use serde::de::{DeserializeSeed, Error, IgnoredAny, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::Record;
use super::checksum::{Checksum, Entry};
use super::subject::Reads;
use super::write::{Impossible, Summarize};
use crate::shape::Node;
use crate::shape::table::Scope;

#[diagnostic::on_unimplemented(
    message = "this subtree cannot be saved or loaded",
    label = "it needs the same serde derives as the tree that holds it"
)]
pub trait Load<'de>: Summarize {
    /// Reads one record, of a node in this state or below it, and applies it.
    fn load<A: SeqAccess<'de>>(
        &mut self,
        memory: &mut Self::Memory,
        scope: Scope,
        source: &mut Source<A>,
    ) -> Result<(), A::Error>;
}

/// One `(node, record)` pair, of which the node has been read.
pub struct Source<A> {
    pair: A,
    pub(crate) node: u32,
    /// The record, once it has been read.
    pub(crate) entry: Option<Entry>,
    /// A number of rounds to give in place of the pair's record.
    pub(super) rounds: Option<u32>,
    is_refused: bool,
}

impl<'de, A: SeqAccess<'de>> Source<A> {
    pub(super) fn new(pair: A, node: u32) -> Self {
        Self { pair, node, entry: None, rounds: None, is_refused: false }
    }

    /// Loads the record into the tree, unless it does not fit.
    pub(super) fn apply(&mut self, tree: &mut impl Reads<'de>) -> Result<Option<Misfit>, A::Error> {
        if tree.root().contains(self.node) {
            tree.read(self)?;
        } else {
            self.refuse();
        }
        Ok(self.is_refused.then_some(Misfit(self.node)))
    }

    /// Reads a record whose data has no type that is known here.
    #[cfg(feature = "files")]
    pub(crate) fn read_seed<T>(
        &mut self,
        seed: impl DeserializeSeed<'de, Value = Record<T>>,
    ) -> Result<Record<T>, A::Error> {
        let record = self.pair.next_element_seed(seed)?.ok_or_else(half_a_pair)?;
        self.entry = Some(Entry::new(self.node, &record));
        Ok(record)
    }

    pub(crate) fn is_about_a_run(&self) -> bool {
        self.entry.is_some_and(|entry| entry.tag.is_about_a_run())
    }

    /// The row of the node in the scope's table, or of the subtree that holds it.
    pub fn row(&self, scope: Scope) -> usize {
        scope.row(self.node)
    }

    /// Whether the node is the one in `row` itself.
    pub fn is_at(&self, scope: Scope, row: u16) -> bool {
        self.node == scope.id(row)
    }

    pub fn read<T: Deserialize<'de>>(&mut self) -> Result<Record<T>, A::Error> {
        let record = match self.rounds {
            Some(rounds) => Record::Rounds(rounds),
            None => self.pair.next_element()?.ok_or_else(half_a_pair)?,
        };
        self.entry = Some(Entry::new(self.node, &record));
        Ok(record)
    }

    /// Notes that the node cannot have the record.
    pub fn refuse(&mut self) {
        self.is_refused = true;
    }
}

pub(super) fn half_a_pair<E: Error>() -> E {
    E::custom("damaged save: an entry needs a node and a record")
}

/// Applies a record of a subtree or a lane, whose state `find` gives if its place runs. If not, and
/// the record says that it does, `open` makes it so.
pub fn load_inside<'de, S: Load<'de>, R, A: SeqAccess<'de>>(
    state: &mut R,
    find: fn(&mut R) -> Option<&mut S>,
    open: fn(&mut R),
    memory: &mut S::Memory,
    scope: Scope,
    source: &mut Source<A>,
) -> Result<(), A::Error> {
    if let Some(inside) = find(state) {
        return inside.load(memory, scope, source);
    }
    let mut new = S::idle();
    new.load(memory, scope, source)?;
    if source.is_about_a_run() {
        open(state);
        if let Some(inside) = find(state) {
            *inside = new;
        }
    }
    Ok(())
}

/// The node of a record that does not fit the tree.
#[derive(Clone, Copy)]
pub(super) struct Misfit(u32);

impl Misfit {
    pub fn error<E: Error>(self, root: Node<'_>) -> E {
        if root.contains(self.0) {
            E::custom(Impossible(root.with_id(self.0)))
        } else {
            E::custom(format_args!("damaged save: the tree has no node {}", self.0))
        }
    }
}

/// The state so far, and the checksum of the records that made it.
pub(super) struct Nodes<M> {
    pub storage: M,
    pub checksum: Checksum,
    /// Until the save is known to be of this tree, a misfit is only noted: it may not be the cause.
    pub is_of_this_tree: bool,
    pub misfit: Option<Misfit>,
}

impl<'de, M: Reads<'de>> DeserializeSeed<'de> for &mut Nodes<M> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_seq(self)
    }
}

impl<'de, M: Reads<'de>> Visitor<'de> for &mut Nodes<M> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of nodes and their records")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut pairs: A) -> Result<(), A::Error> {
        while self.misfit.is_none() {
            if pairs.next_element_seed(Pair(self))?.is_none() {
                return Ok(());
            }
        }
        IgnoredAny.visit_seq(pairs).map(drop)
    }
}

struct Pair<'a, M>(&'a mut Nodes<M>);

impl<'de, M: Reads<'de>> DeserializeSeed<'de> for Pair<'_, M> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_tuple(2, self)
    }
}

impl<'de, M: Reads<'de>> Visitor<'de> for Pair<'_, M> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a node and its record")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut pair: A) -> Result<(), A::Error> {
        let (nodes, node) = (self.0, pair.next_element()?.ok_or_else(half_a_pair)?);
        let mut source = Source::new(pair, node);
        nodes.misfit = source.apply(&mut nodes.storage)?;
        nodes.checksum += source.entry.map(Entry::checksum).unwrap_or_default();
        match nodes.misfit {
            Some(misfit) if nodes.is_of_this_tree => Err(misfit.error(nodes.storage.root())),
            Some(_) if source.entry.is_none() => source.pair.next_element::<IgnoredAny>().map(drop),
            _ => Ok(()),
        }
    }
}
