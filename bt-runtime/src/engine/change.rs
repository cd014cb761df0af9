//! What a scheduled tick has done to an agent's state.

use bt_kinds::Behavior;

use super::{Agent, Place, State};
use crate::schedule::{Change, Compare, Digest};

impl<C: ?Sized> Compare for Agent<'_, C> {
    /// Its whole state, and the root's place.
    type Summary = (Digest, Place);

    fn summary(&self) -> Self::Summary {
        let state = State { steps: self.steps, bytes: &*self.bytes };
        (Digest::of(|digest| state.digest(&|id| self.user.guest(id), digest)), state.place(0))
    }

    fn change_since(&mut self, (before, old): Self::Summary) -> Change {
        let mut state = State { steps: self.steps, bytes: &mut *self.bytes };
        let new = state.place(0);
        if new == old {
            return if self.summary().0 == before { Change::None } else { Change::Other };
        }
        let Some(wait) = self.steps.get(new.0 as usize) else {
            return Change::Other;
        };
        let mut above = state.ancestors(new.0);
        let behavior = |id: u32| self.steps[id as usize].behavior;
        let is_early = wait.behavior == Behavior::Wait
            && above.clone().all(|id| behavior(id).returns_to_its_child())
            && (old == Place::IDLE
                || above.any(|id| id == old.0 && behavior(id).rests_between_rounds()));
        if !is_early {
            return Change::Other;
        }
        // The bytes of nodes that have just started are 0, but for this timer. So the memory is the
        // same if the state without the `wait` is.
        let start = state.get(wait.start());
        state.set(wait.start(), 0);
        state.set_place(0, old);
        let without = Digest::of(|digest| state.digest(&|id| self.user.guest(id), digest));
        state.set(wait.start(), start);
        state.set_place(0, new);
        if without == before { Change::StartedWait } else { Change::Other }
    }
}
