//! How many slots an agent needs, and which are fixed.

use bt_kinds::{Behavior, Filling, Resumes};

use super::Linked;
use crate::files::call::Call;

/// How many variables and clones at or below a node can have a value at once.
#[derive(Clone, Copy, Default)]
struct LiveVariables {
    between_ticks: usize,
    /// In the tick in which it starts, until it displaces a later branch, whose variables still
    /// live.
    while_tried: usize,
    in_a_tick: usize,
}

impl Linked {
    /// Counts the slots, and assigns those of tasks, controls and guests. Gives `None` if the
    /// variables need more than a `u16` can number.
    pub(super) fn allot_slots(&mut self) -> Option<()> {
        self.variable_slots = self.live_variables(0).in_a_tick.try_into().ok()?;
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

    fn live_variables(&self, id: usize) -> LiveVariables {
        let step = &self.steps[id];
        let is_reactive =
            matches!(step.behavior, Behavior::Chain { resumes: Resumes::AtFirst, .. });
        let combine =
            if step.behavior.is_concurrent() { usize::saturating_add } else { usize::max };
        let (mut child, mut below) = (id + 1, LiveVariables::default());
        while child < step.end as usize {
            let LiveVariables { between_ticks, while_tried, in_a_tick } =
                self.live_variables(child);
            let with_earlier = if step.behavior == Behavior::ScoredOrder {
                (below.while_tried + between_ticks).max(below.between_ticks + while_tried)
            } else if is_reactive {
                below.while_tried + between_ticks
            } else {
                0
            };
            below = LiveVariables {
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
            // A control can tick a child twice, so the child may already run when it is tried.
            below.in_a_tick
        } else {
            own + below.while_tried
        };
        let is_latest = step.behavior == Behavior::Variable(Filling::Latest);
        let with_next_value = usize::from(is_latest) + below.between_ticks;
        LiveVariables {
            between_ticks: own + below.between_ticks,
            while_tried,
            in_a_tick: own + below.in_a_tick.max(with_next_value),
        }
    }

    /// Gives slots from `first` on to the tasks at or below a node, and returns the next free one.
    /// A task starts only after what it displaces is halted, so the tasks of one lane share a slot.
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
