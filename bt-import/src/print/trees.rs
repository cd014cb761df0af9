//! The `bt!` calls.

use super::{comment, port, stubs};
use crate::module::{Module, Setting, StubKind, Tree};
use crate::term::Term;
use crate::types::Type;

const WIDTH: usize = 100;
/// rustfmt takes exponential time on deeper trees, and leaves a macro in braces alone.
const FORMATTED_LEVELS: usize = 10;

/// Text, and what follows it in angle brackets.
struct Layout(String, Vec<Layout>);

impl Layout {
    fn word(text: impl Into<String>) -> Self {
        Self(text.into(), Vec::new())
    }

    fn levels(&self) -> usize {
        1 + self.1.iter().map(Self::levels).max().unwrap_or(0)
    }

    fn width(&self) -> usize {
        self.0.chars().count() + self.1.iter().map(|item| item.width() + 2).sum::<usize>()
    }

    /// rustfmt gives up on a tree with a long line, so this has to be readable already.
    fn write(&self, indent: usize, column: usize, out: &mut String) {
        *out += &self.0;
        if self.1.is_empty() {
            return;
        }
        // Without arguments these take only parentheses.
        if let (Some("cond" | "act" | "task" | "subtree"), 1) | (Some("control"), 2) =
            (self.0.rsplit(' ').next(), self.1.len())
        {
            let words: Vec<_> = self.1.iter().map(|item| &*item.0).collect();
            out.extend(["(", &words.join(", "), ")"]);
            return;
        }
        let fits = column + self.width() < WIDTH;
        out.push('<');
        for (index, item) in self.1.iter().enumerate() {
            if fits {
                *out += if index > 0 { ", " } else { "" };
                item.write(0, 0, out);
            } else {
                new_line(indent + 4, out);
                item.write(indent + 4, indent + 4, out);
                out.push(',');
            }
        }
        if !fits {
            new_line(indent, out);
        }
        out.push('>');
    }
}

fn new_line(indent: usize, out: &mut String) {
    out.push('\n');
    out.extend(std::iter::repeat_n(' ', indent));
}

pub fn tree(module: &Module, tree: &Tree) -> String {
    let (generics, doc) = match &tree.entries {
        Some((entries, _)) => {
            (format!("<P: {entries}>"), "A subtree. `P` says where its entries are.")
        }
        None => (String::new(), "An imported tree."),
    };
    let root = layout(module, &tree.root).remove(0);
    let (open, close) = if root.levels() > FORMATTED_LEVELS { (" {", "}") } else { ("(", ");") };
    let header = format!("    pub type {}{generics}: Tree<Context> = ", tree.name);
    let id = comment(&format!("<BehaviorTree ID={:?}>", tree.id));
    let mut out = format!("{id}\nbt!{open}\n    /// {doc}\n{header}");
    root.write(4, header.len(), &mut out);
    out + ";\n" + close
}

fn layout(module: &Module, term: &Term) -> Vec<Layout> {
    let all = |items: &[Term]| items.iter().flat_map(|item| layout(module, item)).collect();
    vec![match term {
        Term::Node { label: None, keyword, items } | Term::Part(keyword, items) => {
            Layout((*keyword).into(), all(items))
        }
        Term::Node { label: Some(label), keyword, items } => {
            Layout(format!("{label}: {keyword}"), all(items))
        }
        Term::Word(text) | Term::Subtree(_, text) => Layout::word(text),
        Term::Port(type_id, value) => {
            let port = port(module, *type_id, Some(value));
            // The functions that take these are generic, so a literal has to state its type.
            let typed = format!("Port::<{}>::", module.types.name(*type_id));
            let port = if let Setting::Text(_) = value {
                port.replacen("Port::", &typed, 1)
            } else {
                port
            };
            Layout::word(format!("{{ {port} }}"))
        }
        Term::Closure(script) => {
            let Term::Stub(stub, entries) = &**script else { unreachable!("only scripts are") };
            let stub = &module.stubs[*stub];
            let ports =
                stub.ports.iter().map(|(name, own)| port(module, own.type_id, entries.get(name)));
            let ports: Vec<_> = ports.collect();
            Layout::word(if ports.is_empty() {
                format!("{{ {} }}", stub.name)
            } else {
                format!("{{ |context| {}(context, {}) }}", stub.name, ports.join(", "))
            })
        }
        Term::Stub(stub, given) => {
            let stub = &module.stubs[*stub];
            let mut items = vec![Layout::word(&stub.name)];
            if stub.ports.is_empty() {
                return items;
            }
            if matches!(stub.kind, StubKind::Task | StubKind::Control) {
                items.push(Layout::word(format!("{}::new", stub.name)));
            }
            for (name, own) in &stub.ports {
                items.push(Layout::word(match given.get(name) {
                    Some(Setting::Text(text)) if stubs::is_plain(module, stub, own) => {
                        literal(module.types.of(own.type_id), text)
                    }
                    value => format!("{{ {} }}", port(module, own.type_id, value)),
                }));
            }
            if stub.kind != StubKind::Control {
                return items;
            }
            Layout("control".into(), items)
        }
    }]
}

fn literal(of: &Type, text: &str) -> String {
    let constant = of.constant(text).expect("every literal has been checked");
    let is_literal = matches!(of, Type::Text | Type::Bool)
        || constant.chars().all(|c| c.is_ascii_digit() || c == '.');
    if is_literal { constant } else { format!("{{ {constant} }}") }
}
