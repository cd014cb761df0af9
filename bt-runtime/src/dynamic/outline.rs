//! The shape of a tree that was built at run time.

use alloc::borrow::Cow;
use alloc::string::String;
use alloc::vec::Vec;
use core::any::type_name;
use core::mem;
use core::panic::Location;

use super::BuildError;
use super::mentions::{Mention, Mentions};
use crate::inspect::{self, Kind};
use crate::shape::table::Table;
use crate::shape::{Description, Shape};

pub(super) type Text = Cow<'static, str>;

/// One node. Its numbers count from the root of its [`Outline`].
pub(super) struct Row {
    pub kind: Kind,
    pub label: Text,
    pub name: Text,
    pub parameter: Text,
    pub arm: Text,
    location: &'static Location<'static>,
    subtree: Option<&'static Table>,
    id: u32,
    parent: Option<u32>,
    size: u32,
}

/// A node and those below it.
pub(super) struct Outline {
    /// In pre-order. The nodes of a subtree from a macro are in its own table instead.
    rows: Vec<Row>,
    own_nodes: usize,
    /// Empty once the tree has been checked.
    mentions: Mentions,
}

impl Outline {
    #[track_caller]
    pub fn new(kind: Kind) -> Self {
        let root = Row {
            kind,
            label: Text::default(),
            name: Text::default(),
            parameter: Text::default(),
            arm: Text::default(),
            location: Location::caller(),
            subtree: None,
            id: 0,
            parent: None,
            size: 1,
        };
        Self { rows: alloc::vec![root], own_nodes: 1, mentions: Mentions::default() }
    }

    pub fn root(&mut self) -> &mut Row {
        &mut self.rows[0]
    }

    pub fn kind(&self) -> Kind {
        self.rows[0].kind
    }

    /// How many nodes it has, if each subtree counts as one.
    pub fn own_nodes(&self) -> usize {
        self.own_nodes
    }

    /// Puts a tree from a macro below the root, which is a `subtree`.
    pub fn set_table(&mut self, table: &'static Table) {
        let root = self.root();
        root.subtree = Some(table);
        root.size = table.describe(0).size.saturating_add(1);
    }

    /// Adds a last child to the root.
    pub fn add_child(&mut self, mut child: Self) {
        if self.kind() != Kind::Subtree {
            self.own_nodes += child.own_nodes;
        }
        let offset = self.root().size;
        self.mentions.append(mem::take(&mut child.mentions), offset);
        self.root().size = offset.saturating_add(child.root().size);
        self.rows.extend(child.rows.into_iter().map(|row| Row {
            id: row.id.saturating_add(offset),
            parent: Some(row.parent.map_or(0, |id| id.saturating_add(offset))),
            ..row
        }));
    }

    /// Records what the root does with variables.
    pub fn mention(&mut self, mentions: Vec<Mention>) {
        self.mentions.add_to_root(mentions);
    }

    /// Whether it passes the variable `name`, which is declared above it, as mutable.
    pub fn writes_to(&self, name: &str) -> bool {
        self.mentions.writes_to(inspect::Node::new(self, 0), name)
    }

    /// Checks the variables of a whole tree, and frees what only building needs.
    pub fn finish(&mut self) -> Result<(), BuildError> {
        self.rows.shrink_to_fit();
        mem::take(&mut self.mentions).check(inspect::Node::new(self, 0))
    }
}

impl Shape for Outline {
    fn describe(&self, id: u32) -> Description<'_> {
        let row = &self.rows[self.rows.partition_point(|row| row.id <= id) - 1];
        if let Some(table) = row.subtree.filter(|_| row.id < id) {
            let base = row.id + 1;
            let inner = table.describe(id - base);
            return Description {
                parent: Some(inner.parent.map_or(row.id, |parent| base + parent)),
                ..inner
            };
        }
        Description {
            kind: row.kind,
            is_constant: false,
            parent: row.parent,
            size: row.size,
            label: &row.label,
            name: &row.name,
            parameter: &row.parameter,
            arm: &row.arm,
            file: row.location.file(),
            line: row.location.line(),
        }
    }
}

/// The name of a type or function without its path and its parameters. A closure has none.
pub(super) fn short_name<T>() -> &'static str {
    shorten(type_name::<T>())
}

/// The name of a type with its parameters, but without any path.
pub(super) fn type_text<T>() -> String {
    let is_in_path = |letter: char| letter.is_alphanumeric() || "_:".contains(letter);
    let pieces = type_name::<T>().split_inclusive(|letter| !is_in_path(letter));
    pieces.filter_map(|piece| piece.rsplit("::").next()).collect()
}

fn shorten(full: &str) -> &str {
    let mut depth = 0_usize;
    let mut is_parameters = |character| {
        match character {
            '>' => depth += 1,
            '<' if depth > 0 => depth -= 1,
            _ => return depth > 0,
        }
        true
    };
    let parameters = full.chars().rev().take_while(|&c| is_parameters(c));
    let path = &full[..full.len() - parameters.map(char::len_utf8).sum::<usize>()];
    let name = path.rsplit("::").next().unwrap_or(path);
    if name.starts_with('{') { "" } else { name }
}

/// The name of `F` if it is one function, and not a pointer to any.
pub(super) fn function_name<F>() -> &'static str {
    if size_of::<F>() == 0 { short_name::<F>() } else { "" }
}
