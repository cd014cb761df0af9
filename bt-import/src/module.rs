//! The Rust module, as converting makes it and printing reads it.

use std::collections::BTreeSet;

use indexmap::IndexMap;

use crate::names::Names;
use crate::support::Support;
use crate::term::Term;
use crate::types::{TypeId, Types};

#[derive(Default)]
pub struct Module {
    pub trees: Vec<Tree>,
    /// The entries of the root blackboard, which are the context's fields.
    pub context: Blackboard,
    pub remappings: Vec<Remapping>,
    pub stubs: Vec<Stub>,
    pub support: BTreeSet<Support>,
    pub types: Types,
}

pub struct Tree {
    pub id: String,
    pub name: String,
    pub root: Term,
    pub is_subtree: bool,
    /// For a subtree that uses entries: the trait by which each use says where they are.
    pub entries: Option<(String, Blackboard)>,
}

#[derive(Default)]
pub struct Blackboard {
    pub entries: IndexMap<Key, Entry>,
    pub names: Names,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Key {
    Named(String),
    /// Belongs to one use of a subtree, though it is stored further out.
    Within {
        remapping: String,
        key: Box<Key>,
    },
}

impl Key {
    pub fn path(&self) -> String {
        match self {
            Self::Named(key) => key.clone(),
            Self::Within { remapping, key } => format!("{remapping}/{}", key.path()),
        }
    }
}

#[derive(Clone)]
pub struct Entry {
    pub constant: String,
    pub type_id: TypeId,
    pub initial: Option<String>,
}

/// One use of a subtree that has entries.
pub struct Remapping {
    pub name: String,
    pub subtree: usize,
    /// The trait of the tree that holds this use, if that is a subtree too.
    pub outer: Option<String>,
    /// For each entry of the subtree, in order.
    pub targets: Vec<String>,
}

/// What a port is set to.
#[derive(Clone)]
pub enum Setting {
    Text(String),
    /// The path of a constant `Port`.
    Entry(String),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum StubKind {
    Condition,
    /// A condition that writes a port.
    Check,
    Script,
    Task,
    Control,
}

pub struct Stub {
    pub kind: StubKind,
    pub name: String,
    /// The node's ID, or the script.
    pub source: String,
    pub is_script: bool,
    pub ports: IndexMap<String, StubPort>,
    pub uses: usize,
}

pub struct StubPort {
    pub type_id: TypeId,
    pub direction: Option<&'static str>,
    /// How many uses of the stub set it to a literal.
    pub literals: usize,
}
