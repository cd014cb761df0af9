//! How long the searches of the feature `testing` take.

use std::time::Instant;

use bt_runtime::Status::{self, Failure, Running, Success};
use bt_runtime::dynamic::{self as build, DynTree, Node};
use bt_runtime::inspect::Inspect;
use bt_runtime::testing::{Runs, Tick};
use bt_workloads::{courier, soldier};
use firmware::tree::ChargerTree;

type Built = Node<'static, ()>;

fn millis<T, E>(search: impl FnOnce() -> Result<T, E>) -> (Option<T>, String) {
    let start = Instant::now();
    let (found, time) = (search().ok(), start.elapsed().as_secs_f64() * 1000.0);
    let note = if found.is_some() { "" } else { ", and gives up" };
    (found, format!("{time:.1} ms{note}"))
}

/// `is_bad` must never hold, so that the search has to try everything.
fn row(name: &str, tree: &impl Inspect, runs: &Runs<'_>, is_bad: impl Fn(&Tick) -> bool) {
    let (proof, never) = millis(|| {
        runs.never(is_bad).inspect_err(|it| assert!(it.counterexample().is_none(), "{it}"))
    });
    let states = proof.map(|it| it.states().to_string()).unwrap_or_default();
    let (unreachable, calls) =
        (millis(|| runs.unreachable_nodes()).1, millis(|| runs.max_leaf_calls()).1);
    let nodes = tree.shape().walk().len();
    println!("| {name} | {nodes} | {states} | {never} | {unreachable} | {calls} |");
}

fn check(index: usize) -> Built {
    build::cond(|(): &()| true).label(format!("check_{index}"))
}

fn work(index: usize) -> Built {
    build::act(|(): &mut ()| Status::Running).label(format!("work_{index}"))
}

/// Sequences and selectors in turn, each of two children, over these leaves.
fn binary(first: usize, count: usize, is_sequence: bool, has_memory: bool) -> Built {
    if count == 1 {
        return work(first);
    }
    let halves = [(first, count / 2), (first + count / 2, count - count / 2)];
    let halves = halves.map(|(first, count)| binary(first, count, !is_sequence, has_memory));
    match (is_sequence, has_memory) {
        (true, true) => build::memory_sequence(halves),
        (true, false) => build::sequence(halves),
        (false, _) => build::selector(halves),
    }
}

fn built_row(name: &str, root: Built, is_bad: impl Fn(&Tick) -> bool) {
    let tree = DynTree::new(root).expect("the tree is within the limits");
    row(name, &tree, &Runs::new(tree.shape()), is_bad);
}

fn main() {
    println!("| Tree | Nodes | States | `never` | `unreachable_nodes` | `max_leaf_calls` |");
    println!("|---|--:|--:|--:|--:|--:|");
    let tree = ChargerTree::new();
    row("Charger", &tree, &Runs::new(tree.shape()).assume("Alarm", &[Running]), |tick| {
        tick.is_running("Precharge") && tick.answer("Charger::has_fault") != Some(Failure)
    });
    let tree = soldier::Split::new();
    row("Soldier", &tree, &Runs::new(tree.shape()), |tick| {
        tick.started("Fire") && tick.answer("sees_enemy") != Some(Success)
    });
    let tree = courier::Split::new();
    row("Courier", &tree, &Runs::new(tree.shape()), |tick| {
        tick.halted("HandOver") || tick.halted("Lift")
    });
    let list = build::sequence((0..667).map(|it| build::selector([check(it), work(it)])));
    built_row("A sequence of checks, each with a remedy", list, |tick| {
        tick.is_running("work_300") && tick.answer("check_300") != Some(Failure)
    });
    let is_bad = |tick: &Tick| tick.started("work_300") && tick.answer("work_300").is_none();
    built_row("Sequences and selectors of two", binary(0, 1000, true, false), is_bad);
    built_row("The same with `memory_sequence`", binary(0, 1000, true, true), is_bad);
    for lanes in [4, 8, 10, 12, 20] {
        let name = format!("A `parallel` of {lanes} actions");
        built_row(&name, build::parallel((0..lanes).map(work)), |tick| {
            tick.is_running("work_1") && tick.answer("work_1").is_none()
        });
    }
}
