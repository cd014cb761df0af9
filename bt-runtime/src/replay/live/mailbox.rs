//! Takes steps from the thread that ticks to those that answer browsers.

use alloc::sync::Arc;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::replay::recording::Recording;

/// A thread that panicked has left at worst a wrong replay, which must not stop the program.
pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Both recordings keep no more steps than the recorder does, and share its traces and texts.
pub(super) struct Mailbox {
    /// The steps that no reader has collected. This is all that a tick locks, and a reader holds
    /// it only to move the value out.
    new: Mutex<Option<Recording>>,
    collected: Mutex<Recording>,
}

impl Mailbox {
    /// The steps from `step` on, if there are any.
    pub(super) fn since(&self, step: u64) -> Option<Recording> {
        let mut collected = lock(&self.collected);
        let new = lock(&self.new).take();
        if let Some(new) = new {
            collected.catch_up(&new);
        }
        (step < collected.steps().end).then(|| collected.since(step))
    }
}

/// A recorder's end of its mailbox, if it is watched.
#[derive(Default)]
pub(in crate::replay) struct Sender {
    mailbox: Option<Arc<Mailbox>>,
    next_step: u64,
}

impl Sender {
    pub(super) fn connect(&mut self, recording: &Recording) -> &Arc<Mailbox> {
        self.next_step = recording.steps().end;
        self.mailbox.insert(Arc::new(Mailbox {
            new: Mutex::new(None),
            collected: Mutex::new(recording.clone()),
        }))
    }

    /// Sends the step that has just ended, if one has.
    pub(in crate::replay) fn send(&mut self, recording: &Recording) {
        let Some(mailbox) = &self.mailbox else { return };
        let end = recording.history.end.steps;
        if end != self.next_step {
            match &mut *lock(&mailbox.new) {
                Some(new) => new.catch_up(recording),
                empty => *empty = Some(recording.since(self.next_step)),
            }
            self.next_step = end;
        }
    }
}

/// The clone of a recorder is not watched, or two histories would be mixed.
impl Clone for Sender {
    fn clone(&self) -> Self {
        Self::default()
    }
}

#[cfg(test)]
mod tests {
    use super::{Recording, lock};
    use crate::replay::live::{Live, tests::Agent};

    #[test]
    fn a_reader_that_never_finishes_holds_up_no_tick_and_nothing_piles_up() {
        let mut agent = Agent::new(&Live::serve(0).unwrap(), 10);
        let mailbox = agent.recorder.live.mailbox.clone().unwrap();
        let sizes = |recording: &Recording| {
            let values = recording.value(None, "tick").unwrap().during(0..u64::MAX);
            (recording.history.runs.len(), values.count())
        };
        for _ in 0..3 {
            let reader = lock(&mailbox.collected);
            agent.tick(1000);
            assert_eq!(sizes(lock(&mailbox.new).as_ref().unwrap()), (10, 10));
            drop(reader);
            mailbox.since(0).unwrap();
            assert_eq!(sizes(&lock(&mailbox.collected)), (10, 10));
        }
    }
}
