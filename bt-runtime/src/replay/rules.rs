//! Why each kind of node ticks a child or leaves it out, and where its own answer comes from.

use alloc::vec::Vec;

use super::trace::Fact;
use crate::Status::{self, Failure, Running, Success};
use crate::inspect::{Kind, Node};

/// A reason, without its words and the number of its tick.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Cause {
    pub(super) rule: Rule,
    /// The node whose rule it is.
    pub(super) parent: u32,
    pub(super) decider: Fact,
    /// The child of `parent` that passed the decider's answer on.
    pub(super) through: Option<Fact>,
    /// Further answers that counted.
    pub(super) others: Vec<Fact>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rule {
    TreeTicked,
    TreeHalted,
    /// The parent gave this answer.
    Answered(Fact),
    /// The parent went on to this child.
    WentOn(u32),
    WentNoFurther,
    /// The child has finished, and the parent remembers that.
    Remembered,
    /// The parent remembers something that the recorder did not hear.
    Unrecorded,
    /// An `uninterruptible` kept the parent at this child.
    Held(u32),
    /// A protected child has ended, and the parent goes on at its next tick.
    Waited,
    /// The node has ended before, and only repeats that result after its parent's wait.
    Given,
    /// A condition chose this branch.
    Branched(u32),
    Picked(u32),
    /// The parent keeps to this child, which it picked before.
    Kept(u32),
    NoWeight,
    ControlTicked,
    ControlLeftOut,
    ControlHalted,
    /// A task started ahead of the running child.
    Displaced,
}

/// What a parent got from a child.
#[derive(Clone, Copy)]
pub(super) struct Reply {
    pub(super) answer: Fact,
    /// Where the answer began.
    pub(super) origin: Fact,
}

/// One tick of one node.
pub(super) struct Visit<'a> {
    pub(super) node: Node<'a>,
    pub(super) status: Status,
    /// The children that it ticked, in order.
    pub(super) ticked: &'a [Reply],
    /// What it remembered, as `Event::Recall` has it.
    pub(super) recalled: &'a [Reply],
}

/// Whether a node's answer is its own doing, although the last child that it ticked gave `child`.
pub(super) fn answers_for_itself(kind: Kind, child: Status, own: Status) -> bool {
    match kind {
        Kind::Custom => true,
        Kind::Parallel | Kind::Race => own == Running,
        Kind::ForceSuccess | Kind::ForceFailure => child != Running,
        Kind::Repeat | Kind::ForEach => child == Success,
        Kind::Retry => child == Failure,
        _ => waits(kind, child, own),
    }
}

/// Whether a sequence or selector of any sort has stopped at a child that lets it go on.
pub(super) fn waits(kind: Kind, child: Status, own: Status) -> bool {
    own == Running && goes_on(kind) == Some(child)
}

/// The answer of a child after which a sequence or selector of any sort tries another.
fn goes_on(kind: Kind) -> Option<Status> {
    match kind {
        Kind::Sequence | Kind::MemorySequence | Kind::ResumeSequence | Kind::RandomSequence => {
            Some(Success)
        }
        Kind::Selector | Kind::MemorySelector | Kind::RandomSelector => Some(Failure),
        _ => None,
    }
}

impl Visit<'_> {
    pub(super) fn reply(&self) -> Reply {
        let answer = Fact::now(self.node.id(), self.status);
        let source = self.given().or(self.passed_on());
        let origin = source.map_or(answer, |source| source.origin);
        Reply { answer, origin }
    }

    /// Why it gave its answer.
    pub(super) fn outcome(&self) -> Cause {
        let (kind, own) = (self.node.kind(), self.reply().answer);
        if let Some(given) = self.given() {
            return self.because_of(given, Rule::Given);
        }
        let remembers = matches!(kind, Kind::Cooldown | Kind::Once);
        let mut cause = match (self.passed_on(), self.recalled.first()) {
            (Some(child), _) => self.because_of(child, Rule::Answered(own)),
            (None, Some(child)) if remembers => self.because_of(child, Rule::Remembered),
            (None, _) => self.by_itself(Rule::Answered(own)),
        };
        let children = self.recalled.iter().chain(self.ticked);
        let finished = children.filter(|child| child.answer.status != Running);
        cause.others = if kind == Kind::Parallel {
            finished.map(|child| child.answer).collect()
        } else if goes_on(kind) == Some(self.status) || cause.through.is_none() {
            let origins = finished.map(|child| child.origin);
            origins.filter(|&origin| origin != cause.decider).collect()
        } else {
            Vec::new()
        };
        cause
    }

    /// Why it ticked the child at `position` in `ticked`, unless that followed from its own tick.
    pub(super) fn why_ticked(&self, position: usize) -> Option<Cause> {
        let child = self.ticked[position].answer.node;
        let before = position.checked_sub(1).map(|before| &self.ticked[before]);
        match self.node.kind() {
            _ if position == 0 && self.resumed().is_some() => self.resumed(),
            Kind::Custom => Some(self.by_itself(Rule::ControlTicked)),
            Kind::IfElse | Kind::MemoryIfElse => {
                let condition = before.or(self.recalled.first())?;
                Some(self.because_of(condition, Rule::Branched(child)))
            }
            kind if picks(kind) => Some(self.by_itself(Rule::Picked(child))),
            kind if goes_on(kind).is_some() => {
                let before = before.or(self.recalled.last())?;
                Some(self.because_of(before, Rule::WentOn(child)))
            }
            _ => None,
        }
    }

    /// Why it did not tick the child.
    pub(super) fn why_left_out(&self, child: u32) -> Cause {
        let kind = self.node.kind();
        if kind == Kind::Custom && self.given().is_none() {
            return self.by_itself(Rule::ControlLeftOut);
        }
        let Some(last) = self.ticked.last() else {
            return self.outcome();
        };
        let recalled = self.recalled.iter().find(|it| it.answer.node == child);
        if let Some(result) = recalled {
            return self.because_of(result, Rule::Remembered);
        }
        let is_ahead = child < last.answer.node;
        let went_no_further = || {
            if waits(kind, last.answer.status, self.status) {
                self.by_itself(Rule::Waited)
            } else {
                self.because_of(last, Rule::WentNoFurther)
            }
        };
        let cause = match kind {
            Kind::Parallel | Kind::Race => {
                (!is_ahead && self.status != Running).then(|| self.outcome())
            }
            Kind::RandomSelector | Kind::RandomSequence => Some(match goes_on(kind) {
                Some(status) if status == self.status => self.by_itself(Rule::NoWeight),
                _ => went_no_further(),
            }),
            _ if goes_on(kind).is_none() => self.why_ticked(self.ticked.len() - 1),
            _ if is_ahead => self.resumed(),
            _ => Some(went_no_further()),
        };
        cause.unwrap_or_else(|| self.by_itself(Rule::Unrecorded))
    }

    /// Why it halted the child. `starter` was being ticked then, if that was a node below it.
    pub(super) fn why_halted(&self, child: u32, starter: Option<Fact>) -> Cause {
        let is_ticked = self.ticked.iter().any(|it| it.answer.node == child);
        match (self.node.kind(), starter) {
            (Kind::Custom, _) => self.by_itself(Rule::ControlHalted),
            (Kind::Parallel | Kind::Race, _) => self.outcome(),
            (_, Some(starter)) => self.cause(Rule::Displaced, starter),
            _ if is_ticked => self.outcome(),
            _ => self.why_left_out(child),
        }
    }

    /// The result that it ended with, if it only repeats that.
    fn given(&self) -> Option<&Reply> {
        (self.recalled.first()).filter(|it| it.answer.node == self.node.id())
    }

    fn passed_on(&self) -> Option<&Reply> {
        let is_own =
            |child: &Reply| answers_for_itself(self.node.kind(), child.answer.status, self.status);
        self.ticked.last().filter(|child| !is_own(child))
    }

    /// Why it went straight to the child that was running, if it is not in its nature to.
    fn resumed(&self) -> Option<Cause> {
        let Reply { answer, origin } = *self.recalled.first()?;
        let rule = if origin.node == self.node.id() {
            Rule::Kept(answer.node)
        } else {
            Rule::Held(answer.node)
        };
        (answer.status == Running).then(|| self.cause(rule, origin))
    }

    fn because_of(&self, child: &Reply, rule: Rule) -> Cause {
        Cause { through: Some(child.answer), ..self.cause(rule, child.origin) }
    }

    fn by_itself(&self, rule: Rule) -> Cause {
        self.cause(rule, Fact::now(self.node.id(), self.status))
    }

    fn cause(&self, rule: Rule, decider: Fact) -> Cause {
        Cause::new(rule, self.node.id(), decider)
    }
}

impl Cause {
    pub(super) fn new(rule: Rule, parent: u32, decider: Fact) -> Self {
        Self { rule, parent, decider, through: None, others: Vec::new() }
    }
}

/// Whether it picks a child by a value, a score or a draw.
pub(super) fn picks(kind: Kind) -> bool {
    matches!(
        kind,
        Kind::Switch
            | Kind::MemorySwitch
            | Kind::Utility
            | Kind::MemoryUtility
            | Kind::Random
            | Kind::RandomSelector
            | Kind::RandomSequence
    )
}
