//! Trees as written to checked trees, with every error and warning that tokens alone can show.

mod arguments;
mod composites;
mod leaves;
mod restarts;
mod unfinished;
mod values;
mod variables;
mod warnings;

pub use warnings::warn;

use bt_kinds::limits::{MAX_CONCURRENT_LEVELS, MAX_NESTED_LEVELS, MAX_NODES};
use bt_kinds::{Kind, Nesting};
use proc_macro2::{Ident, Span};
use syn::ext::IdentExt;

use crate::diagnostics::Diagnostics;
use crate::syntax::{
    Argument, Body, Keyword, Lookup, Parameter, Term, expression_text, first_span,
};
use crate::tree::{Arm, Node, NodeId, Operands, Role, Source, Tree, Value, Variable, VariableId};

/// What stands before a named tree.
#[derive(Clone, Copy, Default)]
pub struct Header<'a> {
    pub name: Option<&'a Ident>,
    pub parameters: &'a [Parameter],
}

/// Always gives a tree that can be generated. [`warn`] adds its warnings.
pub fn check(root: Option<Argument>, header: Header<'_>, diagnostics: &mut Diagnostics) -> Tree {
    let mut checker = Checker {
        nodes: Vec::new(),
        values: 0,
        variables: Vec::new(),
        scope: Vec::new(),
        has_lost_variables: false,
        from_levels: 0,
        name: header.name,
        diagnostics,
        is_past_a_limit: false,
    };
    checker.declare_parameters(header.parameters);
    if let Some(root) = root {
        checker.add(Child { node: root, arm: None }, 0, Levels::default());
    }
    let Checker { mut nodes, mut variables, is_past_a_limit, .. } = checker;
    if nodes.is_empty() || is_past_a_limit {
        nodes = vec![node(Kind::Success, Operands::default(), Span::call_site())];
        variables.truncate(header.parameters.len());
    }
    let tree = Tree { nodes, variables };
    variables::check_clean_ups(&tree, diagnostics);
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
        (Lookup::Exact(Keyword::Arm(_) | Keyword::From | Keyword::Between), _)
        | (Lookup::Likely(_) | Lookup::Unknown { .. }, Body::Bare) => None,
        (_, body) => Some(Argument::Term(Term { body, ..term })),
    }
}

struct Checker<'a> {
    nodes: Vec<Node>,
    /// How many values have been numbered.
    values: usize,
    variables: Vec<Variable>,
    /// The variables around the node that is being checked, outermost first.
    scope: Vec<VariableId>,
    /// A declaration could not be read, so an unknown name may be no further mistake.
    has_lost_variables: bool,
    /// How many `from`s the argument that is being checked is inside.
    from_levels: usize,
    name: Option<&'a Ident>,
    diagnostics: &'a mut Diagnostics,
    is_past_a_limit: bool,
}

/// How many nodes that nest their state are above a node.
#[derive(Clone, Copy, Default)]
struct Levels {
    concurrent: usize,
    all: usize,
}

impl Checker<'_> {
    fn add(&mut self, child: Child, parent: NodeId, mut levels: Levels) -> NodeId {
        let first = self.nodes.len();
        let span = syn::spanned::Spanned::span(&child.node);
        let (label, mut checked) = match child.node {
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
        let outer_scope = self.scope.len();
        let holders = self.hold_values(&mut checked);
        let children = std::mem::take(&mut checked.children);
        for Checked { kind, operands, .. } in holders.into_iter().chain([checked]) {
            let (id, nesting) = (self.nodes.len(), kind.facts().nesting);
            levels.concurrent += usize::from(nesting == Nesting::Concurrent);
            levels.all += usize::from(nesting != Nesting::Flat);
            self.check_limits(id, levels, span);
            self.scope.extend(operands.variable);
            let parent = if id == first { parent } else { id - 1 };
            self.nodes.push(Node { parent, children: vec![id + 1], ..node(kind, operands, span) });
        }
        let id = self.nodes.len() - 1;
        self.nodes[first].arm = child.arm;
        self.nodes[id].label = label.map(|label| label.unraw().to_string());
        self.nodes[id].children =
            children.into_iter().map(|child| self.add(child, id, levels)).collect();
        let end = self.nodes.len();
        self.nodes[first..=id].iter_mut().for_each(|node| node.end = end);
        self.scope.truncate(outer_scope);
        first
    }

    fn check_limits(&mut self, id: NodeId, levels: Levels, span: Span) {
        let (limit, advice) = if id >= MAX_NODES {
            (format!("a tree has at most {MAX_NODES} nodes"), "move branches into a `subtree`")
        } else if levels.concurrent > MAX_CONCURRENT_LEVELS {
            let nodes = "`parallel`, `race` or `custom` nodes";
            (format!("at most {MAX_CONCURRENT_LEVELS} {nodes} can be nested"), "merge some of them")
        } else if levels.all > MAX_NESTED_LEVELS {
            let nodes = "nodes with a variable, a clean-up or lanes of their own";
            (
                format!("at most {MAX_NESTED_LEVELS} {nodes} can be nested"),
                "keep several values in one struct",
            )
        } else {
            return;
        };
        if !std::mem::replace(&mut self.is_past_a_limit, true) {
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
            (_, body) => {
                self.has_lost_variables |= keyword.is_none_or(Keyword::declares);
                body.into_arguments()
            }
        };
        Checked::stand_in(arguments)
    }

    fn new_value(&mut self, role: Role, source: Source, text: String) -> Value {
        self.values += 1;
        let span = match &source {
            Source::Literal(tokens) | Source::Function(tokens) => first_span(tokens),
            Source::Constant { braces, .. } => braces.open(),
            Source::Variable(copied) => copied.name.span(),
            Source::Integer(_)
            | Source::Score(_)
            | Source::Duration(_)
            | Source::Between(_)
            | Source::Default
            | Source::Missing => Span::call_site(),
        };
        Value {
            id: self.values,
            role,
            source,
            arguments: Vec::new(),
            span,
            text,
            arguments_text: String::new(),
        }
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
