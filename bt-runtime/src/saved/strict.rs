//! The strict load: each record goes to the node with its number, or the save is refused.

use serde::de::{Error, IgnoredAny, SeqAccess};
use serde::{Deserialize, Deserializer};

use super::checksum::Checksum;
use super::compare::Difference;
use super::mark::TextHash;
use super::open::{Header, Loading, check_state, open};
use super::read::{Load, Misfit, Source};
use super::subject::{Reads, Subject};
use super::{Fingerprinted, Summary};
use crate::identity::{Entry, scope_of};
use crate::machine::storage::{Machine, Storage};
use crate::shape::Node;

#[derive(Default)]
struct Strict {
    /// Until the save is known to be of this tree, a misfit is only noted: it may not be the cause.
    is_of_this_tree: bool,
    misfit: Option<Misfit>,
    loaded: Checksum,
    has_position: bool,
}

fn check_tree<E: Error>(tree: &impl Subject, header: &Header) -> Result<(), E> {
    header.difference(tree).map_or(Ok(()), |difference| Err(difference.error(tree.root())))
}

impl<'de, M: Reads<'de>> Loading<'de, M> for Strict {
    type Text = TextHash;
    type Loaded = M;

    fn begin<E: Error>(&mut self, tree: &M, header: &Header) -> Result<(), E> {
        self.is_of_this_tree = header.can_tell();
        if self.is_of_this_tree { check_tree(tree, header) } else { Ok(()) }
    }

    fn record<A: SeqAccess<'de>>(
        &mut self,
        tree: &mut M,
        node: u32,
        pair: A,
    ) -> Result<Option<Entry>, A::Error> {
        let mut source = Source::new(pair, node);
        if self.misfit.is_none() {
            self.misfit = source.apply(tree)?;
        }
        match (self.misfit, source.entry) {
            (Some(misfit), _) if self.is_of_this_tree => return Err(misfit.error(tree.root())),
            (_, None) => _ = source.pair.next_element::<IgnoredAny>()?,
            (_, Some(entry)) => {
                self.loaded += Checksum::of_record(entry);
                self.has_position |= entry.tag.is_position();
            }
        }
        Ok(source.entry)
    }

    fn finish<E: Error>(self, tree: M, header: &Header, is_whole: Result<(), E>) -> Result<M, E> {
        check_tree(&tree, header)?;
        if let Some(misfit) = self.misfit {
            return Err(misfit.error(tree.root()));
        }
        is_whole?;
        check_state(&tree, self.loaded)?;
        match self.has_position.then(|| ended_scope(&tree)).flatten() {
            Some(scope) => Err(Difference::StalePosition(scope).error(tree.root())),
            None => Ok(tree),
        }
    }
}

/// The fingerprint leaves out what fills a variable, so an edit may have made one differ from run
/// to run. This finds such a variable that a position has outlasted.
fn ended_scope(tree: &impl Subject) -> Option<u32> {
    // In pre-order, a scope runs if a record of the run lies between it and the node.
    let (mut last_running, mut ended) = (None, None);
    _ = Summary::of(tree, &mut |Entry { node, tag, .. }| {
        if tag.is_about_a_run() {
            last_running = Some(node);
        } else if tag.is_position() {
            let scope = scope_of(tree.root().with_id(node), tag).map(Node::id);
            ended = ended.or(scope.filter(|&scope| last_running < Some(scope)));
        }
    });
    ended
}

/// Reads a save into a new tree.
pub(crate) fn restore<'de, M: Reads<'de>, D: Deserializer<'de>>(
    new: M,
    save: D,
) -> Result<M, D::Error> {
    open(new, Strict::default(), save)
}

impl<'de, M: Machine<Root: Load<'de>> + Fingerprinted> Deserialize<'de> for Storage<M> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        restore(Self::NEW, deserializer)
    }
}
