//! Several files with one set of names, and what a file may hold beside its trees.

use bt_runtime::files::{Definition, LoadError, Loaded};
use bt_runtime::inspect::Inspect;
use bt_runtime::{bt_file, bt_registry, prelude::*};

use crate::leaves::{Leaves, World, count, say, step};
use crate::reloading::Folder;
use crate::scripted::journal;
use crate::scripted::script::script;

type Trees = Definition<Loaded<Leaves>>;

fn places(error: &LoadError) -> Vec<(&str, usize)> {
    error.errors().iter().map(|it| (it.path(), it.position().unwrap().0)).collect()
}

const MAIN: (&str, &str) = ("main.bt", "bt!(type Main: Tree<World> = subtree(Shared););");

#[test]
fn each_error_names_its_own_file() {
    let shared = ("lib/shared.bt", "bt!(\n\ntype Shared: Tree<World> = act(stop););");
    let twin = ("twin.bt", "\nbt!(type Main: Tree<World> = success;);");
    let error = Trees::load_all([twin, MAIN, shared], "Main").unwrap_err();
    assert_eq!(places(&error), [("lib/shared.bt", 3), ("twin.bt", 2)]);
    assert!(error.errors()[1].message().starts_with("`main.bt` already has a tree `Main`"));

    let unclosed = ("shared.bt", "bt!(type Shared: Tree<World> = success;");
    assert_eq!(places(&Trees::load_all([MAIN, unclosed], "Main").unwrap_err()), [("shared.bt", 1)]);
}

#[test]
fn a_tree_for_another_context_is_checked_only_if_it_is_used() {
    let drone = ("drone.bt", "bt!(type Shared: Tree<Drone> = act(fly););");
    let alone = ("main.bt", "bt!(type Main: Tree<World> = success;);");
    assert!(Trees::load_all([alone, drone], "Main").is_ok());
    assert_eq!(places(&Trees::load_all([MAIN, drone], "Main").unwrap_err()), [("drone.bt", 1)]);
}

#[test]
fn a_folder_is_its_visible_bt_files() {
    let folder = Folder::new("visible [1]");
    assert!(Trees::read(&folder, "Main").unwrap_err().to_string().contains("has no `.bt` file"));
    folder.write("main.bt", MAIN.1);
    folder.write("deep/er/shared.bt", "\u{feff}bt!(\r\ntype Shared: Tree<World> = running;);");
    for other in ["._main.bt", ".git/main.bt", "main.bt~", "notes.txt"] {
        folder.write(other, "not a tree");
    }
    let tree = Trees::read(&folder, "Main").unwrap().tree();
    let (file, line) = tree.shape().walk().last().unwrap().location().unwrap();
    assert!(file.ends_with("shared.bt") && line == 2);

    std::fs::write(folder.as_ref().join("wide.bt"), b"\xff\xfeb\0t\0").unwrap();
    let error = Trees::read(&folder, "Main").unwrap_err();
    assert!(error.errors()[0].path().ends_with("wide.bt") && error.to_string().contains("UTF-8"));
}

#[allow(unused_doc_comments)]
mod compiled {
    use super::{World, bt, bt_file, count, say, step};

    bt_file!("tests/files/constants.bt");
}

#[test]
fn constants_mean_the_same_in_both_forms() {
    let definition = Trees::read("tests/files/constants.bt", "Tuned").unwrap();
    for seed in 0..20 {
        let (mut compiled, mut loaded) = (compiled::Tuned::new(), definition.tree());
        for step in script(seed, 60) {
            journal::take();
            let expected = (step.apply(&mut compiled), journal::take());
            assert_eq!((step.apply(&mut loaded), journal::take()), expected, "seed {seed}");
            let save = serde_json::to_string(&compiled).unwrap();
            assert_eq!(serde_json::to_string(&loaded).unwrap(), save, "seed {seed}");
        }
    }
}

#[test]
fn long_comments_and_strings_load() {
    let long = "words ".repeat(500);
    let text = format!(
        "/** {long} */ bt!(\n/// {long}\ntype Main: Tree<World> = act<say, \"{long}\", 1.0>;);"
    );
    Trees::load("long.bt", &text, "Main").unwrap();
}

#[test]
fn a_tuned_constant_wakes_the_agent_and_keeps_its_run_if_that_still_fits() {
    let version = |unused, k| {
        let text = format!(
            "const UNUSED: u8 = {unused}; const K: u32 = {k};
            bt!(type Main: Tree<World> = parallel<{{ K }}, success, running, running>;);"
        );
        Trees::load("main.bt", &text, "Main").unwrap()
    };
    let (mut tree, world) = (version(0, 3).tree(), &mut World::default());
    tree.tick(world);
    assert!(!version(1, 3).update(&mut tree, world));
    assert!(version(1, 2).update(&mut tree, world) && tree.running().to_string() != "");
    assert!(version(1, 1).update(&mut tree, world));
    assert_eq!(tree.tick(world), Status::Success);
}

trait Dock {
    fn charge(&mut self);
}

impl Dock for &mut u32 {
    fn charge(&mut self) {
        **self += 1;
    }
}

#[test]
fn the_context_can_be_a_trait_object() {
    bt_registry!(
        type Borrowing: Registry<dyn Dock + '_> {
            act(Dock::charge);
        }
    );
    bt_registry!(
        type Owning: Registry<dyn Dock> {
            act(Dock::charge);
        }
    );
    let (text, mut level) = ("bt!(type Main: Tree<dyn Dock> = act(Dock::charge););", 0_u32);
    let mut tree = Definition::<Loaded<Borrowing>>::load("dock.bt", text, "Main").unwrap().tree();
    tree.tick(&mut &mut level as &mut dyn Dock);
    assert_eq!(level, 1);
    let mut tree = Definition::<Loaded<Owning>>::load("dock.bt", text, "Main").unwrap().tree();
    assert_eq!(tree.tick(&mut Box::leak(Box::new(0_u32)) as &mut dyn Dock), Status::Success);
}
