//! Each node of a checked tree as a node of the program and a row of the shape.
#![allow(clippy::cast_possible_truncation)] // The limits here bound every count.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use bt_compiler::files::NamedTree;
use bt_compiler::tree::{Need, NodeId};
use bt_kinds::{Nesting, Operand as Written};

use super::values::all;
use super::{Linker, Row, RowHashes, Scope, Sums, Variable};
use crate::dynamic::engine::{self, Operands, Positions};
use crate::files::Registry;
use crate::files::operand::Call;
use crate::inspect::Kind;
use crate::shape::Shape;
use crate::shape::table::Table;

// With subtrees written out, by which a short file could double in size at every line.
const MAX_NODES: usize = 1 << 16;
const MAX_LEVELS: usize = 256;

/// Where a node goes.
#[derive(Clone, Copy)]
pub(super) struct Position {
    parent: Option<u32>,
    level: usize,
    /// The lane's first node, which tells tasks that cannot run together and so share a slot.
    pub lane: usize,
}

impl<'f, R: Registry> Linker<'f, R> {
    pub(super) fn add_root(&mut self, named: &'f NamedTree) -> Sums {
        let parameters = named.parameters.iter().map(|parameter| {
            Some(Variable { own_type: self.known_type(&parameter.rust_type)?, slot: 0 })
        });
        let parameters = parameters.collect();
        self.add_tree(named, parameters, Position { parent: None, level: 1, lane: 0 })
    }

    fn add_tree(
        &mut self,
        named: &'f NamedTree,
        mut variables: Vec<Option<Variable>>,
        position: Position,
    ) -> Sums {
        variables.resize(named.tree.variables.len(), None);
        let (sums, hashes) = named.tree.hashes();
        let mut scope = Scope { tree: &named.tree, variables, hashes, subtrees: Vec::new() };
        self.add(&mut scope, 0, position);
        Sums::Own(sums, scope.subtrees)
    }

    fn add(&mut self, scope: &mut Scope<'f>, id: NodeId, position: Position) {
        let (tree, index, number) = (scope.tree, self.nodes.len(), self.rows.len() as u32);
        let written = &tree[id];
        if self.rows.len() >= MAX_NODES || position.level > MAX_LEVELS {
            if self.errors.0.is_empty() {
                let message = format!(
                    "with its subtrees, a loaded tree has at most {MAX_NODES} nodes and {MAX_LEVELS} levels, and this is one more"
                );
                self.errors.add(&written.span, message);
            }
            return;
        }
        let kind = written.kind;
        let is_constant = self.is_constant(tree, id);
        self.rows.push(Row {
            hashes: RowHashes::Own(core::array::from_fn(|byte| scope.hashes[id * 8 + byte])),
            kind,
            is_constant,
            parent: position.parent,
            size: 1,
            text: written.text(tree.parameter(id)),
            file: None,
            line: written.span.start().line as u32,
        });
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
        let mut node = engine::Node::new(kind, number, Call::None);
        node.operands = self.operands(scope, id).map(Box::new);
        if is_constant {
            node.positions = Positions::Kept;
        }
        self.nodes.push(node);
        let below = Position { parent: Some(number), level: position.level + 1, ..position };
        if kind == Kind::Subtree {
            let sums = self.add_subtree(scope, id, below);
            scope.subtrees.extend(sums);
        } else {
            self.nodes[index].call = self.call(scope, id, position).unwrap_or_default();
        }
        for &child in &written.children {
            let is_lane = written.kind.facts().nesting == Nesting::Concurrent;
            let lane = if is_lane { self.nodes.len() } else { position.lane };
            self.add(scope, child, Position { lane, ..below });
        }
        self.nodes[index].end = self.nodes.len() as u32;
        self.rows[number as usize].size = self.rows.len() as u32 - number;
    }

    /// The numbers that the engine reads, if the node has any.
    fn operands(&mut self, scope: &Scope<'_>, id: NodeId) -> Option<Operands<Call>> {
        let (written, mut own) = (&scope.tree[id], Operands::default());
        let children = written.children.iter().map(|&child| &scope.tree[child]);
        own.arms =
            children.clone().filter_map(|child| self.number(scope, child.arm_value()?)).collect();
        match (written.operand(), written.value()) {
            (
                Written::Duration | Written::Count | Written::OptionalCount | Written::Quorum,
                Some(value),
            ) => {
                own.value = self.number(scope, value.bounds().map_or(value, |[low, _]| low));
                own.high = value.bounds().and_then(|[_, high]| self.number(scope, high));
            }
            (Written::Matched, Some(value)) => {
                let (value, matched) = self.typed(scope, value)?;
                let cases = all(children.map(|child| match child.arm.as_ref()? {
                    bt_compiler::tree::Arm::Pattern(pattern) => self.case(pattern, matched),
                    bt_compiler::tree::Arm::Value(_) => None,
                }))?;
                own.value = Some(engine::Value::Read(Call::Switch { value, cases }));
            }
            _ => {}
        }
        Some(own).filter(|own| own.value.is_some() || !own.arms.is_empty())
    }

    /// Fills in the last node, and adds what is below it. A tree of the file hides a registered one.
    fn add_subtree(&mut self, scope: &Scope<'_>, id: NodeId, below: Position) -> Option<Sums> {
        let written = &scope.tree[id];
        let (name, arguments) = (
            written.operands.rust_type.as_ref()?,
            written.value().map_or(&[][..], |all| &all.arguments),
        );
        let Some(own) = self.own_tree(name) else {
            let (call, entry) =
                self.entry_call(scope, written, crate::files::registry::Role::Subtree, None)?;
            let (table, may_protect) = entry.guest?;
            self.guests.push((self.slots - 1, entry.own_type));
            let node = self.nodes.last_mut()?;
            (node.call, node.is_guest, node.may_protect) = (call, true, may_protect);
            self.add_table(table, entry.own_type);
            return Some(Sums::Guest(entry.own_type));
        };
        let parameters = self.parameters_of(name);
        self.arguments(scope, name, parameters.as_deref(), arguments)?;
        if self.open.contains(&own) {
            self.errors
                .add(name, "a tree cannot contain itself: use `repeat<..>` to go round again");
        } else if self.expands {
            let variables =
                arguments.iter().map(|argument| scope.variables[argument.variable()?.variable]);
            self.open.push(own);
            let sums = self.add_tree(&self.trees[own], variables.collect(), below);
            self.open.pop();
            return Some(sums);
        }
        None
    }

    /// Adds the shape of a compiled subtree below the last row.
    fn add_table(&mut self, table: &'static Table, own_type: usize) {
        let base = self.rows.len() as u32;
        self.rows.extend((0..table.describe(0).size).map(|id| (id, table.describe(id))).map(
            |(id, inner)| Row {
                hashes: RowHashes::Guest { own_type, id },
                kind: inner.kind,
                is_constant: inner.is_constant,
                parent: Some(inner.parent.map_or(base - 1, |parent| base + parent)),
                size: inner.size,
                text: [inner.label, inner.name, inner.parameter, inner.arm].map(String::from),
                file: Some(inner.file),
                line: inner.line,
            },
        ));
    }
}
