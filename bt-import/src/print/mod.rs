//! Writes the module as Rust, for rustfmt to lay out.
//!
//! Text from the files goes only into string literals and plain comments. In a doc comment it
//! could become a link or a test.

mod context;
mod stubs;
mod trees;

use crate::module::{Module, Setting, StubKind};
use crate::report::printable;
use crate::support::{self, Support};
use crate::types::{Type, TypeId};

pub fn print(module: &Module) -> String {
    let code: Vec<_> = module.support.iter().map(|support| support.source().to_owned()).collect();
    let has_ports = !module.context.entries.is_empty()
        || module.support.contains(&Support::CaseOf)
        || module
            .stubs
            .iter()
            .any(|stub| stub.ports.values().any(|port| !stubs::is_plain(module, stub, port)));
    let mut items = vec![
        "// Imported by bt-import. Each `todo!` marks a part that is yours to write.".to_owned(),
        imports(module, &code),
    ];
    // From the top down: they were converted with each subtree ahead of its users.
    let (subtrees, tops): (Vec<_>, Vec<_>) = module.trees.iter().partition(|tree| tree.is_subtree);
    items.extend(tops.iter().chain(subtrees.iter().rev()).map(|tree| trees::tree(module, tree)));
    items.extend(context::context(module));
    items.extend(context::remappings(module));
    items.extend(module.types.stubs.iter().map(|(cpp, name)| stubs::data_type(cpp, name)));
    items.extend(module.stubs.iter().map(|stub| stubs::stub(module, stub)));
    items.extend(has_ports.then(|| support::PORT.to_owned()));
    items.extend(code);
    items.join("\n\n") + "\n"
}

fn imports(module: &Module, support: &[String]) -> String {
    let has_stub = |kind| module.stubs.iter().any(|stub| stub.kind == kind);
    let mentions = |name| support.iter().any(|code| code.contains(name));
    let (has_tasks, has_controls) =
        (has_stub(StubKind::Task), has_stub(StubKind::Control) || mentions("Control<"));
    let runtime = [
        ("Children", has_controls),
        ("Clock", true),
        ("Control", has_controls),
        ("Status", has_tasks || has_controls),
        ("Task", has_tasks),
        ("bt", !module.trees.is_empty()),
    ];
    let runtime: Vec<_> =
        runtime.iter().filter(|(_, is_used)| *is_used).map(|(name, _)| *name).collect();
    let mut lines = vec![format!("use bt_runtime::{{{}}};", runtime.join(", "))];
    if module.remappings.iter().any(|remapping| remapping.outer.is_some()) {
        lines.push("use std::marker::PhantomData;".into());
    }
    if mentions("Duration") || module.types.uses(&Type::Milliseconds) {
        lines.push("use std::time::Duration;".into());
    }
    lines.join("\n")
}

fn comment(text: &str) -> String {
    let lines: Vec<_> =
        text.trim().lines().map(|line| format!("// {}", printable(line.trim()))).collect();
    lines.join("\n")
}

/// An expression of the type `Port`.
fn port(module: &Module, type_id: TypeId, value: Option<&Setting>) -> String {
    match value {
        None => "Port::Unset".into(),
        Some(Setting::Text(text)) => {
            format!("Port::Value(|| {})", module.types.value(type_id, text))
        }
        Some(Setting::Entry(constant)) => constant.clone(),
    }
}
