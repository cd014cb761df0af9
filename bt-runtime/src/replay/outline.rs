//! A copy of a tree's shape, which outlives the tree, and the paths that name its nodes.

use alloc::collections::BTreeMap;
use alloc::string::{String, ToString};
use alloc::{format, vec::Vec};

use crate::inspect::Node;
use crate::shape::owned::OwnedShape;

pub(super) struct Outline {
    shape: OwnedShape,
    paths: Vec<String>,
}

impl Outline {
    pub(super) fn new(root: Node<'_>) -> Self {
        let mut paths: Vec<_> = root.walk().map(|node| node.path().to_string()).collect();
        let mut with_path = BTreeMap::<_, Vec<_>>::new();
        for path in &mut paths {
            with_path.entry(path.clone()).or_default().push(path);
        }
        for alike in with_path.into_values().filter(|alike| alike.len() > 1) {
            for (path, number) in alike.into_iter().zip(1..) {
                *path = format!("{path} #{number}");
            }
        }
        Self { shape: OwnedShape::copy_of(root), paths }
    }

    pub(super) fn len(&self) -> usize {
        self.paths.len()
    }

    pub(super) fn node(&self, id: u32) -> Node<'_> {
        Node::new(&self.shape, id)
    }

    /// Whether a node of some tree has its like at the same place in this one.
    pub(super) fn has(&self, node: Node<'_>) -> bool {
        node.index() < self.len() && {
            let (own, other) = (self.node(node.id()).describe(), node.describe());
            (own.kind, own.parent, own.size) == (other.kind, other.parent, other.size)
        }
    }

    /// The node's path, with a number if other nodes have the same one.
    pub(super) fn path(&self, id: u32) -> &str {
        &self.paths[id as usize]
    }
}
