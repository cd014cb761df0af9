//! The loaded form against the compiled form of the same file, call by call.

use std::collections::BTreeMap;

use bt_runtime::inspect::{Inspect, Node, Observe, Observer, Reading};
use bt_runtime::{CarriedOver, Status, TickScheduled, Tree, bt, bt_file};
use serde::{Serialize, de::DeserializeOwned};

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
pub(crate) use for_each_tree;

trait Form: Observe<World> + TickScheduled<World> {}
impl<T: Observe<World> + TickScheduled<World>> Form for T {}

struct Scribe;

impl Observer for Scribe {
    fn enter(&mut self, node: Node<'_>) {
        journal::write(Entry::Heard("enter", node.index()));
    }

    fn result(&mut self, node: Node<'_>, status: Status) {
        journal::write(Entry::Heard(
            ["success", "failure", "running"][status as usize],
            node.index(),
        ));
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
                assert_eq!(
                    run(&mut loaded, step, seed),
                    expected,
                    "{name}, seed {seed}, step {index}"
                );
            }
        }
    }
    for_each_tree!(compare);
}

/// The last reading of each sort from each node.
#[derive(Debug, Default, PartialEq)]
struct Readings(BTreeMap<(usize, String), String>);

impl Observer for Readings {
    fn reading(&mut self, node: Node<'_>, reading: Reading<'_>) {
        let text = format!("{reading:?}");
        let sort = text.split('(').next().unwrap().into();
        self.0.insert((node.index(), sort), text);
    }
}

#[test]
fn both_forms_report_the_same_values() {
    fn compare<T: Form + Default>(name: &str) {
        let (mut compiled, mut loaded) = (T::default(), load(TEXT, name).unwrap().tree());
        let (mut expected, mut heard) = (Readings::default(), Readings::default());
        for (index, step) in script(0, 200).iter().enumerate() {
            journal::take();
            compiled.tick_observed(&mut step.world.clone(), &mut expected);
            loaded.tick_observed(&mut step.world.clone(), &mut heard);
            assert_eq!(heard, expected, "{name}, step {index}");
        }
        assert!(!heard.0.is_empty(), "{name}");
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

#[test]
fn both_forms_write_the_same_bytes_and_open_them_whole() {
    fn compare<T: Form + Default + Serialize + DeserializeOwned>(name: &str)
    where
        CarriedOver<T>: DeserializeOwned,
    {
        let definition = load(TEXT, name).unwrap();
        for seed in 0..4 {
            let (mut compiled, mut loaded) = (T::default(), definition.tree());
            let mut before = (loaded.clone(), postcard::to_allocvec(&loaded).unwrap());
            for (index, step) in script(seed, 40).iter().enumerate() {
                let at = format!("{name}, seed {seed}, step {index}");
                assert_eq!(run(&mut loaded, step, 0), run(&mut compiled, step, 0), "{at}");
                let json = serde_json::to_string(&loaded).unwrap();
                let bytes = postcard::to_allocvec(&compiled).unwrap();
                assert_eq!(postcard::to_allocvec(&loaded).unwrap(), bytes, "{at}");
                let save = || postcard::Deserializer::from_bytes(&bytes);
                let carried = definition.carry_over::<(), _>(&mut save()).unwrap().tree;
                assert_eq!(postcard::to_allocvec(&carried).unwrap(), bytes, "{at}");
                let carried: CarriedOver<T> = serde_json::from_str(&json).unwrap();
                assert_eq!(postcard::to_allocvec(&carried.tree).unwrap(), bytes, "{at}");
                compiled = serde_json::from_str(&json).unwrap();
                let restored = definition.restore(&mut save()).unwrap();
                assert_eq!(restored, loaded, "{at}");
                assert_eq!(loaded == before.0, bytes == before.1, "{at}");
                (loaded, before) = (restored.clone(), (restored, bytes));
            }
        }
    }
    for_each_tree!(compare);
}

#[test]
fn a_save_is_carried_over_an_edit_of_the_file() {
    let version = |root| load(&format!("bt!(type Main: Tree<World> = {root};);"), "Main").unwrap();
    let mut tree = version("retry<3, task(Job<5>)>").tree();
    tree.tick(&mut World::default());
    let json = serde_json::to_string(&tree).unwrap();
    let save = || serde_json::Deserializer::from_str(&json);

    let guarded = version("selector<cond<is, 1>, retry<3, task(Job<5>)>>");
    assert!(guarded.restore(&mut save()).unwrap_err().to_string().contains("different tree"));
    let kept = guarded.carry_over::<(), _>(&mut save()).unwrap();
    assert!(kept.dropped.is_empty() && kept.tree.running().to_string().ends_with("Job<5>"));
    let lost = version("running").carry_over::<(), _>(&mut save()).unwrap();
    assert_eq!(lost.dropped[0].to_string(), "task `Job<5>`");
}
