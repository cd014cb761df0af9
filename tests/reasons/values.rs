//! The values in a recording. `tests/behaviour` checks that all forms report the same ones.

use bt_runtime::bt_dyn;
use bt_runtime::inspect::{Inspect, Observe};
use bt_runtime::prelude::*;
use bt_runtime::replay::Recorder;

use crate::cases::{Run, Tick};

macro_rules! runs {
    ($ticks:literal, $($tree:tt)*) => {{
        bt!(type Named: Tree<Tick> = $($tree)*;);
        [
            Run::new(Box::new(Named::new()), $ticks),
            Run::new(Box::new(bt!(for Tick: $($tree)*)), $ticks),
            Run::new(Box::new(bt_dyn!(for Tick: $($tree)*)), $ticks),
        ]
    }};
}

/// The value at each tick.
fn over_time(run: &Run, label: Option<&str>, name: &str) -> String {
    let (recorder, node) = (&run.recorder, label.map(|label| run.node(label)));
    let texts = recorder.ticks().map(|tick| recorder.value(node, name, tick));
    let texts: Vec<_> = texts.map(|text| text.unwrap_or("-".into())).collect();
    texts.join(" ")
}

#[test]
fn timers_counts_and_weights_are_recorded() {
    for run in runs!(5, selector<
        shot: cooldown<3ms, success>,
        runs: limit<1, random<weight<7, nap: wait<1ms>>>>,
    >) {
        assert_eq!(over_time(&run, None, "clock"), "1ms 2ms 3ms 4ms 5ms");
        assert_eq!(over_time(&run, Some("shot"), "elapsed"), "0ns 1ms 2ms 0ns 1ms");
        assert_eq!(over_time(&run, Some("nap"), "period"), "- 1ms 1ms - -");
        assert_eq!(over_time(&run, Some("nap"), "weight"), "- 7 7 - -");
        assert_eq!(over_time(&run, Some("runs"), "count"), "- 0 1 - 1");
    }
}

#[derive(Default)]
struct Opaque;

#[test]
fn a_variable_is_recorded_if_it_is_debug_and_is_shown_beside_reasons_in_its_scope() {
    fn stop(_: &Tick, index: usize) -> Option<char> {
        "ab".chars().nth(index)
    }
    for run in runs!(2, hidden: with<_opaque: Opaque, stops: for_each<stop: char, from(stop),
        selector<here: act(|_, stop| *stop = stop.to_ascii_uppercase(), &mut stop), go: running>,
    >>) {
        assert_eq!(over_time(&run, Some("hidden"), "variable"), "- -");
        assert_eq!(over_time(&run, Some("stops"), "variable"), "'A' 'B'");
        assert_eq!(over_time(&run, Some("stops"), "count"), "0 1");
        let reason = run.why("go", 2);
        assert!(reason.ends_with("(tick 2; `hidden > stops`: stop = 'B')"), "{reason}");
    }
}

#[test]
fn a_generic_variable_is_recorded_if_its_bounds_say_debug() {
    bt!(
        type Shows<T: Default + std::fmt::Debug>: Tree<Tick> = it: with<_it: T, running>;
        type Hides<T: Default>: Tree<Tick> = it: with<_it: T, running>;
    );
    let shown = Run::new(Box::new(Shows::<u8>::new()), 1);
    let hidden = Run::new(Box::new(Hides::<u8>::new()), 1);
    assert_eq!(over_time(&shown, Some("it"), "variable"), "0");
    assert_eq!(over_time(&hidden, Some("it"), "variable"), "-");
}

#[test]
fn a_type_that_is_left_to_inference_need_not_be_debug() {
    let tree = bt!(for Tick: it: with<_it = Vec<_>, from(|_| vec![Opaque]), running>);
    assert_eq!(over_time(&Run::new(Box::new(tree), 1), Some("it"), "variable"), "-");
}

#[test]
fn a_note_holds_until_the_next_and_outlasts_its_tick() {
    let mut tree = bt!(for (): running);
    let mut recorder = Recorder::new(tree.shape(), 3);
    for tick in 1..=5 {
        match tick {
            1 => recorder.note("mood", "calm"),
            5 => recorder.note("mood", "é".repeat(9999)),
            _ => {}
        }
        tree.tick_observed(&mut (), &mut recorder);
    }
    let mood = |tick| recorder.value(None, "mood", tick);
    assert_eq!(mood(2), None);
    assert_eq!(mood(4).unwrap(), r#""calm""#);
    assert_eq!(mood(5).unwrap(), format!("\"{}…", "é".repeat(249)));
}

#[test]
fn only_the_latest_unused_names_are_kept() {
    let mut tree = bt!(for (): running);
    let mut recorder = Recorder::new(tree.shape(), 10);
    for tick in 1..=2000 {
        recorder.note("unchanged", 0);
        recorder.note(&format!("enemy {tick}"), tick);
        tree.tick_observed(&mut (), &mut recorder);
    }
    let is_kept = |name: &str| recorder.value(None, name, 2000).is_some();
    assert!(is_kept("unchanged") && (1735..=2000).all(|tick| is_kept(&format!("enemy {tick}"))));
    assert!(!(1..1600).any(|tick| is_kept(&format!("enemy {tick}"))));
}

#[test]
fn a_value_ends_with_its_run() {
    fn target(tick: &Tick) -> Option<u32> {
        (tick.0 != 3).then_some(300)
    }
    for run in runs!(7, selector<
        sequence<cond(|tick| tick.0 >= 6), running>,
        aim: with_some<_target: u32, from(target), utility<score<0.5, nap: wait<1ms>>>>,
    >) {
        // It ends in tick 2, finds no value in tick 3, and ends again in tick 5.
        assert_eq!(over_time(&run, Some("aim"), "variable"), "300 300 - 300 300 - -");
        assert_eq!(over_time(&run, Some("nap"), "score"), "0.5 0.5 - 0.5 0.5 - -");
    }
    for run in runs!(4, selector<cond(|tick| tick.0 > 2), aim: with<_target: u32, running>>) {
        assert_eq!(over_time(&run, Some("aim"), "variable"), "0 0 0 -");
    }
}

#[test]
fn a_value_ends_with_a_run_whose_end_was_not_heard() {
    let mut tree =
        bt!(for bool: with_some<_target: u32, from(|sees: &bool| sees.then_some(300)), running>);
    let mut recorder = Recorder::new(tree.shape(), 9);
    tree.tick_observed(&mut true, &mut recorder);
    tree.reset(&mut true);
    tree.tick_observed(&mut false, &mut recorder);
    let values = [1, 2].map(|tick| recorder.value(Some(tree.shape()), "variable", tick));
    assert_eq!(values, [Some("300".into()), None]);
}

#[test]
fn a_timer_that_is_not_checked_has_no_time() {
    for run in runs!(4, late: timeout<2ms, uninterruptible<running>>) {
        assert_eq!(over_time(&run, Some("late"), "elapsed"), "0ns - - -");
        assert_eq!(over_time(&run, Some("late"), "period"), "2ms 2ms 2ms 2ms");
        assert_eq!(over_time(&run, None, "clock"), "1ms - - -");
    }
}
