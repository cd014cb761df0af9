//! One row for each node: its keyword, how it is written, and what it does.

use core::fmt;

use crate::Behavior::{self, Answer, Chain, Choice, Map, RandomOrder, Rounds, Variable};
use crate::Finished::{Failure, Success};
use crate::Resumes::{AtFirst, AtPosition, AtRunning};
use crate::{Chooser, Facts, Filling};

macro_rules! kinds {
    ($($variant:ident $keyword:literal $example:literal $behavior:expr;)*) => {
        /// Which node of the language a node is. It displays as the node's keyword.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Kind {
            $(#[doc = concat!("`", $keyword, "`")] $variant,)*
        }

        #[doc(hidden)]
        impl Kind {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            #[inline]
            pub const fn keyword(self) -> &'static str {
                match self { $(Self::$variant => $keyword,)* }
            }

            /// How it is written, for error messages.
            #[inline]
            pub const fn example(self) -> &'static str {
                match self { $(Self::$variant => $example,)* }
            }

            #[inline]
            pub const fn behavior(self) -> Behavior {
                match self { $(Self::$variant => $behavior,)* }
            }

            #[inline]
            pub fn facts(self) -> Facts {
                Facts::of(self.behavior())
            }
        }
    };
}

// New kinds go last: users can see a variant's number.
kinds! {
    Cond "cond" "cond(function)" Behavior::Cond;
    Act "act" "act(function)" Behavior::Act;
    Task "task" "task(Type)" Behavior::Task;
    Subtree "subtree" "subtree(Name)" Behavior::Subtree;
    Success "success" "success" Answer(Success);
    Failure "failure" "failure" Answer(Failure);
    Running "running" "running" Behavior::Running;
    Wait "wait" "wait<500ms>" Behavior::Wait;
    Sequence "sequence" "sequence<a, b>" Chain { goes_on: Success, resumes: AtFirst };
    Selector "selector" "selector<a, b>" Chain { goes_on: Failure, resumes: AtFirst };
    MemorySequence "memory_sequence" "memory_sequence<a, b>"
        Chain { goes_on: Success, resumes: AtRunning };
    MemorySelector "memory_selector" "memory_selector<a, b>"
        Chain { goes_on: Failure, resumes: AtRunning };
    Parallel "parallel" "parallel<a, b>" Behavior::Parallel;
    Race "race" "race<a, b>" Behavior::Race;
    IfElse "if_else" "if_else<cond(function), a, b>" Choice { by: Chooser::Condition, stays: false };
    Switch "switch" "switch<from(function), case<PATTERN, a>, case<_, b>>"
        Choice { by: Chooser::Case, stays: false };
    Utility "utility" "utility<score<0.5, a>, score<from(function), b>>"
        Choice { by: Chooser::Score, stays: false };
    Random "random" "random<weight<3, a>, b>" Choice { by: Chooser::Weight, stays: true };
    Custom "custom" "custom<Type, a, b>" Behavior::Custom;
    Invert "invert" "invert<a>" Map { success: Failure, failure: Success };
    ForceSuccess "force_success" "force_success<a>" Map { success: Success, failure: Success };
    ForceFailure "force_failure" "force_failure<a>" Map { success: Failure, failure: Failure };
    Repeat "repeat" "repeat<3, a>" Rounds { again: Success };
    Retry "retry" "retry<3, a>" Rounds { again: Failure };
    Timeout "timeout" "timeout<500ms, a>" Behavior::Timeout;
    Cooldown "cooldown" "cooldown<500ms, a>" Behavior::Cooldown;
    Once "once" "once<a>" Behavior::Once;
    With "with" "with<name: Type, value, a>" Variable(Filling::Value);
    WithSome "with_some" "with_some<name: Type, from(function), a>" Variable(Filling::Optional);
    ForEach "for_each" "for_each<name: Type, from(function), a>" Variable(Filling::Items);
    Finally "finally" "finally<a, act(function)>" Behavior::Finally;
    Uninterruptible "uninterruptible" "uninterruptible<a>" Behavior::Uninterruptible;
    Interruptible "interruptible" "interruptible<a>" Behavior::Interruptible;
    ResumeSequence "resume_sequence" "resume_sequence<a, b>"
        Chain { goes_on: Success, resumes: AtPosition };
    MemoryIfElse "memory_if_else" "memory_if_else<cond(function), a, b>"
        Choice { by: Chooser::Condition, stays: true };
    MemorySwitch "memory_switch" "memory_switch<from(function), case<PATTERN, a>, case<_, b>>"
        Choice { by: Chooser::Case, stays: true };
    MemoryUtility "memory_utility" "memory_utility<score<0.5, a>, score<from(function), b>>"
        Choice { by: Chooser::Score, stays: true };
    RandomSelector "random_selector" "random_selector<weight<3, a>, b>"
        RandomOrder { goes_on: Failure };
    RandomSequence "random_sequence" "random_sequence<weight<3, a>, b>"
        RandomOrder { goes_on: Success };
    Limit "limit" "limit<3, a>" Behavior::Limit;
    Fresh "fresh" "fresh<a>" Behavior::Fresh;
    Future "future" "future(function)" Behavior::Future;
    ResumeForEach "resume_for_each" "resume_for_each<name: Type, from(function), a>"
        Variable(Filling::ResumedItems);
    ResumeRepeat "resume_repeat" "resume_repeat<3, a>" Behavior::ResumedRounds;
    WithLatest "with_latest" "with_latest<name: Type, from(function), a>" Variable(Filling::Latest);
    UtilitySelector "utility_selector" "utility_selector<score<0.5, a>, score<from(function), b>>"
        Behavior::ScoredOrder;
}

impl fmt::Display for Kind {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.keyword())
    }
}

#[cfg(feature = "defmt")]
impl defmt::Format for Kind {
    fn format(&self, f: defmt::Formatter<'_>) {
        defmt::write!(f, "{=str:a}", self.keyword());
    }
}
