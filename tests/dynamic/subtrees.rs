//! Whole trees as subtrees of a dynamic one.

use std::iter;

use bt_runtime::Status::{Failure, Running, Success};
use bt_runtime::dynamic::BuildErrorKind::{RunningSubtree, TooDeep, TooManyConcurrentLevels};
use bt_runtime::dynamic::*;
use bt_runtime::inspect::{self, Inspect, Observe};
use bt_runtime::{Subtree, Tree, bt, bt_dyn};

use crate::world::{Events, Job, World, alarm, build, fault, job, nest};

fn flee(_: &World) -> Job {
    Job { name: "flee", ticks: 9 }
}

/// The same tree from the macro and from the builders.
fn escapes() -> [DynTree<'static, World>; 2] {
    [
        bt_dyn!(for World: sequence<cond(alarm), task(Job, flee)>),
        build(sequence([cond(alarm), task(flee)])),
    ]
}

#[test]
fn its_task_starts_after_the_branch_that_it_displaces_is_halted() {
    for escape in escapes() {
        let tree = &mut build(selector([subtree(escape), job("walk", 9)]));
        let world = &mut World::default();
        world.expect(tree, Running, "+walk walk");
        world.alarm = true;
        world.expect(tree, Running, "-walk +flee flee");
        world.alarm = false;
        world.expect(tree, Running, "-flee +walk walk");
    }
}

#[test]
fn subtree_with_displaces_and_is_observed_as_subtree_is() {
    bt!(
        type Escape: Tree<World, name = &&'static str, ticks = &mut u32> = sequence<
            cond(alarm),
            task(Job, |_, name, ticks| Job { name, ticks: *ticks }, &name, &ticks),
        >;
    );
    let (name, ticks) = (Variable::<&str>::new("name"), Variable::<u32>::new("ticks"));
    let escape = subtree_with(Escape::new(), (&name, ticks.mutable()));
    let choice = selector([escape, job("walk", 9)]);
    let tree = &mut build(with(&name, "flee", with(&ticks, 9, choice)));
    let (world, mut events) = (&mut World::default(), Events::default());
    world.expect(tree, Running, "+walk walk");
    world.alarm = true;
    tree.tick_observed(world, &mut events);
    assert_eq!(world.take_log(), "-walk +flee flee");
    assert_eq!(events.0, "(0(1(2(3(4(5S)(6!7R)R)R)R)R)R)");
}

#[test]
fn its_nodes_are_in_the_shape_and_observers_see_them() {
    for escape in escapes() {
        let mut tree = build(selector([subtree(escape).label("escape"), running()]));
        let nodes = tree.shape().walk();
        let shape: Vec<_> = nodes
            .map(|node| format!("{node} {:?}", node.parent().map(inspect::Node::index)))
            .collect();
        assert_eq!(
            shape,
            [
                "selector None",
                "escape: subtree Some(0)",
                "sequence Some(1)",
                "cond(alarm) Some(2)",
                "task(Job) Some(2)",
                "running Some(0)"
            ]
        );

        let (world, mut events) = (&mut World::default(), Events::default());
        tree.tick_observed(world, &mut events);
        assert_eq!(events.0, "(0(1(2(3F)F)F)(5R)R)");
        world.alarm = true;
        events.0.clear();
        tree.tick_observed(world, &mut events);
        assert_eq!(tree.running().to_string(), "escape > Job");
        tree.halt_observed(world, &mut events);
        assert_eq!(events.0, "(0(1(2(3S)(4!5R)R)R)R)!4!2!1!0");
    }
}

#[test]
fn reset_reaches_what_it_remembers() {
    let tree = &mut build(subtree(build(once(job("greet", 1)))));
    let world = &mut World::default();
    world.expect(tree, Success, "+greet greet");
    world.expect(tree, Success, "");
    tree.reset(world);
    world.expect(tree, Success, "+greet greet");
}

#[test]
fn it_must_be_idle() {
    let world = &mut World::default();
    let [mut running, mut panicked, mut halted] = [(); 3].map(|()| build(job("walk", 9)));
    running.tick(world);
    world.expect_panic(&mut panicked, "walk");
    halted.tick(world);
    halted.halt(world);
    let faults = [running, panicked, halted].map(|tree| fault(subtree(tree)));
    assert_eq!(faults, [Some(RunningSubtree), Some(RunningSubtree), None]);
}

#[test]
fn its_levels_count_towards_the_limits() {
    let mut deepest = build(nest(127, failure(), |inner| subtree(build(inner))));
    assert_eq!(deepest.tick(&mut World::default()), Failure);
    assert_eq!(fault(subtree(deepest)), Some(TooDeep));

    let written = || subtree(bt_dyn!(for World: sequence<success, race<running>>));
    assert_eq!(fault(nest(124, written(), invert)), None);
    assert_eq!(fault(nest(125, written(), invert)), Some(TooDeep));
    let in_race = |inner| race([inner]);
    assert_eq!(fault(nest(23, written(), in_race)), None);
    assert_eq!(fault(nest(24, written(), in_race)), Some(TooManyConcurrentLevels));
}

#[test]
fn it_counts_as_one_node() {
    let large = || subtree(build(sequence(iter::repeat_with(success).take(4095))));
    assert_eq!(build(sequence([large(), large()])).shape().walk().len(), 8195);
}

#[test]
fn a_tree_that_owns_its_closures_joins_one_that_borrows() {
    let mut calls = 0;
    let owner: DynTree<'static, World> = build(subtree(bt!(for World: success)));
    let root = sequence([subtree(owner), act(|_| calls += 1)]);
    DynTree::new(root).unwrap().tick(&mut World::default());
    assert_eq!(calls, 1);
}

#[test]
fn a_generic_one_in_the_macro_need_not_be_static() {
    fn around<'a, S: Subtree<World> + Send + Sync + 'a>() -> DynTree<'a, World> {
        bt_dyn!(for World: invert<subtree(S)>)
    }

    bt!(
        type Fail: Tree<World> = failure;
    );
    assert_eq!(around::<Fail>().tick(&mut World::default()), Success);
}
