//! Writes the module as Rust, for rustfmt to lay out.
//!
//! Text from the files goes only into string literals and plain comments. In a doc comment it
//! could become a link or a test.

mod context;
mod layout;
mod ports;
mod scripts;
mod stubs;
mod trees;

use crate::module::Module;
use crate::report::printable;
use crate::support;
pub use stubs::{UserItem, user_items};

/// For the user's numbers, which are written as the XML has them.
const ALLOW_NUMBERS: &str = "#![allow(clippy::approx_constant, clippy::unreadable_literal)]";

const IMPORTS: &str = "#[allow(unused_imports)]
use {
    self::Port::Value,
    bt_runtime::{Children, Clock, Control, Status, Task, TaskWith, Tree, bt},
    std::{borrow::Cow, collections::VecDeque, marker::PhantomData, time::Duration},
};";

/// One module that holds the user's part too.
pub fn whole(module: &Module) -> String {
    let user: Vec<_> = user_items(module).into_iter().map(|item| item.code).collect();
    let heading = "// Imported by bt-import. Each `todo!` marks a part that is yours to write.";
    format!("{heading}\n\n{ALLOW_NUMBERS}\n\n{}", sections(module, user))
}

/// All but the user's part, which it takes from the module around it.
pub fn generated(module: &Module) -> String {
    format!("{ALLOW_NUMBERS}\n\nuse super::*;\n\n{}", sections(module, Vec::new()))
}

fn sections(module: &Module, user: Vec<String>) -> String {
    let mut items = vec![IMPORTS.to_owned()];
    if module.support.has(support::SCALAR) {
        items.push("#[allow(unused_imports)]\nuse self::Scalar::{Int, Real, Text};".into());
    }
    // From the top down: they were converted with each subtree ahead of its users.
    let (subtrees, tops): (Vec<_>, Vec<_>) = module.trees.iter().partition(|tree| tree.is_subtree);
    items.extend(tops.iter().chain(subtrees.iter().rev()).map(|tree| trees::tree(module, tree)));
    items.extend(context::context(module));
    items.extend(user);
    items.extend(module.stubs.iter().filter_map(|stub| ports::definition(module, stub)));
    items.extend(context::remappings(module));
    items.extend(module.support.sources().map(Into::into));
    items.join("\n\n") + "\n"
}

fn comment(text: &str) -> String {
    let lines: Vec<_> =
        text.trim().lines().map(|line| format!("// {}", printable(line.trim()))).collect();
    lines.join("\n")
}
