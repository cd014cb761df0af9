//! A tree in the language of `bt!`.

use indexmap::IndexMap;

use crate::module::Setting;
use crate::types::TypeId;

#[derive(Clone)]
pub enum Term {
    Node {
        label: Option<String>,
        keyword: &'static str,
        items: Vec<Term>,
    },
    /// Has angle brackets but is no node, such as `from<..>` and `case<..>`.
    Part(&'static str, Vec<Term>),
    Word(String),
    Port(TypeId, Setting),
    Call(Call),
    /// A type of the support code, with the types of these ports as its arguments.
    Generic(&'static str, Vec<TypeId>),
    /// A reference to a struct of the support code, with its fields.
    Struct(&'static str, Vec<(&'static str, Term)>),
    /// The index of a tree, and the type to write for it.
    Subtree(usize, String),
}

/// One use of a stub.
#[derive(Clone)]
pub struct Call {
    pub stub: usize,
    pub settings: IndexMap<String, Setting>,
    /// Whether the node's parent can tick it again without a reset, and says so in the context.
    pub is_kept: bool,
}

pub fn node(keyword: &'static str, items: impl IntoIterator<Item = Term>) -> Term {
    Term::Node { label: None, keyword, items: items.into_iter().collect() }
}

pub fn word(text: impl Into<String>) -> Term {
    Term::Word(text.into())
}

pub fn outcome(is_success: bool) -> Term {
    node(if is_success { "success" } else { "failure" }, [])
}

/// What the limits of `bt!` and of rustc count.
#[derive(Clone, Copy, Default)]
pub struct Size {
    pub nodes: usize,
    pub levels: usize,
    pub groups: usize,
    /// The nodes, with those of subtrees.
    pub expanded: usize,
    /// About how much of rustc's recursion limit it takes.
    pub recursion: usize,
    /// Whether it can start something that lasts, in a subtree too.
    pub has_work: bool,
    /// Whether it can return Running.
    pub can_run: bool,
}

impl Term {
    pub fn keyword(&self) -> Option<&'static str> {
        if let Self::Node { keyword, .. } = self { Some(keyword) } else { None }
    }

    /// `trees` has the size of each tree that it uses.
    pub fn size(&self, trees: &[Size]) -> Size {
        let items = match self {
            Self::Node { items, .. } | Self::Part(_, items) => items,
            Self::Subtree(tree, _) => {
                return Size { nodes: 0, levels: 0, groups: 0, ..trees[*tree] };
            }
            _ => return Size::default(),
        };
        let mut size = Size::default();
        for item in items.iter().map(|item| item.size(trees)) {
            size.nodes += item.nodes;
            size.expanded += item.expanded;
            size.levels = size.levels.max(item.levels);
            size.groups = size.groups.max(item.groups);
            size.recursion = size.recursion.max(item.recursion);
            size.has_work |= item.has_work;
            size.can_run |= item.can_run;
        }
        if let Some(keyword) = self.keyword() {
            let is_group = matches!(keyword, "parallel" | "race" | "custom");
            size.nodes += 1;
            size.expanded += 1;
            size.levels += 1;
            size.groups += usize::from(is_group);
            size.recursion += if is_group { 3 } else { 2 * usize::from(keyword == "subtree") };
            size.has_work |= matches!(keyword, "task" | "wait" | "custom");
            size.can_run |= size.has_work || matches!(keyword, "repeat" | "retry" | "running");
        }
        size
    }
}
