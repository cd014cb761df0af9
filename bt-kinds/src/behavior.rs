//! What a node does. Nodes that differ only in a detail, such as `sequence` and `selector`, share
//! a variant.

/// What a node does. Code matches on this without a wildcard arm, so that rustc names each `match`
/// that a new variant concerns.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(u8)] // With a tag byte and no niche, the interpreter matches on it in one jump.
pub enum Behavior {
    Cond,
    Act,
    Task,
    Future,
    Subtree,
    /// `success` and `failure`.
    Answer(Finished),
    Running,
    Wait,
    /// A sequence or selector of any sort: it ticks the next child after one that gives `goes_on`.
    Chain {
        goes_on: Finished,
        resumes: Resumes,
    },
    /// `random_sequence` and `random_selector`: it draws the next child after one that gives
    /// `goes_on`.
    RandomOrder {
        goes_on: Finished,
    },
    /// `utility_selector`: at each tick it tries its children from the highest score down.
    ScoredOrder,
    /// Gives the result of one child. It chooses at each tick, unless it `stays` with a running one.
    Choice {
        by: Chooser,
        stays: bool,
    },
    Parallel,
    Race,
    Custom,
    /// `invert`, `force_success` and `force_failure`: what it gives for each result of its child.
    Map {
        success: Finished,
        failure: Finished,
    },
    /// `repeat` and `retry`: it begins another round after one that gives `again`.
    Rounds {
        again: Finished,
    },
    /// `resume_repeat`, whose rounds outlast a halt or a Failure.
    ResumedRounds,
    Timeout,
    Cooldown,
    Once,
    Limit,
    /// Declares a variable.
    Variable(Filling),
    Finally,
    Fresh,
    Uninterruptible,
    Interruptible,
}

/// A status other than Running.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Finished {
    Success,
    Failure,
}

/// Which child a tick of a sequence or selector begins with.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Resumes {
    AtFirst,
    AtRunning,
    /// The one that it had reached, even after a halt or a Failure.
    AtPosition,
}

/// What picks the child of a [`Behavior::Choice`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Chooser {
    /// Its first child, which is a `cond`.
    Condition,
    Case,
    Score,
    Weight,
}

/// What a variable is filled from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Filling {
    /// Any value, or else the type's default.
    Value,
    /// A function that returns an `Option`.
    Optional,
    /// A function of an index that returns an `Option`.
    Items,
    /// As `Items`, but the index outlasts a halt or a Failure.
    ResumedItems,
    /// As `Optional`, but it is read again at each tick.
    Latest,
}

impl Behavior {
    /// Whether it remembers how far it has come, for as long as the variables around it last.
    pub const fn has_position(self) -> bool {
        matches!(
            self,
            Self::Chain { resumes: Resumes::AtPosition, .. }
                | Self::ResumedRounds
                | Self::Variable(Filling::ResumedItems)
        )
    }

    /// Whether its children can run at the same time.
    pub const fn is_concurrent(self) -> bool {
        matches!(self, Self::Parallel | Self::Race | Self::Custom)
    }
}
