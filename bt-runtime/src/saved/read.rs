//! Reading a save's records. Each is applied to a new tree as it is read.

use serde::Deserialize;
use serde::de::{Error, SeqAccess};

use super::Record;
use super::subject::Reads;
use super::write::{Impossible, Summarize};
use crate::identity::{Entry, Number, Tag};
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
    pub(super) pair: A,
    pub(crate) node: u32,
    /// The record, once it has been read.
    pub(crate) entry: Option<Entry>,
    /// A count to give in place of the pair's record, with the variant for it.
    pub(super) count: Option<(Tag, u32)>,
    is_refused: bool,
}

impl<'de, A: SeqAccess<'de>> Source<A> {
    pub(super) fn new(pair: A, node: u32) -> Self {
        Self { pair, node, entry: None, count: None, is_refused: false }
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
        seed: impl serde::de::DeserializeSeed<'de, Value = Record<T>>,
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
        let record = match self.count {
            Some((Tag::Rounds, count)) => Record::Rounds(count),
            Some((Tag::Runs, count)) => Record::Runs(count),
            Some((_, count)) => Record::Reached(Number(count.into())),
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
