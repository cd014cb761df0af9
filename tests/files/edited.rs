//! Edits of trees with every kind of node, at every tick: a reload against a carried-over save.

use bt_runtime::files::{Definition, Loaded};
use bt_runtime::inspect::Inspect;
use bt_runtime::{DroppedKind, Tree};
use serde_json::{Value, json};

use crate::leaves::{Leaves, World, load};
use crate::scripted::journal;
use crate::scripted::script::script;

const TEXT: &str = include_str!("random.bt");

type Edit = &'static [(&'static str, &'static str)];

/// Calls `check` with the edited file and the old tree after each step, as a save and as an agent.
fn at_every_tick(
    edit: Edit,
    mut check: impl FnMut(&Definition<Loaded<Leaves>>, &[u8], Loaded<Leaves>, &str),
) {
    let text = edit.iter().fold(TEXT.to_owned(), |text, (old, new)| {
        assert!(text.contains(old), "{old}");
        text.replace(old, new)
    });
    for index in 0..crate::random::TREES {
        let name = format!("Tree{index}");
        // The other trees would only take time to check.
        let is_needed =
            |line: &&str| !line.contains("type Tree") || line.contains(&format!("{name}:"));
        let only = |text: &str| {
            text.lines()
                .filter(|it| !it.contains("#["))
                .filter(is_needed)
                .collect::<Vec<_>>()
                .join("\n")
        };
        let [old, new] = [TEXT, &text].map(|text| load(&only(text), &name).unwrap());
        let mut tree = old.tree();
        for (at, step) in script(index as u64 % 4, 40).iter().enumerate() {
            journal::take();
            step.apply(&mut tree);
            let save = postcard::to_allocvec(&tree).unwrap();
            let agent = old.restore(&mut postcard::Deserializer::from_bytes(&save)).unwrap();
            journal::take();
            check(&new, &save, agent, &format!("{name} at step {at}"));
        }
    }
}

/// Without their nodes, whose numbers an edit changes.
fn records(tree: &Loaded<Leaves>) -> Vec<Value> {
    json!(tree)["nodes"].as_array().unwrap().iter().map(|pair| pair[1].clone()).collect()
}

fn keeps_everything(edit: Edit, must_wake: bool) {
    at_every_tick(edit, |new, save, mut agent, at| {
        let before = records(&agent);
        let carried =
            new.carry_over::<(), _>(&mut postcard::Deserializer::from_bytes(save)).unwrap();
        assert!(!carried.restarted && carried.dropped.is_empty(), "{at}: {:?}", carried.dropped);
        assert_eq!(records(&carried.tree), before, "{at}");
        assert_eq!(new.update(&mut agent, &mut World::default()), must_wake, "{at}");
        assert_eq!(json!(agent), json!(carried.tree), "{at}");
        assert_eq!(journal::take(), [], "{at}");
        assert!(!new.update(&mut agent, &mut World::default()));
    });
}

#[test]
fn comments_and_layout_change_nothing() {
    keeps_everything(&[("selector<first:", "selector< /* why */ first:")], false);
}

#[test]
fn tuning_and_names_keep_everything() {
    let edit = &[
        ("first:", "early:"),
        ("_v0", "_renamed"),
        ("1ms", "1100us"),
        ("hello", "hi"),
        ("weight<2", "weight<3"),
        ("{ THREE }>>", "4>>"),
        ("pile", "heap"),
    ];
    keeps_everything(edit, true);
}

#[test]
fn a_new_branch_and_new_wrappers_keep_everything() {
    keeps_everything(
        &[
            ("selector<first:", "force_success<selector<act<step, 999>, first:"),
            (">;\n    #", ">>;\n    #"),
            (">;\n)", ">>;\n)"),
            ("pile)>>;", "pile)>;"),
        ],
        true,
    );
}

/// All nodes are still there, so a release can do all that the reload's halt does.
#[test]
fn a_run_that_does_not_fit_is_released_as_a_reload_halts_it() {
    let mut halts = 0;
    let edit = &[
        ("selector<first:", "timeout<9s, selector<first:"),
        (">;\n    #", ">>;\n    #"),
        (">;\n)", ">>;\n)"),
        ("pile)>>;", "pile)>;"),
    ];
    at_every_tick(edit, |new, save, mut agent, at| {
        let was_running = !agent.running().to_string().is_empty();
        let mut carried =
            new.carry_over::<(), _>(&mut postcard::Deserializer::from_bytes(save)).unwrap();
        assert_eq!((carried.restarted, journal::take()), (was_running, vec![]), "{at}");
        carried.release(&mut World::default());
        let released = journal::take();
        assert!(new.update(&mut agent, &mut World::default()));
        assert_eq!(released, journal::take(), "{at}");
        let is_owed = |kind| matches!(kind, DroppedKind::Task | DroppedKind::CleanUp);
        assert!(!carried.dropped.iter().any(|it| is_owed(it.kind)), "{at}: {:?}", carried.dropped);
        halts += released.len();
    });
    assert!(halts > 50, "{halts}");
}

#[test]
fn after_any_edit_a_reload_keeps_what_the_save_would() {
    let edits: [Edit; 4] = [
        &[
            ("memory_sequence<", "memory_sequence<success, "),
            ("resume_sequence<", "resume_sequence<success, "),
            ("race<", "race<running, "),
        ],
        &[
            ("<sequence<", "<memory_sequence<"),
            ("once<", "fresh<"),
            ("retry<2", "retry<1"),
            ("repeat<2", "repeat<1"),
            ("parallel<act", "parallel<1, act"),
            ("parallel<1, sequence", "parallel<2, sequence"),
        ],
        &[
            ("subtree(Ritual)", "task(Job<5>)"),
            ("with<_v0: u32, 2,", "with<_v0: u32, from(count::<0>),"),
        ],
        &[
            ("first: sequence<cond<is, 0>,", "first: sequence<cond<is, 0>, cond<is, 998>,"),
            ("running>", "act<step, 997>>"),
            ("utility_selector<", "utility_selector<score<9.0, cond<is, 996>>, "),
        ],
    ];
    let mut outcomes = [0; 2];
    for edit in edits {
        at_every_tick(edit, |new, _, mut agent, at| {
            // postcard could not pass over the data of a task that is gone.
            let mut carried = new.carry_over::<(), _>(json!(agent)).unwrap();
            new.update(&mut agent, &mut World::default());
            assert_eq!(json!(agent), json!(carried.tree), "{at}");
            outcomes[usize::from(carried.restarted)] += 1;
            carried.release(&mut World::default());
            carried.tree.tick(&mut World::default());
        });
    }
    assert!(outcomes.iter().all(|&count| count > 50), "{outcomes:?}");
}

#[test]
fn the_strict_load_takes_a_tuned_guard_above_any_number_of_branches() {
    let file = |guard| {
        let branches = "running, ".repeat(100);
        let root = format!("selector<sequence<invert<cond<is, {guard}>>, selector<{branches}>>>");
        load(&format!("bt!(#[allow(deprecated)] type Main: Tree<World> = {root};);"), "Main")
            .unwrap()
    };
    let mut tree = file(1).tree();
    assert_eq!(tree.tick(&mut World::default()), bt_runtime::Status::Running);
    assert_eq!(records(&file(2).restore(json!(tree)).unwrap()), ["running"]);
}
