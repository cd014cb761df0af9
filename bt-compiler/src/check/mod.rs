//! Trees as written to checked trees, with every error and warning that tokens alone can show.

mod composites;
mod leaves;
mod unfinished;
mod values;
mod warnings;

use proc_macro2::{Ident, Span};
use syn::ext::IdentExt;

use crate::diagnostics::Diagnostics;
use crate::kind::{Kind, Nesting};
use crate::syntax::{Argument, Body, Keyword, Lookup, Term, expression_text};
use crate::tree::{
    Arm, MAX_CONCURRENT_LEVELS, MAX_NODES, Node, NodeId, Operands, Role, Source, Tree, Value,
};

/// Always gives a tree that can be generated. `name` is that of a named tree.
pub fn check(root: Option<Argument>, name: Option<&Ident>, diagnostics: &mut Diagnostics) -> Tree {
    let mut checker =
        Checker { nodes: Vec::new(), values: 0, name, diagnostics, is_past_a_limit: false };
    if let Some(root) = root {
        checker.add(Child { node: root, arm: None }, 0, 0);
    }
    let Checker { mut nodes, is_past_a_limit, .. } = checker;
    if nodes.is_empty() || is_past_a_limit {
        nodes = vec![node(Kind::Success, Operands::default(), Span::call_site())];
    }
    let tree = Tree { nodes };
    if !diagnostics.has_errors() {
        warnings::check(&tree, diagnostics);
    }
    tree
}

fn node(kind: Kind, operands: Operands, span: Span) -> Node {
    Node { kind, operands, span, label: None, arm: None, parent: 0, children: Vec::new(), end: 1 }
}

struct Child {
    node: Argument,
    arm: Option<Arm>,
}

/// A node whose children are yet to be checked.
struct Checked {
    kind: Kind,
    operands: Operands,
    children: Vec<Child>,
}

impl Checked {
    fn new(kind: Kind, operands: Operands, children: Vec<Argument>) -> Self {
        let children = children.into_iter().map(|node| Child { node, arm: None }).collect();
        Self { kind, operands, children }
    }

    /// Takes the place of a node with an error, and keeps those children that surely are nodes.
    fn stand_in(arguments: Vec<Argument>) -> Self {
        let children: Vec<_> = arguments.into_iter().filter_map(surely_a_node).collect();
        let kind = if children.is_empty() { Kind::Success } else { Kind::MemorySequence };
        Self::new(kind, Operands::default(), children)
    }
}

fn surely_a_node(argument: Argument) -> Option<Argument> {
    let Argument::Term(term) = argument else {
        return None;
    };
    match (term.lookup, term.body) {
        (Lookup::Exact(Keyword::Arm(_)), Body::Angled(mut inside)) => surely_a_node(inside.pop()?),
        (Lookup::Exact(Keyword::Arm(_) | Keyword::From), _)
        | (Lookup::Likely(_) | Lookup::Unknown { .. }, Body::Bare) => None,
        (_, body) => Some(Argument::Term(Term { body, ..term })),
    }
}

struct Checker<'a> {
    nodes: Vec<Node>,
    /// How many values have been numbered.
    values: usize,
    name: Option<&'a Ident>,
    diagnostics: &'a mut Diagnostics,
    is_past_a_limit: bool,
}

impl Checker<'_> {
    fn add(&mut self, child: Child, parent: NodeId, concurrent_above: usize) -> NodeId {
        let id = self.nodes.len();
        let span = syn::spanned::Spanned::span(&child.node);
        let (label, checked) = match child.node {
            Argument::Term(mut term) => (term.label.take(), self.term(term)),
            Argument::Tokens(tokens) => {
                let text = expression_text(&tokens);
                let message = if text.contains("::") || text.contains('|') {
                    "expected a node: a function goes inside `cond(..)` or `act(..)`, and a type inside `task(..)`"
                } else {
                    "expected a node, such as `act(function)`"
                };
                self.misplaced(tokens, message);
                (None, Checked::stand_in(Vec::new()))
            }
        };
        let concurrent =
            concurrent_above + usize::from(checked.kind.facts().nesting == Nesting::Concurrent);
        self.check_limits(id, concurrent, span);
        self.nodes.push(Node {
            label: label.map(|label| label.unraw().to_string()),
            arm: child.arm,
            parent,
            ..node(checked.kind, checked.operands, span)
        });
        let children =
            checked.children.into_iter().map(|child| self.add(child, id, concurrent)).collect();
        self.nodes[id].children = children;
        self.nodes[id].end = self.nodes.len();
        id
    }

    fn check_limits(&mut self, id: NodeId, concurrent: usize, span: Span) {
        let limit = if id >= MAX_NODES {
            format!("a tree has at most {MAX_NODES} nodes")
        } else if concurrent > MAX_CONCURRENT_LEVELS {
            format!(
                "at most {MAX_CONCURRENT_LEVELS} `parallel`, `race` or `custom` nodes can be nested"
            )
        } else {
            return;
        };
        if !std::mem::replace(&mut self.is_past_a_limit, true) {
            let advice = if id >= MAX_NODES {
                "move branches into a `subtree`"
            } else {
                "merge some of them"
            };
            self.diagnostics.error_at(span, format!("{limit}, and this is one more: {advice}"));
        }
    }

    fn term(&mut self, term: Term) -> Checked {
        let keyword = self.keyword(&term);
        let (name, body) = (term.name, term.body);
        let is_guess = keyword.is_none_or(|keyword| name != keyword.word());
        let arguments = match (keyword, body) {
            (_, Body::Broken) => Vec::new(),
            (Some(keyword), body) if keyword.takes_rust() => {
                let leaf = self.quietly_if(is_guess, |this| this.leaf(keyword, &name, body));
                return leaf.unwrap_or_else(|| Checked::stand_in(Vec::new()));
            }
            (Some(keyword), body) if !is_guess => {
                let composite = self.composite(keyword, &name, body.into_arguments());
                return composite.unwrap_or_else(Checked::stand_in);
            }
            (_, body) => body.into_arguments(),
        };
        Checked::stand_in(arguments)
    }

    fn new_value(&mut self, role: Role, source: Source, text: String) -> Value {
        self.values += 1;
        Value { id: self.values, role, source, text }
    }

    /// What to read the term as. Reports it if that is not what it says.
    fn keyword(&mut self, term: &Term) -> Option<Keyword> {
        let name = &term.name;
        let advice = match (term.lookup, &term.body) {
            (Lookup::Exact(keyword), _) => return Some(keyword),
            (Lookup::Likely(keyword), _) => match (name.to_string().as_str(), keyword) {
                ("Sequence", _) => {
                    "did you mean `sequence`? It checks earlier children at every tick; \
                    `memory_sequence` resumes, as `Sequence` does in most libraries"
                        .to_owned()
                }
                ("Fallback" | "fallback" | "Select", _) => {
                    "did you mean `selector`? It checks earlier \
                    children at every tick; `memory_selector` resumes the running one"
                        .to_owned()
                }
                _ => format!("did you mean `{keyword}`?"),
            },
            (Lookup::Unknown { nearest }, Body::Angled(_)) => {
                format!("the nearest name is `{nearest}`")
            }
            (Lookup::Unknown { .. }, _) if name.to_string().starts_with(char::is_uppercase) => {
                format!("for a type, write `task({name})` or `subtree({name})`")
            }
            (Lookup::Unknown { .. }, _) => {
                format!("for a function, write `cond({name})` or `act({name})`")
            }
        };
        self.diagnostics.error(name, format!("unknown node `{name}`: {advice}"));
        term.lookup.keyword()
    }

    /// Drops the errors of `check` if they would rest on a guess of what the user meant.
    fn quietly_if<R>(&mut self, is_guess: bool, check: impl FnOnce(&mut Self) -> R) -> R {
        let kept = is_guess.then(|| std::mem::take(self.diagnostics));
        let checked = check(self);
        if let Some(kept) = kept {
            *self.diagnostics = kept;
        }
        checked
    }

    /// Reports an error that a missing or early `>` would explain, unless one is known.
    fn misplaced(&mut self, at: impl quote::ToTokens, message: impl std::fmt::Display) {
        if !self.diagnostics.is_unbalanced {
            self.diagnostics.error(at, message);
        }
    }
}
