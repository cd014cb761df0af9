//! The three rules of protection. A line has a tick's calls, and then its result or what runs.

use bt_runtime::bt_dyn;
use bt_runtime::dynamic::{self, DynTree};

use crate::forms::{Form, expect, expect_heard, expect_next};
use crate::world::{Each, Job, Lift, World, alarm, job, load, load_all, step};

#[test]
fn a_timeout_and_a_race_hear_of_work_that_ends_in_time() {
    let expected = ["+pay pay = task", "pay = task", "pay = Success"];
    let retried = forms!([retry<3, timeout<3ms,] [uninterruptible<task(Job, job, "pay", 3)>] [>>]);
    expect(&retried, "...", &expected);
    let raced = forms!([race<] [uninterruptible<task(Job, job, "pay", 3)>] [, invert<wait<2ms>>>]);
    let expected = ["+pay pay = task wait", "pay = task wait", "pay = Success"];
    expect(&raced, "...", &expected);
}

#[test]
fn once_limit_and_cooldown_do_not_repeat_work_that_a_guard_follows() {
    let lines = |last| ["? +pay pay = task", "pay = Success", "? = Success", last];
    let once =
        forms!([selector<cond(alarm), once<] [uninterruptible<task(Job, job, "pay", 2)>] [>>]);
    expect(&once, ".!!.", &lines("? = Success"));
    let limit =
        forms!([selector<cond(alarm), limit<1,] [uninterruptible<task(Job, job, "pay", 2)>] [>>]);
    expect(&limit, ".!!.", &lines("? = Failure"));
    let cooldown = forms!([selector<cond(alarm), cooldown<1s,] [uninterruptible<task(Job, job, "pay", 2)>] [>>]);
    expect(&cooldown, ".!!.", &lines("? = Failure"));
}

#[test]
fn a_resume_sequence_has_moved_on_while_it_waits() {
    let forms = forms!(
        [selector<cond(alarm), plan: resume_sequence<]
        [pay: uninterruptible<task(Job, job, "pay", 2)>]
        [, leave: act(step, "leave")>>]
    );
    let (start, wait, end) = ("? +pay pay = task", "pay = plan", "? leave = Success");
    expect(&forms, "...", &[start, wait, end]);
    expect(&forms, ".!!.", &[start, wait, "? = Success", end]);
    let heard = [
        "plan( pay( Running) Running)",
        "plan( pay( Success) Running)",
        "plan( leave( Success) Success)",
    ];
    expect_heard(&forms, "...", &heard);
}

#[test]
fn the_guards_are_asked_between_a_protected_step_and_the_next() {
    let forms = forms!(
        [selector<cond(alarm), plan: memory_sequence<act(step, "enter"),]
        [pay: invert<invert<inner: uninterruptible<task(Job, job, "pay", 2)>>>]
        [, act(step, "leave")>>]
    );
    let (start, wait) = ("? enter +pay pay = task", "pay = plan");
    expect(&forms, ".!.", &[start, wait, "? leave = Success"]);
    expect(&forms, "..!.", &[start, wait, "? = Success", start]);
}

#[test]
fn an_observer_hears_an_ended_child_again_but_nothing_below_it_and_no_halt() {
    let forms = forms!(
        [selector<cond(alarm),]
        [plan: memory_sequence<pay: uninterruptible<inner: wait<1ms>>, leave: success>]
        [>]
    );
    let start = "plan( pay( inner( Running) Running) Running)";
    let wait = "plan( pay( inner( Success) Success) Running)";
    let end = "plan( pay( Success) leave( Success) Success)";
    expect_heard(&forms, "...", &[start, wait, end]);
    expect_heard(&forms, "..!", &[start, wait, "-plan"]);
}

#[test]
fn a_reactive_parent_asks_its_own_guards_and_takes_the_result_as_given() {
    let forms = forms!(
        [plan: selector<cond(alarm),]
        [finally<invert<uninterruptible<task(Job, job, "pay", 2)>>, act(step, "tidy")>]
        [, act(step, "leave")>]
    );
    let (start, wait) = ("? +pay pay = task", "pay tidy = plan");
    expect(&forms, ".!.", &[start, wait, "? leave = Success"]);
    expect(&forms, "..!.", &[start, wait, "? = Success", start]);
}

#[test]
fn a_task_that_starts_ahead_of_an_ended_child_makes_the_parent_forget_it() {
    let forms = forms!(
        [plan: sequence<selector<invert<cond(alarm)>, task(Job, job, "duck", 1)>,]
        [uninterruptible<task(Job, job, "pay", 2)>]
        [, act(step, "leave")>]
    );
    let again = "? +duck duck +pay pay = task";
    expect(&forms, "..!", &["? +pay pay = task", "pay = plan", again]);
}

#[test]
fn nothing_waits_after_the_last_child_or_one_that_was_not_protected() {
    let forms = forms!(
        [memory_sequence<]
        [uninterruptible<act(step, "nod")>]
        [, interruptible<uninterruptible<task(Job, job, "look", 2)>>,
            uninterruptible<memory_sequence<task(Job, job, "pay", 2), act(step, "leave")>>>]
    );
    let expected = ["nod +look look = task", "look +pay pay = task", "pay leave = Success"];
    expect(&forms, "...", &expected);
}

#[test]
fn a_random_order_waits_while_a_child_is_untried() {
    let forms = forms!(
        [selector<cond(alarm), plan: random_sequence<first:]
        [uninterruptible<task(Job, job, "pay", 2)>]
        [, second: uninterruptible<task(Job, job, "pack", 2)>>>]
    );
    let (start, wait) = ("? +pay pay = task", "pay = plan");
    let expected = [start, wait, "? +pack pack = task", "pack = Success"];
    expect(&forms, "....", &expected);
    expect(&forms, "..!.", &[start, wait, "? = Success", start]);
    let heard = [
        "plan( first( Running) Running)",
        "plan( first( Success) Running)",
        "plan( first( Success) second( Running) Running)",
    ];
    expect_heard(&forms, "...", &heard);
}

#[test]
fn a_control_starts_no_child_in_the_tick_in_which_a_protected_one_ends() {
    let forms = forms!(
        [custom<Each,]
        [uninterruptible<task(Job, job, "pay", 2)>]
        [, nod: act(step, "nod"), task(Job, job, "hum", 9)>]
    );
    let expected = [
        "+pay pay nod +hum hum RSR = task task",
        "pay hum SRR = task",
        "+pay pay nod hum RSR = task task",
    ];
    expect(&forms, "...", &expected);
    expect_heard(&forms, "..", &["nod( Success)", ""]);
}

/// `lift` takes two ticks and `turn` three, so each would cover the other's gaps.
const OUT_OF_STEP: [&str; 4] = [
    "? +lift lift +turn turn = task task",
    "lift turn = repeat task",
    "turn = uninterruptible repeat",
    "? +lift lift +turn turn = task task",
];

#[test]
fn two_lanes_cannot_keep_a_guard_from_being_asked() {
    let forms = forms!(
        [selector<cond(alarm), parallel<]
        [repeat<uninterruptible<task(Job, job, "lift", 2)>>]
        [, repeat<uninterruptible<task(Job, job, "turn", 3)>>>>]
    );
    expect(&forms, "....", &OUT_OF_STEP);
    expect(&forms, ".!!!", &[&OUT_OF_STEP[..3], &["? = Success"]].concat());
}

#[test]
fn nor_can_a_lane_that_is_a_tree_of_another_sort() {
    let loaded = load(
        r#"selector<cond(alarm), parallel<subtree(Lift), repeat<uninterruptible<task(Job, job, "turn", 3)>>>>"#,
    );
    let nested = || {
        let lift = bt_dyn!(for World: repeat<uninterruptible<task(Job, job, "lift", 2)>>);
        let turn = bt_dyn!(for World: repeat<uninterruptible<task(Job, job, "turn", 3)>>);
        let lanes = dynamic::parallel([lift, turn].map(dynamic::subtree));
        DynTree::new(dynamic::selector([dynamic::cond(alarm), lanes])).unwrap()
    };
    let compiled = || {
        bt_dyn!(for World: selector<
            cond(alarm),
            parallel<subtree(Lift), repeat<uninterruptible<task(Job, job, "turn", 3)>>>,
        >)
    };
    let forms = [
        Form::loaded("compiled in loaded", loaded),
        Form::unsaved("compiled in boxed", compiled),
        Form::unsaved("boxed in built", nested),
    ];
    expect(&forms, "....", &OUT_OF_STEP);
}

#[test]
fn a_choice_and_a_timeout_get_their_turn_too() {
    let choice = forms!(
        [if_else<cond(alarm), success,]
        [parallel<
            repeat<uninterruptible<task(Job, job, "lift", 2)>>,
            repeat<uninterruptible<task(Job, job, "turn", 3)>>,
        >]
        [>]
    );
    expect(&choice, "....", &OUT_OF_STEP);
    let timed = forms!(
        [timeout<1ms, parallel<]
        [repeat<uninterruptible<task(Job, job, "lift", 2)>>]
        [, repeat<uninterruptible<task(Job, job, "turn", 3)>>>>]
    );
    let [start, second, third, _] = OUT_OF_STEP;
    expect(&timed, "....", &[&start[2..], second, third, " = Failure"]);
}

#[test]
fn lanes_do_not_wait_for_guards_that_they_would_not_hold_up() {
    let [start, second, ..] = OUT_OF_STEP;
    let expected = [start, second, "+lift lift turn = task repeat"];
    let remembered = forms!(
        [sequence<memory_selector<cond(alarm), parallel<]
        [repeat<uninterruptible<task(Job, job, "lift", 2)>>]
        [, repeat<uninterruptible<task(Job, job, "turn", 3)>>>>, success>]
    );
    expect(&remembered, "...", &expected);
    let enclosed = forms!(
        [selector<cond(alarm), uninterruptible<parallel<]
        [repeat<uninterruptible<task(Job, job, "lift", 2)>>]
        [, repeat<uninterruptible<task(Job, job, "turn", 3)>>>>>]
    );
    expect(&enclosed, "...", &expected);
    let released = forms!(
        [selector<cond(alarm), parallel<interruptible<]
        [repeat<uninterruptible<task(Job, job, "lift", 2)>>]
        [>, repeat<uninterruptible<task(Job, job, "turn", 3)>>>>]
    );
    expect(&released, "...", &expected);
}

#[test]
fn a_tree_does_not_sleep_through_the_tick_after_a_wait() {
    let forms = forms!([memory_sequence<] [uninterruptible<race<wait<2ms>, running>>] [, running>]);
    expect_next(&forms, &["Now", "2", "Now", "Now", "OnEvent"]);
}

#[test]
fn it_sleeps_while_one_lane_waits_for_another() {
    let forms = forms!(
        [selector<cond(alarm), parallel<uninterruptible<wait<4ms>>,]
        [memory_sequence<wait<1ms>, uninterruptible<running>>]
        [>>]
    );
    expect_next(&forms, &["Now", "Now", "4", "4", "Now", "Now", "OnEvent"]);
}
