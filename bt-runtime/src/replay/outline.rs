//! A copy of a tree's shape, which outlives the tree.

use alloc::collections::BTreeMap;
use alloc::string::{String, ToString};
use alloc::{format, vec::Vec};

use crate::inspect::{Kind, Node};
use crate::shape::{Description, Shape};

pub(super) struct Outline(Vec<Row>);

struct Row {
    kind: Kind,
    parent: Option<u32>,
    size: u32,
    /// Label, name, parameter, arm and file.
    text: [String; 5],
    line: u32,
    path: String,
}

impl Outline {
    pub(super) fn new(root: Node<'_>) -> Self {
        let mut rows: Vec<_> = root.walk().map(Row::new).collect();
        let mut with_path = BTreeMap::<_, Vec<_>>::new();
        for row in &mut rows {
            with_path.entry(row.path.clone()).or_default().push(row);
        }
        for alike in with_path.into_values().filter(|alike| alike.len() > 1) {
            for (row, number) in alike.into_iter().zip(1..) {
                row.path = format!("{} #{number}", row.path);
            }
        }
        Self(rows)
    }

    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    pub(super) fn node(&self, id: u32) -> Node<'_> {
        Node::new(self, id)
    }

    /// Whether a node of some tree has its like at the same place in this one.
    pub(super) fn has(&self, node: Node<'_>) -> bool {
        let other = node.describe();
        self.0.get(node.index()).is_some_and(|row| {
            (row.kind, row.parent, row.size) == (other.kind, other.parent, other.size)
        })
    }

    /// The node's path, with a number if other nodes have the same one.
    pub(super) fn path(&self, id: u32) -> &str {
        &self.0[id as usize].path
    }
}

impl Row {
    fn new(node: Node<'_>) -> Self {
        let own = node.describe();
        Self {
            kind: own.kind,
            parent: own.parent,
            size: own.size,
            text: [own.label, own.name, own.parameter, own.arm, own.file].map(String::from),
            line: own.line,
            path: node.path().to_string(),
        }
    }
}

impl Shape for Outline {
    fn describe(&self, id: u32) -> Description<'_> {
        let row = &self.0[id as usize];
        let [label, name, parameter, arm, file] = &row.text;
        Description {
            kind: row.kind,
            is_constant: false,
            parent: row.parent,
            size: row.size,
            label,
            name,
            parameter,
            arm,
            file,
            line: row.line,
        }
    }
}
