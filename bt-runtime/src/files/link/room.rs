//! How many slots an agent needs.

use alloc::vec;

use bt_kinds::{Behavior, Resumes};

use super::Linked;
use crate::files::call::Call;

/// The slots of a node and all below it.
#[derive(Clone, Copy, Default)]
struct Room {
    between_ticks: usize,
    /// Those that it can fill before it displaces a later branch, which a task or a `finally` does
    /// first.
    while_tried: usize,
    in_a_tick: usize,
}

pub(super) fn slots_needed(linked: &Linked) -> usize {
    let (mut rooms, mut lasting) = (vec![Room::default(); linked.steps.len()], 0);
    for (id, (step, call)) in linked.steps.iter().zip(&linked.calls).enumerate().rev() {
        let is_reactive = matches!(step.behavior, Behavior::Chain { resumes: Resumes::AtFirst, .. });
        let (mut child, mut below) = (id + 1, Room::default());
        while child < step.end as usize {
            let Room { between_ticks, while_tried, in_a_tick } = rooms[child];
            let combine = if step.behavior.is_concurrent() { usize::saturating_add } else { usize::max };
            let with_earlier = if is_reactive { below.while_tried + between_ticks } else { 0 };
            below = Room {
                between_ticks: combine(below.between_ticks, between_ticks),
                while_tried: combine(below.while_tried, while_tried),
                in_a_tick: combine(below.in_a_tick, in_a_tick.max(with_earlier)),
            };
            child = linked.steps[child].end as usize;
        }
        lasting += usize::from(matches!(step.behavior, Behavior::Custom | Behavior::Subtree));
        let own = match call {
            Call::Variable { .. } => 1,
            Call::CleanUp { clones, .. } => clones.len().max(1),
            Call::Entry { .. } | Call::None => usize::from(step.behavior == Behavior::Task),
        };
        let while_tried = match step.behavior {
            behavior if behavior == Behavior::Task || behavior == Behavior::Finally => 0,
            // A control can tick a child twice, so that one has a run of its own already.
            behavior if behavior == Behavior::Custom => below.in_a_tick,
            _ => own + below.while_tried,
        };
        let Room { between_ticks, in_a_tick, .. } = below;
        rooms[id] = Room { between_ticks: own + between_ticks, while_tried, in_a_tick: own + in_a_tick };
    }
    lasting + rooms[0].in_a_tick
}
