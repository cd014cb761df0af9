//! Finds the groups that can start where they will stay, even ahead of a branch that is running.
//!
//! A group is otherwise tried on the stack and then moved in, since it may fail before it has
//! displaced anything. But if all that its first lane can do from idle is to start a task or to end
//! the group, there is nothing to keep until that task has made way.

use crate::ir::{Code, Content, Exit, Expr, Group, Layout, RegionId, Target};
use crate::tree::Finished;

pub fn run(layout: &mut Layout<'_>) {
    for id in 0..layout.groups.len() {
        if let Some(lane) = opener(layout, &layout.groups[id]) {
            layout.groups[id].opener = Some(lane);
            layout.regions[lane].is_opener = true;
        }
    }
}

fn opener(layout: &Layout<'_>, group: &Group<'_>) -> Option<RegionId> {
    // A lane cannot borrow from a group that does not exist yet.
    let has_only_lanes = group.lanes().count() == group.data.len();
    let lane = group.lanes().next().filter(|_| has_only_lanes && group.end.is_empty())?;
    let results = results_without_a_task(&layout.regions[lane].tick)?;
    results.into_iter().all(|result| ends_with(group, lane, result)).then_some(lane)
}

/// What an idle region can answer before it starts a task. `None` if it can come to hold state.
fn results_without_a_task(code: &Code<'_>) -> Option<Vec<Finished>> {
    let (mut results, mut is_reached) = (Vec::new(), vec![false; code.blocks.len()]);
    is_reached[0] = true;
    for (index, block) in code.blocks.iter().enumerate() {
        let targets = match &block.exit {
            _ if !is_reached[index] => continue,
            Exit::Status { status: Expr::TickTask { .. }, .. } => continue,
            // A subtree or a group that answers Running leads here too.
            Exit::Pause(_) => return None,
            Exit::Resume { otherwise, .. } => vec![*otherwise],
            Exit::Jump(target) => vec![*target],
            Exit::Branch { yes, no, .. } => vec![*yes, *no],
            Exit::Status { success, failure, running, .. } => vec![*success, *failure, *running],
            Exit::Switch { ways, otherwise, .. } => [ways, &[*otherwise][..]].concat(),
        };
        for target in targets {
            match target {
                Target::Block(next) => is_reached[next] = true,
                Target::Finish(result) => results.push(result),
            }
        }
    }
    Some(results)
}

/// Whether that result of the lane is the group's at once.
fn ends_with(group: &Group<'_>, lane: RegionId, result: Finished) -> bool {
    group.tick.blocks.iter().any(|block| {
        let Exit::Status { status: Expr::Tick(ticked), success, failure, .. } = block.exit else {
            return false;
        };
        let target = if result == Finished::Success { success } else { failure };
        ticked == Content::Lane(lane) && target == Target::Finish(result)
    })
}
