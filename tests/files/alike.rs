//! The loaded form against the compiled form of the same file, call by call.

use bt_runtime::inspect::{Inspect, Node, Observe, Observer};
use bt_runtime::{Status, TickScheduled, bt, bt_file};

#[allow(clippy::wildcard_imports)]
use crate::leaves::*;
use crate::scripted::journal::{self, Entry};
use crate::scripted::script::{Order, Step, script};

bt_file!("tests/files/random.bt");
const TEXT: &str = include_str!("random.bt");

macro_rules! for_each_tree {
    ($test:ident) => {
        for_each_tree!($test: Tree0 Tree1 Tree2 Tree3 Tree4 Tree5 Tree6 Tree7 Tree8 Tree9 Tree10 Tree11)
    };
    ($test:ident: $($tree:ident)*) => {{ $($test::<$tree>(stringify!($tree));)* }};
}

trait Form: Observe<World> + TickScheduled<World> {}
impl<T: Observe<World> + TickScheduled<World>> Form for T {}

struct Scribe;

impl Observer for Scribe {
    fn enter(&mut self, node: Node<'_>) {
        journal::write(Entry::Heard("enter", node.index()));
    }

    fn result(&mut self, node: Node<'_>, status: Status) {
        journal::write(Entry::Heard(["success", "failure", "running"][status as usize], node.index()));
    }

    fn halt(&mut self, node: Node<'_>) {
        journal::write(Entry::Heard("halt", node.index()));
    }
}

/// All that can be seen of one step, which is plain, observed or scheduled.
fn run(tree: &mut dyn Form, step: &Step, way: u64) -> String {
    journal::take();
    let world = &mut step.world.clone();
    let answer = match (way % 3, step.order) {
        (1, Order::Tick) => format!("{:?}", tree.tick_observed(world, &mut Scribe)),
        (1, Order::Halt) => {
            tree.halt_observed(world, &mut Scribe);
            String::new()
        }
        (2, Order::Tick) => format!("{:?}", tree.tick_scheduled(world)),
        _ => format!("{:?}", step.apply(tree)),
    };
    // Generated code may read a value before it reports the node.
    let (mut calls, mut running) = (journal::take(), Vec::new());
    let mut events = calls.clone();
    calls.retain(|entry| !matches!(entry, Entry::Heard(..)));
    events.retain(|entry| !matches!(entry, Entry::Call("read" | "clock" | "draw", _)));
    tree.running().for_each(|node| running.push(node.index()));
    format!("{answer} {calls:?} {events:?} {running:?}")
}

#[test]
fn both_forms_make_the_same_calls_and_events() {
    fn compare<T: Form + Default>(name: &str) {
        let definition = load(TEXT, name).unwrap();
        for seed in 0..42 {
            let (mut compiled, mut loaded) = (T::default(), definition.tree());
            for (index, step) in script(seed, 80).iter().enumerate() {
                let expected = run(&mut compiled, step, seed);
                assert_eq!(run(&mut loaded, step, seed), expected, "{name}, seed {seed}, step {index}");
            }
        }
    }
    for_each_tree!(compare);
}

#[test]
fn both_forms_have_the_same_shape_and_lines() {
    fn describe(tree: &dyn Inspect) -> Vec<String> {
        let line = |node: Node<'_>| {
            let (parent, line) = (node.parent().map(Node::index), node.location().unwrap().1);
            format!("{node} {:?} {parent:?} {} {line}", node.arm(), node.walk().len())
        };
        tree.shape().walk().map(line).collect()
    }
    fn compare<T: Form + Default>(name: &str) {
        assert_eq!(describe(&load(TEXT, name).unwrap().tree()), describe(&T::default()));
    }
    for_each_tree!(compare);
    assert!(Tree0::new().shape().location().unwrap().0.ends_with("random.bt"));
}

#[test]
fn a_loaded_tree_allocates_only_when_it_is_made() {
    for index in 0..crate::random::TREES {
        let mut tree = load(TEXT, &format!("Tree{index}")).unwrap().tree();
        for step in script(0, 80) {
            journal::take();
            assert_eq!(allocation_counter::measure(|| _ = step.apply(&mut tree)).count_total, 0);
        }
    }
}
