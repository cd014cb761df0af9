//! Operations, in blocks that jump forward to one another.

use std::ops::Range;

use bt_kinds::Finished;

use super::{Content, FieldId, Halting, Layout, PlaceId, Places, RegionId};
use crate::tree::{NodeId, Value};

#[derive(Default)]
pub struct Code<'t> {
    pub blocks: Vec<Block<'t>>,
    /// The blocks of each function that it is spread over. One leaves by calling a later one.
    pub parts: Vec<Range<usize>>,
    /// How many of [`Expr::Flag`] and [`Expr::Tally`] it uses.
    pub flags: usize,
    pub tallies: usize,
}

#[derive(Clone)]
pub struct Block<'t> {
    /// The node whose code ends the block.
    pub node: NodeId,
    /// The node that a jump to this block leaves, after which its label is named.
    pub follows: NodeId,
    /// The innermost place whose lanes it is in the middle of ticking: see [`Op::Open`].
    pub group: Option<PlaceId>,
    /// As the block begins.
    pub staged: Staged,
    pub ops: Vec<Op<'t>>,
    pub exit: Exit<'t>,
    /// It is written at the one jump that leads to it, and needs no label.
    pub is_inlined: bool,
}

/// The places, outermost first, that have begun while a rival may still have the state. They are
/// of one region, their data is in locals, and all that is below them is known to have been idle.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Staged(pub Vec<PlaceId>);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Target {
    Block(usize),
    /// Ends the function with this result.
    Finish(Finished),
    /// Ends it with Running.
    Pause,
}

#[derive(Clone)]
pub enum Exit<'t> {
    Jump(Target),
    Branch {
        condition: Expr<'t>,
        yes: Target,
        no: Target,
    },
    /// If the option holds a value, does `then` with that as the local `value`.
    IfSome {
        option: Expr<'t>,
        then: Op<'t>,
        some: Target,
        none: Target,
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
    /// Goes by the running place of the region.
    Resume {
        region: RegionId,
        ways: Vec<Way>,
        otherwise: Target,
        /// It has a row for every place of the region, and so needs no bounds check.
        is_full_table: bool,
    },
}

#[derive(Clone)]
pub struct Way {
    pub places: Places,
    pub target: Target,
}

/// The places of a region at which it must be left running.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Protected {
    pub always: Vec<Places>,
    /// Those that hold a subtree or lanes, which are asked.
    pub if_inside: Vec<Places>,
}

#[derive(Clone)]
pub enum Op<'t> {
    /// Tells an observer that the tick is at the node.
    Reach(NodeId),
    /// Tells an observer the node's answer; `None` is Running.
    Report(NodeId, Option<Finished>),
    /// Tells an observer the node's variable, and with `pauses` that the node is Running.
    Show {
        node: NodeId,
        pauses: bool,
    },
    /// Declares a local, for the rest of the block.
    Let(&'static str, Expr<'t>),
    Set {
        target: Expr<'t>,
        value: Expr<'t>,
    },
    Do(Expr<'t>),
    If(Expr<'t>, Vec<Op<'t>>),
    /// Starts a place with values for its fields. If it has rivals, it is only staged.
    Begin(PlaceId, Vec<Expr<'t>>),
    /// Stages a place that runs: it is left, and its data kept.
    Restage(PlaceId),
    /// A `Begin` once its rivals have been halted.
    Enter(PlaceId, Vec<Expr<'t>>),
    /// Halts the rivals of the places that are staged in the region, and enters those.
    Commit(RegionId),
    /// Halts what the place displaces in its region, and enters it unless it runs. It has no data.
    TakeOver(PlaceId),
    /// Halts all that the place displaces, in the regions around it too.
    MakeWay(PlaceId),
    /// Drops the data of a place that runs, and goes back to its scope.
    Leave(PlaceId),
    /// The same after the operations, even if they panic, so that no hook is called twice.
    LeaveAfter(PlaceId, Vec<Op<'t>>),
    /// Halts what runs among the places, and not among `except`, which are all inside `scope`.
    /// Nothing before them runs.
    Halt {
        places: Places,
        except: Option<Places>,
        scope: Option<PlaceId>,
        halting: Halting,
    },
    /// Finds the data of a group, and the variables around it, once for all the code of its lanes.
    Open(PlaceId),
    /// Halts the subtree or the lanes that the place holds.
    HaltInside(PlaceId),
    /// Sets the local `elapsed` from the one of these timers whose place runs, if one does.
    ReadTimer(Vec<FieldId>),
    /// Has the optimizer forget the places that it has read.
    ReadAgain,
    StartTask(PlaceId),
    HaltTask(PlaceId),
    HaltControl(PlaceId, FieldId),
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
    /// Locals that last the whole tick. Flag 0 tells that a node above the function has skipped
    /// something in this tick, because it is protected.
    Flag(usize),
    Tally(usize),
    /// A flag that was set as a node's tick began, and tells that it was protected.
    WasProtected(usize),
    Field(FieldId),
    /// Calls the function with `&mut` of the field, and then these arguments.
    Update(&'static str, FieldId, Vec<Expr<'t>>),
    /// A reference to the state of a lane.
    Lane(RegionId),
    /// Evaluates the user's code. A duration comes as a `Period`.
    Value(NodeId, &'t Value),
    /// The same for a value that takes an index.
    Item(NodeId, &'t Value, Box<Expr<'t>>),
    /// A tuple of clones of the variables that the node uses.
    Clones(NodeId),
    Now,
    /// What hears the tick.
    Watch,
    /// Draws a number.
    Draw,
    /// A closure that evaluates this.
    Later(Box<Expr<'t>>),
    /// The same with the local `child` as its parameter.
    ForChild(Box<Expr<'t>>),
    /// Polls the future of a node that declares a variable, and gives its value if there is one.
    /// The flag tells whether the future is still pending.
    Await {
        node: NodeId,
        flag: usize,
    },
    /// Whether the node's variable equals the local `value`.
    IsUnchanged(NodeId),
    /// Evaluates `value`, as the local `status`, again and again while `goes_on` holds.
    Loop {
        value: Box<Expr<'t>>,
        goes_on: Box<Expr<'t>>,
    },
    IsProtected(RegionId, Protected),
    /// Whether the tree, or a subtree, has an `uninterruptible`. It is known at compile time.
    CanProtect,
    /// Whether the subtree is best ticked in a local, even while it runs. Likewise.
    IsLight(NodeId),
    /// Whether the node's variable is the same in every run. Likewise.
    IsConstant(NodeId),
    IsRunning(Places),
    /// A function of the runtime's `machine`, by its path.
    Call(&'static str, Vec<Expr<'t>>),
    Array(Vec<Expr<'t>>),
    Borrow(Box<Expr<'t>>),
    /// Whether all of these hold. It stops at the first that does not.
    All(Vec<Expr<'t>>),
    Any(Vec<Expr<'t>>),
    Not(Box<Expr<'t>>),
    /// It leaves its place if it finishes.
    TickTask(PlaceId),
    /// Evaluates `tick`, which calls the functions of the subtree or of the lanes that the place
    /// holds, and gives those `is_unasked` as their flag 0.
    TickInside {
        place: PlaceId,
        is_unasked: Box<Expr<'t>>,
        tick: Box<Expr<'t>>,
    },
    TickSubtree(NodeId),
    TickLane(RegionId),
    /// Lets the control in the field tick the lanes of the place.
    TickControl {
        place: PlaceId,
        field: FieldId,
        make: Box<Expr<'t>>,
    },
}

impl Staged {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn is_in(&self, layout: &Layout<'_>, region: RegionId) -> bool {
        self.0.first().is_some_and(|&place| layout.places[place].region == region)
    }

    /// Becomes what it is after the operation.
    pub fn apply(&mut self, layout: &Layout<'_>, op: &Op<'_>) {
        if let Op::Begin(id, _) | Op::Restage(id) = op {
            let place = &layout.places[*id];
            let has_rivals = self.is_empty() && place.rivals != Halting::Nothing;
            if has_rivals || self.is_in(layout, place.region) {
                self.0.push(*id);
            }
        } else if let Op::Leave(place) = op {
            self.0.retain(|staged| staged != place);
        } else if self.is_committed_by(layout, op) {
            self.0.clear();
        }
    }

    pub fn is_committed_by(&self, layout: &Layout<'_>, op: &Op<'_>) -> bool {
        matches!(op, Op::MakeWay(_) if !self.is_empty())
            || matches!(op, Op::Commit(region) if self.is_in(layout, *region))
            || matches!(op, Op::TakeOver(place) if self.is_in(layout, layout.places[*place].region))
    }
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
            Self::Branch { yes, no, .. } | Self::IfSome { some: yes, none: no, .. } => {
                vec![yes, no]
            }
            Self::Status { success, failure, running, .. } => vec![success, failure, running],
            Self::Switch { ways, otherwise, .. } => ways.iter_mut().chain([otherwise]).collect(),
            Self::Resume { ways, otherwise, .. } => {
                ways.iter_mut().map(|way| &mut way.target).chain([otherwise]).collect()
            }
        }
    }

    /// The numbers of the blocks that it leads to.
    pub fn blocks_mut(&mut self) -> impl Iterator<Item = &mut usize> {
        self.targets_mut().into_iter().filter_map(|target| match target {
            Target::Block(block) => Some(block),
            Target::Finish(_) | Target::Pause => None,
        })
    }
}

impl Code<'_> {
    pub fn part_of(&self, block: usize) -> usize {
        self.parts.partition_point(|part| part.end <= block)
    }
}
