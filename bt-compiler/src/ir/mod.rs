//! The intermediate form: a tree's state, and the operations of its tick, halt and reset.
//!
//! It is all that the generator needs, and it names no kind of node. A tree is cut into *regions*,
//! in each of which one leaf runs at a time. A *place* is a node at which a region can be left
//! running. Places are numbered from the last to the first, so whether a branch runs is a test of one
//! number against a range. A *group* is a place that holds further regions, its *lanes*.

mod code;
mod field;
mod print;

use std::ops::Range;

pub use code::{Block, Code, Exit, Expr, Op, Protected, Target, Way};
pub use field::{Check, Field, FieldType, Slot, Storage, Width};

use crate::tree::{Borrow, Finished, NodeId, Tree};

/// From 1, since 0 stands for an idle region. Earlier nodes have higher numbers, so that one
/// comparison tells that neither a node nor any before it runs.
pub type PlaceId = usize;
pub type RegionId = usize;
pub type GroupId = usize;
pub type FieldId = usize;

pub struct Layout<'t> {
    pub tree: &'t Tree,
    /// The root's is the first.
    pub regions: Vec<Region<'t>>,
    pub groups: Vec<Group<'t>>,
    pub fields: Vec<Field<'t>>,
    /// For each node.
    pub placements: Vec<Placement>,
}

#[derive(Clone, Default)]
pub struct Placement {
    pub region: RegionId,
    /// The later siblings that may be running when the node is ticked.
    pub rivals: Range<NodeId>,
    /// What it takes to halt its rivals, and those of its ancestors in the region.
    pub displaces: Halting,
}

/// What it takes to halt some places.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Halting {
    /// There are none.
    #[default]
    Nothing,
    /// Only an observer would notice.
    Report,
    /// It may call the user's code.
    Hooks,
}

/// A member of a state or of a memory.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Content {
    Field(FieldId),
    Subtree(NodeId),
    Group(GroupId),
    Lane(RegionId),
}

/// What outlasts a run.
#[derive(Default)]
pub struct Memory<'t> {
    pub contents: Vec<Content>,
    pub reset: Vec<Op<'t>>,
    /// Runs when a variable around it ends.
    pub end_scope: Vec<Op<'t>>,
}

#[derive(Default)]
pub struct Region<'t> {
    /// Its own nodes, and those of the lanes below it.
    pub nodes: Range<NodeId>,
    /// By their numbers.
    pub places: Vec<Place<'t>>,
    pub slots: Vec<Slot>,
    pub memory: Memory<'t>,
    /// Once it has finished, two more places after the last tell how.
    pub keeps_result: bool,
    /// It is the `opener` of its group.
    pub is_opener: bool,
    pub tick: Code<'t>,
    /// The variables from outside that its tick needs.
    pub borrows: Vec<Borrow>,
    /// A field of its group that its tick works on.
    pub shared: Option<FieldId>,
    pub protected: Option<Protected>,
    /// In a large region, how many enums the data of the places is spread over.
    pub banks: Option<usize>,
}

pub struct Place<'t> {
    pub node: NodeId,
    /// The slots that it holds before its data: its own and its ancestors', outermost first.
    pub slots: Vec<usize>,
    pub data: Option<Content>,
    /// Halts the regions in the data. If a hook panics, the place stays, to be halted again.
    pub halt_inside: Option<Op<'t>>,
    /// Comes second, and at most once: the data is dropped even if it panics.
    pub halt: Option<Op<'t>>,
    pub halting: Halting,
    pub bank: Option<usize>,
}

#[derive(Default)]
pub struct Group<'t> {
    pub node: NodeId,
    /// What it holds while it runs.
    pub data: Vec<Content>,
    pub memory: Memory<'t>,
    pub start: Option<Start<'t>>,
    /// Whether it halts what it displaces before it starts, as a task does.
    pub makes_way: bool,
    /// Its first lane, if that starts the group, as a subtree's first leaf starts the subtree.
    pub opener: Option<RegionId>,
    /// Whether a run calls code of the user's that may change the context.
    pub has_effect: bool,
    /// The variables from outside that its start and its tick need.
    pub borrows: Vec<Borrow>,
    /// Declares the locals of `tick`.
    pub prologue: Vec<Op<'t>>,
    pub tick: Code<'t>,
    /// After the lanes have been halted, whether the node has finished or is being halted.
    pub end: Vec<Op<'t>>,
    /// What holds of its lanes between ticks, which a save must not break.
    pub checks: Vec<Check<'t>>,
}

/// The field that a group is given when it starts. Its other members begin idle.
pub struct Start<'t> {
    pub field: FieldId,
    pub value: Expr<'t>,
    /// If this is given, the value is an `Option`, and `None` ends the node with this result.
    pub when_empty: Option<Finished>,
}

impl<'t> Layout<'t> {
    pub fn region_of(&self, node: NodeId) -> &Region<'t> {
        &self.regions[self.placements[node].region]
    }

    /// The number of a node that is a place.
    pub fn place_id(&self, node: NodeId) -> PlaceId {
        self.places_below(node).end - 1
    }

    pub fn place(&self, node: NodeId) -> &Place<'t> {
        &self.region_of(node).places[self.place_id(node) - 1]
    }

    /// The node's own place and those of its descendants in the same region.
    pub fn places_below(&self, node: NodeId) -> Range<PlaceId> {
        self.region_of(node).places_in(&self.tree.branch(node))
    }

    /// Whether it may hold the nodes above it.
    pub fn may_protect(&self, content: Content) -> bool {
        match content {
            Content::Field(_) => false,
            Content::Subtree(_) => true,
            Content::Group(group) => {
                self.groups[group].data.iter().any(|&inner| self.may_protect(inner))
            }
            Content::Lane(region) => self.regions[region].protected.is_some(),
        }
    }

    pub fn node_of(&self, content: Content) -> NodeId {
        match content {
            Content::Field(field) => self.fields[field].node,
            Content::Subtree(node) => node,
            Content::Group(group) => self.groups[group].node,
            Content::Lane(region) => self.regions[region].nodes.start,
        }
    }
}

impl Region<'_> {
    pub fn places_in(&self, nodes: &Range<NodeId>) -> Range<PlaceId> {
        let first_before = |node| self.places.partition_point(|place| place.node >= node) + 1;
        first_before(nodes.end)..first_before(nodes.start)
    }

    pub fn halting(&self, nodes: &Range<NodeId>) -> Halting {
        let mut halting = Halting::Nothing;
        for place in self.places_in(nodes) {
            halting = halting.max(self.places[place - 1].halting);
            if halting == Halting::Hooks {
                break;
            }
        }
        halting
    }

    /// The highest number that its place can have.
    pub fn last_place(&self) -> PlaceId {
        self.places.len() + if self.keeps_result { 2 } else { 0 }
    }

    pub fn stores_slots(&self) -> bool {
        self.places.iter().any(|place| !place.slots.is_empty())
    }

    /// Left to itself, rustc hides the number of the place in that of a lane, so that telling
    /// places apart takes decoding, and puts one slot at different offsets in different places.
    pub fn needs_fixed_layout(&self) -> bool {
        let has_lanes = |place: &Place<'_>| matches!(place.data, Some(Content::Group(_)));
        self.places.len() > 1 && (self.places.iter().any(has_lanes) || self.stores_slots())
    }
}

impl Group<'_> {
    pub fn lanes(&self) -> impl Iterator<Item = RegionId> {
        let lane = |content: &Content| match *content {
            Content::Lane(region) => Some(region),
            Content::Field(_) | Content::Subtree(_) | Content::Group(_) => None,
        };
        self.data.iter().filter_map(lane)
    }
}

impl Place<'_> {
    /// Whether its number is all that there is to it.
    pub fn is_plain(&self) -> bool {
        self.slots.is_empty() && self.data.is_none()
    }

    /// The subtree or group that it holds.
    pub fn inside(&self) -> Option<Content> {
        self.data.filter(|data| data.field().is_none())
    }
}

impl Content {
    pub fn field(self) -> Option<FieldId> {
        if let Self::Field(field) = self { Some(field) } else { None }
    }
}
