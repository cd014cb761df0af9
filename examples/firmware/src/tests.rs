//! The boards' scenarios on the host, and the faults that they leave out.

use crate::PERIOD_MILLIS;
use crate::comparison::{self, Story, Timebase, WHOLE_CHARGE};
use crate::scenarios::{MINUTE, Rig, SCENARIOS, Scenario, Verdict, expect, play};
use crate::simulation::Circuit;
use crate::tree::ChargerTree;

const PERIOD_MICROS: u64 = PERIOD_MILLIS as u64 * 1000;

fn play_with_period(period_micros: u64, scenario: Scenario) -> Verdict {
    let (mut tree, mut now) = (ChargerTree::new(), 0);
    let verdict = play(scenario, &mut tree, &mut || {
        now += period_micros;
        now
    });
    assert_eq!(tree, ChargerTree::new());
    verdict
}

#[test]
fn the_scenarios_pass() {
    for (name, scenario) in SCENARIOS {
        assert_eq!(play_with_period(PERIOD_MICROS, scenario), Ok(()), "{name:?}");
    }
}

#[test]
fn the_scenarios_notice_a_clock_that_is_off_by_a_thousandth() {
    let verdicts = SCENARIOS.map(|(_, scenario)| play_with_period(PERIOD_MICROS + 250, scenario));
    let expected =
        [Err(c"a top-up waits for an hour"), Ok(()), Err(c"precharge times out after 30 minutes")];
    assert_eq!(verdicts, expected);
}

fn stays_in_alarm(rig: &mut Rig<'_>) -> Verdict {
    let alarm = rig.count_while(MINUTE, |rig, _| rig.is_in_alarm())?;
    expect(alarm == MINUTE, c"the output is off and the LED is lit")
}

#[test]
fn a_silent_monitor_stops_the_charge() {
    let verdict = play_with_period(PERIOD_MICROS, |rig| {
        rig.reach_mid_charge()?;
        rig.circuit.monitor_is_dead.set(true);
        stays_in_alarm(rig)
    });
    assert_eq!(verdict, Ok(()));
}

#[test]
fn a_failed_converter_is_switched_off_as_soon_as_it_answers_and_stays_off() {
    let verdict = play_with_period(PERIOD_MICROS, |rig| {
        rig.reach_mid_charge()?;
        rig.circuit.converter_is_dead.set(true);
        // The heat makes the charger write to the converter.
        rig.circuit.celsius.set(50);
        rig.count_while(5, |_, _| true)?;
        rig.circuit.celsius.set(25);
        rig.circuit.converter_is_dead.set(false);
        stays_in_alarm(rig)
    });
    assert_eq!(verdict, Ok(()));
}

#[test]
fn constant_current_times_out_after_three_hours() {
    let verdict = play_with_period(PERIOD_MICROS, |rig| {
        rig.circuit.set_level(500);
        rig.circuit.leaks.set(true);
        let on = rig.count_while(200 * MINUTE, |rig, _| rig.is_on())?;
        expect(on == 180 * MINUTE, c"the output is on for three hours")
    });
    assert_eq!(verdict, Ok(()));
}

/// Counts at 1 MHz, and is late by `lateness` after each sleep.
struct HostTimer {
    micros: u64,
    lateness: u64,
}

#[allow(clippy::cast_possible_truncation)] // A counter wraps.
impl Timebase for HostTimer {
    fn counter(&self) -> u32 {
        self.micros as u32
    }

    fn sleep_until(&mut self, count: u32) -> u32 {
        self.micros += u64::from(count.wrapping_sub(self.counter())) + self.lateness;
        1
    }

    fn restart_stopwatch(&mut self) {
        self.micros = 0;
    }

    fn stopwatch_millis(&self) -> u32 {
        (self.micros / 1000) as u32
    }
}

fn compare(story: &Story<'_>) -> Result<[comparison::WakeUps; 2], &'static core::ffi::CStr> {
    let mut timer = HostTimer { micros: 0, lateness: 700 };
    comparison::compare::<1_000_000>(story, &mut timer)
}

#[test]
fn a_whole_charge_wakes_for_its_thresholds() {
    let [polled, sleeping] = compare(&WHOLE_CHARGE).unwrap();
    // 50 mA upwards, 3.0 V, 4.1 V, 4.2 V, and 50 mA downwards.
    assert_eq!(sleeping.alerts, 5);
    assert!(polled.total >= 100 * sleeping.total);
}

#[test]
fn sleeping_changes_no_output_whatever_befalls_the_cell() {
    for seed in 0..16 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let changes = [(); 12].map(|()| (rng.u32(..240 * MINUTE), rng.u8(..10), rng.u16(..)));
        let disturb = |period, circuit: &Circuit| {
            for &(at, kind, value) in &changes {
                let celsius = [-1, 0, 25, 39, 40, 44, 45][usize::from(value % 7)];
                match kind {
                    0 => circuit.monitor_is_dead.set((at..at + 9).contains(&period)),
                    1 => circuit.converter_is_dead.set((at..at + 2000).contains(&period)),
                    _ if period != at => {}
                    2..5 => circuit.celsius.set(celsius),
                    5 => circuit.leaks.set(value % 2 == 0),
                    6 => circuit.set_level(0),
                    _ => circuit.set_level(value % 1200),
                }
            }
        };
        let story = Story { periods: 240 * MINUTE, ends_when_full: false, disturb: &disturb };
        assert_eq!(compare(&story).err(), None, "seed {seed}");
    }
}

/// Those blocks need a board, so this is how they are known to compile and work.
#[test]
fn the_manual_quotes_the_programs_and_their_log() {
    let programs = [
        include_str!("tree.rs"),
        include_str!("sleep.rs"),
        include_str!("../recipes/src/bin/interrupt.rs"),
        include_str!("../recipes/src/bin/embassy/main.rs"),
        include_str!("../recipes/src/bin/log.rs"),
        include_str!("../recipes/src/bin/log.txt"),
    ];
    let manual = include_str!("../../../docs/embedded.md");
    for fence in ["```rust,ignore\n", "```log\n"] {
        assert!(manual.contains(fence));
        for rest in manual.split(fence).skip(1) {
            let (block, _) = rest.split_once("```").unwrap();
            let is_quoted = programs.iter().any(|program| program.contains(block));
            assert!(is_quoted, "no program has this:\n{block}");
        }
    }
}
