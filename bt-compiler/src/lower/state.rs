//! How the families of nodes declare their regions, places and fields.

use std::mem;
use std::ops::Range;

use super::builder::{Builder, Flow};
use crate::ir::{
    Check, Content, Field, FieldId, FieldType, Halting, Mark, Place, PlaceId, Region, RegionId,
};
use crate::tree::NodeId;

impl<'t> Builder<'t> {
    /// Adds a region of `nodes` with a function of its own, which `write` writes.
    pub fn called_region(
        &mut self,
        group: Option<PlaceId>,
        nodes: Range<NodeId>,
        write: impl FnOnce(&mut Self, Flow),
    ) -> RegionId {
        let (owner, borrows) = (self.layout.regions.len(), self.tree.borrows(nodes.clone()));
        self.region(Region { nodes, group, owner, borrows, ..Region::default() }, |this| {
            this.layout.regions[owner].tick = this.function(write);
        });
        if let Some(group) = group {
            self.layout.places[group].memory.push(Content::Lane(owner));
        }
        owner
    }

    /// Adds a lane to the place, whose code `write` writes into the current function.
    pub fn lane(&mut self, group: PlaceId, child: NodeId, write: impl FnOnce(&mut Self)) {
        let (nodes, owner) = (self.tree.branch(child), self.layout.regions[self.region].owner);
        self.region(Region { nodes, group: Some(group), owner, ..Region::default() }, write);
    }

    fn region(&mut self, region: Region<'t>, write: impl FnOnce(&mut Self)) {
        let id = self.layout.regions.len();
        if let Some(group) = region.group {
            self.layout.places[group].lanes.push(id);
        }
        let protected = self.protection_of_region(&region.nodes);
        self.layout.regions.push(Region { protected, ..region });
        let outer = mem::replace(&mut self.region, id);
        // The group tells the nodes around it whether a lane was protected.
        let steps = mem::take(&mut self.draft.steps);
        write(self);
        (self.region, self.draft.steps) = (outer, steps);
        for (number, &place) in (1..).zip(self.layout.regions[id].places.iter().rev()) {
            self.layout.places[place].number = number;
        }
    }

    /// Adds a place of the node that is being lowered.
    pub fn place(&mut self, mark: Mark, flow: Flow) -> PlaceId {
        let place = self.new_place(self.node, mark, flow);
        self.unnumbered.push(place);
        place
    }

    /// Adds a place outside the range of its node, after all that the region has so far.
    pub fn place_beside(&mut self, node: NodeId, mark: Mark, flow: Flow) -> PlaceId {
        let place = self.new_place(node, mark, flow);
        self.layout.regions[self.region].places.push(place);
        place
    }

    fn new_place(&mut self, node: NodeId, mark: Mark, flow: Flow) -> PlaceId {
        if flow.rivals != Halting::Nothing {
            self.mark_halts_in(flow.scope);
        }
        if let Some(scope) = flow.scope {
            self.layout.places[scope].is_scope = true;
        }
        self.layout.places.push(Place {
            node,
            region: self.region,
            number: 0,
            mark,
            scope: flow.scope,
            is_scope: false,
            outlasts_halts: false,
            data: Vec::new(),
            lanes: Vec::new(),
            memory: Vec::new(),
            rivals: flow.rivals,
            halt: Vec::new(),
            report: None,
            checks: Vec::new(),
            bank: None,
        });
        self.layout.places.len() - 1
    }

    pub fn mark_halts_in(&mut self, scope: Option<PlaceId>) {
        if let Some(scope) = scope {
            self.layout.places[scope].outlasts_halts = true;
        }
    }

    pub fn hold(&mut self, place: PlaceId, content: Content) {
        self.layout.places[place].data.push(content);
    }

    /// A field that lasts while the place, or one inside it, runs.
    pub fn run_field(
        &mut self,
        place: PlaceId,
        value_type: FieldType,
        record: &'static str,
    ) -> FieldId {
        let field = self.field(value_type, record);
        self.layout.fields[field].place = Some(place);
        self.hold(place, Content::Field(field));
        field
    }

    /// A field that lasts until `reset`.
    pub fn kept_field(&mut self, value_type: FieldType, record: &'static str) -> FieldId {
        let field = self.field(value_type, record);
        self.memory().push(Content::Field(field));
        field
    }

    /// A field that lasts until `reset`, or until a variable around its node ends.
    pub fn position_field(&mut self, value_type: FieldType, record: &'static str) -> FieldId {
        let field = self.kept_field(value_type, record);
        self.layout.fields[field].is_scoped = true;
        field
    }

    pub fn field(&mut self, value_type: FieldType, record: &'static str) -> FieldId {
        let node = self.node;
        let field = Field { node, value_type, place: None, is_scoped: false, record, check: None };
        self.layout.fields.push(field);
        self.layout.fields.len() - 1
    }

    pub fn check(&mut self, field: FieldId, check: Check<'t>) {
        self.layout.fields[field].check = Some(check);
    }

    pub fn memory(&mut self) -> &mut Vec<Content> {
        let owner = self.layout.regions[self.region].owner;
        &mut self.layout.regions[owner].memory
    }
}

impl Flow {
    /// For what is inside the scope.
    pub fn inside(mut self, scope: PlaceId) -> Self {
        (self.scope, self.rivals) = (Some(scope), Halting::Nothing);
        self
    }
}
