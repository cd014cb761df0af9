//! The intermediate form: a tree's state, and the operations of its tick, halt and reset.
//!
//! It is all that the generator needs, and it names no kind of node.
//! `docs/reference/architecture.md` explains regions, places, scopes and lanes.

mod code;
mod field;
mod place;
#[cfg(test)]
mod print;

use std::iter;
use std::ops::Range;

pub use code::{Block, Code, Exit, Expr, Op, Protected, Staged, Target, Way};
pub use field::{Check, Field, FieldType, Width};
pub use place::{Halting, Mark, Place, Places};

use crate::tree::{Borrow, NodeId, Tree};

pub type PlaceId = usize;
pub type RegionId = usize;
pub type FieldId = usize;

pub struct Layout<'t> {
    pub tree: &'t Tree,
    /// The root's is the first, and a lane comes after the region that holds it.
    pub regions: Vec<Region<'t>>,
    pub places: Vec<Place<'t>>,
    pub fields: Vec<Field<'t>>,
    /// For each node.
    pub placements: Vec<Placement>,
    /// For each variable that a node declares, the field that holds it.
    pub variables: Vec<Option<FieldId>>,
}

#[derive(Clone, Default)]
pub struct Placement {
    pub region: RegionId,
    /// Its own places and those of its descendants, as indices into those of the region.
    pub places: Range<usize>,
}

/// A member of a state or of a memory.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Content {
    Field(FieldId),
    Subtree(NodeId),
    /// All the lanes of a place.
    Lanes(PlaceId),
    Lane(RegionId),
}

#[derive(Default)]
pub struct Region<'t> {
    /// Its own nodes, and those of the lanes below it.
    pub nodes: Range<NodeId>,
    /// The place of which it is a lane.
    pub group: Option<PlaceId>,
    /// The region whose function ticks it, and whose memory it uses. It may be itself.
    pub owner: RegionId,
    /// Children before their parents and from left to right, which is by falling numbers.
    pub places: Vec<PlaceId>,
    /// In a large region, how many enums the data of the places is spread over.
    pub banks: Option<usize>,
    /// The rest is only for a region that is its own owner.
    pub tick: Code<'t>,
    /// What outlasts a run.
    pub memory: Vec<Content>,
    /// The variables from outside that its tick needs.
    pub borrows: Vec<Borrow>,
    /// A field of its group that its tick works on.
    pub shared: Option<FieldId>,
    /// Whether each call ticks the one of its top nodes that the local `child` names. Any other may
    /// be running meanwhile, an earlier one too, and goes on running if this one finishes.
    pub is_unordered: bool,
    /// For `State::is_protected`, if it ever is.
    pub protected: Option<Protected>,
}

impl<'t> Layout<'t> {
    /// The numbers of the places, in their region.
    pub fn numbers(&self, places: &Places) -> Range<usize> {
        let nodes = match places {
            Places::One(place) => {
                return self.places[*place].number..self.places[*place].number + 1;
            }
            Places::Of(nodes) => nodes,
        };
        let siblings = &self.tree[self.tree[nodes.start].parent].children;
        let last = match siblings.partition_point(|&sibling| sibling < nodes.end) {
            count @ 1.. if nodes.start > 0 => siblings[count - 1],
            _ => 0,
        };
        let (first, last) = (&self.placements[nodes.start], &self.placements[last]);
        let after = self.regions[first.region].places.len() + 1;
        after - last.places.end..after - first.places.start
    }

    pub fn region_of(&self, places: &Places) -> RegionId {
        match places {
            Places::One(place) => self.places[*place].region,
            Places::Of(nodes) => self.placements[nodes.start].region,
        }
    }

    pub fn contains(&self, places: &Places, place: PlaceId) -> bool {
        let place = &self.places[place];
        self.region_of(places) == place.region && self.numbers(places).contains(&place.number)
    }

    pub fn places_of(&self, region: RegionId) -> impl Iterator<Item = (PlaceId, &Place<'t>)> {
        self.regions[region].places.iter().map(|&id| (id, &self.places[id]))
    }

    /// The place, and if it is a scope all those inside it.
    pub fn holders(&self, id: PlaceId) -> &[PlaceId] {
        let place = &self.places[id];
        let all = &self.regions[place.region].places;
        let own = all.len() - place.number;
        &all[if place.is_scope { self.placements[place.node].places.start } else { own }..=own]
    }

    /// Whether the content is a field that holds a value of the user's.
    pub fn is_users(&self, content: Content) -> bool {
        content.field().is_some_and(|field| self.fields[field].value_type.is_users())
    }

    /// The place, and then the scopes around it.
    pub fn path(&self, place: PlaceId) -> impl Iterator<Item = PlaceId> {
        iter::successors(Some(place), |&place| self.places[place].scope)
    }

    /// All that the state holds at the place: the data of its scopes, outermost first, and its own.
    pub fn held_at(&self, place: PlaceId) -> Vec<Content> {
        let path: Vec<_> = self.path(place).collect();
        path.iter().rev().flat_map(|&place| self.places[place].data.iter().copied()).collect()
    }

    /// The number of the place that is left once the scope is idle inside.
    pub fn number_of(&self, scope: Option<PlaceId>) -> usize {
        scope.map_or(0, |scope| self.places[scope].number)
    }

    /// The numbers of the places that may be running when this one starts.
    pub fn rivals_of(&self, id: PlaceId) -> Range<usize> {
        let place = &self.places[id];
        let region = &self.regions[place.region];
        let has_earlier = region.is_unordered && place.scope.is_none();
        self.number_of(place.scope) + 1..if has_earlier {
            region.places.len() + 1
        } else {
            place.number
        }
    }

    pub fn node_of(&self, content: Content) -> NodeId {
        match content {
            Content::Field(field) => self.fields[field].node,
            Content::Subtree(node) => node,
            Content::Lanes(place) => self.places[place].node,
            Content::Lane(region) => self.regions[region].nodes.start,
        }
    }

    /// The members of a memory that is itself a member of another.
    pub fn memory_in(&self, content: Content) -> &[Content] {
        match content {
            Content::Field(_) | Content::Subtree(_) => &[],
            Content::Lanes(place) => &self.places[place].memory,
            Content::Lane(region) => &self.regions[region].memory,
        }
    }

    /// Whether some of it may last only as long as the variables around it.
    pub fn is_scoped(&self, member: Content) -> bool {
        match member {
            Content::Field(field) => self.fields[field].is_scoped,
            Content::Subtree(_) => true,
            Content::Lanes(_) | Content::Lane(_) => {
                self.memory_in(member).iter().any(|&inner| self.is_scoped(inner))
            }
        }
    }
}

impl Content {
    pub fn field(self) -> Option<FieldId> {
        if let Self::Field(field) = self { Some(field) } else { None }
    }
}
