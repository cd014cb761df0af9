//! When the tick that starts a `wait` can already give its deadline.
//!
//! Both lists name the nodes that are known to allow it. Above any other, the tree only takes one
//! more tick before it sleeps.

use crate::{Behavior, Chooser, Filling, Resumes};

impl Behavior {
    /// Whether the tick after the one that entered its child goes to that child again, and changes
    /// and asks for nothing on the way, provided that the context and all memory are the same.
    pub const fn returns_to_its_child(self) -> bool {
        matches!(
            self,
            Self::Chain {
                resumes: Resumes::AtFirst | Resumes::AtRunning | Resumes::AtPosition,
                ..
            } | Self::Choice {
                by: Chooser::Condition | Chooser::Case | Chooser::Score | Chooser::Weight,
                ..
            } | Self::Subtree
                | Self::Map { .. }
                | Self::Rounds { .. }
                | Self::ResumedRounds
                | Self::Cooldown
                | Self::Once
                | Self::Limit
                | Self::Variable(
                    Filling::Value | Filling::Optional | Filling::Items | Filling::ResumedItems
                )
                | Self::Finally
                | Self::Fresh
                | Self::Uninterruptible
                | Self::Interruptible
        )
    }

    /// Whether it is running with an idle child between two rounds, and then starts that child.
    pub const fn rests_between_rounds(self) -> bool {
        matches!(
            self,
            Self::Rounds { .. }
                | Self::ResumedRounds
                | Self::Variable(Filling::Items | Filling::ResumedItems)
        )
    }
}
