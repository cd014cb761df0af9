//! How the families of nodes declare their regions, places and fields.

use std::ops::Range;
use std::{iter, mem};

use super::builder::{Builder, Flow};
use crate::ir::{
    Check, Content, Expr, Field, FieldId, FieldType, Halting, Memory, Op, Place, Region, RegionId,
    Storage,
};
use crate::tree::NodeId;

impl<'t> Builder<'t> {
    /// Adds a region of `nodes`, whose tick `write` writes.
    pub fn region(
        &mut self,
        nodes: Range<NodeId>,
        write: impl FnOnce(&mut Self, Flow),
    ) -> RegionId {
        let outer = mem::replace(&mut self.region, self.layout.regions.len());
        let next = |&top: &NodeId| Some(self.tree[top].end).filter(|&next| next < nodes.end);
        let protected = self.protection(iter::successors(Some(nodes.start), next));
        let borrows = self.tree.borrows(nodes.clone());
        self.layout.regions.push(Region { nodes, borrows, protected, ..Region::default() });
        self.layout.regions[self.region].tick = self.code(write);
        self.layout.regions[self.region].places.reverse();
        mem::replace(&mut self.region, outer)
    }

    /// Makes the node a place, which must be done before its children are lowered.
    pub fn place(&mut self, node: NodeId, data: Option<Content>) -> &mut Place<'t> {
        let (places, halting) = (&mut self.layout.regions[self.region].places, Halting::Report);
        places.push(Place {
            node,
            slots: Vec::new(),
            data,
            halt_inside: None,
            halt: None,
            halting,
            bank: None,
        });
        let last = places.len() - 1;
        &mut places[last]
    }

    /// A field that lasts while the node runs. A pass gives it its slot.
    pub fn run_field(
        &mut self,
        node: NodeId,
        value_type: FieldType,
        record: &'static str,
    ) -> FieldId {
        self.field(node, value_type, Storage::Slot(0), record)
    }

    /// Makes the node a place that holds a field.
    pub fn place_field(
        &mut self,
        node: NodeId,
        value_type: FieldType,
        record: &'static str,
    ) -> FieldId {
        let field = self.field(node, value_type, Storage::Place { copy: None }, record);
        self.place(node, Some(Content::Field(field)));
        field
    }

    /// A field that lasts until `reset`.
    pub fn kept_field(
        &mut self,
        node: NodeId,
        value_type: FieldType,
        record: &'static str,
    ) -> FieldId {
        let field = self.field(node, value_type, Storage::Memory, record);
        remember(self.memory(), Content::Field(field));
        field
    }

    pub fn field(
        &mut self,
        node: NodeId,
        value_type: FieldType,
        storage: Storage,
        record: &'static str,
    ) -> FieldId {
        let marks_place = matches!(storage, Storage::Place { .. });
        self.layout.fields.push(Field {
            node,
            value_type,
            storage,
            record,
            marks_place,
            check: None,
        });
        self.layout.fields.len() - 1
    }

    pub fn check(&mut self, field: FieldId, check: Check<'t>) {
        self.layout.fields[field].check = Some(check);
    }

    pub fn set(&mut self, field: FieldId, value: Expr<'t>) {
        self.op(Op::Set { target: Expr::Field(field), value });
    }

    pub fn memory(&mut self) -> &mut Memory<'t> {
        &mut self.layout.regions[self.region].memory
    }
}

/// Adds a member that `reset` clears.
pub fn remember(memory: &mut Memory<'_>, content: Content) {
    memory.contents.push(content);
    memory.reset.push(Op::Reset(content));
}
