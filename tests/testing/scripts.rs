//! Scripted runs.

use std::time::Duration;

use bt_runtime::Status::{Failure, Running, Success};
use bt_runtime::bt;
use bt_runtime::inspect::Inspect;
use bt_runtime::testing::Script;

use crate::proofs::TakeTurns;
use crate::world::{Job, PAUSE, World, ask, count, duration, find, item, score, work};

bt!(
    type Errand: Tree<World> = selector<
        sequence<cond(ask), flee: running>,
        target: with_latest<_spot: u32, from(find), go: task(Job)>,
        memory_sequence<
            act(work),
            rest: wait<{ PAUSE }>,
            nap: wait<from(duration)>,
            laps: repeat<from(count), lap: success>,
            stops: for_each<_stop: u32, from(item), visit: success>,
            utility<score<from(score), eat: running>, score<from(score), play: running>>,
        >,
    >;
);

#[test]
fn a_script_goes_through_every_sort_of_setting() {
    let mut script = Script::new(Errand::new().shape());
    assert_eq!(
        script.tick().to_string(),
        "ask fails, target finds no value, work succeeds, rest runs"
    );
    assert!(script.advance(Duration::from_micros(2_999_999)).tick().is_running("rest"));
    assert!(script.advance(Duration::from_micros(1)).tick().started("nap"));
    assert!(script.advance(Duration::from_secs(3600)).tick().is_running("nap"));
    assert!(script.set_duration("nap", Duration::from_secs(1)).tick().started("laps"));
    assert_eq!(script.tick().answer("laps"), Some(Running));
    let tick = script.set_count("laps", 3).set_answer("stops", Success).tick();
    assert_eq!((tick.answer("laps"), tick.answer("visit")), (Some(Success), Some(Success)));
    assert!(script.set_answer("stops", Failure).tick().is_running("eat"));
    let tick = script.choose("play").tick();
    assert!(tick.halted("eat") && tick.started("play") && tick.status() == Running);
}

#[test]
fn each_answer_to_a_with_latest_is_one_new_value() {
    let mut script = Script::new(Errand::new().shape());
    assert!(script.set_answer("target", Success).tick().started("go"));
    assert!(!script.tick().started("go"));
    let tick = script.set_answer("target", Success).tick();
    assert!(tick.halted("go") && tick.started("go") && !tick.started("target"));
}

#[test]
fn the_tick_after_a_halt_tells_of_it() {
    let mut script = Script::new(Errand::new().shape());
    script.tick();
    let tick = script.halt().tick();
    assert!(tick.halted("rest") && tick.started("rest"));
}

#[test]
fn a_supplied_control_keeps_its_value() {
    let tree = bt!(for World: custom<TakeTurns, success, failure>);
    let mut script = Script::new(tree.shape());
    script.control("TakeTurns", TakeTurns::default());
    assert_eq!([(); 3].map(|()| script.tick().status()), [Success, Failure, Success]);
}

#[test]
#[should_panic = "the script needs `control` for `custom<TakeTurns>`"]
fn a_custom_node_needs_its_control() {
    Script::new(bt!(for World: custom<TakeTurns, success>).shape()).tick();
}

#[test]
#[should_panic = "the tree has no node named `fle`: the nearest is `flee`"]
fn a_name_that_the_tree_lacks_panics() {
    _ = Script::new(Errand::new().shape()).tick().is_running("fle");
}

#[test]
#[should_panic = "`cond(ask)` cannot answer any of [Running]"]
fn a_cond_cannot_be_told_to_run() {
    Script::new(Errand::new().shape()).set_answer("ask", Running);
}
