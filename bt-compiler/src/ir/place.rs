//! The states that a region can be in.

use std::ops::Range;

use bt_kinds::Finished;

use super::{Check, Content, Op, PlaceId, RegionId};
use crate::tree::NodeId;

pub struct Place<'t> {
    pub node: NodeId,
    pub region: RegionId,
    /// From 1, since 0 stands for an idle region. Earlier nodes have higher numbers, and a scope
    /// a lower one than all inside it. So one comparison tells that a node, and all before it, idle.
    pub number: usize,
    pub mark: Mark,
    /// The innermost scope around it in its region.
    pub scope: Option<PlaceId>,
    /// Whether other places are inside it, each of which holds its data too.
    pub is_scope: bool,
    /// Whether it is a scope that outlasts some halts of what is inside it.
    pub outlasts_halts: bool,
    pub data: Vec<Content>,
    pub lanes: Vec<RegionId>,
    /// If its lanes have functions of their own, what outlasts their runs.
    pub memory: Vec<Content>,
    /// What it takes to halt the later places of its scope that may be running when it starts.
    pub rivals: Halting,
    /// Halts it and leaves it. Empty if leaving is all that it takes.
    pub halt: Vec<Op<'t>>,
    /// What an observer hears of it when a tick ends inside it.
    pub report: Option<Op<'t>>,
    /// What holds of it between ticks, which a save must not break.
    pub checks: Vec<Check<'t>>,
    pub bank: Option<usize>,
}

/// How a save tells that a place runs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mark {
    /// By the records of its data.
    ByData,
    /// By `Running`, but not while a place inside it runs.
    Innermost,
    /// By `Running`.
    Throughout,
    /// By `Ended`: the node is over, and its parent goes on at the next tick.
    Ended,
    /// By a record of its group: the lane has finished so.
    Result(Finished),
}

/// Some places of one region, whose numbers follow each other.
#[derive(Clone, Debug, PartialEq)]
pub enum Places {
    One(PlaceId),
    /// Those of one branch, or of several siblings in a row.
    Of(Range<NodeId>),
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

impl Place<'_> {
    /// Whether its number is all that there is to it.
    pub fn is_plain(&self) -> bool {
        self.scope.is_none() && self.data.is_empty()
    }

    pub fn is_result(&self) -> bool {
        matches!(self.mark, Mark::Result(_))
    }

    /// The subtree that the place holds, or each of its lanes.
    pub fn regions_inside(&self) -> Vec<Content> {
        let subtree = self.inside().filter(|_| self.lanes.is_empty());
        subtree.into_iter().chain(self.lanes.iter().copied().map(Content::Lane)).collect()
    }

    /// The subtree or the lanes that it holds.
    pub fn inside(&self) -> Option<Content> {
        self.data.last().copied().filter(|data| data.field().is_none())
    }
}
