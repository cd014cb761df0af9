//! The runner's steps, and what a panic does to it.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::pin;
use std::sync::Arc;
use std::task::Poll;
use std::time::Duration;

use bt_runtime::{Clock, Runner, prelude::*};

use crate::executor::{Executor, STEP, short_sleep};

struct Log<'a> {
    now: &'a Cell<u64>,
    ticks: Vec<u64>,
}

impl Clock for Log<'_> {
    fn now_micros(&self) -> u64 {
        self.now.get()
    }
}

/// The times of a busy tree's ticks, if the sleep after the nth ends `late(n)` microseconds late.
fn ticks(step: u64, count: u32, late: impl Fn(usize) -> u64) -> Vec<u64> {
    let (now, mut sleeps) = (Cell::new(0), 0..);
    let mut log = Log { now: &now, ticks: Vec::new() };
    let mut tree = bt!(for Log<'_>:
        repeat<from(move |_| count), act(|log| log.ticks.push(log.now.get()))>
    );
    let sleep = |duration: Duration| {
        let micros = u64::try_from(duration.as_micros()).unwrap();
        now.set(now.get() + micros + late(sleeps.next().unwrap()));
        async {}
    };
    let run = Runner::new(&mut tree, &mut log, Duration::from_micros(step), sleep).run();
    assert_eq!(Arc::<Executor>::default().settle(pin!(run)), Poll::Ready(Status::Success));
    log.ticks
}

#[test]
fn late_timers_do_not_add_up() {
    assert_eq!(ticks(10_000, 4, |_| 700), [0, 10_700, 20_700, 30_700]);
    let last = ticks(1000, 201, |_| 1400)[200];
    assert!((200_000..=201_400).contains(&last), "{last}");
}

#[test]
fn the_steps_of_a_stall_are_not_made_up_for() {
    let stall = |sleep| if sleep == 1 { 55_000 } else { 0 };
    assert_eq!(ticks(10_000, 5, stall), [0, 10_000, 75_000, 85_000, 95_000]);
    assert_eq!(ticks(1000, 5, stall), [0, 1000, 57_000, 58_000, 59_000]);
}

/// Panics the second time that `culprit` is called, and counts halts.
struct Faulty {
    culprit: &'static str,
    calls: Cell<u32>,
    halts: u32,
}

impl Faulty {
    fn call(&self, name: &str) {
        self.calls.set(self.calls.get() + u32::from(name == self.culprit));
        assert!(self.calls.get() < 2, "{name}");
    }
}

impl Clock for Faulty {
    fn now_micros(&self) -> u64 {
        self.call("clock");
        0
    }
}

#[derive(Default)]
struct Drive;

impl Task<Faulty> for Drive {
    fn tick(&mut self, faulty: &mut Faulty) -> Status {
        faulty.call("leaf");
        Status::Running
    }

    fn halt(&mut self, faulty: &mut Faulty) {
        faulty.halts += 1;
    }
}

/// A hook that panicked too, as on a poisoned mutex, would abort the process.
#[test]
fn no_hook_runs_while_a_panic_unwinds() {
    for culprit in ["leaf", "clock", "events", "sleep"] {
        let mut faulty = Faulty { culprit, calls: Cell::new(0), halts: 0 };
        let mut tree = bt!(for Faulty: task(Drive));
        let sleep = |duration| async move {
            short_sleep(duration).await;
            assert_ne!(culprit, "sleep");
        };
        let runner = Runner::new(&mut tree, &mut faulty, STEP, sleep).events(|faulty, _| {
            faulty.call("events");
            Poll::Pending
        });
        let run = || Arc::<Executor>::default().settle(pin!(runner.run()));
        assert!(catch_unwind(AssertUnwindSafe(run)).is_err());
        assert_eq!(faulty.halts, 0, "{culprit}");
        tree.reset(&mut faulty);
        assert_eq!(faulty.halts, 1, "{culprit}");
    }
}
