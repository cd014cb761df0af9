//! What the charger can never do, whatever its sensors say.

use bt_runtime::inspect::Inspect;
use bt_runtime::prelude::*;
use bt_runtime::testing::{Runs, Tick};
use embedded_hal::pwm::SetDutyCycle;

use crate::charger::Charger;
use crate::tree::{Alarm, Blink, ChargerTree, ConstantCurrent, ConstantVoltage, Precharge};

const STAGES: [&str; 3] = ["Precharge", "ConstantCurrent", "ConstantVoltage"];

fn charges_unguarded(tick: &Tick) -> bool {
    STAGES.iter().any(|stage| tick.answer(stage).is_some() || tick.is_running(stage))
        && tick.answer("Charger::has_fault") != Some(Status::Failure)
}

/// `Alarm::tick` has no other answer. If it could fail, the selector would go on to charge.
fn runs(tree: &impl Inspect) -> Runs<'_> {
    Runs::new(tree.shape()).assume("Alarm", &[Status::Running]).allow_halts()
}

#[test]
fn no_stage_runs_in_a_tick_whose_fault_guard_did_not_fail() {
    let tree = ChargerTree::new();
    runs(&tree).never(charges_unguarded).unwrap();
    assert!(runs(&tree).unreachable_nodes().unwrap().is_empty());
}

bt!(
    /// The same tree, with a root that stops asking its guard.
    type Careless: Tree<Charger<impl SetDutyCycle, impl SetDutyCycle>> = memory_selector<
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

#[test]
fn the_proof_breaks_if_the_root_is_a_memory_selector() {
    let (real, careless) = (ChargerTree::new(), Careless::new());
    let mut below_root = real.shape().walk().zip(careless.shape().walk()).skip(1);
    assert!(below_root.all(|(a, b)| (a.kind(), a.name()) == (b.kind(), b.name())));

    let unproved = runs(&careless).never(charges_unguarded).unwrap_err();
    assert_eq!(unproved.counterexample().unwrap().ticks(), 2, "{unproved}");
}
