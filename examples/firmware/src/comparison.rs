//! Runs the charger twice, polling and sleeping, and compares what it does and when.

use core::ffi::CStr;

use bt_runtime::{NextTick, prelude::*};

use crate::PERIOD_MILLIS;
use crate::charger::{Charger, Reading};
use crate::scenarios::{MINUTE, expect};
use crate::simulation::Circuit;
use crate::sleep::{Hardware, Sleeper, step};
use crate::tree::ChargerTree;

/// One step of the coarsest stopwatch.
pub const TOLERANCE_MILLIS: u32 = 10;
const MOST_CHANGES: usize = 64;

/// A board's timers, or the host's stand-in for them.
pub trait Timebase {
    fn counter(&self) -> u32;

    /// Gives how often the processor woke.
    fn sleep_until(&mut self, count: u32) -> u32;

    fn restart_stopwatch(&mut self);

    /// Does not depend on seeing each turn of the counter.
    fn stopwatch_millis(&self) -> u32;
}

/// What happens to a cell that begins empty.
pub struct Story<'a> {
    pub periods: u32,
    pub ends_when_full: bool,
    /// Is called in each period, with its number.
    pub disturb: &'a dyn Fn(u32, &Circuit),
}

pub const WHOLE_CHARGE: Story<'_> =
    Story { periods: 180 * MINUTE, ends_when_full: true, disturb: &|_, _| {} };

/// Heat, a silent monitor, and then a timeout and its pause, which only a deadline ends.
pub const FAULTS: Story<'_> = Story {
    periods: 45 * MINUTE,
    ends_when_full: false,
    disturb: &|period, circuit| match period {
        1 => circuit.leaks.set(true),
        100 => circuit.celsius.set(45),
        200 => circuit.celsius.set(40),
        300 => circuit.celsius.set(39),
        400 | 410 => circuit.monitor_is_dead.set(period == 400),
        _ => {}
    },
};

#[derive(Clone, Copy, Debug, Default)]
pub struct WakeUps {
    pub total: u32,
    /// Those that led to a tick. The others only read the counter.
    pub ticks: u32,
    /// The ticks that found the alert raised.
    pub alerts: u32,
}

/// Gives the wake-ups of the polled run and of the sleeping one, if their outputs agree.
pub fn compare<const HZ: u32>(
    story: &Story<'_>,
    timebase: &mut dyn Timebase,
) -> Result<[WakeUps; 2], &'static CStr> {
    let polled = run::<HZ>(story, timebase, false)?;
    let sleeping = run::<HZ>(story, timebase, true)?;
    for pair in polled.changes.iter().zip(&sleeping.changes) {
        let [outputs, twin] = [pair.0, pair.1].map(|change| change.map(|(outputs, _)| outputs));
        expect(outputs == twin, c"the outputs are the same")?;
        if let (Some((_, millis)), Some((_, twin))) = pair {
            let is_on_time = millis.abs_diff(*twin) <= TOLERANCE_MILLIS;
            expect(is_on_time, c"the outputs change at the same times")?;
        }
    }
    Ok([polled.wake_ups, sleeping.wake_ups])
}

#[derive(Clone, Copy, PartialEq)]
struct Outputs {
    status: Status,
    converter: u16,
    led: u16,
    writes: u32,
}

struct Run {
    /// Each with its time in milliseconds.
    changes: [Option<(Outputs, u32)>; MOST_CHANGES],
    wake_ups: WakeUps,
}

fn run<const HZ: u32>(
    story: &Story<'_>,
    timebase: &mut dyn Timebase,
    sleeps: bool,
) -> Result<Run, &'static CStr> {
    let mut circuit = &Circuit::default();
    circuit.celsius.set(25);
    let mut charger = Charger::new(circuit, &circuit.led);
    let mut tree = ChargerTree::new();

    timebase.restart_stopwatch();
    let start = timebase.counter();
    let mut sleeper = Sleeper::<HZ>::new(start);
    let mut board = SimulatedBoard {
        story,
        circuit,
        timebase,
        counts_per_period: HZ / 1000 * PERIOD_MILLIS,
        period: 0,
        period_start: start,
        wake_ups: WakeUps::default(),
    };

    let mut changes = [None; MOST_CHANGES];
    let (mut free, mut last) = (changes.iter_mut(), None);
    let mut now = sleeper.now_micros();
    loop {
        let (status, next) = if sleeps {
            step(&mut tree, &mut charger, &mut circuit, now)
        } else {
            charger.sense(now, Reading::take(&mut circuit).ok());
            (tree.tick(&mut charger), NextTick::Now)
        };
        let outputs = Outputs {
            status,
            converter: circuit.duty(),
            led: circuit.led.percent(),
            // A failed converter is switched off again in each period.
            writes: if charger.has_converter_failed() { 0 } else { circuit.writes() },
        };
        if last.replace(outputs) != Some(outputs) {
            let place = free.next().ok_or(c"the changes fit in the record")?;
            *place = Some((outputs, board.timebase.stopwatch_millis()));
        }
        if story.ends_when_full && status == Status::Success {
            break;
        }
        if board.is_at_the_end() {
            expect(!story.ends_when_full, c"the cell ends up full")?;
            break;
        }
        now = sleeper.sleep(next, &mut board);
        board.wake_ups.ticks += 1;
        board.wake_ups.alerts += u32::from(circuit.is_alert());
    }
    let wake_ups = board.wake_ups;
    Ok(Run { changes, wake_ups })
}

/// QEMU has no cell monitor. So before a sleep, this works out when the alert will be raised, and
/// the board's timer interrupts then in its place. The sleeper is not told.
struct SimulatedBoard<'a> {
    story: &'a Story<'a>,
    circuit: &'a Circuit,
    timebase: &'a mut dyn Timebase,
    counts_per_period: u32,
    period: u32,
    period_start: u32,
    wake_ups: WakeUps,
}

impl SimulatedBoard<'_> {
    fn is_at_the_end(&self) -> bool {
        self.period >= self.story.periods
    }
}

impl Hardware for SimulatedBoard<'_> {
    fn counter(&self) -> u32 {
        self.timebase.counter()
    }

    fn is_alert(&self) -> bool {
        self.circuit.is_alert() || self.is_at_the_end()
    }

    fn wait_for_interrupt(&mut self, alarm: u32) {
        loop {
            self.period += 1;
            self.period_start = self.period_start.wrapping_add(self.counts_per_period);
            self.circuit.advance();
            (self.story.disturb)(self.period, self.circuit);
            if self.period_start == alarm || self.is_alert() {
                break;
            }
        }
        self.wake_ups.total += self.timebase.sleep_until(self.period_start);
    }
}
