//! A copy of one version of a tree's shape, which outlives the tree, and what names its nodes.

use alloc::collections::BTreeMap;
use alloc::string::{String, ToString};
use alloc::{format, vec::Vec};

use crate::inspect::Node;
use crate::shape::owned::OwnedShape;

pub(super) struct Outline {
    shape: OwnedShape,
    paths: Vec<String>,
    /// For each node, a number that it keeps through reloads and that no other node ever has.
    keys: Vec<u64>,
    next_key: u64,
    /// How many reloads came before it.
    pub(super) version: u64,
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
        let next_key = paths.len() as u64;
        let keys = (0..next_key).collect();
        Self { shape: OwnedShape::copy_of(root), paths, keys, next_key, version: 0 }
    }

    /// The next version, in which each node of this one has become its entry in `targets`.
    pub(super) fn edited(&self, root: Node<'_>, targets: &[Option<u32>]) -> Self {
        let mut new = Self::new(root);
        new.keys.iter_mut().for_each(|key| *key += self.next_key);
        for (&key, target) in self.keys.iter().zip(targets) {
            if let Some(target) = *target {
                new.keys[target as usize] = key;
            }
        }
        Self { next_key: self.next_key + new.next_key, version: self.version + 1, ..new }
    }

    pub(super) fn len(&self) -> usize {
        self.paths.len()
    }

    pub(super) fn node(&self, id: u32) -> Node<'_> {
        Node::new(&self.shape, id)
    }

    /// Whether it is a copy of the shape that has this root, down to the lines.
    pub(super) fn is_copy_of(&self, root: Node<'_>) -> bool {
        fn all(node: Node<'_>) -> impl PartialEq {
            let it = node.describe();
            (it.kind, it.size, it.line, [it.label, it.name, it.parameter, it.arm, it.file])
        }
        self.node(0).walk().map(all).eq(root.walk().map(all))
    }

    pub(super) fn key(&self, id: u32) -> u64 {
        self.keys[id as usize]
    }

    /// Its node that is the node `id` of another version.
    pub(super) fn counterpart(&self, other: &Self, id: u32) -> Option<u32> {
        if self.version == other.version {
            return Some(id);
        }
        (0..).zip(&self.keys).find_map(|(own, &key)| (key == other.key(id)).then_some(own))
    }

    /// The node's path, with a number if other nodes have the same one.
    pub(super) fn path(&self, id: u32) -> &str {
        &self.paths[id as usize]
    }
}
