//! Writes each tree of `bt-shapes` as a module that holds it in every form.

use bt_shapes::{Node, deep, guard, guard_tasks, mission, squad, wide};
use std::{env, fs, io, path::Path};

/// The three forms that the macros make.
fn forms(tree: &Node) -> String {
    let (named, text) = (tree.named("Named"), tree.text());
    let feature = if tree.size() > 1000 { "full" } else { "dynamic" };
    format!(
        "{named}
        pub fn inline() -> impl Tree<World> + Send {{ bt!(for World: {text}) }}
        #[cfg(feature = {feature:?})]
        pub fn dynamic() -> impl Tree<World> + Send {{ bt_runtime::bt_dyn!(for World: {text}) }}"
    )
}

/// The table that `hand::resume` runs.
fn by_hand(tree: &Node) -> String {
    let entry = |action| format!("|at, world| go_on({action}(world), &TABLE, at, world)");
    let entries: Vec<_> = tree.actions().into_iter().map(entry).collect();
    let (count, entries) = (entries.len(), entries.join(", "));
    format!(
        "use crate::hand::resume::{{self, Entry, go_on}};
        static TABLE: [Entry; {count}] = [{entries}];
        pub fn by_hand() -> impl crate::contender::Brain {{ resume::new(|| &TABLE) }}"
    )
}

/// The tree as a file's text, and a registry of its leaves.
fn loaded(tree: &Node) -> String {
    let (file, lines) = (tree.named("Named"), tree.registry_lines().concat());
    format!(
        "#[cfg(feature = \"dynamic\")]
        bt_runtime::bt_registry!(type Leaves: Registry<World> {{ {lines} }});
        #[cfg(feature = \"dynamic\")]
        pub fn loaded() -> impl Tree<World> + Send {{
            use bt_runtime::files::{{Definition, Loaded}};
            static SHARED: std::sync::LazyLock<Definition<Loaded<Leaves>>> =
                std::sync::LazyLock::new(|| Definition::load(\"tree.bt\", {file:?}, \"Named\").unwrap());
            SHARED.tree()
        }}"
    )
}

fn module(name: &str, tree: &Node, extra: &str) -> String {
    let (forms, built) = (forms(tree) + &loaded(tree), tree.built());
    format!(
        "pub mod {name} {{
            use super::*;
            {forms}
            {extra}
            pub fn build<B: Builder>() -> B::Node {{ {built} }}
        }}\n"
    )
}

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    let mut modules = Vec::new();
    for (name, tree) in [
        ("guard", guard()),
        ("guard_tasks", guard_tasks()),
        ("squad", squad()),
        ("mission", mission()),
    ] {
        let in_subtrees = tree.in_subtrees("Split") + &tree.spliced("Spliced");
        modules.push(module(name, &tree, &in_subtrees));
    }
    if cfg!(feature = "resume") {
        for (name, tree) in
            [("resume_10", wide(10)), ("resume_1000", wide(1000)), ("resume_deep", deep(30))]
        {
            modules.push(module(name, &tree, &by_hand(&tree)));
        }
    }
    if cfg!(feature = "full") {
        let forms = forms(&guard()) + &loaded(&guard());
        modules.push(format!(
            "pub mod crowd {{ use super::*; use crate::crowd::Member as World; {forms} }}"
        ));
    }
    let out = env::var_os("OUT_DIR").expect("cargo sets it");
    fs::write(Path::new(&out).join("trees.rs"), modules.concat())
}
