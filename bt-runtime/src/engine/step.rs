//! What the interpreter knows of one node.

use bt_kinds::{Behavior, Chooser, Filling, Finished, Kind, Resumes};

use super::state::Field;
use crate::Status;

/// No node or function.
pub const NONE: u32 = u32::MAX;

/// One node of a program. A program lists them in pre-order, and `lay_out` fills
/// in all that depends on other nodes.
#[derive(Clone, Copy)]
#[allow(clippy::struct_excessive_bools)]
pub struct Step {
    /// `Subtree` always means a guest. A `subtree` whose nodes are in this program is a `Map` that
    /// changes nothing.
    pub(crate) behavior: Behavior,
    /// The number that the user's code gets in `poll` and `tick`, or `NONE`.
    pub(crate) function: u32,
    /// The number that observers and saves know it by. Unlike its index, that counts the nodes of
    /// guests.
    pub(crate) number: u32,
    /// The node after its last descendant.
    pub(crate) end: u32,
    /// How many operands it has: two for a `between`, one for each child with a score or a weight,
    /// and otherwise at most one.
    pub(crate) operands: u32,
    /// Operands are numbered in the order of their nodes.
    pub(crate) first_operand: u32,
    pub(crate) parent: u32,
    /// The first node of its lane.
    pub(crate) top: u32,
    /// Where the place of its lane is in the state.
    pub(super) place: Field<4>,
    /// Where its own bytes are in the state.
    pub(super) offset: u32,

    /// The first node at or below it that has something to do when it is entered.
    pub(super) entry: u32,
    /// The jumps that follow its Success and its Failure.
    pub(super) jumps: [Jump; 2],
    /// The first jump of a tick while this is the place. It is `BEGIN` for a group or a guest that
    /// may hold an `uninterruptible`, since the state then decides.
    pub(super) resume: Jump,
    /// The nearest node above it in its lane that ticks a guard, chooses or reads a timer before
    /// it ticks this one again.
    pub(super) asker: u32,
    /// Its nearest asker while an `uninterruptible` below it runs.
    pub(super) asker_if_protected: u32,

    /// The outermost `uninterruptible` or `interruptible` above it in its lane.
    pub(super) cover: Cover,
    /// An `uninterruptible` at or below it can protect the nodes above it.
    pub(crate) may_protect: bool,
    /// There is a `resume_` node at or below it, or a guest, which may hold one.
    pub(super) has_position: bool,
    /// It declares a variable that is the same in every run.
    pub(crate) is_constant: bool,
    /// While it runs, a tick may come to it from its parent, and must then go on to its running
    /// child.
    pub(super) is_reentered: bool,
    /// It is a `cond` or an `act`, and no node above it in its lane has work to do when it ends.
    pub(super) needs_no_halt: bool,
    /// A node at or below it reads a timer or a value, or chooses, at every tick in which it runs.
    pub(crate) has_questions: bool,
}

/// What is above a node: neither, an `uninterruptible`, or an `interruptible`.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Cover {
    None,
    Protects,
    Stops,
}

/// More than any index of a node. A [`Jump`] keeps an answer in the bits from here up.
pub(super) const PAST_ALL_NODES: u32 = 1 << 30;

/// What a tick does next: it enters the node with this index, or passes on a node's answer.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Jump(pub u32);

impl Jump {
    /// Works out where the lane's tick begins.
    pub const BEGIN: Self = Self(NONE);
    /// Ends the lane's tick with Running.
    pub const REST: Self = Self(NONE - 1);
    /// The tree has succeeded within a plain tick.
    pub const SUCCEEDED: Self = Self(NONE - 2);
    /// The tree has failed within a plain tick.
    pub const FAILED: Self = Self(NONE - 3);

    #[inline]
    pub fn done(result: Status) -> Self {
        if result == Status::Success { Self::SUCCEEDED } else { Self::FAILED }
    }

    #[inline]
    pub const fn answer(id: u32, answer: Status) -> Self {
        Self(id + PAST_ALL_NODES * (answer as u32 + 1))
    }

    /// Halts what runs in the choice above `child`, and enters `child`.
    #[inline]
    pub fn switch_to(child: u32) -> Self {
        Self(child + PAST_ALL_NODES / 2)
    }

    #[inline]
    pub fn switched_to(self) -> Option<u32> {
        self.0.checked_sub(PAST_ALL_NODES / 2).filter(|_| self.is_enter())
    }

    #[inline]
    pub fn is_enter(self) -> bool {
        self.0 < PAST_ALL_NODES
    }

    #[inline]
    pub fn is_answer_of(self, id: u32) -> bool {
        !self.is_enter() && self.node() == id
    }

    #[inline]
    pub fn is_running(self) -> bool {
        self.0 >= Self::answer(0, Status::Running).0
    }

    #[inline]
    pub fn node(self) -> u32 {
        self.0 % PAST_ALL_NODES
    }

    /// The status in a jump that [`Self::answer`] has made.
    #[inline]
    pub fn status(self) -> Status {
        match self.0 / PAST_ALL_NODES {
            1 => Status::Success,
            2 => Status::Failure,
            _ => Status::Running,
        }
    }
}

#[inline]
pub(super) const fn status(result: Finished) -> Status {
    match result {
        Finished::Success => Status::Success,
        Finished::Failure => Status::Failure,
    }
}

/// How many bytes a node has in the state, and for how long. They are 0 while not in use.
pub(super) enum Bytes {
    /// Nodes that cannot run together share these.
    ForRun(u32),
    UntilReset(u32),
}

impl Step {
    /// `id` is its index in the program. It has no children until `end` is set.
    pub const fn new(kind: Kind, id: u32, number: u32, operands: u32) -> Self {
        let behavior = kind.behavior();
        Self {
            behavior: if let Behavior::Subtree = behavior {
                Behavior::Map { success: Finished::Success, failure: Finished::Failure }
            } else {
                behavior
            },
            function: NONE,
            number,
            end: id + 1,
            operands,
            first_operand: 0,
            parent: NONE,
            top: 0,
            place: Field(0),
            offset: 0,
            entry: id,
            jumps: [Jump::answer(id, Status::Success), Jump::answer(id, Status::Failure)],
            resume: Jump::BEGIN,
            asker: NONE,
            asker_if_protected: NONE,
            cover: Cover::None,
            may_protect: false,
            has_position: false,
            is_constant: false,
            is_reentered: false,
            needs_no_halt: true,
            has_questions: false,
        }
    }

    /// Makes a `subtree` one that the user's code ticks.
    pub(crate) const fn set_guest(&mut self, may_protect: bool) {
        (self.behavior, self.may_protect) = (Behavior::Subtree, may_protect);
    }

    /// Whether only the state can tell if it protects the nodes above it while it is the place.
    #[inline]
    pub(super) const fn may_protect_from_within(&self) -> bool {
        self.may_protect && (self.has_lanes() || matches!(self.behavior, Behavior::Subtree))
    }

    /// Whether each child is a lane. A `utility_selector` may try any child while another runs.
    #[inline]
    pub(crate) const fn has_lanes(&self) -> bool {
        self.behavior.is_concurrent() || matches!(self.behavior, Behavior::ScoredOrder)
    }

    /// Whether it has no work when a child finishes or when it is halted, so that jumps can pass
    /// it.
    #[inline]
    pub(super) const fn is_skipped_on_exit(&self) -> bool {
        matches!(
            self.behavior,
            Behavior::Chain { resumes: Resumes::AtFirst | Resumes::AtRunning, .. }
                | Behavior::Map { .. }
                | Behavior::Choice { .. }
        )
    }

    pub(super) const fn bytes(&self) -> Bytes {
        match self.behavior {
            Behavior::Wait | Behavior::Timeout => Bytes::ForRun(8 * self.operands),
            Behavior::Cooldown => Bytes::UntilReset(8 * self.operands + 1),
            Behavior::Rounds { .. } => Bytes::ForRun(4 * self.operands),
            Behavior::Limit
            | Behavior::ResumedRounds
            | Behavior::Chain { resumes: Resumes::AtPosition, .. } => Bytes::UntilReset(4),
            Behavior::Once => Bytes::UntilReset(1),
            Behavior::Uninterruptible => Bytes::ForRun(1),
            Behavior::Variable(Filling::Items) => Bytes::ForRun(8),
            Behavior::Variable(Filling::ResumedItems) => Bytes::UntilReset(8),
            Behavior::Choice { by: Chooser::Weight, .. } => Bytes::ForRun(2 * self.operands),
            Behavior::RandomOrder { .. } => Bytes::ForRun(2 * self.operands + 8),
            Behavior::Custom => Bytes::UntilReset(2),
            Behavior::Cond
            | Behavior::Act
            | Behavior::Task
            | Behavior::Future
            | Behavior::Subtree
            | Behavior::Answer(_)
            | Behavior::Running
            | Behavior::Chain { .. }
            | Behavior::Choice { .. }
            | Behavior::ScoredOrder
            | Behavior::Parallel
            | Behavior::Race
            | Behavior::Map { .. }
            | Behavior::Variable(_)
            | Behavior::Finally
            | Behavior::Fresh
            | Behavior::Interruptible => Bytes::ForRun(0),
        }
    }
}

/// Where its fields are in the state. [`Step::bytes`] says which nodes have which.
impl Step {
    /// When its timer began.
    #[inline]
    pub(crate) fn start(&self) -> Field<8> {
        Field(self.offset)
    }

    /// The microseconds that were drawn, if its duration is a `between`.
    #[inline]
    pub(crate) fn drawn(&self) -> Option<Field<8>> {
        (self.operands == 2).then_some(Field(self.offset + 8))
    }

    /// Whether the timer of a `cooldown` runs.
    #[inline]
    pub(crate) fn is_cooling(&self) -> Field<1> {
        Field(self.offset + 8 * self.operands)
    }

    /// The rounds or runs that are over, or the position of a `resume_sequence`.
    #[inline]
    pub(crate) fn count(&self) -> Field<4> {
        Field(self.offset)
    }

    /// The result that a `once` keeps, or one that an `uninterruptible` has read from a save.
    #[inline]
    pub(crate) fn result(&self) -> Field<1> {
        Field(self.offset)
    }

    /// The index of the item of a `for_each`.
    #[inline]
    pub(crate) fn item(&self) -> Field<8> {
        Field(self.offset)
    }

    /// Holds a child's weight during a draw, so that it is read only once.
    #[inline]
    pub(super) fn weight(&self, index: u32) -> Field<2> {
        Field(self.offset + 2 * index)
    }

    /// A bit for each child that a random order has drawn.
    #[inline]
    pub(crate) fn tried(&self) -> Field<8> {
        Field(self.offset + 2 * self.operands)
    }

    /// Whether the control of a `custom` has been made.
    #[inline]
    pub(crate) fn has_control(&self) -> Field<1> {
        Field(self.offset)
    }

    /// Whether the control is owed a halt. After a panic no place can tell.
    #[inline]
    pub(crate) fn control_runs(&self) -> Field<1> {
        Field(self.offset + 1)
    }
}
