//! Turns the few reports of a flat state machine into the entries, results and halts of a tree.
//!
//! Generated code jumps from leaf to leaf and names only the nodes that do something. The nodes
//! that it jumps out of and into follow from the shape.

use core::cell::{Cell, RefCell};
use core::fmt::Debug;

use super::probe::Probe;
use super::{Observe, Observer, Reading};
use crate::machine::region::Region;
use crate::machine::storage::{Generated, Machine};
use crate::machine::watch::Watch;
use crate::schedule::Schedule;
use crate::shape::table::{Scope, Table};
use crate::shape::{Node, Shape};
use crate::{NextTick, Status};

#[derive(Clone, Copy)]
pub enum Event<'a> {
    Enter,
    Result(Status),
    Halt,
    Reading(Reading<'a>),
}

/// An observer behind a shared reference, so that a tick and the halts in it can both report.
pub(crate) type EventSink<'a> = &'a dyn Fn(Node<'_>, Event<'_>);

pub(crate) fn with_sink<R>(observer: &mut dyn Observer, run: impl FnOnce(EventSink<'_>) -> R) -> R {
    let observer = RefCell::new(observer);
    run(&|node, event| {
        // An observer cannot reach the tree, so it is never in use here.
        let Ok(mut observer) = observer.try_borrow_mut() else {
            return;
        };
        match event {
            Event::Enter => observer.enter(node),
            Event::Result(status) => observer.result(node, status),
            Event::Halt => observer.halt(node),
            Event::Reading(reading) => observer.reading(node, reading),
        }
    })
}

/// Follows one generated tree through a tick or a halt.
struct Tracker<'a> {
    root: Node<'a>,
    sink: EventSink<'a>,
    /// The innermost node that was entered and has not answered.
    open: Cell<Option<u32>>,
    /// The answer of the last child of `open`, until the next node is entered.
    answer: Cell<Option<Status>>,
}

impl<'a> Tracker<'a> {
    fn open(&self) -> Option<Node<'a>> {
        Some(self.root.with_id(self.open.get()?))
    }

    fn parent(&self, node: Node<'a>) -> Option<Node<'a>> {
        node.parent().filter(|_| node.id() != self.root.id())
    }

    fn close(&self, node: Node<'a>, status: Status) {
        (self.sink)(node, Event::Result(status));
        self.open.set(self.parent(node).map(Node::id));
        self.answer.set(Some(status));
    }

    /// Passes the answer up through the open nodes that do not hold `target`.
    fn leave_for(&self, target: Option<u32>) {
        while let (Some(node), Some(answer)) = (self.open(), self.answer.get()) {
            if target.is_some_and(|target| node.contains(target)) {
                break;
            }
            self.close(node, answer);
        }
    }

    fn enter_down_to(&self, node: Node<'a>) {
        if self.open.get() == Some(node.id()) {
            return;
        }
        if let Some(parent) = self.parent(node) {
            self.enter_down_to(parent);
        }
        (self.sink)(node, Event::Enter);
        self.open.set(Some(node.id()));
        self.answer.set(None);
    }

    fn reach(&self, id: u32) -> Node<'a> {
        let node = self.root.with_id(id);
        self.leave_for(Some(id));
        self.enter_down_to(node);
        node
    }

    fn result(&self, id: u32, status: Status) {
        let node = self.reach(id);
        self.close(node, status);
    }

    /// Reports the halt of a node and its ancestors, but not of those that are being ticked. It
    /// stops at `first`, the top of the region: the node above that reports its own halt.
    fn halted(&self, id: u32, first: u32) {
        let goes_with_it = |node: &Node<'_>| {
            node.id() >= first && !self.open.get().is_some_and(|open| node.contains(open))
        };
        let mut next = Some(self.root.with_id(id)).filter(goes_with_it);
        while let Some(node) = next {
            (self.sink)(node, Event::Halt);
            next = self.parent(node).filter(goes_with_it);
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Watching<'a> {
    tracker: &'a Tracker<'a>,
    scope: Scope,
    schedule: Option<&'a Schedule>,
}

impl<'a> Watching<'a> {
    pub fn scheduled(self, schedule: Option<&'a Schedule>) -> Self {
        Self { schedule, ..self }
    }
}

impl Watch for Watching<'_> {
    const ACTIVE: bool = true;

    fn reach(self, node: u16) {
        self.tracker.reach(self.scope.id(node));
    }

    fn result(self, node: u16, status: Status) {
        self.tracker.result(self.scope.id(node), status);
    }

    fn return_to(self, node: u16) {
        self.reach(node);
        self.tracker.answer.set(None);
    }

    fn waits(self, node: u16) {
        self.reach(node);
        self.tracker.answer.set(Some(Status::Running));
    }

    fn variable(self, node: u16, value: Option<&dyn Debug>, pauses: bool) {
        let own = self.tracker.root.with_id(self.scope.id(node));
        if !self.tracker.open.get().is_some_and(|open| own.contains(open)) {
            return;
        }
        self.reach(node);
        if let Some(value) = value {
            self.reading(node, Reading::Variable(value));
        }
        if pauses {
            self.result(node, Status::Running);
        }
    }

    fn halting(self, node: u16) {
        self.tracker.leave_for(Some(self.scope.id(node)));
    }

    fn halted(self, node: u16, first: u16) {
        self.tracker.halted(self.scope.id(node), self.scope.id(first));
    }

    fn reading(self, node: u16, reading: Reading<'_>) {
        let node = self.tracker.root.with_id(self.scope.id(node));
        // A score or a weight is read by the parent, which may not go on to that child.
        let is_arm = matches!(reading, Reading::Score(_) | Reading::Weight(_));
        let reader = if is_arm { node.parent() } else { None };
        self.tracker.reach(reader.unwrap_or(node).id());
        (self.tracker.sink)(node, Event::Reading(reading));
    }

    fn schedule(&self) -> Option<&Schedule> {
        self.schedule
    }

    fn within(self, node: u16) -> Self {
        Self { scope: self.scope.within(node), ..self }
    }
}

/// Runs a tick or a halt of the generated tree that has `table` and stands at `root`.
pub(crate) fn watching<R>(
    root: Node<'_>,
    table: &'static Table,
    sink: EventSink<'_>,
    run: impl FnOnce(Watching<'_>) -> R,
) -> R {
    let tracker = Tracker { root, sink, open: Cell::new(None), answer: Cell::new(None) };
    let returned =
        run(Watching { tracker: &tracker, scope: Scope::new(table, root.id()), schedule: None });
    tracker.leave_for(None);
    returned
}

pub(crate) fn observing<R>(
    table: &'static Table,
    observer: &mut dyn Observer,
    run: impl FnOnce(Watching<'_>) -> R,
) -> R {
    with_sink(observer, |sink| watching(Node::new(table, 0), table, sink, run))
}

/// Comes before each observed tick of a generated tree.
pub(crate) fn tell_if_idle<T: Machine>(tree: &T, observer: &mut dyn Observer) {
    if tree.__storage().root.place() == 0 {
        observer.begin_run(Node::new(T::TABLE, 0));
    }
}

#[doc(hidden)]
#[diagnostic::do_not_recommend]
impl<C: ?Sized, T: Machine + Generated<C>> Observe<C> for T {
    fn tick_observed(&mut self, ctx: &mut C, observer: &mut dyn Observer) -> Status {
        tell_if_idle(self, observer);
        observing(T::TABLE, observer, |watch| self.tick_with(&mut (), false, watch, ctx))
    }

    fn tick_scheduled_observed(
        &mut self,
        ctx: &mut C,
        observer: &mut dyn Observer,
    ) -> (Status, NextTick) {
        tell_if_idle(self, observer);
        // The watch has the same type as in `tick_observed`, so the two share the tree's code.
        Schedule::of_tick(self, |tree, schedule| {
            observing(T::TABLE, observer, |watch| {
                tree.tick_with(&mut (), false, watch.scheduled(Some(schedule)), ctx)
            })
        })
    }

    fn halt_observed(&mut self, ctx: &mut C, observer: &mut dyn Observer) {
        observing(T::TABLE, observer, |watch| {
            self.__storage_mut().halt(watch, ctx);
        });
    }
}

#[diagnostic::do_not_recommend]
impl<T: Machine> Probe for T {
    fn __shape(&self) -> &dyn Shape {
        T::TABLE
    }

    fn __visit_running(&self, visit: &mut dyn FnMut(u32)) {
        self.__storage().visit_running(visit);
    }
}
