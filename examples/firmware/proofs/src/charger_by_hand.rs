//! `ChargerTree` as one would write it without a library, to be small: one timer for everything,
//! and a table of limits.

use bt_runtime::{Clock, Status};
use firmware::charger::{FAST_MILLIAMPS, Light, PRECHARGE_MILLIAMPS};

use crate::charger::WiredCharger;

const MINUTE: u64 = 60_000_000;
const ATTEMPTS: u8 = 3;

#[derive(Clone, Copy, Default, PartialEq)]
enum Phase {
    #[default]
    Idle,
    Precharge,
    ConstantCurrent,
    ConstantVoltage,
    CoolDown,
    Retry,
    WornOut,
    Fault,
}

#[derive(Default)]
pub struct ChargerByHand {
    /// When the phase began, or while `resting`, when the last charge ended.
    since: u64,
    phase: Phase,
    failures: u8,
    resting: bool,
}

impl ChargerByHand {
    pub const fn new() -> Self {
        Self { since: 0, phase: Phase::Idle, failures: 0, resting: false }
    }

    pub fn tick(&mut self, charger: &mut WiredCharger) -> Status {
        let now = charger.now_micros();
        if charger.has_fault() {
            return self.stop(charger, Phase::Fault);
        }
        let phase = self.phase;
        match phase {
            Phase::WornOut => return Status::Running,
            Phase::Idle | Phase::Fault => {
                self.phase = Phase::Idle;
                charger.light(Light::Off);
                if charger.is_full() {
                    return Status::Success;
                }
                if self.resting && !self.has_expired(now) {
                    return Status::Failure;
                }
                (self.failures, self.resting) = (0, false);
                charger.light(Light::Blinking);
                self.enter(Phase::Precharge, now);
            }
            Phase::Retry => self.enter(Phase::Precharge, now),
            _ if !self.has_expired(now) => {}
            Phase::CoolDown => {
                self.failures += 1;
                if self.failures == ATTEMPTS {
                    return self.stop(charger, Phase::WornOut);
                }
                self.phase = Phase::Retry;
            }
            _ => {
                charger.switch_off();
                self.enter(Phase::CoolDown, now);
            }
        }

        if self.phase == Phase::Precharge && charger.takes_fast_charge() {
            self.enter(Phase::ConstantCurrent, now);
        }
        if self.phase == Phase::ConstantCurrent && charger.is_at_top_voltage() {
            self.enter(Phase::ConstantVoltage, now);
        }
        match self.phase {
            Phase::ConstantVoltage if charger.has_tapered() => {
                (self.since, self.resting) = (now, true);
                return self.stop(charger, Phase::Idle);
            }
            Phase::CoolDown | Phase::Retry => {}
            phase => charger.supply(match phase {
                Phase::Precharge => PRECHARGE_MILLIAMPS,
                _ => FAST_MILLIAMPS,
            }),
        }
        Status::Running
    }

    fn enter(&mut self, phase: Phase, now: u64) {
        (self.phase, self.since) = (phase, now);
    }

    fn stop(&mut self, charger: &mut WiredCharger, phase: Phase) -> Status {
        self.phase = phase;
        charger.switch_off();
        let (light, status) = match phase {
            Phase::Idle => (Light::Off, Status::Success),
            _ => (Light::On, Status::Running),
        };
        charger.light(light);
        status
    }

    fn has_expired(&mut self, now: u64) -> bool {
        let limit = match self.phase {
            Phase::Precharge => 30 * MINUTE,
            Phase::ConstantCurrent => 180 * MINUTE,
            Phase::ConstantVoltage => 120 * MINUTE,
            Phase::CoolDown => 10 * MINUTE,
            _ => 60 * MINUTE,
        };
        // Like the tree, it starts again if the clock goes back.
        self.since = self.since.min(now);
        now - self.since >= limit
    }
}
