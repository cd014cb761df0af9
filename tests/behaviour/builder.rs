//! Trees that are put together without a macro.

use std::iter;
use std::time::Duration;

use bt_runtime::Status::{Failure, Running, Success};
use bt_runtime::dynamic::BuildErrorKind::{
    self, NoChildren, NotACondition, RunningSubtree, ThresholdOutOfRange, TooDeep,
    TooManyConcurrentLevels, TooManyNodes, ZeroCount,
};
use bt_runtime::dynamic::*;
use bt_runtime::inspect::{self, Inspect};
use bt_runtime::{Tree, bt, bt_dyn};

use crate::faults::expect_tick;
use crate::scripted::{Errand, Job, Nested, Pipeline, World, job};

type Part = Node<'static, World>;

fn fault(root: Part) -> Option<BuildErrorKind> {
    DynTree::new(root).err().map(|error| error.kind())
}

fn nest(times: usize, leaf: Part, wrap: impl Fn(Part) -> Part) -> Part {
    (0..times).fold(leaf, |inner, _| wrap(inner))
}

#[test]
fn a_composite_needs_a_child() {
    let empty = [
        sequence([]),
        selector([]),
        memory_sequence([]),
        memory_selector([]),
        parallel([]),
        parallel_at_least(1, []),
        race([]),
        switch(|_| 0, []),
        utility([]),
        random([]),
        custom(Pipeline::default, []),
    ];
    assert_eq!(empty.map(fault), [Some(NoChildren); 11]);
}

#[test]
fn only_a_fixed_count_of_zero_is_an_error() {
    assert_eq!(fault(repeat(0, success())), Some(ZeroCount));
    assert_eq!(fault(retry(0, success())), Some(ZeroCount));
    assert_eq!(fault(retry(1, success())), None);
    assert_eq!(fault(retry(from(|_: &World| 0), success())), None);
}

#[test]
fn k_is_from_one_to_the_number_of_children() {
    let faults = [0, 1, 2, 3].map(|k| fault(parallel_at_least(k, [running(), running()])));
    let wrong = Some(ThresholdOutOfRange);
    assert_eq!(faults, [wrong, None, None, wrong]);
}

#[test]
fn an_if_else_begins_with_a_condition() {
    assert_eq!(fault(if_else(act(|_| true), success(), failure())), Some(NotACondition));
    assert_eq!(fault(if_else(cond(|_| true), success(), failure())), None);
}

#[test]
fn a_subtree_must_be_idle() {
    let mut errand = Errand::new();
    assert_eq!(errand.tick(World::default().pin(900, Success)), Running);
    assert_eq!(fault(subtree(errand)), Some(RunningSubtree));
}

#[test]
fn a_tree_has_up_to_4096_nodes_and_a_subtree_is_one() {
    let guests = || iter::repeat_with(|| subtree(Nested::new()));
    assert_eq!(fault(sequence(guests().take(4095))), None);
    assert_eq!(fault(sequence(guests().take(4096))), Some(TooManyNodes));
    assert_eq!(fault(invert(sequence(guests().take(4095)))), Some(TooManyNodes));
    assert_eq!(fault(sequence(guests())), Some(TooManyNodes));
    assert_eq!(fault(random(guests().map(|guest| weight(1, guest)))), Some(TooManyNodes));
}

/// A debug build of `bt_dyn!` has each of up to 4,096 nodes on the stack several times.
#[test]
fn a_node_is_one_pointer() {
    assert_eq!(size_of::<Part>(), size_of::<usize>());
}

#[test]
fn a_tree_has_up_to_128_levels() {
    let mut deepest = DynTree::new(nest(127, success(), invert)).unwrap();
    assert_eq!(deepest.tick(&mut World::default()), Failure);
    assert_eq!(fault(nest(128, success(), invert)), Some(TooDeep));
}

#[test]
fn a_hundred_thousand_levels_do_not_overflow_the_stack() {
    let beside_a_leaf = |inner| selector([failure(), inner]);
    assert_eq!(fault(nest(100_000, success(), beside_a_leaf)), Some(TooDeep));
    assert_eq!(fault(nest(100_000, sequence([]), once)), Some(TooDeep));
    drop(nest(100_000, success(), invert));
}

#[test]
fn up_to_24_concurrent_nodes_nest() {
    let three = |inner| parallel([invert(race([custom(Pipeline::default, [inner])]))]);
    assert_eq!(fault(nest(8, subtree(Nested::new()), three)), None);
    assert_eq!(fault(nest(8, race([running()]), three)), Some(TooManyConcurrentLevels));
}

#[test]
fn an_error_says_where_the_first_fault_is() {
    let message = |root: Part| DynTree::new(root).unwrap_err().to_string();
    let door = sequence([success(), retry(0, failure()), race([])]).label("door");
    assert_eq!(
        message(selector([failure(), failure(), door]).label("house")),
        "the `retry` at root.2.1 in `door` has a count of 0: make it at least 1",
    );
    assert_eq!(
        message(nest(200, success(), |inner| invert(inner).label("level"))),
        "the tree has more than 128 levels",
    );
}

#[test]
fn a_switch_past_its_last_case_halts_the_running_one_and_fails() {
    let root = switch(|world: &World| world.values[0].into(), [task(job(0))]);
    let (mut tree, world) = (DynTree::new(root).unwrap(), &mut World::default());
    expect_tick(&mut tree, world, Running, "make0 start0 tick0.1");
    world.values[0] = 1;
    expect_tick(&mut tree, world, Failure, "halt0 drop0");
}

#[test]
fn closures_may_borrow_and_trees_may_cross_threads() {
    let (mut built_calls, mut written_calls) = (0, 0);
    let mut built = DynTree::new(act(|_: &mut [u8]| built_calls += 1)).unwrap();
    let mut written = bt_dyn!(for [u8]: act(|_| written_calls += 1));
    std::thread::scope(|scope| {
        scope.spawn(move || built.tick(&mut []));
        scope.spawn(move || written.tick(&mut []));
    });
    assert_eq!((built_calls, written_calls), (1, 1));
}

fn is_late(world: &World) -> bool {
    world.now_micros > 0
}

fn rewind(world: &mut World) {
    world.now_micros = 0;
}

fn mode(world: &World) -> usize {
    world.values[0].into()
}

fn laps(world: &World) -> u32 {
    world.values[1].into()
}

type Chore = Job<7>;

#[test]
#[allow(deprecated)] // Only its shape matters.
fn the_builder_and_the_macro_give_the_same_shape() {
    let written = bt!(for World: root: selector<
        sequence<cond(is_late), act(rewind), subtree(Nested), failure>,
        memory_sequence<wait<2s>, memory_selector<subtree(Errand), 끝: running>>,
        parallel<race<success>, parallel<1, custom<Pipeline, once<success>>>>,
        if_else<cond(is_late), invert<success>, force_success<force_failure<success>>>,
        switch<from(mode), case<0, repeat<success>>, case<_, retry<success>>>,
        utility<score<1.5, repeat<from(laps), success>>, score<2.0, retry<3, success>>>,
        random<weight<2, timeout<500ms, success>>, weight<1, cooldown<1.5s, task(Chore)>>>,
    >);
    let millis = Duration::from_millis;
    let built = selector([
        sequence([cond(is_late), act(rewind), subtree(Nested::new()), failure()]),
        memory_sequence([
            wait(millis(2000)),
            memory_selector([subtree(Errand::new()), running().label("끝")]),
        ]),
        parallel([
            race([success()]),
            parallel_at_least(1, [custom(Pipeline::default, [once(success())])]),
        ]),
        if_else(cond(is_late), invert(success()), force_success(force_failure(success()))),
        switch(mode, [repeat_forever(success()), retry_forever(success()).arm("_")]),
        utility([score(1.5, repeat(from(laps), success())), score(2.0, retry(3, success()))]),
        random([
            weight(2, timeout(millis(500), success())),
            weight(1, cooldown(millis(1500), task(|_| Chore::default()).name("Chore"))),
        ]),
    ]);
    let built = DynTree::new(built.label("root")).unwrap();

    let describe = |node: inspect::Node<'_>| {
        let parent = node.parent().map(inspect::Node::index);
        format!("{node:?} {:?} {parent:?} {}", node.arm(), node.walk().len())
    };
    let [built, written] = [built.shape(), written.shape()].map(|root| root.walk().map(describe));
    assert_eq!(built.collect::<Vec<_>>(), written.collect::<Vec<_>>());
}

#[test]
fn a_built_node_knows_its_line_and_the_name_of_its_function() {
    let pointer: fn(&World) -> bool = is_late;
    let leaves = [cond(is_late), cond(pointer), cond(|_| true), task(job(0))];
    let line = line!() - 1;
    let tree = DynTree::new(sequence(leaves)).unwrap();
    let names: Vec<_> = tree.shape().children().map(inspect::Node::name).collect();
    assert_eq!(names, [Some("is_late"), None, None, Some("Job")]);
    for leaf in tree.shape().children() {
        assert_eq!(leaf.location(), Some((file!(), line)));
    }
}
