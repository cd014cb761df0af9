//! The answers that a [`Recorder`](super::Recorder) gives.

use alloc::vec::Vec;
use core::{fmt, iter, ops::RangeInclusive};

use super::explain::{Account, Explained};
use super::part::Part;
use super::rules::{Cause, Rule};
use super::values::{COUNT, ELAPSED, PERIOD, SCORE, VARIABLE, WEIGHT, title};
use crate::Status;
use crate::inspect::Node;

/// Why a node did what it did in one tick, from [`Recorder::why`](super::Recorder::why) or
/// [`Recorder::why_result`](super::Recorder::why_result).
///
/// It displays as sentences that name nodes by their paths, and then the deciding tick and any
/// scores, timers, counts and variables that bear on it. The wording may change.
#[derive(Clone)]
pub struct Reason<'a> {
    part: &'a Part,
    cause: Cause,
    account: Account,
    step: u64,
    decided_in: u64,
}

impl<'a> Reason<'a> {
    pub(super) fn find(
        part: &'a Part,
        node: u32,
        tick: u64,
        which: fn(&Account) -> Option<usize>,
    ) -> Option<Self> {
        let (step, trace) = part.history.find(tick)?;
        let mut explained = Explained::new(&part.outline, trace);
        let account = explained.accounts[node as usize];
        let cause = explained.causes.swap_remove(which(&account)?);
        let decided_in = match cause.decider.earlier {
            Some(key) => *part.decisions.get(&key)?.at(step)?,
            None => tick,
        };
        Some(Self { part, cause, account, step, decided_in })
    }

    /// What the node that was asked about answered, or `None` if it was not ticked.
    #[must_use]
    pub fn status(&self) -> Option<Status> {
        self.account.status
    }

    /// Whether the node that was asked about was halted.
    #[must_use]
    pub fn was_halted(&self) -> bool {
        self.account.was_halted
    }

    /// The node that decided, in the tree as it was in the tick that was asked about.
    #[must_use]
    pub fn decider(&self) -> Node<'a> {
        self.part.outline.node(self.cause.decider.node)
    }

    /// What the decider answered in the tick in which it decided.
    #[must_use]
    pub fn decider_status(&self) -> Status {
        self.cause.decider.status
    }

    /// The tick in which it decided. That may be so long ago that the recorder has dropped it.
    #[must_use]
    pub fn decided_in(&self) -> u64 {
        self.decided_in
    }
}

/// The series that bear on a reason, by node and name. It leaves out what may be from another run.
pub(super) fn values_beside(part: &Part, cause: &Cause) -> Vec<(u32, &'static str)> {
    let outline = &part.outline;
    let (decider, parent) = (outline.node(cause.decider.node), outline.node(cause.parent));
    if matches!(cause.rule, Rule::TreeTicked | Rule::TreeHalted | Rule::Held(_) | Rule::Given) {
        return Vec::new();
    }
    let mut nodes = Vec::from([decider, parent]);
    nodes.dedup_by_key(|node| node.id());
    let mut wanted = Vec::new();
    for node in nodes {
        wanted.extend([COUNT, ELAPSED, PERIOD].map(|name| (node.id(), name)));
        let arms = node.children().map(Node::id);
        wanted.extend(arms.flat_map(|child| [(child, SCORE), (child, WEIGHT)]));
    }
    let innermost = cause.decider.earlier.map_or(decider, |_| parent);
    let scopes = iter::successors(innermost.parent(), |node| node.parent());
    wanted.extend(scopes.map(|scope| (scope.id(), VARIABLE)));
    wanted.retain(|&(node, name)| part.value(Some(node), name).is_some());
    wanted
}

impl fmt::Display for Reason<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let outline = &self.part.outline;
        let sentence = outline.sentence(&self.cause);
        write!(f, "{sentence} (tick {}", self.decided_in)?;
        let mut owner = None;
        for (node, name) in values_beside(self.part, &self.cause) {
            let series = self.part.value(Some(node), name);
            let Some(value) = series.and_then(|series| series.at(self.step)?.as_ref()) else {
                continue;
            };
            let name = title(outline.node(node), name);
            if owner.replace(node) == Some(node) {
                write!(f, ", {name} = {value}")?;
            } else {
                write!(f, "; `{}`: {name} = {value}", outline.path(node))?;
            }
        }
        f.write_str(")")
    }
}

impl fmt::Debug for Reason<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// A likely mistake in a tree, from [`Recorder::hints`](super::Recorder::hints). It displays as
/// advice, whose wording may change.
#[derive(Clone)]
pub struct Hint<'a> {
    pub(super) part: &'a Part,
    pub(super) node: u32,
    pub(super) ticks: RangeInclusive<u64>,
}

impl<'a> Hint<'a> {
    /// The node that the hint is about.
    #[must_use]
    pub fn node(&self) -> Node<'a> {
        self.part.outline.node(self.node)
    }

    /// The latest ticks that showed it.
    #[must_use]
    pub fn ticks(&self) -> RangeInclusive<u64> {
        self.ticks.clone()
    }
}

impl fmt::Display for Hint<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.part.outline.restart_hint(self.node, &self.ticks))
    }
}

impl fmt::Debug for Hint<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
