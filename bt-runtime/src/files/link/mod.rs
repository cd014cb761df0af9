//! From a file's checked trees and a registry to a program, with the errors that rustc would give
//! the compiled form.

mod calls;
mod hashes;
mod names;
mod nodes;
mod room;
mod values;

use alloc::borrow::ToOwned;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::marker::PhantomData;

use bt_compiler::files::{self, NamedTree, Problems};
use bt_kinds::Behavior;

use super::call::{Call, Operand};
use super::error::Source;
use super::reload::Reloads;
use super::{Diagnostic, LoadError, MAX_BYTES, Registry};
use crate::engine::{Step, lay_out};
use crate::identity::{Hashes, Outline};
use crate::inspect::Node;
use crate::shape::owned::OwnedShape;

/// What the agents share.
#[derive(Default)]
pub struct Linked {
    pub(super) steps: Vec<Step>,
    /// That of the root, which a tick reaches sooner here.
    pub(super) has_questions: bool,
    /// For each step.
    pub(super) calls: Vec<Call>,
    pub(super) operands: Vec<Operand>,
    /// The steps in the order of their parents.
    by_parent: Vec<u32>,
    /// How many bytes of state, keys and slots an agent has, and how many of those slots are for
    /// variables.
    pub(super) bytes: usize,
    pub(super) keys: usize,
    pub(super) slots: usize,
    pub(super) variable_slots: u16,
    /// The step and the type of each compiled subtree.
    pub(super) guests: Vec<(usize, usize)>,
    pub(super) shape: OwnedShape,
    pub(super) warnings: Vec<Diagnostic>,
    /// What each node of the shape is known by.
    pub(super) hashes: Vec<Hashes>,
    /// What a save of format 2 knows the tree by.
    #[cfg_attr(not(feature = "serde"), allow(dead_code))]
    pub(super) sums: [u64; 3],
    pub(super) reloads: Reloads,
}

impl Linked {
    pub(super) fn root(&self) -> Node<'_> {
        Node::new(&self.shape, 0)
    }

    pub(super) fn with_outline<T>(&self, read: impl FnOnce(Outline<'_>) -> T) -> T {
        read(Outline { root: self.root(), hashes: &|id| self.hashes[id as usize] })
    }

    /// The step that has this number in the shape, or whose guest holds that node.
    #[inline]
    pub(super) fn step_holding(&self, number: u32) -> usize {
        match self.steps.get(number as usize) {
            // No guest comes before it, which spares the search.
            Some(step) if step.number == number => number as usize,
            _ => self.steps.partition_point(|step| step.number <= number) - 1,
        }
    }

    pub(super) fn child(&self, id: u32, index: u32) -> Option<u32> {
        let parent = |&child: &u32| self.steps[child as usize].parent;
        let later = &self.by_parent[self.by_parent.partition_point(|it| parent(it) < id)..];
        later.get(index as usize).copied().filter(|it| parent(it) == id)
    }

    pub(super) fn guest_slot(&self, id: u32) -> Option<usize> {
        let is_guest = self.steps[id as usize].behavior == Behavior::Subtree;
        is_guest.then(|| self.calls[id as usize].of_entry().0 as usize)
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
        Linker::<R>::new(&trees, &names, &mut errors, None).add_root(named);
    }
    let root = names.iter().position(|known| known == name).map(|index| &trees[index]);
    if let Some(root) = root.filter(|root| !root.parameters.is_empty()) {
        errors.add(&root.name, format!("`{name}` has parameters, so it can run only as a subtree"));
    }
    if let (Some(root), true) = (root, errors.0.is_empty()) {
        let mut expanding = Linker::<R>::new(&trees, &names, &mut errors, Some(&source.path));
        let sums = expanding.add_root(root);
        let mut linked = Linked { sums, ..expanding.linked };
        if errors.0.is_empty() {
            linked.add_up_hashes();
            linked.bytes = lay_out(&mut linked.steps);
            linked.by_parent = (0..).take(linked.steps.len()).collect();
            linked.by_parent.sort_by_key(|&id| linked.steps[id as usize].parent);
            linked.has_questions = linked.steps[0].has_questions;
            if linked.allot_slots().is_none() {
                let message = format!("more than {} variables can have a value at once", u16::MAX);
                return Err(LoadError::of_file(&source.path, message));
            }
            linked.warnings = source.diagnostics(warnings, false);
            return Ok(linked);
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
    /// That of the file, if its own subtrees are written out where they are used. Without one, a
    /// tree is only checked.
    path: Option<&'f str>,
    /// The trees that are being written out, outermost first.
    open: Vec<usize>,
    linked: Linked,
    registry: PhantomData<R>,
}

impl<'f, R: Registry> Linker<'f, R> {
    fn new(
        trees: &'f [NamedTree],
        names: &'f [String],
        errors: &'f mut Problems,
        path: Option<&'f str>,
    ) -> Self {
        let (open, linked) = Default::default();
        Self { trees, names, errors, path, open, linked, registry: PhantomData }
    }

    fn new_key(&mut self) -> u32 {
        self.linked.keys += 1;
        u32::try_from(self.linked.keys - 1).unwrap_or(u32::MAX)
    }
}

/// A variable of one use of a tree.
#[derive(Clone, Copy)]
struct Variable {
    key: u32,
    own_type: usize,
}

/// One use of a tree.
struct Scope<'f> {
    tree: &'f bt_compiler::tree::Tree,
    /// By their numbers in the tree. One whose type is unknown is absent.
    variables: Vec<Option<Variable>>,
    /// Those of its nodes, as the compiler gives them.
    hashes: Vec<u8>,
    /// With those of its subtrees so far.
    sums: [u64; 3],
}
