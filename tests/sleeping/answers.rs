//! What `tick_scheduled` answers, in the generated and the boxed form.

use std::time::Duration;

use bt_runtime::NextTick::{At, Now, OnEvent};
use bt_runtime::{Children, Clock, Control, NextTick, TaskWith, TickScheduled, bt_dyn, prelude::*};

struct Micros(u64);

impl Clock for Micros {
    fn now_micros(&self) -> u64 {
        self.0
    }
}

#[derive(Default)]
struct Dozes;

impl Task<Micros> for Dozes {
    fn tick(&mut self, _: &mut Micros) -> Status {
        Status::Running
    }

    fn next_tick_due(&self, now: &Micros) -> NextTick {
        At(now.0 + 7)
    }
}

impl TaskWith<Micros, u8> for Dozes {
    fn tick(&mut self, _: &mut Micros, _: u8) -> Status {
        Status::Running
    }

    fn next_tick_due(&self, _: &Micros) -> NextTick {
        At(99)
    }
}

impl Control<Micros> for Dozes {
    fn tick(&mut self, children: &mut impl Children<Micros>, now: &mut Micros) -> Status {
        children.tick(0, now)
    }

    fn next_tick_due(&self, _: &Micros) -> NextTick {
        At(500)
    }
}

bt!(
    type Nap: Tree<Micros> = wait<300us>;
);

/// The answers to ticks at 10, 20 and 30 µs.
macro_rules! answers {
    ($expected:expr, $($tree:tt)*) => {{
        bt!(type Named: Tree<Micros> = $($tree)*;);
        let forms: [&mut dyn TickScheduled<Micros>; 3] =
            [&mut Named::new(), &mut bt!(for Micros: $($tree)*), &mut bt_dyn!(for Micros: $($tree)*)];
        for tree in forms {
            assert_eq!([10, 20, 30].map(|now| tree.tick_scheduled(&mut Micros(now)).1), $expected);
        }
    }};
}

#[test]
fn the_soonest_timer_that_still_exists_is_the_answer() {
    answers!([Now, At(310), At(310)], timeout<1ms, subtree(Nap)>);
    answers!([At(1010); 3], sequence<timeout<5us, success>, wait<1ms>>);
    answers!([Now, At(60), At(60)], selector<force_failure<cooldown<50us, success>>, running>);
    answers!([OnEvent; 3], wait<{ Duration::from_micros(u64::MAX) }>);
}

#[test]
fn a_tick_that_only_starts_a_wait_gives_its_end() {
    answers!([At(60); 3], selector<cond(|_| false), memory_sequence<wait<50us>, act(|_| {})>>);
    answers!([At(20), Now, At(40)], repeat<5, wait<10us>>);
    answers!([At(20), Now, At(40)], resume_repeat<5, wait<10us>>);
    answers!([At(20), Now, At(40)], for_each<_item: (), from(|_, _| Some(())), wait<10us>>);
}

#[test]
#[allow(deprecated)] // The warning of a `wait` that starts again.
fn a_wait_gives_no_end_while_the_next_tick_may_go_another_way() {
    // An effect, a change of memory, and a guard that has ended and will start again.
    answers!([Now, At(60), At(60)], memory_sequence<act(|_| {}), wait<50us>>);
    answers!([Now, Now, OnEvent], sequence<limit<1, success>, wait<50us>>);
    answers!([At(20), Now, Now], sequence<wait<10us>, wait<50us>>);
    answers!([Now; 3], sequence<repeat<2, success>, wait<50us>>);
    // A sooner timer above it, and a lane beside it.
    answers!([Now, At(40), At(40)], timeout<30us, wait<50us>>);
    answers!([Now; 3], race<repeat<9, success>, wait<50us>>);
}

#[test]
fn tasks_and_controls_have_a_say() {
    answers!([Now, At(27), At(37)], task(Dozes));
    answers!([Now, At(99), At(99)], task(Dozes, 1));
    answers!([Now, At(500), At(500)], custom<Dozes, wait<1s>>);
}

#[test]
fn an_effect_or_a_change_keeps_the_tree_awake() {
    answers!([Now, Now, Now], sequence<act(|_| {}), running>);
    answers!([Now, Now, Now], sequence<finally<success, act(|_| {})>, running>);
    answers!([Now, Now, Now], repeat<9, success>);
    answers!([Now, OnEvent, OnEvent], repeat<success>);
    answers!([Now, Now, OnEvent], limit<2, success>);
}

#[test]
fn the_sooner_answer_is_the_lesser() {
    assert!(Now < At(0) && At(0) < At(u64::MAX) && At(u64::MAX) < OnEvent);
}
