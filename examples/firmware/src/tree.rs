//! What the charger does, and when.

use bt_runtime::{NextTick, prelude::*};
use embedded_hal::pwm::SetDutyCycle;

use crate::charger::{Charger, FAST_MILLIAMPS, Light, PRECHARGE_MILLIAMPS};

bt!(
    /// Succeeds while the cell is full, and fails while a top-up has to wait.
    #[derive(Clone, Debug, PartialEq)]
    pub type ChargerTree: Tree<Charger<impl SetDutyCycle, impl SetDutyCycle>> = selector<
        fault: sequence<cond(Charger::has_fault), task(Alarm)>,
        memory_selector<
            cond(Charger::is_full),
            cooldown<
                60min,
                memory_selector<
                    race<
                        retry<
                            3,
                            memory_selector<
                                memory_sequence<
                                    timeout<30min, task(Precharge)>,
                                    timeout<180min, task(ConstantCurrent)>,
                                    timeout<120min, task(ConstantVoltage)>,
                                >,
                                cool_down: force_failure<wait<10min>>,
                            >,
                        >,
                        task(Blink),
                    >,
                    worn_out: task(Alarm),
                >,
            >,
        >,
    >;
);

/// Wakes a deeply discharged cell with a small current.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Precharge;

impl<P: SetDutyCycle, L: SetDutyCycle> Task<Charger<P, L>> for Precharge {
    fn start(&mut self, charger: &mut Charger<P, L>) {
        charger.supply(PRECHARGE_MILLIAMPS);
    }

    fn tick(&mut self, charger: &mut Charger<P, L>) -> Status {
        if charger.takes_fast_charge() {
            return Status::Success;
        }
        Status::Running
    }

    fn next_tick_due(&self, _: &Charger<P, L>) -> NextTick {
        NextTick::OnEvent
    }

    fn halt(&mut self, charger: &mut Charger<P, L>) {
        charger.switch_off();
    }
}

/// Gives the full current until the cell is at its highest voltage.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ConstantCurrent;

impl<P: SetDutyCycle, L: SetDutyCycle> Task<Charger<P, L>> for ConstantCurrent {
    fn start(&mut self, charger: &mut Charger<P, L>) {
        charger.supply(FAST_MILLIAMPS);
    }

    fn tick(&mut self, charger: &mut Charger<P, L>) -> Status {
        if charger.is_at_top_voltage() {
            return Status::Success;
        }
        Status::Running
    }

    fn next_tick_due(&self, _: &Charger<P, L>) -> NextTick {
        NextTick::OnEvent
    }

    fn halt(&mut self, charger: &mut Charger<P, L>) {
        charger.switch_off();
    }
}

/// Lets the converter hold that voltage until the current has died away.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ConstantVoltage;

impl<P: SetDutyCycle, L: SetDutyCycle> Task<Charger<P, L>> for ConstantVoltage {
    fn tick(&mut self, charger: &mut Charger<P, L>) -> Status {
        if charger.has_tapered() {
            charger.switch_off();
            return Status::Success;
        }
        Status::Running
    }

    fn next_tick_due(&self, _: &Charger<P, L>) -> NextTick {
        NextTick::OnEvent
    }

    fn halt(&mut self, charger: &mut Charger<P, L>) {
        charger.switch_off();
    }
}

/// Blinks the LED.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Blink;

impl<P: SetDutyCycle, L: SetDutyCycle> Task<Charger<P, L>> for Blink {
    fn start(&mut self, charger: &mut Charger<P, L>) {
        charger.light(Light::Blinking);
    }

    fn tick(&mut self, _: &mut Charger<P, L>) -> Status {
        Status::Running
    }

    fn next_tick_due(&self, _: &Charger<P, L>) -> NextTick {
        NextTick::OnEvent
    }

    fn halt(&mut self, charger: &mut Charger<P, L>) {
        charger.light(Light::Off);
    }
}

/// Keeps the LED lit.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Alarm;

impl<P: SetDutyCycle, L: SetDutyCycle> Task<Charger<P, L>> for Alarm {
    fn start(&mut self, charger: &mut Charger<P, L>) {
        charger.light(Light::On);
    }

    fn tick(&mut self, _: &mut Charger<P, L>) -> Status {
        Status::Running
    }

    fn next_tick_due(&self, _: &Charger<P, L>) -> NextTick {
        NextTick::OnEvent
    }

    fn halt(&mut self, charger: &mut Charger<P, L>) {
        charger.light(Light::Off);
    }
}
