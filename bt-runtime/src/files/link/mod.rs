//! From checked trees and a registry to a program, with the errors that rustc would give
//! the compiled form.

mod calls;
mod cases;
mod hashes;
mod names;
mod nodes;
mod room;
mod values;

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::marker::PhantomData;

use bt_compiler::files::{self, Defined, Literal, Problems};
use bt_kinds::Behavior;

use super::call::{Call, Operand};
use super::reload::Reloads;
use super::source::Sources;
use super::{Diagnostic, LoadError, Registry};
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
    /// The value at each use of a constant that a file defines. The hashes have only its name.
    constants: Vec<Literal>,
    /// What a save of format 2 knows the tree by.
    #[cfg_attr(not(feature = "serde"), allow(dead_code))]
    pub(super) sums: [u64; 3],
    pub(super) reloads: Reloads,
}

impl Linked {
    pub(super) fn root(&self) -> Node<'_> {
        Node::new(&self.shape, 0)
    }

    /// Whether the two differ at most in comments and layout.
    pub(super) fn has_the_nodes_of(&self, other: &Self) -> bool {
        let room = |it: &Self| (it.hashes[0], it.steps.len(), it.bytes, it.slots, it.keys);
        core::ptr::eq(self, other) || room(self) == room(other) && self.constants == other.constants
    }

    /// The step's count, if that is a literal or a constant of a file.
    pub(super) fn fixed_count(&self, id: u32) -> Option<u32> {
        let step = &self.steps[id as usize];
        let operands = &self.operands[step.first_operand as usize..][..step.operands as usize];
        if let [Operand::Fixed(count)] = operands { Some(count.whole()) } else { None }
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

/// The types that the tree holds must have the traits that `derives` names.
pub(super) fn link<R: Registry>(
    sources: &Sources,
    name: &str,
    derives: &'static [&'static str],
) -> Result<Linked, LoadError> {
    let link = || link_here::<R>(sources, name, derives);
    if cfg!(target_family = "wasm") {
        return link();
    }
    // The parser recurses, within its limits, and keeps every text for as long as its thread lasts.
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(32 << 20).spawn_scoped(scope, link);
        let thread = thread.map_err(|it| sources.error(format!("cannot start a thread: {it}")))?;
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

fn link_here<R: Registry>(
    sources: &Sources,
    name: &str,
    derives: &'static [&'static str],
) -> Result<Linked, LoadError> {
    let (defined, errors, warnings) =
        files::read(sources.files.iter().map(|file| (&*file.path, &*file.text)));
    let mut linker = Linker::<R> {
        sources,
        defined: &defined,
        errors,
        derives: None,
        advised: BTreeMap::new(),
        open: Vec::new(),
        linked: Linked::default(),
        registry: PhantomData,
    };
    let root = defined.by_name.get(name).map(|&index| &defined.trees[index]);
    // Each by itself first, so that a fault is found whether or not the tree is in use. A tree for
    // another context has another registry.
    let context = root.or(defined.trees.first()).map(|named| &named.context);
    for named in defined.trees.iter().filter(|named| Some(&named.context) == context) {
        linker.add_root(named);
    }
    if let Some(root) = root.filter(|root| !root.parameters.is_empty()) {
        let message = format!("`{name}` has parameters, so it can run only as a subtree");
        linker.errors.file = root.file;
        linker.errors.add(&root.name, message);
    }
    if let Some(root) = root.filter(|_| linker.errors.found.is_empty()) {
        linker.derives = Some(derives);
        linker.linked.sums = linker.add_root(root);
    }
    if !linker.errors.found.is_empty() {
        return Err(LoadError(sources.diagnostics(linker.errors, true)));
    }
    if root.is_none() {
        let advice = linker.advice("tree", name, defined.by_name.keys().map(String::as_str));
        let subject = if sources.files.len() == 1 { "the file has" } else { "the files have" };
        return Err(sources.error(format!("{subject} no tree `{name}`{advice}")));
    }
    let mut program = Linked { warnings: sources.diagnostics(warnings, false), ..linker.linked };
    program.add_up_hashes();
    program.bytes = lay_out(&mut program.steps);
    program.by_parent = (0..).take(program.steps.len()).collect();
    program.by_parent.sort_by_key(|&id| program.steps[id as usize].parent);
    program.has_questions = program.steps[0].has_questions;
    program.allot_slots().ok_or_else(|| {
        sources.error(format!("more than {} variables can have a value at once", u16::MAX))
    })?;
    Ok(program)
}

/// A method that gives `None` has reported why, unless that follows from an earlier error.
struct Linker<'f, R> {
    sources: &'f Sources,
    defined: &'f Defined,
    errors: Problems,
    /// Those of the root, while that is written out with its subtrees. Before that, each tree is
    /// only checked.
    derives: Option<&'static [&'static str]>,
    /// The advice for each unknown name so far, with the word for what it should name.
    advised: BTreeMap<(String, &'static str), String>,
    /// The trees that are being written out, outermost first.
    open: Vec<usize>,
    linked: Linked,
    registry: PhantomData<R>,
}

impl<R: Registry> Linker<'_, R> {
    fn is_writing_out(&self) -> bool {
        self.derives.is_some()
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
