//! Variables and arguments.

use std::sync::Arc;

use bt_runtime::Status::{self, Failure, Running, Success};
use bt_runtime::dynamic::*;
use bt_runtime::inspect::{Inspect, Observe};
use bt_runtime::{TaskWith, Tree};

use crate::world::{Events, Job, Node, World, build, job, ms, step};

fn show(world: &mut World, number: &u32) {
    world.note(number.to_string());
}

fn count_to_two(_: &World, index: usize, (): ()) -> Option<u32> {
    [1, 2].get(index).copied()
}

/// Walks a path from its end, one stop a tick.
#[derive(Default)]
struct Follow;

impl TaskWith<World, &mut Vec<u32>> for Follow {
    fn start(&mut self, world: &mut World, path: &mut Vec<u32>) {
        world.note(format!("+{path:?}"));
    }

    fn tick(&mut self, world: &mut World, path: &mut Vec<u32>) -> Status {
        path.pop().map_or(Success, |stop| {
            show(world, &stop);
            Running
        })
    }

    fn halt(&mut self, world: &mut World) {
        world.note("-follow");
    }
}

fn go_to(goal: &Variable<u32>) -> Node {
    let path = Variable::<Vec<u32>>::new("path");
    let plan = act_with(|_, (goal, path)| path.extend([*goal, goal - 1]), (goal, path.mutable()));
    let follow = task_with(Follow::default, path.mutable());
    with_default(&path, memory_sequence([plan, follow]))
}

#[test]
fn one_branch_runs_twice_side_by_side_and_each_has_its_own_path() {
    let goal = Variable::new("goal");
    let tree = &mut build(parallel([10, 20].map(|to| with(&goal, to, go_to(&goal)))));
    let world = &mut World::default();
    world.expect(tree, Running, "+[10, 9] 9 +[20, 19] 19");
    world.expect(tree, Running, "10 20");
    world.expect(tree, Success, "");
}

#[test]
fn a_task_below_a_variable_displaces_the_running_branch_first() {
    let goal = Variable::new("goal");
    let escape = with_some(&goal, |world: &World, ()| world.alarm.then_some(5), (), go_to(&goal));
    let tree = &mut build(selector([escape, job("idle", 9)]));
    let world = &mut World::default();
    world.expect(tree, Running, "+idle idle");
    world.expect(tree, Running, "idle");
    world.alarm = true;
    world.expect(tree, Running, "-idle +[5, 4] 4");
    world.alarm = false;
    world.expect(tree, Running, "5");
    tree.halt(world);
    assert_eq!(world.take_log(), "-follow");
}

#[test]
fn a_variable_lasts_for_one_run() {
    let (owner, held) = (Arc::new(()), Variable::new("held"));
    let weak = Arc::downgrade(&owner);
    let tree = &mut build(with_some(&held, move |_, ()| weak.upgrade(), (), job("use", 2)));
    let world = &mut World::default();
    let mut counts = Vec::new();
    for _ in 0..3 {
        tree.tick(world);
        counts.push(Arc::strong_count(&owner));
    }
    tree.halt(world);
    counts.push(Arc::strong_count(&owner));
    assert_eq!(counts, [2, 1, 2, 1]);
}

#[test]
fn an_inner_name_hides_an_outer_one_but_can_be_made_from_it() {
    let (number, text) = (Variable::<u32>::new("x"), Variable::<String>::new("x"));
    let inner = with(
        &text,
        from_with(|_, number| format!("<{number}>"), &number),
        act_with(|world: &mut World, text| world.note(text), &text),
    );
    let tree = &mut build(with(&number, 7, sequence([inner, act_with(show, &number)])));
    World::default().expect(tree, Success, "<7> 7");
}

#[test]
fn for_each_takes_one_item_a_tick_and_stops_at_a_failure() {
    let item = Variable::new("item");
    let each = |then| {
        let round = sequence([act_with(show, &item), then]);
        build(for_each(&item, count_to_two, (), round))
    };
    let world = &mut World::default();
    let (completes, fails) = (&mut each(success()), &mut each(failure()));
    for _ in 0..2 {
        world.expect(completes, Running, "1");
        world.expect(completes, Success, "2");
        world.expect(fails, Failure, "1");
    }
    let empty = for_each(&item, |_, _, ()| None, (), step("never", Failure));
    world.expect(&mut build(empty), Success, "");
}

#[test]
fn the_end_of_a_variable_makes_a_resume_sequence_begin_again() {
    let item = Variable::new("item");
    let errand = || resume_sequence([step("fetch", Success), job("carry", 2)]);
    let world = &mut World::default();

    let tree = &mut build(with(&item, from(|_: &World| 1), subtree(build(errand()))));
    world.expect(tree, Running, "fetch +carry carry");
    tree.halt(world);
    world.expect(tree, Running, "-carry fetch +carry carry");

    let cut_short = race([errand(), success()]);
    let tree = &mut build(for_each(&item, count_to_two, (), cut_short));
    world.expect(tree, Running, "fetch +carry carry -carry");
    world.expect(tree, Success, "fetch +carry carry -carry");
}

#[test]
fn a_value_may_be_read_from_a_variable_that_the_same_call_changes() {
    let total = Variable::<u32>::new("total");
    let add = act_with(
        |_, (total, old, more): (&mut u32, u32, u32)| *total += old + more,
        (total.mutable(), Value::<_, u32>::from(&total), Value::from(1)),
    );
    let tree = &mut build(with(&total, 3, sequence([add, act_with(show, &total)])));
    World::default().expect(tree, Success, "7");
}

#[test]
fn conditions_switches_counts_timers_and_task_makers_read_variables() {
    let (number, delay) = (Variable::<u32>::new("number"), Variable::new("delay"));
    let steps = memory_sequence([
        cond_with(|_, number| *number == 2, &number),
        switch_with(|_, number| *number as usize - 1, &number, [failure(), success()]),
        repeat(&number, step("knock", Success)),
        task_from(|_, &ticks| Job { name: "enter", ticks }, &number),
        wait(&delay),
    ]);
    let tree = &mut build(with(&number, 2, with(&delay, ms(5), steps)));
    let world = &mut World::default();
    world.expect(tree, Running, "knock");
    world.expect(tree, Running, "knock +enter enter");
    world.expect(tree, Running, "enter");
    world.now = ms(4);
    world.expect(tree, Running, "");
    world.now = ms(5);
    world.expect(tree, Success, "");
}

#[test]
fn an_act_that_gives_none_fails() {
    let tree = &mut build(act(|world: &mut World| world.draws.pop().map(|_| Running)));
    let world = &mut World::default();
    world.draws.push(1);
    world.expect(tree, Running, "");
    world.expect(tree, Failure, "");
}

#[test]
fn the_shape_names_variables_and_observers_see_their_nodes() {
    let item = Variable::new("item");
    let held = finally(wait(between(ms(1), ms(2))), show, &item);
    let mut tree = build(for_each(&item, count_to_two, (), held));
    let shape: Vec<_> = tree.shape().walk().map(|node| node.to_string()).collect();
    assert_eq!(shape, ["for_each<item: u32>", "finally(show, &item)", "wait<between<1ms, 2ms>>"]);

    let (world, mut events) = (&mut World::default(), Events::default());
    tree.tick_observed(world, &mut events);
    tree.halt_observed(world, &mut events);
    assert_eq!((&*events.0, &*world.take_log()), ("(0(1(2R)R)R)!2!1!0", "1"));
}

#[test]
fn ticks_with_variables_do_not_allocate() {
    let (item, sum) = (Variable::new("item"), Variable::<u32>::new("sum"));
    let add = act_with(|_, (sum, item)| *sum += item, (sum.mutable(), &item));
    let round = finally(random_sequence([weight(1, add)]), |_, _| {}, &item);
    let tree = &mut build(with_default(&sum, for_each(&item, count_to_two, (), round)));
    let world = &mut World::default();
    let allocations = allocation_counter::measure(|| {
        assert_eq!([(); 3].map(|()| tree.tick(world)), [Running, Success, Running]);
        tree.reset(world);
    });
    assert_eq!(allocations.count_total, 0);
}

#[test]
fn only_an_observed_variable_is_recorded() {
    let plain = Variable::<u32>::new("goal");
    for (goal, expected) in [(plain.clone().observed(), Some("7")), (plain, None)] {
        let mut tree = build(with(&goal, 7, running()));
        let mut recorder = bt_runtime::replay::Recorder::new(tree.shape(), 1);
        tree.tick_observed(&mut World::default(), &mut recorder);
        let value = recorder.value(Some(tree.shape()), "variable", 1);
        assert_eq!(value.as_deref(), expected);
    }
}
