//! The Rust module, as converting makes it and printing reads it.

use indexmap::IndexMap;

use crate::names::Names;
use crate::script::Statement;
use crate::support::Needed;
use crate::term::Term;
use crate::types::{TypeId, Types};

#[derive(Default)]
pub struct Module {
    pub trees: Vec<Tree>,
    /// The entries of the root blackboard, which are the context's fields.
    pub context: Blackboard,
    pub remappings: Vec<Remapping>,
    pub stubs: Vec<Stub>,
    pub support: Needed,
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
    pub initial: Option<Initial>,
}

/// A literal that a `<SubTree>` gives to an entry.
#[derive(Clone)]
pub struct Initial {
    pub text: String,
    /// Format 4 stores it as a number if it spells one.
    pub may_be_number: bool,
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
#[derive(Clone, PartialEq)]
pub enum Setting {
    Unset,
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
    /// A leaf whose value lasts from run to run, which only that of a `Control` does.
    Remembering,
}

/// A type of node that is not built in, or one use of a script.
pub struct Stub {
    pub kind: StubKind,
    pub name: String,
    /// The name of the struct of its ports, if it has one.
    pub ports_name: Option<String>,
    /// The node's ID, or the script.
    pub source: String,
    pub is_script: bool,
    pub author: Author,
    pub ports: IndexMap<String, StubPort>,
}

/// Where the code of a stub comes from.
pub enum Author {
    User,
    /// It is support code.
    Importer,
    /// The script is written out where it is used.
    Translation(Vec<Statement>),
    /// An earlier stub has the same script, and this one its name.
    EarlierStub,
}

impl StubKind {
    pub fn is_control(self) -> bool {
        matches!(self, Self::Control | Self::Remembering)
    }
}

pub struct StubPort {
    pub type_id: TypeId,
    pub direction: Option<&'static str>,
    /// What a use need not repeat: the model's default if that is a literal, or else nothing.
    pub default: Setting,
}
