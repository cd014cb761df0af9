//! The context and leaves of the workloads whose tasks hold data.
//!
//! Every `tick` of a task, here and in the workloads, is `inline(always)`. LLVM takes the arms of a
//! large `match` for cold, and one call left in a hand-written machine costs all its ticks a frame.

use crate::contender::Context;
use crate::world::Sensors;
use bt_runtime::{Clock, Status, Task};
use std::ops::Range;

const TASKS: usize = 16;
const MICROS_A_TICK: u64 = 50_000;
/// The clock restarts this often, so that some timers see it go back.
const TICKS_A_TURN: usize = 256;

/// A moment in a task's life that is counted.
#[allow(missing_docs)]
#[derive(Clone, Copy, Debug)]
pub enum Event {
    Start,
    Finish,
    Halt,
}

/// A context with a clock, in which the order of calls leaves a mark.
#[derive(Default)]
pub struct Field {
    sensors: Sensors,
    now: u64,
    trace: u32,
    events: [[u32; 3]; TASKS],
}

impl Field {
    /// What a sensor reads.
    #[inline]
    pub fn read(&self, sensor: usize) -> u8 {
        self.sensors[sensor % 8]
    }

    /// Folds a call and its data into the trace. An odd factor never loses a difference, and
    /// this one takes a single instruction.
    #[inline]
    #[allow(clippy::cast_possible_truncation, reason = "callers are few")]
    pub fn note(&mut self, caller: usize, data: u32) {
        let call = data.wrapping_add(caller as u32 + 1);
        self.trace = self.trace.wrapping_mul(5).wrapping_add(call);
    }

    /// Counts and notes an event.
    #[inline]
    pub fn mark(&mut self, task: usize, event: Event, data: u32) {
        let count = &mut self.events[task][event as usize];
        *count = count.wrapping_add(1);
        self.note(task + TASKS * (event as usize + 1), data);
    }

    /// Ends a task's tick: notes it, and counts it if it is the last.
    #[inline]
    pub fn answer(&mut self, task: usize, data: u32, result: Option<bool>) -> Status {
        self.note(task, data);
        let Some(succeeded) = result else {
            return Status::Running;
        };
        let count = &mut self.events[task][Event::Finish as usize];
        *count = count.wrapping_add(1);
        if succeeded { Status::Success } else { Status::Failure }
    }
}

impl Clock for Field {
    #[inline]
    fn now_micros(&self) -> u64 {
        self.now
    }
}

impl Context for Field {
    #[inline(always)]
    fn sense(&mut self, step: usize, sensors: Sensors) {
        self.sensors = sensors;
        self.now = (step % TICKS_A_TURN) as u64 * MICROS_A_TICK;
    }

    fn counters(&self) -> Vec<u32> {
        [self.events.as_flattened(), &[self.trace]].concat()
    }
}

/// Checks a `Field`'s counters.
///
/// # Panics
///
/// If one of the events never happened to one of the tasks.
pub fn assert_seen(counters: &[u32], tasks: Range<usize>, events: &[Event]) {
    for task in tasks {
        for &event in events {
            let count = counters[3 * task + event as usize];
            assert!(count > 0, "the inputs bring no {event:?} of task {task}: {counters:?}");
        }
    }
}

/// The condition leaf.
#[inline]
pub fn below<const SENSOR: usize, const LIMIT: u8>(field: &Field) -> bool {
    field.read(SENSOR) < LIMIT
}

/// An action that succeeds at once.
#[inline]
pub fn signal<const ID: usize>(field: &mut Field) {
    field.note(ID, 0);
}

/// Covers a distance that a sensor gives at the start, in 2 to 9 ticks.
#[derive(Default)]
pub struct Travel<const ID: usize> {
    goal: u32,
    at: u32,
}

impl<const ID: usize> Task<Field> for Travel<ID> {
    #[inline]
    fn start(&mut self, field: &mut Field) {
        self.goal = 2 + u32::from(field.read(ID) % 8);
        field.mark(ID, Event::Start, self.goal);
    }

    #[inline(always)]
    fn tick(&mut self, field: &mut Field) -> Status {
        self.at = self.at.wrapping_add(1);
        field.answer(ID, self.at, (self.at >= self.goal).then_some(true))
    }

    #[inline]
    fn halt(&mut self, field: &mut Field) {
        field.mark(ID, Event::Halt, self.at);
    }
}

/// Takes four ticks, and fails about one time in four.
#[derive(Default)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct Attempt<const ID: usize> {
    aim: u16,
    ticks: u8,
}

impl<const ID: usize> Task<Field> for Attempt<ID> {
    #[inline]
    fn start(&mut self, field: &mut Field) {
        self.aim = field.read(ID).into();
        field.mark(ID, Event::Start, self.aim.into());
    }

    #[inline(always)]
    fn tick(&mut self, field: &mut Field) -> Status {
        self.ticks = self.ticks.wrapping_add(1);
        let result = (self.ticks == 4).then_some(self.aim % 4 != 0);
        field.answer(ID, self.ticks.into(), result)
    }

    #[inline]
    fn halt(&mut self, field: &mut Field) {
        field.mark(ID, Event::Halt, self.aim.into());
    }
}

/// Adds up a sensor's readings until it has enough, which may take long.
#[derive(Default)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct Watch<const ID: usize> {
    seen: u32,
}

impl<const ID: usize> Task<Field> for Watch<ID> {
    #[inline]
    fn start(&mut self, field: &mut Field) {
        field.mark(ID, Event::Start, 0);
    }

    #[inline(always)]
    fn tick(&mut self, field: &mut Field) -> Status {
        self.seen = self.seen.wrapping_add(field.read(ID).into());
        field.answer(ID, self.seen, (self.seen >= 300).then_some(true))
    }

    #[inline]
    fn halt(&mut self, field: &mut Field) {
        field.mark(ID, Event::Halt, self.seen);
    }
}
