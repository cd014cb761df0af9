//! Each node of a checked tree as a step of the program and a node of the shape.
#![allow(clippy::cast_possible_truncation)] // The limits here bound every count.

use alloc::format;
use alloc::vec::Vec;
use core::mem;

use bt_compiler::files::NamedTree;
use bt_compiler::tree::{Arm, Need, NodeId};
use bt_kinds::{Kind, Operand as Written};

use super::values::all;
use super::{Linked, Linker, Scope, Variable};
use crate::engine::Step;
use crate::files::Registry;
use crate::files::call::{Call, Operand};
use crate::files::registry::Role;
use crate::identity::{Hashes, fold};
use crate::shape::owned::{OwnedNode, Text};
use crate::shape::table::Table;

// With subtrees written out, by which a short file could double in size at every line.
const MAX_EXPANDED_NODES: usize = 1 << 16;
const MAX_EXPANDED_LEVELS: usize = 256;

impl<'f, R: Registry> Linker<'f, R> {
    pub(super) fn add_root(&mut self, named: &'f NamedTree) -> [u64; 3] {
        (self.linked, self.errors.file) = (Linked::default(), named.file);
        let parameters = named.parameters.iter().map(|parameter| {
            Some(Variable { own_type: self.known_type(&parameter.rust_type)?, key: 0 })
        });
        let parameters = parameters.collect();
        self.add_tree(named, parameters, 1)
    }

    fn add_tree(
        &mut self,
        named: &'f NamedTree,
        mut variables: Vec<Option<Variable>>,
        level: usize,
    ) -> [u64; 3] {
        let outer_file = mem::replace(&mut self.errors.file, named.file);
        if let Some(generics) = named.generics {
            let message = "a generic tree cannot be loaded: give it a parameter instead";
            self.errors.add(&generics, message);
        }
        variables.resize(named.tree.variables.len(), None);
        // A tree that is only checked needs no hashes.
        let (mut hashes, mut sums) = Default::default();
        if self.is_writing_out() {
            let parameters;
            ((hashes, parameters), sums) = (named.tree.hashes(), named.tree.sums_of_format_2());
            if let Some(call) = self.linked.hashes.last_mut() {
                call.add_parameters(parameters);
            }
        }
        let mut scope = Scope { tree: &named.tree, variables, hashes, sums };
        self.add(&mut scope, 0, level);
        self.errors.file = outer_file;
        scope.sums
    }

    fn add(&mut self, scope: &mut Scope<'f>, id: NodeId, level: usize) {
        let (tree, index) = (scope.tree, self.linked.steps.len());
        let (written, kind) = (&tree[id], tree[id].kind);
        if self.linked.shape.len() >= MAX_EXPANDED_NODES || level > MAX_EXPANDED_LEVELS {
            if self.errors.found.is_empty() {
                let message = format!(
                    "with its subtrees, a loaded tree has at most {MAX_EXPANDED_NODES} nodes and {MAX_EXPANDED_LEVELS} levels, and this is one more"
                );
                self.errors.add(&written.span, message);
            }
            return;
        }
        for (need, is_met, name) in
            [(Need::Clock, R::__HAS_CLOCK, "Clock"), (Need::Random, R::__HAS_RANDOM, "Random")]
        {
            if written.needs(need) && !is_met {
                self.errors.add(
                    &written.span,
                    format!("this node needs a context that implements `{name}`"),
                );
            }
        }
        let file = self.sources.files[self.errors.file].path.as_str();
        let line = written.span.start().line as u32;
        let (is_constant, text) = (self.is_constant(tree, id), written.text(tree.parameter(id)));
        let mut node =
            OwnedNode::new(kind, Text::Owned(file.into()), line).with_text(text.map(Text::Owned));
        (node.is_constant, node.table) = (is_constant, self.guest_table(written));
        let operands = self.operands(scope, id).unwrap_or_default();
        #[cfg(feature = "testing")]
        for operand in &operands {
            node.add_operand(if let Operand::Fixed(it) = operand { Some(*it) } else { None });
            if let Operand::Case { cases, .. } = operand {
                let is_any = |pattern| matches!(pattern, &crate::files::call::Pattern::Any);
                node.set_has_case_for_all(cases.iter().flatten().any(is_any));
            }
        }
        let number = self.linked.shape.open(node);
        let mut step = Step::new(kind, index as u32, number, operands.len() as u32);
        step.is_constant = is_constant;
        self.linked.steps.push(step);
        self.linked.operands.extend(operands);
        self.linked.hashes.extend(self.derives.map(|_| Hashes::read(&scope.hashes, id).0));
        let call = self.call(scope, id).unwrap_or_default();
        if let (Kind::Cond | Kind::Act | Kind::Task, Call::Entry { entry, .. }) = (kind, &call) {
            self.linked.steps[index].function = *entry;
        }
        self.linked.calls.push(call);
        if kind == Kind::Subtree {
            let sums = self.add_subtree(scope, id, level + 1);
            scope.sums = fold(scope.sums, sums.unwrap_or_default());
        }
        self.check_derives(written, index);
        for &child in &written.children {
            self.add(scope, child, level + 1);
        }
        self.linked.steps[index].end = self.linked.steps.len() as u32;
        self.linked.shape.close();
    }

    fn check_derives(&mut self, written: &bt_compiler::tree::Node, step: usize) {
        let held = match self.linked.calls[step] {
            Call::Entry { entry, .. } if written.operands.rust_type.is_some() => {
                &R::__TYPES[R::__ENTRIES[entry as usize].own_type]
            }
            Call::Variable { own_type, .. } => &R::__TYPES[own_type],
            Call::Entry { .. } | Call::CleanUp { .. } | Call::None => return,
        };
        for (name, has) in
            [("Clone", held.is_clone), ("PartialEq", held.has_eq), ("Hash", held.has_hash)]
        {
            if !has && self.derives.is_some_and(|all| all.contains(&name)) {
                let message = format!("the tree derives `{name}`, so `{}` needs it too", held.name);
                self.errors.add(&written.span, message);
            }
        }
    }

    /// The numbers that the interpreter reads.
    fn operands(&mut self, scope: &Scope<'_>, id: NodeId) -> Option<Vec<Operand>> {
        let written = &scope.tree[id];
        let children = written.children.iter().map(|&child| &scope.tree[child]);
        if written.operand() == Written::Matched {
            let (value, matched) = self.typed(scope, written.value()?)?;
            let patterns = all(children.map(|child| match child.arm.as_ref()? {
                Arm::Pattern(pattern) => Some(pattern),
                Arm::Value(_) => None,
            }))?;
            let cases = self.cases(written.span, &patterns, matched)?;
            return Some(Vec::from([Operand::Case { value, cases }]));
        }
        all(scope.tree.operands(id).into_iter().map(|value| self.number(scope, value)))
    }

    /// The shape of a compiled subtree. A tree of the files hides a registered one.
    fn guest_table(&self, written: &bt_compiler::tree::Node) -> Option<&'static Table> {
        let name = written.operands.rust_type.as_ref().filter(|_| written.kind == Kind::Subtree)?;
        Some(Self::guest_entry(name).filter(|_| self.own_tree(name).is_none())?.guest?.0)
    }

    /// Fills in the last step, and adds what is below it.
    fn add_subtree(&mut self, scope: &Scope<'_>, id: NodeId, level: usize) -> Option<[u64; 3]> {
        let written = &scope.tree[id];
        let (name, arguments) = (
            written.operands.rust_type.as_ref()?,
            written.value().map_or(&[][..], |all| &all.arguments),
        );
        let Some(own) = self.own_tree(name) else {
            let (call, line) = self.entry_call(scope, written, Role::Subtree)?;
            let index = self.linked.steps.len() - 1;
            if let Call::Entry { entry, .. } = call {
                self.linked.steps[index].function = entry;
            }
            self.linked.steps[index].set_guest(line.guest?.1);
            self.linked.calls[index] = call;
            self.linked.guests.push((index, line.own_type));
            return Some(self.add_guest_hashes(line));
        };
        let parameters = self.parameters_of(name);
        self.arguments(scope, name, parameters.as_deref(), arguments)?;
        if self.open.contains(&own) {
            self.errors
                .add(name, "a tree cannot contain itself: use `repeat<..>` to go round again");
        } else if self.is_writing_out() {
            let variables =
                arguments.iter().map(|argument| scope.variables[argument.variable()?.variable]);
            self.open.push(own);
            let sums = self.add_tree(&self.defined.trees[own], variables.collect(), level);
            self.open.pop();
            return Some(sums);
        }
        None
    }
}
