//! Whether a tree has only been tuned since a save, so that every node has kept its number. It needs
//! no allocator.

use core::fmt;
use core::ops::Range;

use serde::de::Error;

use crate::identity::{Member, Outline, is_same_holder, mix};
use crate::shape::Node;

/// How many tuned members it can keep in mind, on the way to any one node.
const MAX_TUNED: usize = 32;

/// Why a save is not of this tree.
#[derive(Clone, Copy)]
pub enum Difference {
    Fingerprints {
        saved: u64,
        own: u64,
    },
    Edited(u32),
    Moved(u32),
    TooManyTuned(u32),
    /// It is all that format 2 can tell of a move.
    Order,
    /// The node is the variable.
    StalePosition(u32),
}

impl Difference {
    pub fn error<E: Error>(self, root: Node<'_>) -> E {
        let at = |id, cause: &dyn fmt::Display| {
            E::custom(format_args!("different tree: node {id}, `{}`, {cause}", root.with_id(id)))
        };
        match self {
            Self::Fingerprints { saved, own } => E::custom(format_args!(
                "different tree: the save has the fingerprint {saved}, and this tree has {own}"
            )),
            Self::Edited(id) => at(id, &"is not as it was saved"),
            Self::Moved(id) => at(id, &"has traded places with another"),
            Self::TooManyTuned(id) => at(
                id,
                &format_args!("comes after {MAX_TUNED} tuned nodes, too many to rule out a move"),
            ),
            Self::Order => E::custom("different tree: it has the same nodes in another order"),
            Self::StalePosition(id) => at(
                id,
                &"has ended and may not be the same next time, but a `resume_sequence` in it has a position",
            ),
        }
    }
}

/// A member that differs from the saved one with its number, and the keys of both.
#[derive(Clone, Copy, Default)]
struct Tuned {
    node: u32,
    /// It has no records, and only what leads to it was tuned.
    is_minor: bool,
    above: Option<u32>,
    old: [u32; 5],
    new: [u32; 5],
}

/// The looser keys are equal wherever the fingerprints are.
fn keys(member: &Member) -> [u32; 5] {
    let [label, all, exact_and_names, exact, names, ..] = member.keys();
    [label, all, exact_and_names, exact, names].map(|key| key.into_iter().flatten().fold(0, mix))
}

impl Tuned {
    /// Whether it now has a key that the other has lost.
    fn has_key_of(&self, other: &Self) -> bool {
        let has = |at: usize| self.new[at] != 0 && self.new[at] == other.old[at];
        self.above == other.above
            && (0..self.new.len())
                .any(|at| has(at) && self.old[at] != self.new[at] && other.old[at] != other.new[at])
    }
}

/// Takes the `saved` members until it finds the first that differs by more than tuning.
pub fn compare(tree: Outline<'_>, mut saved: impl Iterator<Item = Member>) -> Option<Difference> {
    let (mut tuned, mut count) = ([Tuned::default(); MAX_TUNED], 0);
    // The difference, and the nodes in which it may yet be found more exactly.
    let mut found: Option<(Difference, Range<u32>)> = None;
    tree.visit(&mut |new, above| {
        let is_wanted = found.as_ref().is_none_or(|(_, below)| below.contains(&new.node));
        let Some(old) = is_wanted.then(|| saved.next()).flatten() else { return false };
        let is_other = old.hashes.own != new.hashes.own
            || old.is_open
                && !is_same_holder(
                    tree.root.with_id(new.node).kind().behavior(),
                    old.hashes,
                    new.hashes,
                );
        if is_other || old.hashes.work != new.hashes.work {
            let end = if is_other { 0 } else { new.node + new.size };
            found = Some((Difference::Edited(new.node), new.node..end));
            return old.is_open && !is_other;
        }
        let is_minor =
            !old.is_open && (old.label, old.hashes.exact) == (new.label, new.hashes.exact);
        let own = Tuned { node: new.node, is_minor, above, old: keys(&old), new: keys(&new) };
        if own.old != own.new && found.is_none() {
            // The groups below an earlier member are over.
            count = tuned[..count].partition_point(|other| other.above <= above);
            let has_traded = |other: &&Tuned| own.has_key_of(other) || other.has_key_of(&own);
            if let Some(first) = tuned[..count].iter().find(has_traded) {
                found = Some((Difference::Moved(first.node), 0..0));
            } else if let Some(free) = tuned.get_mut(count) {
                (*free, count) = (own, count + 1);
            } else if let Some(minor) = tuned.iter().position(|other| other.is_minor) {
                // One guard can lead to any number of members.
                tuned[minor..].rotate_left(1);
                tuned[MAX_TUNED - 1] = own;
            } else if !is_minor {
                found = Some((Difference::TooManyTuned(new.node), 0..0));
            }
        }
        old.is_open
    });
    found.map(|(difference, _)| difference)
}
