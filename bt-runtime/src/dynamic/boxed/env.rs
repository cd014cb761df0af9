//! What a tick carries down the tree besides the context.

use super::Variables;
use super::behavior::{Behavior, Child};
use crate::Status;
use crate::inspect::Node;
use crate::inspect::tracker::{Event, EventSink};
use crate::schedule::Schedule;

/// What a node gets from the nodes above it. Nodes are compiled once for each implementation.
pub trait Env<C: ?Sized>: Copy {
    /// Ticks a child of the node.
    fn tick(self, child: &mut Child<'_, C>, ctx: &mut C) -> Status;

    /// Halts whatever a task that starts here displaces, outermost first.
    fn make_way(self, ctx: &mut C);

    /// The node's reporter, if the tick is observed.
    fn reporter(&self) -> Option<&Reporter<'_>>;

    fn variables(&self) -> &Variables<'_>;

    /// Where nodes ask for their next tick, if anybody wants to know.
    #[inline]
    fn schedule(&self) -> Option<&Schedule> {
        self.reporter()?.schedule
    }

    #[inline]
    fn note_effect(&self) {
        if let Some(schedule) = self.schedule() {
            schedule.note_effect();
        }
    }
}

/// The usual tick: no observer, no variable, and nothing above to displace.
#[derive(Clone, Copy)]
pub struct EmptyEnv;

impl<C: ?Sized> Env<C> for EmptyEnv {
    #[inline]
    fn tick(self, child: &mut Child<'_, C>, ctx: &mut C) -> Status {
        child.behavior.tick(ctx)
    }

    #[inline]
    fn make_way(self, _: &mut C) {}

    #[inline]
    fn reporter(&self) -> Option<&Reporter<'_>> {
        None
    }

    #[inline]
    fn variables(&self) -> &Variables<'_> {
        Variables::NONE
    }
}

/// Any other tick.
pub struct FullEnv<'s, C: ?Sized> {
    pub make_way: &'s dyn Fn(&mut C),
    pub reporter: Option<&'s Reporter<'s>>,
    pub variables: &'s Variables<'s>,
}

impl<C: ?Sized> FullEnv<'_, C> {
    /// Ticks the root of an observed tree.
    pub fn tick_root(reporter: &Reporter<'_>, root: &mut dyn Behavior<C>, ctx: &mut C) -> Status {
        let env = FullEnv {
            make_way: &|_| {},
            reporter: None,
            variables: Variables::NONE,
        };
        env.tick_reported(reporter, root, ctx)
    }

    /// Ticks the node that `reporter` is for, and reports its entry and its result.
    #[inline(never)]
    fn tick_reported(
        &self,
        reporter: &Reporter<'_>,
        behavior: &mut dyn Behavior<C>,
        ctx: &mut C,
    ) -> Status {
        reporter.report(Event::Enter);
        if let Some(schedule) = reporter.schedule.filter(|_| behavior.has_effect()) {
            schedule.note_effect();
        }
        let env = FullEnv {
            reporter: Some(reporter),
            ..*self
        };
        let status = behavior.tick_with_env(&env, ctx);
        reporter.report(Event::Result(status));
        status
    }
}

impl<C: ?Sized> Env<C> for &FullEnv<'_, C> {
    #[inline]
    fn tick(self, child: &mut Child<'_, C>, ctx: &mut C) -> Status {
        match self.reporter {
            None => child.behavior.tick_with_env(self, ctx),
            Some(parent) => {
                let reporter = parent.for_child(child.offset);
                self.tick_reported(&reporter, &mut *child.behavior, ctx)
            }
        }
    }

    fn make_way(self, ctx: &mut C) {
        (self.make_way)(ctx);
    }

    fn reporter(&self) -> Option<&Reporter<'_>> {
        self.reporter
    }

    fn variables(&self) -> &Variables<'_> {
        self.variables
    }
}

/// Sends the events of one node to an observer.
pub struct Reporter<'s> {
    pub sink: EventSink<'s>,
    pub node: Node<'s>,
    pub schedule: Option<&'s Schedule>,
}

impl Reporter<'_> {
    /// The reporter of the child whose number is `offset` more than this node's.
    pub fn for_child(&self, offset: u32) -> Self {
        Self {
            node: self.node.with_id(self.node.id() + offset),
            ..*self
        }
    }

    pub fn report(&self, event: Event) {
        (self.sink)(self.node, event);
    }
}
