//! A tree as Rust source.

use crate::Node::{Below, Composite, Forever, Job, Step};
use crate::{Kind, Node};

impl Kind {
    pub(crate) fn around(self, children: impl Iterator<Item = String>) -> String {
        let keyword = match self {
            Self::Sequence => "sequence",
            Self::Selector => "selector",
            Self::MemorySequence => "memory_sequence",
            Self::MemorySelector => "memory_selector",
        };
        format!("{keyword}<{}>", list(children))
    }
}

fn list(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}

impl Node {
    /// The tree in the language of `bt!`.
    #[must_use]
    pub fn text(&self) -> String {
        match self {
            Below(sensor, limit) => format!("cond(below::<{sensor}, {limit}>)"),
            Step(counter) => format!("act(step::<{counter}>)"),
            Forever(counter) => format!("act(forever::<{counter}>)"),
            Job(counter) => format!("task(Job<{counter}>)"),
            Composite(kind, children) => kind.around(children.iter().map(Self::text)),
        }
    }

    /// The item that defines the tree as `name`.
    #[must_use]
    pub fn named(&self, name: &str) -> String {
        call(&definition(name, &self.text()))
    }

    /// Items that define the tree as `name`, with each composite under the root as a subtree.
    #[must_use]
    pub fn in_subtrees(&self, name: &str) -> String {
        self.definitions(name).iter().map(|each| call(each)).collect()
    }

    /// The same in one call of the macro, which then writes the subtrees in place.
    #[must_use]
    pub fn spliced(&self, name: &str) -> String {
        call(&self.definitions(name).concat())
    }

    fn definitions(&self, name: &str) -> Vec<String> {
        let Composite(kind, children) = self else {
            return vec![definition(name, &self.text())];
        };
        let mut all = Vec::new();
        let root = kind.around(children.iter().enumerate().map(|(index, child)| {
            if !matches!(child, Composite(..)) {
                return child.text();
            }
            all.push(definition(&format!("{name}Part{index}"), &child.text()));
            format!("subtree({name}Part{index})")
        }));
        all.push(definition(name, &root));
        all
    }

    /// An expression that puts the tree together with `B: Builder`.
    #[must_use]
    pub fn built(&self) -> String {
        match self {
            Below(sensor, limit) => format!("B::below::<{sensor}, {limit}>()"),
            Step(counter) => format!("B::step::<{counter}>()"),
            Forever(counter) => format!("B::forever::<{counter}>()"),
            Job(counter) => format!("B::job::<{counter}>()"),
            Composite(kind, children) => {
                if let (Kind::Sequence, [Below(sensor, limit), Step(counter)]) =
                    (kind, &children[..])
                {
                    return format!("B::guarded_step::<{sensor}, {limit}, {counter}>()");
                }
                let children = list(children.iter().map(Self::built));
                format!("B::composite(Kind::{kind:?}, vec![{children}])")
            }
        }
    }

    /// A line of `bt_registry!` for each leaf.
    #[must_use]
    pub fn registry_lines(&self) -> Vec<String> {
        let Composite(_, children) = self else {
            return vec![self.text() + ";"];
        };
        let mut lines: Vec<_> = children.iter().flat_map(Self::registry_lines).collect();
        lines.sort();
        lines.dedup();
        lines
    }

    /// The functions of the `act` leaves, in order.
    #[must_use]
    pub fn actions(&self) -> Vec<String> {
        match self {
            Below(..) | Job(_) => Vec::new(),
            Step(counter) => vec![format!("step::<{counter}>")],
            Forever(counter) => vec![format!("forever::<{counter}>")],
            Composite(_, children) => children.iter().flat_map(Self::actions).collect(),
        }
    }
}

pub(crate) fn definition(name: &str, tree: &str) -> String {
    format!("pub type {name}: Tree<World> = {tree};")
}

pub(crate) fn call(definitions: &str) -> String {
    format!("bt_runtime::bt!({definitions});\n")
}
