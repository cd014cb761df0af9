//! A tree's nodes, and the jumps between its steps.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::iter;

use super::Number;
use crate::Status::{self, Failure, Success};
use crate::inspect::Kind;

/// No node, function or slot. It is also the place of an idle region.
pub const NONE: u32 = u32::MAX;
// The jumps that leave a region. A `parallel` keeps them as the places of its finished children.
pub const SUCCEEDED: u32 = NONE - 1;
pub const FAILED: u32 = NONE - 2;

pub enum Value<X> {
    Fixed(Number),
    Read(X),
}

pub struct Operands<X> {
    /// A count, a duration, the `k` of a `parallel` or the index of a case.
    pub value: Option<Value<X>>,
    /// The other end of a `between`.
    pub high: Option<Value<X>>,
    /// The score or weight of each child.
    pub arms: Vec<Value<X>>,
}

impl<X> Default for Operands<X> {
    fn default() -> Self {
        Self { value: None, high: None, arms: Vec::new() }
    }
}

/// Whether there is a `resume_sequence` at or below a node, which the end of a variable concerns.
#[derive(Clone, Copy, PartialEq)]
pub enum Positions {
    None,
    Some,
    /// The node's own variable is the same in every run, so they outlast it. Given for a `with`.
    Kept,
}

/// `X` is how the host knows one of the user's functions or values.
pub struct Node<X> {
    pub kind: Kind,
    /// It is a `subtree` that the host runs, and has no child here.
    pub is_guest: bool,
    /// Whether it may hold the nodes above it. Given for a guest.
    pub may_protect: bool,
    pub positions: Positions,
    /// Its number in the shape, in which the nodes of guests count.
    pub number: u32,
    /// The node after its last descendant.
    pub end: u32,
    pub call: X,
    pub operands: Option<Box<Operands<X>>>,
    pub(crate) parent: u32,
    /// The first node of its region.
    pub(crate) top: u32,
    /// The word that says which step of its region runs.
    pub(crate) place: u32,
    /// The first of its own words.
    pub(crate) words: u32,
    /// Where a tick that enters it goes first.
    pub(super) entry: u32,
}

impl<X> Node<X> {
    pub fn new(kind: Kind, number: u32, call: X) -> Self {
        Self {
            kind,
            is_guest: false,
            may_protect: false,
            positions: Positions::None,
            number,
            end: 0,
            call,
            operands: None,
            parent: NONE,
            top: 0,
            place: 0,
            words: 0,
            entry: 0,
        }
    }

    pub(crate) fn value(&self) -> Option<&Value<X>> {
        self.operands.as_ref()?.value.as_ref()
    }

    pub(crate) fn high(&self) -> Option<&Value<X>> {
        self.operands.as_ref()?.high.as_ref()
    }

    pub(super) fn arms(&self) -> &[Value<X>] {
        self.operands.as_ref().map_or(&[], |all| &all.arms)
    }

    pub(crate) fn is_step(&self) -> bool {
        !(self.is_reactive() || self.has_memory() || self.is_map())
    }

    pub(crate) fn is_concurrent(&self) -> bool {
        matches!(self.kind, Kind::Parallel | Kind::Race | Kind::Custom)
    }

    fn is_reactive(&self) -> bool {
        matches!(self.kind, Kind::Sequence | Kind::Selector)
    }

    pub(super) fn has_memory(&self) -> bool {
        matches!(self.kind, Kind::MemorySequence | Kind::MemorySelector)
    }

    fn is_map(&self) -> bool {
        matches!(self.kind, Kind::Invert | Kind::ForceSuccess | Kind::ForceFailure)
            || (self.kind == Kind::Subtree && !self.is_guest)
    }

    /// Its result if it is no step, and `status` is that of the last child that it ticked.
    pub(super) fn result(&self, status: Status) -> Status {
        match (self.kind, status) {
            (Kind::Invert | Kind::ForceFailure, Success) => Failure,
            (Kind::Invert | Kind::ForceSuccess, Failure) => Success,
            _ => status,
        }
    }

    /// How many words it has. All are 0 in a new tree.
    #[allow(clippy::cast_possible_truncation)] // A tree has at most 4,096 nodes.
    pub(super) fn width(&self) -> u32 {
        let drawn = u32::from(self.high().is_some());
        // Room for the weights, so that each is read once and a draw does not allocate.
        let has_read_weights = || self.arms().iter().any(|arm| matches!(arm, Value::Read(_)));
        let weights = || u32::from(has_read_weights()) * self.arms().len() as u32;
        match self.kind {
            Kind::Wait | Kind::Timeout => 1 + drawn,
            Kind::Cooldown => 2 + drawn,
            Kind::Random | Kind::RandomSelector | Kind::RandomSequence => 1 + weights(),
            Kind::Repeat | Kind::Retry => self.value().is_some().into(),
            Kind::Once
            | Kind::Limit
            | Kind::ResumeSequence
            | Kind::With
            | Kind::WithSome
            | Kind::ForEach
            | Kind::Finally => 1,
            Kind::Custom => 2,
            _ => 0,
        }
    }
}

/// All that a tick needs of a `cond` or an `act` without arguments.
#[derive(Clone, Copy)]
pub(super) struct Step {
    /// For the host's `poll`, if it is one of those two.
    pub function: u32,
    pub on_success: u32,
    pub on_failure: u32,
    /// Where a tick of its region begins while it runs, or `NONE` if it may be protected.
    pub resume: u32,
}

impl Step {
    /// Where an answer leads. Running leads nowhere.
    #[inline]
    pub fn next(&self, status: Status) -> u32 {
        match status {
            Success => self.on_success,
            Failure => self.on_failure,
            Status::Running => NONE,
        }
    }
}

pub struct Program<X> {
    /// In pre-order, so every jump goes forward.
    pub(crate) nodes: Box<[Node<X>]>,
    pub(super) steps: Box<[Step]>,
    pub(super) words: u32,
}

impl<X> Program<X> {
    /// `function` gives the number by which the host polls a `cond` or an `act`.
    pub fn new(nodes: Vec<Node<X>>, function: impl Fn(&X) -> u32) -> Self {
        let step = |node: &Node<X>| Step {
            function: match node.kind {
                Kind::Cond | Kind::Act => function(&node.call),
                _ => NONE,
            },
            on_success: SUCCEEDED,
            on_failure: FAILED,
            resume: NONE,
        };
        let steps = nodes.iter().map(step).collect();
        let mut program = Self { nodes: nodes.into(), steps, words: 1 };
        program.lay_out(0, false);
        program.link();
        program
    }

    #[inline]
    pub(crate) fn node(&self, id: u32) -> &Node<X> {
        &self.nodes[id as usize]
    }

    pub(crate) fn children(&self, id: u32) -> impl Iterator<Item = u32> {
        let end = self.node(id).end;
        let child = move |child| (child < end).then_some(child);
        iter::successors(child(id + 1), move |&last| child(self.node(last).end))
    }

    /// One child of the step `id` for each place directly below it.
    pub(super) fn regions_below(&self, id: u32) -> impl Iterator<Item = u32> {
        let is_concurrent = self.node(id).is_concurrent();
        self.children(id).take(if is_concurrent { usize::MAX } else { 1 })
    }

    pub(super) fn contains(&self, id: u32, other: u32) -> bool {
        (id..self.node(id).end).contains(&other)
    }

    /// The nodes above `id` in its region, innermost first.
    pub(super) fn above(&self, id: u32) -> impl Iterator<Item = u32> {
        let top = self.node(id).top;
        let parent = move |&id: &u32| (id != top).then(|| self.node(id).parent);
        iter::successors(parent(&id), parent)
    }

    /// The step whose child begins the region of `id`.
    pub(crate) fn owner(&self, id: u32) -> Option<u32> {
        Some(self.node(self.node(id).top).parent).filter(|&owner| owner != NONE)
    }

    /// Where a tick that enters `from` begins, while the step `running` below it runs.
    pub(super) fn resume(&self, from: u32, running: u32) -> u32 {
        let (mut begin, mut child) = (running, running);
        while child != from {
            let parent = self.node(child).parent;
            if self.node(parent).is_reactive() && child != parent + 1 {
                begin = self.node(parent).entry;
            }
            child = parent;
        }
        begin
    }

    /// Where a tick goes from the `memory_` node `id`, while `old` runs in its region.
    #[inline]
    pub(super) fn enter(&self, id: u32, old: u32) -> u32 {
        if self.contains(id, old) { self.resume(id, old) } else { self.node(id + 1).entry }
    }

    fn allot(&mut self, words: u32) -> u32 {
        self.words += words;
        self.words - words
    }

    /// `is_asked_again` says that a tick can enter the node from its start while it runs.
    fn lay_out(&mut self, id: u32, is_asked_again: bool) {
        let words = self.allot(self.node(id).width());
        let node = self.node(id);
        let Node { kind, end, top, mut place, is_guest, mut may_protect, .. } = *node;
        let (is_step, is_concurrent) = (node.is_step(), node.is_concurrent());
        let is_entered = is_step || (node.has_memory() && is_asked_again);
        let asks_again = node.is_reactive() || (node.is_map() && is_asked_again);
        let (mut child, mut has_position) = (id + 1, is_guest || kind == Kind::ResumeSequence);
        while child < end {
            // Children that cannot run together share a place.
            if is_concurrent || (is_step && child == id + 1) {
                place = self.allot(1);
            }
            let own = &mut self.nodes[child as usize];
            (own.parent, own.place, own.top) = (id, place, if is_step { child } else { top });
            self.lay_out(child, asks_again);
            may_protect |= self.node(child).may_protect;
            has_position |= self.node(child).positions != Positions::None;
            child = self.node(child).end;
        }
        let entry = if is_entered { id } else { self.node(id + 1).entry };
        let node = &mut self.nodes[id as usize];
        (node.words, node.entry) = (words, entry);
        node.positions = match node.positions {
            _ if !has_position => Positions::None,
            Positions::Kept => Positions::Kept,
            _ => Positions::Some,
        };
        node.may_protect =
            kind == Kind::Uninterruptible || (may_protect && kind != Kind::Interruptible);
    }

    fn link(&mut self) {
        for id in 0..self.node(0).end {
            let (node, mut step) = (self.node(id), self.steps[id as usize]);
            if node.top != id {
                let (parent, outer) = (self.node(node.parent), self.steps[node.parent as usize]);
                let target = |status| match (parent.kind, parent.result(status)) {
                    (Kind::Sequence | Kind::MemorySequence, Success)
                    | (Kind::Selector | Kind::MemorySelector, Failure)
                        if node.end < parent.end =>
                    {
                        self.node(node.end).entry
                    }
                    (_, Success) => outer.on_success,
                    _ => outer.on_failure,
                };
                (step.on_success, step.on_failure) = (target(Success), target(Failure));
            }
            if node.is_step() && !node.may_protect {
                step.resume = self.resume(node.top, id);
            }
            self.steps[id as usize] = step;
        }
    }
}
