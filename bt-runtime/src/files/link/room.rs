//! How many slots an agent needs, and which are fixed.

use bt_kinds::{Behavior, Resumes};

use super::Linked;
use crate::files::call::Call;

/// How many variables and clones at or below a node can have a value at once.
#[derive(Clone, Copy, Default)]
struct Room {
    between_ticks: usize,
    /// Before it displaces a later branch, which still has its own.
    while_tried: usize,
    in_a_tick: usize,
}

impl Linked {
    /// Gives `None` if two bytes cannot number the slots of the variables.
    pub(super) fn allot_slots(&mut self) -> Option<()> {
        self.variable_slots = self.room(0).in_a_tick.try_into().ok()?;
        let mut next = self.allot_to_tasks(0, self.variable_slots.into());
        for (step, call) in self.steps.iter().zip(&mut self.calls) {
            if let (Behavior::Custom | Behavior::Subtree, Call::Entry { slot, .. }) =
                (step.behavior, call)
            {
                (*slot, next) = (next, next + 1);
            }
        }
        self.slots = next as usize;
        Some(())
    }

    fn room(&self, id: usize) -> Room {
        let step = &self.steps[id];
        let is_reactive =
            matches!(step.behavior, Behavior::Chain { resumes: Resumes::AtFirst, .. });
        let combine =
            if step.behavior.is_concurrent() { usize::saturating_add } else { usize::max };
        let (mut child, mut below) = (id + 1, Room::default());
        while child < step.end as usize {
            let Room { between_ticks, while_tried, in_a_tick } = self.room(child);
            let with_earlier = if is_reactive { below.while_tried + between_ticks } else { 0 };
            below = Room {
                between_ticks: combine(below.between_ticks, between_ticks),
                while_tried: combine(below.while_tried, while_tried),
                in_a_tick: combine(below.in_a_tick, in_a_tick.max(with_earlier)),
            };
            child = self.steps[child].end as usize;
        }
        let own = match &self.calls[id] {
            Call::Variable { .. } => 1,
            Call::CleanUp { clones, .. } => clones.len().max(1),
            Call::Entry { .. } | Call::None => 0,
        };
        let while_tried = if step.behavior == Behavior::Finally {
            // It displaces before it clones.
            0
        } else if step.behavior == Behavior::Custom {
            // A control can tick a child twice.
            below.in_a_tick
        } else {
            own + below.while_tried
        };
        Room {
            between_ticks: own + below.between_ticks,
            while_tried,
            in_a_tick: own + below.in_a_tick,
        }
    }

    /// Gives the slot after those that the node's tasks get. A task starts only once all that it
    /// displaces has been halted, so only those in different lanes need different slots.
    fn allot_to_tasks(&mut self, id: usize, first: u32) -> u32 {
        let (step, mut child, mut next) = (self.steps[id], id + 1, first);
        if let (Behavior::Task, Call::Entry { slot, .. }) = (step.behavior, &mut self.calls[id]) {
            (*slot, next) = (first, first + 1);
        }
        while child < step.end as usize {
            let own_first = if step.behavior.is_concurrent() { next } else { first };
            next = next.max(self.allot_to_tasks(child, own_first));
            child = self.steps[child].end as usize;
        }
        next
    }
}
