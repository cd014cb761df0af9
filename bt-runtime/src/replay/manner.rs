//! All that the recorder knows about each kind of node.

use bt_kinds::{Behavior, Chooser, Filling, Finished, Resumes};

use crate::Status::{self, Failure, Running, Success};
use crate::inspect::Node;

pub(super) struct Manner {
    pub(super) order: Order,
    pub(super) recalls: Recalls,
    /// Whether it asks its guards, or chooses anew, before it ticks a running child.
    pub(super) asks_first: bool,
    /// Whether its start halts what it displaces.
    pub(super) makes_way: bool,
    /// The results of its child that it replaces with an answer of its own.
    pub(super) replaces: &'static [Status],
    /// By status, the words for an answer of its own, if there is more to say than the status.
    pub(super) doing: [Option<&'static str>; 3],
    /// The words for what it does with a child's result from an earlier tick.
    pub(super) remembering: &'static str,
}

/// How a node comes to tick a child.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Order {
    /// It has at most one.
    Single,
    /// It ticks the next after one that gives this.
    InTurn(Status),
    /// It draws another after one that gives this.
    Drawn(Status),
    /// It tries the one with the next best score after one that fails.
    Scored,
    Chosen(Chooser),
    Together,
    ByControl,
}

/// Which results of earlier ticks make a node leave a child out.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Recalls {
    Nothing,
    ThisRun,
    AnyRun,
    /// Those of any run, of the children before the one that it resumes at.
    BeforePosition,
}

const WAITED: &str =
    "waited a tick after a protected child, so that guards are asked before it goes on";
const AWAITING: &str = "was awaiting its value";
const NO_SCORE: &str = "found that every score was NaN";
const NO_VALUE: &str = "found no value";
const NO_WEIGHT: &str = "found that every weight was 0";

impl Manner {
    #[inline]
    pub(super) fn of(node: Node<'_>) -> Self {
        let plain = Self {
            order: Order::Single,
            recalls: Recalls::Nothing,
            asks_first: false,
            makes_way: false,
            replaces: &[],
            doing: [None; 3],
            remembering: "does not go back to it in this run",
        };
        match node.kind().behavior() {
            Behavior::Cond
            | Behavior::Act
            | Behavior::Subtree
            | Behavior::Answer(_)
            | Behavior::Running
            | Behavior::Fresh
            | Behavior::Interruptible => plain,
            Behavior::Task | Behavior::Future | Behavior::Finally => Self { makes_way: true, ..plain },
            Behavior::Wait => plain.says(Running, "was waiting"),
            Behavior::Chain { goes_on, resumes } => {
                let chain = Self { order: Order::InTurn(status(goes_on)), ..plain.says(Running, WAITED) };
                match resumes {
                    Resumes::AtFirst => Self { asks_first: true, ..chain },
                    Resumes::AtRunning => Self { recalls: Recalls::ThisRun, ..chain },
                    Resumes::AtPosition => chain.recalling(Recalls::BeforePosition, "resumes after it"),
                }
            }
            Behavior::RandomOrder { goes_on } => Self {
                order: Order::Drawn(status(goes_on)),
                recalls: Recalls::ThisRun,
                ..plain.always_says(NO_WEIGHT).says(Running, WAITED)
            },
            Behavior::ScoredOrder => Self {
                order: Order::Scored,
                asks_first: true,
                ..plain.says(Failure, NO_SCORE).says(Running, WAITED)
            },
            Behavior::Choice { by, stays } => {
                let choice = Self { order: Order::Chosen(by), asks_first: !stays, ..plain };
                match by {
                    Chooser::Condition if stays => {
                        choice.recalling(Recalls::ThisRun, "does not ask again while its branch runs")
                    }
                    Chooser::Condition | Chooser::Case => choice,
                    Chooser::Score => choice.always_says(NO_SCORE),
                    Chooser::Weight => choice.always_says(NO_WEIGHT),
                }
            }
            Behavior::Parallel => Self { order: Order::Together, ..plain }
                .recalling(Recalls::ThisRun, "keeps that result until it ends"),
            Behavior::Race => Self { order: Order::Together, ..plain },
            Behavior::Custom => Self { order: Order::ByControl, ..plain },
            Behavior::Map { success, failure } if success != failure => plain,
            Behavior::Map { .. } => Self { replaces: &[Success, Failure], ..plain }
                .says(Success, "succeeded, as it does whatever its child's result")
                .says(Failure, "failed, as it does whatever its child's result"),
            Behavior::Rounds { again: Finished::Success } | Behavior::ResumedRounds => Self { replaces: &[Success], ..plain }
                .says(Success, "had done all its rounds")
                .says(Running, "was between rounds"),
            Behavior::Rounds { again: Finished::Failure } => Self { replaces: &[Failure], ..plain }
                .says(Failure, "had used up its attempts")
                .says(Running, "was between attempts"),
            Behavior::Timeout => plain.says(Failure, "ran out of time"),
            Behavior::Cooldown => (plain.says(Failure, "was cooling down"))
                .recalling(Recalls::AnyRun, "was cooling down from then on"),
            Behavior::Once => (plain.recalling(Recalls::AnyRun, "repeats that result"))
                .says(Success, "repeated its first result, Success")
                .says(Failure, "repeated its first result, Failure"),
            Behavior::Limit => plain.says(Failure, "had no runs left"),
            Behavior::Variable(Filling::Value | Filling::Optional) => {
                plain.says(Failure, NO_VALUE).says(Running, AWAITING)
            }
            Behavior::Variable(Filling::Latest) => Self { asks_first: true, ..plain.says(Failure, NO_VALUE) },
            Behavior::Variable(Filling::Items | Filling::ResumedItems) => Self { replaces: &[Success], ..plain }
                .says(Success, "had no more items")
                .says(Running, "was between items"),
            Behavior::Uninterruptible => plain.says(
                Running,
                "waited to start its child, since guards above it had been skipped for another lane",
            ),
        }
    }

    fn says(mut self, status: Status, words: &'static str) -> Self {
        self.doing[status as usize] = Some(words);
        self
    }

    fn always_says(self, words: &'static str) -> Self {
        Self { doing: [Some(words); 3], ..self }
    }

    fn recalling(self, recalls: Recalls, remembering: &'static str) -> Self {
        Self { recalls, remembering, ..self }
    }

    /// Whether its answer, `own`, is its own doing, although its last child gave `child`.
    pub(super) fn answers_for_itself(&self, child: Status, own: Status) -> bool {
        match self.order {
            Order::ByControl => true,
            Order::Together => own == Running,
            Order::InTurn(_) | Order::Drawn(_) | Order::Scored => self.order.waits(child, own),
            Order::Single | Order::Chosen(_) => self.replaces.contains(&child),
        }
    }
}

impl Order {
    /// Whether it tries another child after one that gives `child`.
    pub(super) fn goes_on_after(self, child: Status) -> bool {
        self == Self::InTurn(child)
            || self == Self::Drawn(child)
            || (self, child) == (Self::Scored, Failure)
    }

    /// Whether it has answered Running after a child that lets it go on.
    pub(super) fn waits(self, child: Status, own: Status) -> bool {
        own == Running && self.goes_on_after(child)
    }

    /// Whether it picks a child by a value, a score or a draw.
    pub(super) fn picks(self) -> bool {
        matches!(self, Self::Chosen(_) | Self::Drawn(_)) && self != Self::Chosen(Chooser::Condition)
    }
}

fn status(result: Finished) -> Status {
    if result == Finished::Success { Success } else { Failure }
}
