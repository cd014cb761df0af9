//! The `bt!` calls.

use super::layout::Layout;
use super::{comment, ports, scripts};
use crate::module::{Module, Setting, StubKind, Tree};
use crate::term::{Call, Term};
use crate::types::Type;

pub fn tree(module: &Module, tree: &Tree) -> String {
    let (generics, doc) = match &tree.entries {
        Some((entries, _)) => {
            (format!("<P: {entries}>"), "A subtree. `P` says where its entries are.")
        }
        None => (String::new(), "An imported tree."),
    };
    let header = format!("    pub type {}{generics}: Tree<Context> = ", tree.name);
    let id = comment(&format!("<BehaviorTree ID={:?}>", tree.id));
    // rustfmt leaves a macro in braces alone. `deprecated` is how `bt!` warns of a child that is
    // never reached, which is a matter of the XML.
    let mut out = format!("{id}\nbt! {{\n    /// {doc}\n    #[allow(deprecated)]\n{header}");
    layout(module, &tree.root).remove(0).write(4, header.len(), &mut out);
    out + ";\n}"
}

fn layout(module: &Module, term: &Term) -> Vec<Layout> {
    let all = |items: &[Term]| items.iter().flat_map(|item| layout(module, item)).collect();
    vec![match term {
        Term::Node { label: None, keyword, items } | Term::Part(keyword, items) => {
            Layout::angled(keyword, all(items))
        }
        Term::Node { label: Some(label), keyword, items } => {
            Layout::angled(&format!("{label}: {keyword}"), all(items))
        }
        Term::Word(text) | Term::Subtree(_, text) => Layout::word(text),
        Term::Port(type_id, setting) => {
            let mut port = ports::port(module, *type_id, setting);
            // The functions that take these are generic, so a literal may have to state its type.
            let is_evident = matches!(module.types.of(*type_id), Type::Integer(_) | Type::Bool);
            if matches!(setting, Setting::Text(_)) && !is_evident {
                port = format!("Port::<{}>::{port}", module.types.name(*type_id));
            }
            Layout::word(format!("{{ {port} }}"))
        }
        Term::Generic(name, types) => {
            let types: Vec<_> = types.iter().map(|&type_id| module.types.name(type_id)).collect();
            Layout::word(format!("{name}<{}>", types.join(", ")))
        }
        Term::Struct(name, fields) => {
            let fields = fields.iter().map(|(field, value)| match value {
                Term::Port(type_id, setting) => {
                    format!("{field}: {}", ports::port(module, *type_id, setting))
                }
                Term::Word(text) => format!("{field}: {text}"),
                _ => unreachable!("a field is a port or a constant"),
            });
            Layout::list(
                format!("const {{ &{name} {{ "),
                fields.map(Layout::word).collect(),
                ",",
                " } }",
            )
        }
        Term::Call(call) => return self::call(module, call),
    }]
}

fn call(module: &Module, call: &Call) -> Vec<Layout> {
    let stub = &module.stubs[call.stub];
    if stub.is_script {
        return vec![scripts::closure(module, call)];
    }
    let (name, ports) = (Layout::word(&stub.name), ports::value(module, call, "const { ", " }"));
    match stub.kind {
        StubKind::Control | StubKind::Remembering => {
            let items =
                [name, Layout::word(format!("{}::new", stub.name))].into_iter().chain(ports);
            vec![Layout::angled("control", items.collect())]
        }
        _ => [name].into_iter().chain(ports).collect(),
    }
}
