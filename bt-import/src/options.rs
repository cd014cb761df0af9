//! What the XML does not say about leaves, and the user does.

use clap::Args;

/// Nav2's conditions that compare with what they saw at an earlier tick.
const NAV2_REMEMBERS: &str =
    "DistanceTraveled GlobalUpdatedGoal GoalUpdated IsStuck PathExpiringTimer TimeExpired";
/// Nav2's `SyncActionNode`s.
const NAV2_RESTARTS: &str = "ControllerSelector GoalCheckerSelector PathHandlerSelector \
    PlannerSelector ProgressCheckerSelector SmootherSelector";

#[derive(Args)]
#[command(next_help_heading = "What the XML does not say about leaves")]
pub struct LeafOptions {
    /// Leaves that keep state of their own from run to run, separately for each use.
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    remembers: Vec<String>,
    /// Actions that start again when they are ticked after finishing, without a reset, as a
    /// `SyncActionNode` does.
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    restarts: Vec<String>,
    /// Actions that give their last result then, as a `StatefulActionNode` does.
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    keeps_result: Vec<String>,
}

fn has(ids: &[String], id: &str) -> bool {
    ids.iter().any(|named| named == id)
}

impl LeafOptions {
    pub fn remembers(&self, id: &str) -> bool {
        has(&self.remembers, id) || NAV2_REMEMBERS.split(' ').any(|known| known == id)
    }

    /// `None` if nothing says.
    pub fn restarts(&self, id: &str) -> Option<bool> {
        if has(&self.keeps_result, id) {
            return Some(false);
        }
        (has(&self.restarts, id) || NAV2_RESTARTS.split(' ').any(|known| known == id))
            .then_some(true)
    }

    /// Each ID that the user named, with its option.
    pub fn named(&self) -> impl Iterator<Item = (&str, &String)> {
        let lists = [
            ("--remembers", &self.remembers),
            ("--restarts", &self.restarts),
            ("--keeps-result", &self.keeps_result),
        ];
        lists.into_iter().flat_map(|(option, ids)| ids.iter().map(move |id| (option, id)))
    }

    /// An ID that is said both to restart and not to.
    pub fn contradiction(&self) -> Option<&String> {
        self.restarts.iter().find(|id| has(&self.keeps_result, id))
    }
}
