//! Why each kind of node ticks a child or leaves it out, and where its own answer comes from.

use alloc::vec::Vec;

use bt_kinds::Chooser;

use super::manner::{Manner, Order, Recalls};
use super::trace::Fact;
use crate::Status::{self, Failure, Running};
use crate::inspect::{Kind, Node};

/// A reason, without its words and the number of its tick.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Cause {
    pub(super) rule: Rule,
    /// The node that applied the rule.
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
    /// The parent went straight to this child, because an `uninterruptible` protected it.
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
    NoScore,
    /// A `with_latest` found another value.
    Replaced,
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
    /// The answer of the node below that `answer` passes on, or else `answer` itself.
    pub(super) origin: Fact,
}

/// One tick of one node.
pub(super) struct Visit<'a> {
    pub(super) node: Node<'a>,
    pub(super) status: Status,
    /// The children that it ticked, in order.
    pub(super) ticked: &'a [Reply],
    /// The answers from earlier ticks that it went by: see `Event::Recall`.
    pub(super) recalled: &'a [Reply],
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
        let (manner, own) = (Manner::of(self.node), self.reply().answer);
        if let Some(given) = self.given() {
            return self.because_of(given, Rule::Given);
        }
        let remembers = manner.recalls == Recalls::AnyRun;
        let mut cause = match (self.passed_on(), self.recalled.first()) {
            (Some(child), _) => self.because_of(child, Rule::Answered(own)),
            (None, Some(child)) if remembers => self.because_of(child, Rule::Remembered),
            (None, _) => self.by_itself(Rule::Answered(own)),
        };
        let children = self.recalled.iter().chain(self.ticked);
        let finished = children.filter(|child| child.answer.status != Running);
        cause.others = if self.node.kind() == Kind::Parallel {
            finished.map(|child| child.answer).collect()
        } else if manner.order.goes_on_after(self.status) || cause.through.is_none() {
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
        match Manner::of(self.node).order {
            _ if position == 0 && self.resumed().is_some() => self.resumed(),
            Order::ByControl => Some(self.by_itself(Rule::ControlTicked)),
            Order::Chosen(Chooser::Condition) => {
                let condition = before.or(self.recalled.first())?;
                Some(self.because_of(condition, Rule::Branched(child)))
            }
            Order::Chosen(_) | Order::Drawn(_) => Some(self.by_itself(Rule::Picked(child))),
            Order::Scored => Some(match before {
                Some(before) => self.because_of(before, Rule::WentOn(child)),
                None => self.by_itself(Rule::Picked(child)),
            }),
            Order::InTurn(_) => {
                let before = before.or(self.recalled.last())?;
                Some(self.because_of(before, Rule::WentOn(child)))
            }
            Order::Single | Order::Together => None,
        }
    }

    /// Why it did not tick the child.
    pub(super) fn why_left_out(&self, child: u32) -> Cause {
        let order = Manner::of(self.node).order;
        if order == Order::ByControl && self.given().is_none() {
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
            if order.waits(last.answer.status, self.status) {
                self.by_itself(Rule::Waited)
            } else {
                self.because_of(last, Rule::WentNoFurther)
            }
        };
        let cause = match order {
            Order::Together => (!is_ahead && self.status != Running).then(|| self.outcome()),
            Order::Drawn(goes_on) if goes_on == self.status => Some(self.by_itself(Rule::NoWeight)),
            Order::Scored if self.resumed().is_some() => self.resumed(),
            Order::Scored if self.status == Failure => Some(self.by_itself(Rule::NoScore)),
            Order::InTurn(_) if is_ahead => self.resumed(),
            Order::InTurn(_) | Order::Drawn(_) | Order::Scored => Some(went_no_further()),
            Order::Single | Order::Chosen(_) | Order::ByControl => {
                self.why_ticked(self.ticked.len() - 1)
            }
        };
        cause.unwrap_or_else(|| self.by_itself(Rule::Unrecorded))
    }

    /// Why it halted the child. `starter` was being ticked then, if that was a node below it.
    pub(super) fn why_halted(&self, child: u32, starter: Option<Fact>) -> Cause {
        let is_ticked = self.ticked.iter().any(|it| it.answer.node == child);
        match (Manner::of(self.node).order, starter) {
            (Order::ByControl, _) => self.by_itself(Rule::ControlHalted),
            (Order::Together, _) => self.outcome(),
            (_, Some(starter)) => self.cause(Rule::Displaced, starter),
            _ if is_ticked && self.node.kind() == Kind::WithLatest => {
                self.by_itself(Rule::Replaced)
            }
            _ if is_ticked => self.outcome(),
            _ => self.why_left_out(child),
        }
    }

    /// Its earlier result, if it only repeats that after its parent has waited a tick.
    fn given(&self) -> Option<&Reply> {
        (self.recalled.first()).filter(|it| it.answer.node == self.node.id())
    }

    fn passed_on(&self) -> Option<&Reply> {
        let manner = Manner::of(self.node);
        self.ticked.last().filter(|it| !manner.answers_for_itself(it.answer.status, self.status))
    }

    /// Why it went straight to its running child: it was protected, or keeps to an earlier pick.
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
