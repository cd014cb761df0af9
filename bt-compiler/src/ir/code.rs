//! Operations, in blocks that jump forward to one another.

use std::ops::Range;

use super::{Content, FieldId, GroupId, Halting, RegionId};
use crate::tree::{Finished, NodeId, Value};

#[derive(Default)]
pub struct Code<'t> {
    pub blocks: Vec<Block<'t>>,
    /// The blocks of each function that it is spread over. One leaves by calling a later one.
    pub parts: Vec<Range<usize>>,
}

pub struct Block<'t> {
    /// The node that a jump to this block leaves, after which its label is named.
    pub follows: NodeId,
    pub ops: Vec<Op<'t>>,
    pub exit: Exit<'t>,
    /// It is written at the one jump that leads to it, and needs no label.
    pub is_inlined: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Target {
    Block(usize),
    /// Ends the tick of the region or group.
    Finish(Finished),
}

pub enum Exit<'t> {
    Jump(Target),
    Branch {
        condition: Expr<'t>,
        yes: Target,
        no: Target,
    },
    Status {
        status: Expr<'t>,
        success: Target,
        failure: Target,
        running: Target,
    },
    Switch {
        index: Expr<'t>,
        ways: Vec<Target>,
        otherwise: Target,
    },
    /// Goes by the running place.
    Resume {
        ways: Vec<Way>,
        otherwise: Target,
        /// It has a row for every place of the region, and so needs no bounds check.
        is_full_table: bool,
    },
    /// Ends the tick with Running at the node.
    Pause(NodeId),
}

pub struct Way {
    /// It is taken if the place of one of these runs.
    pub nodes: Range<NodeId>,
    pub target: Target,
}

/// The places of a region at which it must be left running.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Protected {
    pub always: Vec<Range<NodeId>>,
    /// Subtrees and groups, which are asked.
    pub if_inside: Vec<Range<NodeId>>,
}

#[derive(Clone)]
pub enum Op<'t> {
    /// Tells an observer that the tick is at the node.
    Enter(NodeId),
    /// Tells an observer the node's answer; `None` is Running.
    Report(NodeId, Option<Finished>),
    /// Declares a local, for the rest of the block.
    Let(&'static str, Expr<'t>),
    Set {
        target: Expr<'t>,
        value: Expr<'t>,
    },
    Do(Expr<'t>),
    If(Expr<'t>, Vec<Op<'t>>),
    /// Makes a field of a run usable: as it was if its node runs, or else set to `fresh`.
    Open {
        field: FieldId,
        fresh: Expr<'t>,
    },
    /// The same for a node that is known to be running.
    Reopen(FieldId),
    /// Reopens the one of `timers` whose node runs, and sets `elapsed` from it. They share a slot.
    ReadTimer {
        timers: Vec<FieldId>,
        elapsed: FieldId,
        if_idle: Vec<Op<'t>>,
    },
    /// Halts the running place if it is that of one of `nodes`, and not of `except`.
    Halt {
        nodes: Range<NodeId>,
        except: Range<NodeId>,
        halting: Halting,
    },
    /// Halts what the node displaces, and makes it the running place.
    TakeOver(NodeId),
    /// Makes the node the running place before it has answered, if the home allows that.
    RecordEarly(NodeId),
    /// A `TakeOver` for the homes that do not.
    RecordLate(NodeId),
    /// Halts the regions in a subtree or a group.
    HaltInside(Content),
    /// Calls the `halt` of the task or control in the field.
    HaltTask(FieldId),
    HaltControl(FieldId),
    /// Runs the `end` of a group that is being halted.
    End(GroupId),
    /// Makes a member of the memory as good as new.
    Reset(Content),
    /// Has a member of the memory forget what lasts only as long as the variables around it.
    EndScope(Content),
}

#[derive(Clone)]
pub enum Expr<'t> {
    Number(usize),
    Bool(bool),
    Status(Finished),
    Running,
    Local(&'static str),
    Field(FieldId),
    /// A reference to the state of a lane.
    Lane(RegionId),
    /// Evaluates the user's code. A duration comes as a `Period`.
    Value(NodeId, &'t Value),
    /// The same for a value that takes an index.
    Item {
        read: Box<Expr<'t>>,
        index: Box<Expr<'t>>,
    },
    /// A tuple of clones of the variables that the node uses.
    Clones(NodeId),
    Now,
    /// What hears the tick.
    Watch,
    /// Draws a number.
    Draw,
    /// A closure that evaluates this.
    Later(Box<Expr<'t>>),
    /// Evaluates `value`, as the local `status`, again and again while `goes_on` holds.
    Loop {
        value: Box<Expr<'t>>,
        goes_on: Box<Expr<'t>>,
    },
    IsProtected(Protected),
    /// Whether the place of a node in one of the ranges runs.
    IsRunning(Vec<Range<NodeId>>),
    /// A function of the runtime's `machine`, by its path.
    Call(&'static str, Vec<Expr<'t>>),
    Array(Vec<Expr<'t>>),
    Borrow(Box<Expr<'t>>),
    /// Whether all of these hold. It stops at the first that does not.
    All(Vec<Expr<'t>>),
    Not(Box<Expr<'t>>),
    /// Starts the task if it is idle, with the value of `make`, and ticks it.
    TickTask {
        field: FieldId,
        make: Box<Expr<'t>>,
    },
    /// Ticks a subtree, a group or a lane.
    Tick(Content),
    /// Ticks the lane of a node that declares a variable, and then tells an observer its value.
    Showing(NodeId, Content),
    /// Lets the control in the field tick the lanes of its group.
    TickControl {
        group: GroupId,
        field: FieldId,
        make: Box<Expr<'t>>,
    },
}

impl Expr<'_> {
    pub fn call<const N: usize>(function: &'static str, arguments: [Self; N]) -> Self {
        Self::Call(function, arguments.into())
    }

    /// `&mut self`
    pub fn borrowed(self) -> Self {
        Self::Borrow(Box::new(self))
    }

    pub fn and(self, other: Self) -> Self {
        Self::All(vec![self, other])
    }

    pub fn later(self) -> Self {
        Self::Later(Box::new(self))
    }

    pub fn negated(self) -> Self {
        Self::Not(Box::new(self))
    }
}

impl Exit<'_> {
    pub fn targets_mut(&mut self) -> Vec<&mut Target> {
        match self {
            Self::Jump(target) => vec![target],
            Self::Branch { yes, no, .. } => vec![yes, no],
            Self::Status { success, failure, running, .. } => vec![success, failure, running],
            Self::Switch { ways, otherwise, .. } => ways.iter_mut().chain([otherwise]).collect(),
            Self::Resume { ways, otherwise, .. } => {
                ways.iter_mut().map(|way| &mut way.target).chain([otherwise]).collect()
            }
            Self::Pause(_) => Vec::new(),
        }
    }
}

impl Code<'_> {
    pub fn part_of(&self, block: usize) -> usize {
        self.parts.partition_point(|part| part.end <= block)
    }
}
