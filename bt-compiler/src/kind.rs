//! The nodes of the language: how each is written, and what the checks know about it.
//!
//! What a node stores and does is in `lower`.

use std::fmt;

use crate::tree::Finished::{self, Failure, Success};

macro_rules! kinds {
    ($($variant:ident $word:literal $example:literal $facts:expr;)*) => {
        /// The variants have the names of those of the runtime's `inspect::Kind`.
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub enum Kind { $($variant,)* }

        impl Kind {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            pub fn word(self) -> &'static str {
                match self { $(Self::$variant => $word,)* }
            }

            /// How it is written, for error messages.
            pub fn example(self) -> &'static str {
                match self { $(Self::$variant => $example,)* }
            }

            pub fn facts(self) -> Facts {
                match self { $(Self::$variant => $facts,)* }
            }
        }
    };
}

kinds! {
    Cond "cond" "cond(function)" leaf(Operand::Condition, Results::Finishes);
    Act "act" "act(function)" leaf(Operand::Action, Results::Any);
    Task "task" "task(Type)" leaf(Operand::Task, Results::Any).starting(Start::Work);
    Subtree "subtree" "subtree(Name)" leaf(Operand::Subtree, Results::Any);
    Success "success" "success" leaf(Operand::None, Results::Always(Success));
    Failure "failure" "failure" leaf(Operand::None, Results::Always(Failure));
    Running "running" "running" leaf(Operand::None, Results::Runs);
    Wait "wait" "wait<500ms>" leaf(Operand::Duration, Results::NeverFails).starting(Start::Work);
    Sequence "sequence" "sequence<a, b>" chain(Success).starting(Start::FirstChildEachTick);
    Selector "selector" "selector<a, b>" chain(Failure).starting(Start::FirstChildEachTick);
    MemorySequence "memory_sequence" "memory_sequence<a, b>" chain(Success);
    MemorySelector "memory_selector" "memory_selector<a, b>" chain(Failure);
    Parallel "parallel" "parallel<a, b>" concurrent(Operand::Quorum, Results::Quorum);
    Race "race" "race<a, b>" concurrent(Operand::None, Results::FirstToFinish);
    IfElse "if_else" "if_else<cond(function), a, b>" if_else();
    Switch "switch" "switch<from(function), case<PATTERN, a>, case<_, b>>"
        choice(Operand::Matched, Arm::Case, Results::OfChildren);
    Utility "utility" "utility<score<0.5, a>, score<from(function), b>>"
        choice(Operand::None, Arm::Score, Results::OfChildrenOr(Failure));
    Random "random" "random<weight<3, a>, b>"
        choice(Operand::None, Arm::Weight, Results::OfChildrenOr(Failure));
    Custom "custom" "custom<Type, a, b>"
        concurrent(Operand::Control, Results::Any).starting(Start::Guarded);
    Invert "invert" "invert<a>" map(Failure, Success);
    ForceSuccess "force_success" "force_success<a>" map(Success, Success);
    ForceFailure "force_failure" "force_failure<a>" map(Failure, Failure);
    Repeat "repeat" "repeat<3, a>" decorator(Operand::OptionalCount, Results::Rounds(Success));
    Retry "retry" "retry<3, a>" decorator(Operand::OptionalCount, Results::Rounds(Failure));
    Timeout "timeout" "timeout<500ms, a>"
        decorator(Operand::Duration, Results::OfChildrenOr(Failure));
    Cooldown "cooldown" "cooldown<500ms, a>"
        decorator(Operand::Duration, Results::OfChildrenOr(Failure)).starting(Start::Guarded);
    Once "once" "once<a>" decorator(Operand::None, Results::OfChildren).starting(Start::Guarded);
    With "with" "with<name: Type, value, a>" scope(Operand::Variable(Filling::Value), Results::OfChildren);
    WithSome "with_some" "with_some<name: Type, from(function), a>"
        scope(Operand::Variable(Filling::Optional), Results::OfChildrenOr(Failure)).starting(Start::Guarded);
    ForEach "for_each" "for_each<name: Type, from(function), a>"
        scope(Operand::Variable(Filling::Items), Results::Any);
    Finally "finally" "finally<a, act(function)>" scope(Operand::CleanUp, Results::OfChildren);
    Uninterruptible "uninterruptible" "uninterruptible<a>" protecting(Protection::Gives);
    Interruptible "interruptible" "interruptible<a>" protecting(Protection::Stops);
    ResumeSequence "resume_sequence" "resume_sequence<a, b>" chain(Success);
    MemoryIfElse "memory_if_else" "memory_if_else<cond(function), a, b>" if_else();
    MemorySwitch "memory_switch" "memory_switch<from(function), case<PATTERN, a>, case<_, b>>"
        choice(Operand::Matched, Arm::Case, Results::OfChildren);
    MemoryUtility "memory_utility" "memory_utility<score<0.5, a>, score<from(function), b>>"
        choice(Operand::None, Arm::Score, Results::OfChildrenOr(Failure));
    RandomSelector "random_selector" "random_selector<weight<3, a>, b>" random_order(Failure);
    RandomSequence "random_sequence" "random_sequence<weight<3, a>, b>" random_order(Success);
    Limit "limit" "limit<3, a>"
        decorator(Operand::Count, Results::OfChildrenOr(Failure)).starting(Start::Guarded);
    Fresh "fresh" "fresh<a>" scope(Operand::None, Results::OfChildren);
    Future "future" "future(function)" leaf(Operand::Future, Results::Any).starting(Start::Work);
}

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

/// What is written before the children.
#[derive(Clone, Copy, PartialEq)]
pub enum Operand {
    None,
    Condition,
    Action,
    Task,
    Subtree,
    Future,
    /// It needs a context with a clock.
    Duration,
    Count,
    OptionalCount,
    /// How many children must succeed, if not all.
    Quorum,
    /// The `from(f)` whose value the cases match.
    Matched,
    Control,
    /// `name: Type`, and what fills the variable.
    Variable(Filling),
    /// An `act`, written after the child.
    CleanUp,
}

/// What a variable is filled from.
#[derive(Clone, Copy, PartialEq)]
pub enum Filling {
    /// Any value, or else the type's default.
    Value,
    /// A function that returns an `Option`.
    Optional,
    /// The same, given an index.
    Items,
}

/// Whether the nodes above it must leave it running.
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
    /// It needs a context with a source of chance.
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
    /// Those of the children after the condition.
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
    /// The same, and also while a later child runs.
    FirstChildEachTick,
    AnyChild,
    /// It may answer without starting anything.
    Guarded,
}

/// How deep the node makes the types of the state, which rustc limits.
#[derive(Clone, Copy, PartialEq)]
pub enum Nesting {
    Flat,
    /// Its children are one lane.
    Scope,
    Concurrent,
}

impl Facts {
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

/// It has a bit for each child that it has tried.
fn random_order(goes_on: Finished) -> Facts {
    let drawn = choice(Operand::None, Arm::Weight, Results::OfChildrenOr(goes_on));
    Facts { nesting: Nesting::Scope, most_children: 64, ..drawn }
}

fn leaf(operand: Operand, results: Results) -> Facts {
    Facts { children: Children::None, start: Start::Guarded, ..decorator(operand, results) }
}

fn map(success: Finished, failure: Finished) -> Facts {
    decorator(Operand::None, Results::Mapped { success, failure })
}

fn chain(goes_on: Finished) -> Facts {
    Facts { children: Children::Many, ..decorator(Operand::None, Results::Chain(goes_on)) }
}

fn concurrent(operand: Operand, results: Results) -> Facts {
    Facts { children: Children::Many, nesting: Nesting::Concurrent, ..decorator(operand, results) }
}

fn if_else() -> Facts {
    Facts { children: Children::Branches, ..decorator(Operand::None, Results::OfBranches) }
}

fn choice(operand: Operand, arm: Arm, results: Results) -> Facts {
    Facts { children: Children::Arms(arm), start: Start::AnyChild, ..decorator(operand, results) }
}

impl Operand {
    /// Whether it is Rust in parentheses, in which case no nodes follow.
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

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.word())
    }
}
