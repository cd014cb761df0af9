//! From a file's checked trees and a registry to a program, with the errors that rustc would give
//! the compiled form.
#![cfg_attr(not(feature = "serde"), allow(dead_code))] // Only saves read the hashes.

mod calls;
mod names;
mod nodes;
mod values;

use alloc::borrow::ToOwned;
use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::marker::PhantomData;

use bt_compiler::files::{self, NamedTree, Problems};

use super::error::Source;
use super::operand::Call;
use super::{Diagnostic, LoadError, MAX_BYTES, Registry};
use crate::dynamic::engine::{self, NONE, Program};
use crate::inspect::{Kind, Node};
use crate::shape::{Description, Shape};

/// What the agents share.
pub struct Linked {
    pub(crate) program: Program<Call>,
    pub(super) slots: u32,
    /// The slot and the type of each compiled subtree.
    pub(super) guests: Vec<(u32, usize)>,
    pub(super) warnings: Vec<Diagnostic>,
    pub(crate) rows: Vec<Row>,
    pub(crate) sums: Sums,
    path: String,
}

/// One node of the shape.
pub(crate) struct Row {
    pub hashes: RowHashes,
    kind: Kind,
    is_constant: bool,
    parent: Option<u32>,
    size: u32,
    /// Label, name, parameter and arm.
    text: [String; 4],
    /// That of a compiled subtree.
    file: Option<&'static str>,
    line: u32,
}

/// What a save knows a node by. Those of a compiled subtree are found by its type.
pub(crate) enum RowHashes {
    Own([u8; 8]),
    Guest { own_type: usize, id: u32 },
}

/// What a save knows a tree by, with the same of its subtrees.
pub(crate) enum Sums {
    Own([u64; 3], Vec<Sums>),
    Guest(usize),
}

impl Linked {
    pub(crate) fn root(&self) -> Node<'_> {
        Node::new(self, 0)
    }
}

impl Shape for Linked {
    fn describe(&self, id: u32) -> Description<'_> {
        let &Row { kind, is_constant, parent, size, ref text, file, line, .. } =
            &self.rows[id as usize];
        let [label, name, parameter, arm] = text.each_ref().map(String::as_str);
        Description {
            kind,
            is_constant,
            parent,
            size,
            label,
            name,
            parameter,
            arm,
            file: file.unwrap_or(&self.path),
            line,
        }
    }
}

pub(super) fn too_large(path: &str) -> LoadError {
    LoadError::of_file(path, format!("the file has more than {MAX_BYTES} bytes"))
}

pub(super) fn link<R: Registry>(path: &str, text: &str, name: &str) -> Result<Linked, LoadError> {
    if text.len() > MAX_BYTES {
        return Err(too_large(path));
    }
    let text = text.strip_prefix('\u{feff}').unwrap_or(text).replace("\r\n", "\n");
    let source = Arc::new(Source { path: path.to_owned(), text });
    let link = || link_source::<R>(&source, name);
    if cfg!(target_family = "wasm") {
        return link();
    }
    // The parser recurses, within its limits, and keeps every text for as long as its thread lasts.
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(32 << 20).spawn_scoped(scope, link);
        let thread = thread
            .map_err(|error| LoadError::of_file(path, format!("cannot start a thread: {error}")))?;
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

fn link_source<R: Registry>(source: &Arc<Source>, name: &str) -> Result<Linked, LoadError> {
    let files::File { trees, mut errors, warnings } = files::read(&source.text);
    let names: Vec<_> = trees.iter().map(|named| named.name.to_string()).collect();
    // Each by itself first, so that a fault is found whether or not the tree is in use.
    for named in &trees {
        Linker::<R>::new(&trees, &names, &mut errors, false).add_root(named);
    }
    let root = names.iter().position(|known| known == name).map(|index| &trees[index]);
    if let Some(root) = root.filter(|root| !root.parameters.is_empty()) {
        errors.add(&root.name, format!("`{name}` has parameters, so it can run only as a subtree"));
    }
    if let (Some(root), true) = (root, errors.0.is_empty()) {
        let mut linker = Linker::<R>::new(&trees, &names, &mut errors, true);
        let sums = linker.add_root(root);
        let Linker { nodes, rows, slots, guests, .. } = linker;
        if errors.0.is_empty() {
            let entry = |call: &Call| {
                if let Call::Entry { entry, .. } = call { *entry } else { NONE }
            };
            let (program, warnings) =
                (Program::new(nodes, entry), source.diagnostics(warnings, false));
            return Ok(Linked {
                program,
                slots,
                guests,
                warnings,
                rows,
                sums,
                path: source.path.clone(),
            });
        }
    }
    if errors.0.is_empty() {
        let advice = names::advice(name, names.iter().map(String::as_str));
        return Err(LoadError::of_file(
            &source.path,
            format!("the file has no tree `{name}`{advice}"),
        ));
    }
    Err(LoadError(source.diagnostics(errors, true)))
}

/// A method that gives `None` has reported why, unless that follows from an earlier error.
struct Linker<'f, R> {
    trees: &'f [NamedTree],
    names: &'f [String],
    errors: &'f mut Problems,
    /// Whether the file's own subtrees are written out where they are used.
    expands: bool,
    /// The trees that are being written out, outermost first.
    open: Vec<usize>,
    nodes: Vec<engine::Node<Call>>,
    rows: Vec<Row>,
    slots: u32,
    /// By lane.
    task_slots: BTreeMap<usize, u32>,
    guests: Vec<(u32, usize)>,
    registry: PhantomData<R>,
}

impl<'f, R: Registry> Linker<'f, R> {
    fn new(
        trees: &'f [NamedTree],
        names: &'f [String],
        errors: &'f mut Problems,
        expands: bool,
    ) -> Self {
        Self {
            trees,
            names,
            errors,
            expands,
            open: Vec::new(),
            nodes: Vec::new(),
            rows: Vec::new(),
            slots: 0,
            task_slots: BTreeMap::new(),
            guests: Vec::new(),
            registry: PhantomData,
        }
    }

    fn new_slot(&mut self) -> u32 {
        self.slots += 1;
        self.slots - 1
    }
}

/// A variable of one use of a tree.
#[derive(Clone, Copy)]
struct Variable {
    slot: u32,
    own_type: usize,
}

/// One use of a tree.
struct Scope<'f> {
    tree: &'f bt_compiler::tree::Tree,
    /// By their numbers in the tree. One whose type is unknown is absent.
    variables: Vec<Option<Variable>>,
    /// Eight bytes for each node.
    hashes: Vec<u8>,
    subtrees: Vec<Sums>,
}
