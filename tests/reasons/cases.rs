//! The words of the reasons, on small trees in both forms.
#![allow(deprecated)] // Some trees restart tasks on purpose.

use std::future::{pending, ready};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::time::Duration;

use bt_runtime::Status::{Failure, Running, Success};
use bt_runtime::inspect::{Inspect, Node, Observe};
use bt_runtime::prelude::*;
use bt_runtime::replay::Recorder;
use bt_runtime::{Clock, Random, Runner, bt_dyn};

/// The number of the tick, which is also the time in milliseconds.
pub struct Tick(pub u64);

impl Clock for Tick {
    fn now_micros(&self) -> u64 {
        self.0 * 1000
    }
}

impl Random for Tick {
    fn next_u32(&mut self) -> u32 {
        0
    }
}

pub struct Run {
    tree: Box<dyn Observe<Tick>>,
    pub recorder: Recorder,
}

impl Run {
    pub fn new(mut tree: Box<dyn Observe<Tick>>, ticks: u64) -> Self {
        let mut recorder = Recorder::new(tree.shape(), 100);
        for tick in 1..=ticks {
            tree.tick_observed(&mut Tick(tick), &mut recorder);
        }
        Self { tree, recorder }
    }

    /// The last node with that label.
    pub fn node(&self, label: &str) -> Node<'_> {
        let nodes = self.tree.shape().walk();
        nodes.filter(|it| it.label() == Some(label)).last().unwrap()
    }

    pub fn why(&self, label: &str, tick: u64) -> String {
        let reason = self.recorder.why(self.node(label), tick);
        reason.unwrap().to_string()
    }

    fn why_result(&self, label: &str, tick: u64) -> String {
        let reason = self.recorder.why_result(self.node(label), tick);
        reason.unwrap().to_string()
    }
}

macro_rules! runs {
    ($ticks:literal, $($tree:tt)*) => {
        [
            Run::new(Box::new(bt!(for Tick: $($tree)*)), $ticks),
            Run::new(Box::new(bt_dyn!(for Tick: $($tree)*)), $ticks),
        ]
    };
}

/// An action that runs until `tick`, and then gives `status`.
fn at(tick: u64, status: Status) -> impl Fn(&mut Tick) -> Status {
    move |now| if now.0 < tick { Running } else { status }
}

#[derive(Default)]
struct Lasts<const TICKS: u8>(u8);

impl<const TICKS: u8> Task<Tick> for Lasts<TICKS> {
    fn tick(&mut self, _: &mut Tick) -> Status {
        self.0 += 1;
        if self.0 < TICKS { Running } else { Success }
    }
}

#[test]
fn a_retry_is_named_between_attempts_and_when_they_are_used_up() {
    for run in runs!(2, selector<door: retry<2, push: failure>, leave: running>) {
        assert_eq!(
            run.why("leave", 1),
            "`door` was between attempts, so `selector` went no further. (tick 1; `door`: count = 1)"
        );
        assert_eq!(
            run.why_result("door", 1),
            "`door` was between attempts. Before that: `door > push` failed. \
             (tick 1; `door`: count = 1)"
        );
        assert_eq!(
            run.why("leave", 2),
            "`door` had used up its attempts, so `selector` went on to `leave`. \
             (tick 2; `door`: count = 2)"
        );
    }
}

#[test]
fn a_parallel_recalls_finished_children_and_its_threshold() {
    for run in runs!(3, parallel<2, a: success, b: act(at(3, Success)), c: running>) {
        assert_eq!(
            run.why("a", 3),
            "`a` succeeded, so `parallel` keeps that result until it ends. (tick 1)"
        );
        let decided = "`b > at(3, Success)` succeeded, so `parallel` succeeded. It needs 2 of its 3 children to \
             succeed. So far: `a` succeeded in an earlier tick; `b > at(3, Success)` succeeded. (tick 3)";
        assert_eq!(run.why("c", 3), decided);
        assert_eq!(run.why_result("c", 3), decided);
    }
}

#[test]
fn a_later_child_of_a_parallel_does_not_run_because_of_an_earlier_one() {
    for run in runs!(1, selector<no: failure, parallel<a: success, b: running>>) {
        assert_eq!(run.why("b", 1), "`no` failed, so `selector` went on to `parallel`. (tick 1)");
    }
}

#[test]
fn a_utility_names_the_pick_that_failed_and_the_scores() {
    for run in runs!(1, u: utility<score<0.5, rest: running>, score<2.0, eat: failure>>) {
        let scores = "(tick 1; `u > rest`: score = 0.5; `u > eat`: score = 2)";
        assert_eq!(
            run.why("rest", 1),
            format!("`u` picked `u > eat`, which had the best score. {scores}")
        );
        assert_eq!(
            run.why_result("u", 1),
            format!(
                "`u > eat` failed, so `u` failed. It picked `u > eat`, which had the best score. \
                 {scores}"
            )
        );
    }
}

#[test]
fn a_branch_that_a_memory_selector_has_left_goes_back_to_the_tick_of_its_failure() {
    for run in runs!(5, memory_selector<sequence<key: failure, open: running>, knock: running>) {
        assert_eq!(
            run.why("open", 5),
            "`key` failed, so `sequence` failed and `memory_selector` does not go back to it in \
             this run. (tick 1)"
        );
    }
}

#[test]
fn a_repeat_between_rounds_holds_up_what_follows() {
    for run in runs!(1, sequence<repeat<selector<a: success, b: running>>, next: running>) {
        assert_eq!(run.why("b", 1), "`a` succeeded, so `selector` went no further. (tick 1)");
        assert_eq!(
            run.why("next", 1),
            "`repeat` was between rounds, so `sequence` went no further. (tick 1)"
        );
    }
}

#[test]
fn a_timeout_is_the_reason_for_the_halt_of_its_child() {
    for run in runs!(3, selector<work: timeout<2ms, dig: running>, rest: running>) {
        let values = "(tick 3; `work`: elapsed = 2ms, period = 2ms)";
        let halted = format!("`work` ran out of time. {values}");
        assert_eq!(run.why("dig", 3), halted);
        assert_eq!(run.why_result("dig", 3), halted);
        assert_eq!(
            run.why("rest", 3),
            format!("`work` ran out of time, so `selector` went on to `rest`. {values}")
        );
    }
}

#[test]
fn the_uses_of_one_subtree_are_told_apart() {
    bt!(type Go: Tree<Tick> = sequence<far: cond(|tick| tick.0 != 2), walk: wait<1ms>>;);
    for run in runs!(2, memory_selector<subtree(Go), subtree(Go)>) {
        let reason = run.recorder.why(run.node("walk"), 2).unwrap();
        assert_eq!(reason.decider().index(), run.node("far").index());
        assert_eq!(
            run.why("walk", 2),
            "`Go > far > |tick| tick.0 != 2 #2` failed, so `Go > sequence #2` went no further. (tick 2)"
        );
    }
}

#[test]
fn a_failure_under_force_success_rules_nothing_out() {
    for run in runs!(1, selector<try_it: force_success<failure>, other: running>) {
        let reason = run.recorder.why(run.node("other"), 1).unwrap();
        assert_eq!(reason.decider().label(), Some("try_it"));
        assert_eq!(reason.decider_status(), Success);
    }
}

#[test]
fn the_condition_of_an_if_else_explains_both_branches_and_not_their_results() {
    fn is_wet(_: &Tick) -> bool {
        false
    }
    for run in runs!(1, selector<if_else<cond(is_wet), stay: running, go: failure>, end: running>) {
        let branched = "`is_wet` failed, so `if_else` took `go`. (tick 1)";
        assert_eq!([run.why("stay", 1), run.why("go", 1)], [branched; 2]);
        assert_eq!(
            run.why("end", 1),
            "`go` failed, so `if_else` failed and `selector` went on to `end`. (tick 1)"
        );
    }
}

#[test]
fn an_uninterruptible_is_why_a_guard_was_not_asked() {
    for run in runs!(2, selector<guard: failure, swing: uninterruptible<running>>) {
        assert_eq!(
            run.why("guard", 2),
            "`swing` was running, so `selector` went straight to `swing` and asked nothing first. \
             (tick 1)"
        );
    }
}

#[test]
fn the_step_after_a_protected_one_waits_and_then_goes_back_to_its_result() {
    for run in runs!(3, plan: sequence<swing: uninterruptible<windup: wait<1ms>>, next: running>) {
        assert_eq!(
            run.why("next", 2),
            "`plan` waited a tick after a protected child, so that guards are asked before it \
             goes on. (tick 2)"
        );
        assert_eq!(
            run.why("windup", 3),
            "`plan > swing > windup` succeeded, so `plan > swing` had ended, and its parent took \
             that result as given after waiting for the guards. (tick 2)"
        );
        let next = run.recorder.why(run.node("next"), 3).unwrap();
        assert_eq!((next.decider().label(), next.decided_in()), (Some("windup"), 2));
    }
}

#[test]
fn another_lane_is_why_an_uninterruptible_did_not_start() {
    for run in runs!(2, selector<failure, parallel<
        uninterruptible<running>,
        memory_sequence<wait<1ms>, late: uninterruptible<swing: running>>,
    >>) {
        assert_eq!(
            run.why("swing", 2),
            "`late` waited to start its child, since guards above it had been skipped for another \
             lane. (tick 2)"
        );
    }
}

#[test]
fn a_task_that_restarts_on_every_tick_gets_a_hint() {
    for run in runs!(9, sequence<aim: task(Lasts<1>), walk: task(Lasts<5>)>) {
        let hints: Vec<_> = run.recorder.hints().collect();
        let found = hints.iter().map(|it| (it.node().label(), it.ticks()));
        assert_eq!(found.collect::<Vec<_>>(), [(Some("walk"), 2..=9)]);
        let advice = hints[0].to_string();
        assert!(advice.starts_with("`walk > Lasts<5>` was halted and started afresh"));
        assert_eq!(
            run.why_result("walk", 9),
            "`aim > Lasts<1>` started, so `sequence` halted the child that was running. \
             (tick 9)"
        );
    }
}

#[test]
fn tasks_that_finish_or_are_interrupted_now_and_then_get_no_hint() {
    for run in runs!(30, selector<
        sequence<cond(|tick| tick.0 % 4 < 2), force_failure<task(Lasts<1>)>>,
        memory_sequence<task(Lasts<1>), task(Lasts<9>)>,
    >) {
        assert_eq!(run.recorder.hints().count(), 0);
    }
}

#[tokio::test]
async fn a_future_has_reasons_and_hints_like_a_task() {
    let mut tree =
        bt!(for Tick: repeat<3, race<fetch: future(|_| pending::<()>()), done: success>>);
    let (mut recorder, mut now) = (Recorder::new(tree.shape(), 9), Tick(0));
    let runner = Runner::new(&mut tree, &mut now, Duration::ZERO, |_| ready(()));
    assert_eq!(runner.observer(&mut recorder).run().await, Success);
    let hint = recorder.hints().next().unwrap();
    assert_eq!((hint.node().label(), hint.ticks()), (Some("fetch"), 1..=3));
    assert_eq!(
        recorder.why_result(hint.node(), 3).unwrap().to_string(),
        "`done` succeeded, so `race` succeeded. (tick 3)"
    );
}

#[test]
fn a_tick_that_panics_is_not_recorded() {
    let fails_first = |tick: &mut Tick| match tick.0 {
        0 => resume_unwind(Box::new(())),
        _ => Running,
    };
    let mut tree = bt!(for Tick: selector<failure, act(fails_first)>);
    let mut recorder = Recorder::new(tree.shape(), 9);
    let tick = AssertUnwindSafe(|| tree.tick_observed(&mut Tick(0), &mut recorder));
    assert!(catch_unwind(tick).is_err());
    tree.tick_observed(&mut Tick(1), &mut recorder);
    assert_eq!(recorder.ticks(), 1..=1);
    let act = tree.shape().children().last().unwrap();
    assert_eq!(recorder.why(act, 1).unwrap().decider().index(), 1);
}

#[test]
fn only_the_recorded_ticks_and_nodes_have_reasons() {
    let [run, _] = runs!(102, memory_sequence<a: success, b: act(at(200, Failure))>);
    let (recorder, a) = (&run.recorder, run.node("a"));
    assert_eq!(recorder.ticks(), 3..=102);
    for tick in [0, 2, 103, u64::MAX] {
        assert!(recorder.why(a, tick).is_none());
    }
    assert_eq!(recorder.why(a, 3).unwrap().decided_in(), 1);
    assert!(recorder.why_result(a, 3).is_none());

    let (mut other, mut recorder) = (bt!(for Tick: invert<success>), recorder.clone());
    assert!(recorder.why(other.shape(), 102).is_none());
    other.tick_observed(&mut Tick(0), &mut recorder);
    assert!(recorder.why(a, 102).is_some() && recorder.why(a, 103).is_none());
}

#[test]
fn a_recorder_that_comes_late_says_what_it_did_not_hear() {
    let mut tree = bt!(for Tick: memory_sequence<success, running>);
    tree.tick(&mut Tick(0));
    let mut recorder = Recorder::new(tree.shape(), 1);
    tree.tick_observed(&mut Tick(1), &mut recorder);
    let first = tree.shape().children().next().unwrap();
    assert_eq!(
        recorder.why(first, 1).unwrap().to_string(),
        "`memory_sequence` left this node out, for a reason from before the recording or a \
         reload. (tick 1)"
    );
}
