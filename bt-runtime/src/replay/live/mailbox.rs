//! Takes steps from the thread that ticks to those that answer browsers.

use alloc::sync::Arc;
use core::time::Duration;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use crate::replay::recording::Recording;

/// The longest that a recorder's end waits for its last steps to be written to the open pages. It
/// takes this long only if one has stopped reading.
const LAST_STEPS: Duration = Duration::from_secs(1);

/// A thread that panicked has left at worst a wrong replay, which must not stop the program.
pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Both recordings keep no more steps than the recorder does, and share its traces and texts.
pub(super) struct Mailbox {
    /// This is all that a tick locks, and a reader holds it only to move a value out.
    state: Mutex<State>,
    /// For when `is_over` or `readers` changes.
    has_changed: Condvar,
    collected: Mutex<Recording>,
}

#[derive(Default)]
struct State {
    /// The steps that no reader has collected.
    new: Option<Recording>,
    stepped_at: Option<Instant>,
    /// No more steps will come.
    is_over: bool,
    readers: usize,
}

impl Mailbox {
    pub(super) fn is_over(&self) -> bool {
        lock(&self.state).is_over
    }

    pub(super) fn open(self: Arc<Self>) -> Reader {
        lock(&self.state).readers += 1;
        Reader(self)
    }

    fn wait_while(&self, longest: Duration, holds: fn(&mut State) -> bool) {
        drop(self.has_changed.wait_timeout_while(lock(&self.state), longest, holds));
    }
}

/// A page's end of a mailbox.
pub(super) struct Reader(Arc<Mailbox>);

pub(super) struct News {
    pub(super) steps: Option<Recording>,
    pub(super) stepped_at: Option<Instant>,
    pub(super) is_over: bool,
}

impl Reader {
    /// `choose` gets all the steps so far, and copies those that it wants.
    pub(super) fn collect(&self, choose: impl FnOnce(&Recording) -> Option<Recording>) -> News {
        let mut collected = lock(&self.0.collected);
        let (new, stepped_at, is_over) = {
            let mut state = lock(&self.0.state);
            (state.new.take(), state.stepped_at, state.is_over)
        };
        if let Some(new) = new {
            collected.catch_up(&new);
        }
        News { steps: choose(&collected), stepped_at, is_over }
    }

    /// Sleeps, but not past the recorder's end.
    pub(super) fn pause(&self, duration: Duration) {
        self.0.wait_while(duration, |state| !state.is_over);
    }
}

impl Drop for Reader {
    fn drop(&mut self) {
        lock(&self.0.state).readers -= 1;
        self.0.has_changed.notify_all();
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
        *self = Self { mailbox: None, next_step: recording.end().steps };
        self.mailbox.insert(Arc::new(Mailbox {
            state: Mutex::default(),
            has_changed: Condvar::new(),
            collected: Mutex::new(recording.clone()),
        }))
    }

    /// Sends the step that has just ended.
    pub(in crate::replay) fn send(&mut self, recording: &Recording) {
        let Some(mailbox) = &self.mailbox else { return };
        let mut state = lock(&mailbox.state);
        match &mut state.new {
            Some(new) => new.catch_up(recording),
            empty => *empty = Some(recording.since(self.next_step)),
        }
        (state.stepped_at, self.next_step) = (Some(Instant::now()), recording.end().steps);
    }
}

/// The program may be ending, and the server's threads with it. What they have written to a socket
/// arrives even so.
impl Drop for Sender {
    fn drop(&mut self) {
        let Some(mailbox) = &self.mailbox else { return };
        lock(&mailbox.state).is_over = true;
        mailbox.has_changed.notify_all();
        mailbox.wait_while(LAST_STEPS, |state| state.readers > 0);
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
            let values = recording.current.value(None, "tick").unwrap().during(0..u64::MAX);
            (recording.current.history.runs.len(), values.count())
        };
        for _ in 0..3 {
            let reader = lock(&mailbox.collected);
            agent.tick(1000);
            assert_eq!(sizes(lock(&mailbox.state).new.as_ref().unwrap()), (10, 10));
            drop(reader);
            mailbox.clone().open().collect(|_| None);
            assert_eq!(sizes(&lock(&mailbox.collected)), (10, 10));
        }
    }
}
