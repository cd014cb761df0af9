//! How a node is written, and what the checks know about it.

use crate::Finished::{self, Failure, Success};
use crate::limits::MAX_ORDERED_CHILDREN;
use crate::{Behavior, Chooser, Filling, Resumes};

#[derive(Clone, Copy)]
pub struct Facts {
    pub operand: Operand,
    pub children: Children,
    pub results: Results,
    pub start: Start,
    pub nesting: Nesting,
    pub protection: Protection,
    pub most_children: usize,
}

/// What a node takes besides its children.
#[derive(Clone, Copy, PartialEq)]
pub enum Operand {
    None,
    Condition,
    Action,
    Task,
    Subtree,
    Future,
    /// A duration, for which the context needs a `Clock`.
    Duration,
    Count,
    OptionalCount,
    /// How many children must succeed, if not all.
    Quorum,
    /// The `from(f)` whose value the cases match.
    Matched,
    Control,
    /// `name: Type`, and what fills the variable: a `Value`, an `Optional` or `Items`.
    Variable(Filling),
    /// An `act`, written after the child.
    CleanUp,
}

/// What a node does to the protection of the nodes above it.
#[derive(Clone, Copy, PartialEq)]
pub enum Protection {
    AsItsChildren,
    Gives,
    Stops,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Children {
    None,
    One,
    Many,
    /// A `cond` and two branches.
    Branches,
    Arms(Arm),
}

/// What wraps a child that its parent chooses.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Arm {
    Case,
    Score,
    /// A weight, for which the context needs `Random`.
    Weight,
}

/// Which answers a node can give, for the warning about unreachable children.
#[derive(Clone, Copy, PartialEq)]
pub enum Results {
    Any,
    Finishes,
    NeverFails,
    Always(Finished),
    Runs,
    OfChildren,
    OfChildrenOr(Finished),
    /// The answers of the two children after the condition.
    OfBranches,
    Mapped {
        success: Finished,
        failure: Finished,
    },
    /// The next child is ticked after one that gives this.
    Chain(Finished),
    /// Another round follows one that gives this.
    Rounds(Finished),
    Quorum,
    FirstToFinish,
}

/// What a node does first when it is idle, for the warning about restarts.
#[derive(Clone, Copy, PartialEq)]
pub enum Start {
    /// It begins something that lasts several ticks, and that a halt undoes.
    Work,
    FirstChild,
    /// It ticks its first child, and does so again while a later child runs.
    FirstChildEachTick,
    AnyChild,
    /// It may answer without starting anything.
    Guarded,
}

/// How deep the node makes the types of the state, which rustc limits.
#[derive(Clone, Copy, PartialEq)]
pub enum Nesting {
    Flat,
    /// It counts towards [`MAX_NESTED_LEVELS`](crate::limits::MAX_NESTED_LEVELS).
    Scope,
    /// It counts towards both limits on nested nodes.
    Concurrent,
}

impl Facts {
    #[inline]
    pub(crate) fn of(behavior: Behavior) -> Self {
        let or_failure = Results::OfChildrenOr(Failure);
        let many = |facts| Self { children: Children::Many, ..facts };
        match behavior {
            Behavior::Cond => leaf(Operand::Condition, Results::Finishes),
            Behavior::Act => leaf(Operand::Action, Results::Any),
            Behavior::Task => leaf(Operand::Task, Results::Any).starting(Start::Work),
            Behavior::Future => leaf(Operand::Future, Results::Any).starting(Start::Work),
            Behavior::Subtree => leaf(Operand::Subtree, Results::Any),
            Behavior::Answer(result) => leaf(Operand::None, Results::Always(result)),
            Behavior::Running => leaf(Operand::None, Results::Runs),
            Behavior::Wait => leaf(Operand::Duration, Results::NeverFails).starting(Start::Work),
            Behavior::Chain { goes_on, resumes } => {
                many(decorator(Operand::None, Results::Chain(goes_on))).starting(match resumes {
                    Resumes::AtFirst => Start::FirstChildEachTick,
                    Resumes::AtRunning | Resumes::AtPosition => Start::FirstChild,
                })
            }
            Behavior::RandomOrder { goes_on } => order_by(Arm::Weight, goes_on),
            Behavior::ScoredOrder => order_by(Arm::Score, Failure),
            Behavior::Choice { by, .. } => match by {
                Chooser::Condition => Self {
                    children: Children::Branches,
                    ..decorator(Operand::None, Results::OfBranches)
                },
                Chooser::Case => choice(Operand::Matched, Arm::Case, Results::OfChildren),
                Chooser::Score => choice(Operand::None, Arm::Score, or_failure),
                Chooser::Weight => choice(Operand::None, Arm::Weight, or_failure),
            },
            Behavior::Parallel => concurrent(Operand::Quorum, Results::Quorum),
            Behavior::Race => concurrent(Operand::None, Results::FirstToFinish),
            Behavior::Custom => concurrent(Operand::Control, Results::Any).starting(Start::Guarded),
            Behavior::Map { success, failure } => {
                decorator(Operand::None, Results::Mapped { success, failure })
            }
            Behavior::Rounds { again } => decorator(Operand::OptionalCount, Results::Rounds(again)),
            Behavior::ResumedRounds => decorator(Operand::Count, Results::Rounds(Success)),
            Behavior::Timeout => decorator(Operand::Duration, or_failure),
            Behavior::Cooldown => decorator(Operand::Duration, or_failure).starting(Start::Guarded),
            Behavior::Once => {
                decorator(Operand::None, Results::OfChildren).starting(Start::Guarded)
            }
            Behavior::Limit => decorator(Operand::Count, or_failure).starting(Start::Guarded),
            Behavior::Variable(Filling::Value) => {
                scope(Operand::Variable(Filling::Value), Results::OfChildren)
            }
            Behavior::Variable(Filling::Optional | Filling::Latest) => {
                scope(Operand::Variable(Filling::Optional), or_failure).starting(Start::Guarded)
            }
            Behavior::Variable(Filling::Items | Filling::ResumedItems) => {
                scope(Operand::Variable(Filling::Items), Results::Any)
            }
            Behavior::Finally => scope(Operand::CleanUp, Results::OfChildren),
            Behavior::Fresh => scope(Operand::None, Results::OfChildren),
            Behavior::Uninterruptible => protecting(Protection::Gives),
            Behavior::Interruptible => protecting(Protection::Stops),
        }
    }

    fn starting(self, start: Start) -> Self {
        Self { start, ..self }
    }
}

fn decorator(operand: Operand, results: Results) -> Facts {
    Facts {
        operand,
        children: Children::One,
        results,
        start: Start::FirstChild,
        nesting: Nesting::Flat,
        protection: Protection::AsItsChildren,
        most_children: usize::MAX,
    }
}

fn scope(operand: Operand, results: Results) -> Facts {
    Facts { nesting: Nesting::Scope, ..decorator(operand, results) }
}

fn protecting(protection: Protection) -> Facts {
    Facts { protection, ..decorator(Operand::None, Results::OfChildren) }
}

fn order_by(arm: Arm, goes_on: Finished) -> Facts {
    let chosen = choice(Operand::None, arm, Results::OfChildrenOr(goes_on));
    Facts { nesting: Nesting::Scope, most_children: MAX_ORDERED_CHILDREN, ..chosen }
}

fn leaf(operand: Operand, results: Results) -> Facts {
    Facts { children: Children::None, start: Start::Guarded, ..decorator(operand, results) }
}

fn concurrent(operand: Operand, results: Results) -> Facts {
    Facts { children: Children::Many, nesting: Nesting::Concurrent, ..decorator(operand, results) }
}

fn choice(operand: Operand, arm: Arm, results: Results) -> Facts {
    Facts { children: Children::Arms(arm), start: Start::AnyChild, ..decorator(operand, results) }
}

impl Operand {
    /// Whether it is Rust code in parentheses, as in `act(f)`. Such a node has no children.
    pub fn is_rust(self) -> bool {
        matches!(self, Self::Condition | Self::Action | Self::Task | Self::Subtree | Self::Future)
    }

    pub fn is_optional(self) -> bool {
        matches!(self, Self::OptionalCount | Self::Quorum)
    }
}

impl Children {
    /// How many there must be, if that is fixed.
    pub fn count(self) -> Option<usize> {
        match self {
            Self::None => Some(0),
            Self::One => Some(1),
            Self::Branches => Some(3),
            Self::Many | Self::Arms(_) => None,
        }
    }
}
