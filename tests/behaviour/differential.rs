//! `bt!` against `bt_dyn!`, which share no logic, over seeded runs.

use std::collections::{HashMap, HashSet};
use std::mem;

use bt_runtime::Status;
use bt_runtime::inspect::{Kind, Node, Observer, Reading};
use bt_runtime::replay::Recorder;

use crate::forms::{AnyTree, Forms, Make, large_trees, small_trees};
use crate::scripted::journal::{self, Entry};
use crate::scripted::{Order, Step, script};

/// Writes what it hears into the journal, in between the calls of the leaves.
#[derive(Default)]
struct Scribe {
    /// The number under which it writes each node, if it does.
    numbers: Vec<Option<usize>>,
    last_entered: Option<usize>,
    values: HashMap<(usize, String), String>,
    /// The readings that changed a value. Forms may differ in how often they repeat one.
    changes: Vec<(Option<usize>, String)>,
}

impl Scribe {
    fn write(&self, event: &'static str, node: Node<'_>) {
        if let Some(number) = self.numbers[node.index()] {
            journal::write(Entry::Heard(event, number));
        }
    }
}

impl Observer for Scribe {
    fn enter(&mut self, node: Node<'_>) {
        self.last_entered = Some(node.index());
        self.write("enter", node);
    }

    fn result(&mut self, node: Node<'_>, status: Status) {
        let event = match status {
            Status::Success => "success",
            Status::Failure => "failure",
            Status::Running => "running",
        };
        // A `subtree` that only repeats its result after a wait stands for its root.
        let is_alone = self.last_entered.take() == Some(node.index());
        let shown = node.walk().find(|it| self.numbers[it.index()].is_some());
        match shown.filter(|shown| is_alone && shown.index() != node.index()) {
            Some(root) => {
                self.write("enter", root);
                self.write(event, root);
            }
            None => self.write(event, node),
        }
    }

    fn halt(&mut self, node: Node<'_>) {
        self.write("halt", node);
    }

    fn reading(&mut self, node: Node<'_>, reading: Reading<'_>) {
        let text = format!("{reading:?}");
        let sort = text.split('(').next().unwrap().into();
        if self.values.insert((node.index(), sort), text.clone()).as_ref() != Some(&text) {
            self.changes.push((self.numbers[node.index()], text));
        }
    }
}

/// Whether `subtree` nodes count. A tree is the same with and without them in all else.
#[derive(Clone, Copy, PartialEq)]
enum Subtrees {
    Shown,
    Hidden,
}

#[derive(Clone, Debug, PartialEq)]
struct Report {
    result: Option<Status>,
    calls: Vec<Entry>,
    /// What the observer heard, in between the calls of the leaves. Reading a value, the clock or
    /// a draw is no event, and generated code may do it before it reports the node.
    events: Vec<Entry>,
    running: Vec<Option<usize>>,
    changes: Vec<(Option<usize>, String)>,
}

struct Subject {
    tree: AnyTree,
    scribe: Scribe,
}

impl Subject {
    fn new(make: Make, subtrees: Subtrees) -> Self {
        let (tree, mut numbers) = (make(), 0..);
        let number = |node: Node<'_>| {
            let counts = subtrees == Subtrees::Shown || node.kind() != Kind::Subtree;
            counts.then(|| numbers.next().unwrap())
        };
        let numbers = tree.shape().walk().map(number).collect();
        let scribe = Scribe { numbers, ..Scribe::default() };
        Self { tree, scribe }
    }

    fn run(&mut self, step: &Step, is_heard: bool) -> Report {
        journal::take();
        let (world, scribe) = (&mut step.world.clone(), &mut self.scribe);
        let result = match (is_heard, step.order) {
            (true, Order::Tick) => Some(self.tree.tick_observed(world, scribe)),
            (true, Order::Halt) => {
                self.tree.halt_observed(world, scribe);
                None
            }
            _ => step.apply(&mut *self.tree),
        };
        let mut running = Vec::new();
        let visit = |node: Node<'_>| running.push(scribe.numbers[node.index()]);
        self.tree.running().for_each(visit);
        let mut calls = journal::take();
        let mut events = calls.clone();
        calls.retain(|entry| !matches!(entry, Entry::Heard(..)));
        events.retain(|entry| {
            is_heard && !matches!(entry, Entry::Call("read" | "clock" | "draw", _))
        });
        Report { result, calls, events, running, changes: mem::take(&mut scribe.changes) }
    }
}

const SEEDS: u64 = 42;
const STEPS: usize = 150;

/// Runs `forms` beside `reference`, which is always observed. They are observed at no step, at
/// every step or at some, since both kinds of tick must leave the same state behind.
fn compare(name: &str, reference: Make, forms: &[(&str, Make)], subtrees: Subtrees) {
    for seed in 0..SEEDS {
        let mut reference = Subject::new(reference, subtrees);
        let mut subjects: Vec<_> =
            (forms.iter()).map(|&(form, make)| (form, Subject::new(make, subtrees))).collect();
        for (index, step) in script(seed, STEPS).iter().enumerate() {
            let is_heard =
                [false, true, step.world.draw % 2 == 0][usize::try_from(seed % 3).unwrap()];
            let mut expected = reference.run(step, true);
            if !is_heard {
                expected.events.clear();
            }
            for (form, subject) in &mut subjects {
                let mut report = subject.run(step, is_heard);
                // Only an observer that hears every step knows what is a change.
                if seed % 3 != 1 {
                    report.changes.clone_from(&expected.changes);
                }
                assert_eq!(report, expected, "{name}, {form}, seed {seed}, step {index}");
            }
        }
    }
}

fn compare_all(trees: &[Forms]) {
    for tree in trees {
        let (name, forms) = (tree.name, tree.all());
        compare(name, tree.dynamic, &forms[..3], Subtrees::Shown);
        compare(name, tree.written_in_host, &forms[4..5], Subtrees::Hidden);
        compare(name, tree.in_generated_host, &forms[5..], Subtrees::Shown);
    }
}

#[test]
fn small_trees_behave_alike_in_every_form() {
    compare_all(&small_trees());
}

#[test]
fn large_trees_behave_alike_in_every_form() {
    compare_all(&large_trees());
}

/// A recorder drops a value when its run ends, so every form must report it again in the next.
#[test]
fn a_recorder_holds_the_same_values_of_every_form() {
    const NAMES: [&str; 6] = ["count", "elapsed", "period", "score", "variable", "weight"];
    let values = |make: Make, seed| -> Vec<_> {
        let mut tree = make();
        let mut recorder = Recorder::new(tree.shape(), 1);
        let step = |step: &Step| {
            journal::take();
            if step.order != Order::Tick {
                step.apply(&mut *tree);
                return Vec::new();
            }
            tree.tick_observed(&mut step.world.clone(), &mut recorder);
            let all = tree.shape().walk().flat_map(|node| NAMES.map(|name| (node, name)));
            let value = |(node, name)| {
                let text = recorder.value(Some(node), name, *recorder.ticks().end())?;
                Some(format!("{node:?}: {name} = {text}"))
            };
            all.filter_map(value).collect()
        };
        script(seed, 60).iter().map(step).collect()
    };
    for tree in small_trees() {
        for seed in 0..4 {
            let steps = values(tree.named, seed).into_iter().zip(values(tree.dynamic, seed));
            for (index, (named, dynamic)) in steps.enumerate() {
                assert_eq!(named, dynamic, "{}, seed {seed}, step {index}", tree.name);
            }
        }
    }
}

#[test]
fn every_form_has_the_same_shape() {
    let describe = |make: Make| -> Vec<_> {
        let line = |node: Node<'_>| {
            let (parent, size) = (node.parent().map(Node::index), node.walk().len());
            format!("{node} {:?} {parent:?} {size} {:?}", node.arm(), node.location())
        };
        make().shape().walk().map(line).collect()
    };
    for tree in small_trees().iter().chain(&large_trees()) {
        assert_eq!(describe(tree.named), describe(tree.dynamic));
        assert_eq!(describe(tree.inline), describe(tree.dynamic));
    }
}

/// The comparisons mean little unless the scripts get everywhere.
#[test]
fn the_runs_reach_the_nodes_and_cover_every_kind() {
    let mut kinds = HashSet::new();
    for tree in small_trees().iter().chain(&large_trees()) {
        let mut entered = HashSet::new();
        for seed in 0..SEEDS {
            let mut subject = Subject::new(tree.dynamic, Subtrees::Shown);
            for step in script(seed, STEPS) {
                let events = subject.run(&step, true).events;
                entered.extend(events.iter().filter_map(|entry| match entry {
                    Entry::Heard("enter", node) => Some(*node),
                    _ => None,
                }));
            }
        }
        let whole = (tree.dynamic)();
        let is_missed = |node: &Node<'_>| !entered.contains(&node.index());
        // The child of a `repeat<{ 0 }, ..>` cannot be reached.
        let is_reachable =
            |node: &Node<'_>| node.parent().and_then(Node::parameter) != Some("{ 0 }");
        let nodes = whole.shape().walk().filter(is_reachable);
        let missed: Vec<_> = nodes.clone().filter(is_missed).collect();
        // A large tree repeats itself, so it may keep one node in ten unseen.
        let allowed = if whole.shape().walk().len() > 100 { nodes.clone().count() / 10 } else { 0 };
        assert!(missed.len() <= allowed, "{}: {} missed: {missed:?}", tree.name, missed.len());
        kinds.extend(nodes.map(|node| format!("{:?}", node.kind())));
    }
    // Only a runner can tick one, so `tests/sleeping` has those.
    kinds.insert(format!("{:?}", Kind::Future));
    for kind in bt_kinds::Kind::ALL {
        assert!(kinds.contains(&format!("{kind:?}")), "no tree has a `{kind}`");
    }
}

#[test]
fn no_form_allocates_once_it_is_built() {
    for tree in small_trees() {
        for (form, make) in tree.all() {
            let mut subject = make();
            for step in script(0, STEPS) {
                journal::take();
                let used = allocation_counter::measure(|| _ = step.apply(&mut *subject));
                assert_eq!(used.count_total, 0, "{}, {form}", tree.name);
            }
        }
    }
}
