//! A panic in the user's code leaves a tree that `reset` makes as good as new.

use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};

use bt_runtime::Status::{Running, Success};
use bt_runtime::inspect::Inspect;
use bt_runtime::{Tree, bt_dyn};

use crate::forms::{AnyTree, Make, small_trees};
use crate::scripted::journal::{self, Entry};
use crate::scripted::{Job, Step, World, c, script};

/// Runs `run`, in which the call after `calls` others panics, and gives that call.
fn panicking_after<R>(calls: u32, run: impl FnOnce() -> R) -> Option<Entry> {
    journal::panic_after(Some(calls));
    let outcome = catch_unwind(AssertUnwindSafe(run));
    journal::panic_after(None);
    outcome.err().map(|payload| *payload.downcast().unwrap())
}

/// Every task that was made is dropped once, and is halted at most once before that.
fn check_lifetimes(journal: &[Entry], panicked: Option<Entry>) -> Result<(), String> {
    // For each task: how many are alive, and how many of those have been halted.
    let mut tasks = HashMap::<usize, (i32, i32)>::new();
    if let Some(Entry::Call("make", task)) = panicked {
        tasks.insert(task, (-1, 0));
    }
    for entry in journal {
        let &Entry::Call(function, task) = entry else {
            continue;
        };
        let (alive, halted) = tasks.entry(task).or_default();
        match function {
            "make" => *alive += 1,
            "halt" if *halted > 0 => return Err(format!("task {task} is halted twice")),
            "halt" => *halted += 1,
            "drop" => (*alive, *halted) = (*alive - 1, 0),
            _ => {}
        }
    }
    match tasks.iter().find(|(_, (alive, _))| *alive != 0) {
        Some((task, (alive, _))) => Err(format!("{alive} of task {task} are left")),
        None => Ok(()),
    }
}

fn trace(tree: &mut AnyTree, steps: &[Step]) -> Vec<String> {
    journal::take();
    let line = |step: &Step| format!("{:?} {}", step.apply(&mut **tree), journal::take_text());
    steps.iter().map(line).collect()
}

fn check_recovery(make: Make, seed: u64, place: &str) {
    let steps = script(seed, 25);
    let expected = trace(&mut make(), &steps);
    for calls in 0..40 {
        let mut tree = make();
        journal::take();
        let panicked = panicking_after(calls, || {
            for step in &steps {
                step.apply(&mut *tree);
            }
        });
        tree.reset(&mut World::default());
        let (journal, place) = (journal::take(), format!("{place}, seed {seed}, call {calls}"));
        assert_eq!(check_lifetimes(&journal, panicked), Ok(()), "{place}: {journal:?}");
        assert_eq!(tree.running().to_string(), "", "{place}");
        assert_eq!(trace(&mut tree, &steps), expected, "{place}");
    }
}

#[test]
fn reset_mends_a_tree_after_a_panic_in_any_call() {
    for tree in small_trees() {
        for (form, make) in tree.all() {
            for seed in 0..3 {
                check_recovery(make, seed, &format!("{}, {form}", tree.name));
            }
        }
    }
}

on_both_forms! {
    fn a_task_whose_halt_panics_is_dropped_and_not_halted_again(
        tree = parallel<task(Job<0>), task(Job<1>)>
    ) {
        let world = &mut World::default();
        tree.tick(world);
        journal::take();
        panicking_after(0, || tree.halt(world));
        assert_eq!(journal::take_text(), "halt0 drop0");
        tree.reset(world);
        assert_eq!(journal::take_text(), "halt1 drop1");
    }

    fn a_task_whose_first_tick_panics_can_still_be_halted(
        tree = selector<sequence<cond(c(0)), task(Job<1>)>, task(Job<2>)>
    ) {
        let world = &mut World::default();
        assert_eq!(tree.tick(world), Running);
        let panicked = panicking_after(4, || tree.tick(world.pin(0, Success)));
        assert_eq!(panicked, Some(Entry::Tick(1, 1)));
        journal::take();
        tree.halt(world);
        assert_eq!(journal::take_text(), "halt1 drop1");
    }
}

#[test]
fn a_halt_after_a_panic_keeps_what_a_dynamic_tree_remembers() {
    let mut tree = bt_dyn!(for World: sequence<once<cond(c(0))>, task(Job<1>)>);
    let world = &mut World::default();
    panicking_after(3, || tree.tick(world.pin(0, Success)));
    tree.halt(world);
    assert_eq!(journal::take_text(), "cond0 make1 start1 tick1.1 halt1 drop1");
    tree.tick(world);
    assert_eq!(journal::take_text(), "make1 start1 tick1.1");
    assert_eq!(tree.running().to_string(), "Job<1>");
}
