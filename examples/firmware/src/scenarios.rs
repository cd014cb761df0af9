//! Three charges and what must come of them, the same on a board and on the host.
//!
//! They count periods while the tree reads the clock, so a wrong clock fails them too.

use core::ffi::CStr;

use bt_runtime::prelude::*;

use crate::PERIOD_MILLIS;
use crate::charger::{Charger, FAST_MILLIAMPS, FAST_MILLIVOLTS, PRECHARGE_MILLIAMPS, Reading};
use crate::simulation::{Circuit, Led};
use crate::tree::ChargerTree;

/// The error says what should have been so.
pub type Verdict = Result<(), &'static CStr>;
pub type Scenario = fn(&mut Rig<'_>) -> Verdict;

pub const SCENARIOS: [(&CStr, Scenario); 3] = [
    (c"normal charge", normal_charge),
    (c"over-temperature", over_temperature),
    (c"timeout", timeout),
];

pub const MINUTE: u32 = 60_000 / PERIOD_MILLIS;

/// A tree that is wired to a simulated cell.
pub struct Rig<'a> {
    pub circuit: &'a Circuit,
    charger: Charger<&'a Circuit, &'a Led>,
    tree: &'a mut ChargerTree,
    next_period: &'a mut dyn FnMut() -> u64,
}

/// Plays `scenario` and resets the tree. `next_period` waits a period and gives the time.
pub fn play(
    scenario: Scenario,
    tree: &mut ChargerTree,
    next_period: &mut dyn FnMut() -> u64,
) -> Verdict {
    let circuit = &Circuit::default();
    circuit.celsius.set(25);
    let mut rig = Rig { circuit, charger: Charger::new(circuit, &circuit.led), tree, next_period };
    let verdict = scenario(&mut rig);
    rig.tree.reset(&mut rig.charger);
    verdict.and(expect(rig.is_dark_and_off(), c"a reset switches all off"))
}

pub fn expect(holds: bool, claim: &'static CStr) -> Verdict {
    if holds { Ok(()) } else { Err(claim) }
}

impl Rig<'_> {
    /// One period: sense, tick, and see that the cell is not abused.
    pub fn step(&mut self) -> Result<Status, &'static CStr> {
        let now = (self.next_period)();
        let mut cell = self.circuit;
        cell.advance();
        self.charger.sense(now, Reading::take(&mut cell).ok());
        let status = self.tree.tick(&mut self.charger);

        let limit =
            if cell.millivolts() < FAST_MILLIVOLTS { PRECHARGE_MILLIAMPS } else { FAST_MILLIAMPS };
        expect(cell.milliamps() <= limit, c"the current is limited")?;
        Ok(status)
    }

    /// Steps while `holds`, `limit` times at most, and gives how often it held.
    pub fn count_while(
        &mut self,
        limit: u32,
        holds: fn(&Self, Status) -> bool,
    ) -> Result<u32, &'static CStr> {
        for periods in 0..limit {
            let status = self.step()?;
            if !holds(self, status) {
                return Ok(periods);
            }
        }
        Ok(limit)
    }

    /// Charges a half-full cell until the whole current flows.
    pub fn reach_mid_charge(&mut self) -> Verdict {
        self.circuit.set_level(500);
        self.count_while(MINUTE, |_, _| true)?;
        let current = self.circuit.milliamps();
        expect(current == FAST_MILLIAMPS, c"the whole current flows")
    }

    pub fn is_on(&self) -> bool {
        self.circuit.duty() > 0
    }

    pub fn is_in_alarm(&self) -> bool {
        !self.is_on() && self.circuit.led.percent() == 100
    }

    fn is_dark_and_off(&self) -> bool {
        !self.is_on() && self.circuit.led.percent() == 0
    }

    fn charge_to_the_end(&mut self) -> Verdict {
        self.count_while(180 * MINUTE, |_, status| status == Status::Running)?;
        expect(self.circuit.level() >= 1024, c"the cell ends up full")?;
        expect(self.is_dark_and_off(), c"all is off after a charge")?;
        expect(self.step()? == Status::Success, c"a full cell is a success")
    }
}

/// A deadline can fall just after a tick, and a retry begins at the tick after its wait.
fn is_about(periods: u32, minutes: u32) -> bool {
    periods.abs_diff(minutes * MINUTE) <= 2
}

fn normal_charge(rig: &mut Rig<'_>) -> Verdict {
    rig.step()?;
    expect(rig.circuit.led.percent() == 50, c"the LED blinks")?;
    rig.charge_to_the_end()?;
    rig.circuit.set_level(800);
    let rest = rig.count_while(90 * MINUTE, |rig, _| rig.is_dark_and_off())?;
    expect(is_about(rest, 60), c"a top-up waits for an hour")
}

fn over_temperature(rig: &mut Rig<'_>) -> Verdict {
    rig.reach_mid_charge()?;
    for celsius in [50, 42] {
        rig.circuit.celsius.set(celsius);
        let alarm = rig.count_while(MINUTE, |rig, _| rig.is_in_alarm())?;
        expect(alarm == MINUTE, c"heat stops the charge at once")?;
    }
    rig.circuit.celsius.set(35);
    rig.charge_to_the_end()
}

fn timeout(rig: &mut Rig<'_>) -> Verdict {
    rig.circuit.leaks.set(true);
    for attempt in 1..=3 {
        let on = rig.count_while(60 * MINUTE, |rig, _| rig.is_on())?;
        expect(is_about(on, 30), c"precharge times out after 30 minutes")?;
        let pause = if attempt < 3 { 11 } else { 10 } * MINUTE;
        let off = rig.count_while(pause, |rig, _| !rig.is_on())?;
        expect(is_about(off, 10), c"the cell cools for 10 minutes")?;
    }
    rig.step()?;
    let alarm = rig.count_while(15 * MINUTE, |rig, _| rig.is_in_alarm())?;
    expect(alarm == 15 * MINUTE, c"the third timeout is the last")
}
