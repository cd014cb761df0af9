//! What a tree is, what it is doing and why: for generated and dynamic trees alike, through
//! subtrees, without an allocator, and at no cost to a tree that nobody looks at.
//!
//! ```
//! use bt_runtime::inspect::{Inspect, Node, Observe, Observer};
//! use bt_runtime::prelude::*;
//!
//! fn is_near(distance: &f32) -> bool {
//!     *distance < 2.0
//! }
//!
//! struct Failures(Vec<String>);
//!
//! impl Observer for Failures {
//!     fn result(&mut self, node: Node<'_>, status: Status) {
//!         if status == Status::Failure {
//!             self.0.push(node.to_string());
//!         }
//!     }
//! }
//!
//! let mut tree = bt!(selector<attack: sequence<cond(is_near), running>, rest: running>);
//! let mut failures = Failures(Vec::new());
//! tree.tick_observed(&mut 9.0, &mut failures);
//! assert_eq!(failures.0, ["cond(is_near)", "attack: sequence"]);
//! assert_eq!(tree.running().to_string(), "rest");
//! ```

#[cfg(feature = "defmt")]
mod defmt_observer;
mod draw;
pub(crate) mod last_tick;
mod running;
#[cfg(feature = "tracing")]
mod tracing_observer;
pub(crate) mod tracker;

#[cfg(feature = "defmt")]
pub use defmt_observer::DefmtObserver;
pub use last_tick::LastTick;
pub use running::Running;
#[cfg(feature = "tracing")]
pub use tracing_observer::TracingObserver;

pub use crate::reading::Reading;
pub use crate::shape::{Kind, Node, Path};

use crate::{NextTick, Status, Tree};
use probe::Probe;

pub(crate) mod probe {
    /// What a tree supplies in order to be [`Inspect`](super::Inspect).
    pub trait Probe {
        #[doc(hidden)]
        fn __shape(&self) -> &dyn crate::shape::Shape;

        /// Reports running nodes, left to right and children first. It must report those that
        /// have no running child, and may report others.
        #[doc(hidden)]
        fn __visit_running(&self, visit: &mut dyn FnMut(u32));
    }
}

/// A tree's shape and running nodes. Every generated and dynamic tree has it. This trait is sealed.
pub trait Inspect: Probe {
    /// The root of the tree's shape.
    fn shape(&self) -> Node<'_>;

    /// What is running now.
    fn running(&self) -> Running<'_>;
}

impl<T: Probe> Inspect for T {
    fn shape(&self) -> Node<'_> {
        Node::new(self.__shape(), 0)
    }

    fn running(&self) -> Running<'_> {
        Running(self)
    }
}

/// Ticks and halts that an [`Observer`] hears. Every generated and dynamic tree has them. This
/// trait is sealed, and usable as `dyn Observe<C>`.
pub trait Observe<C: ?Sized>: Tree<C> + Inspect {
    /// The same as [`Tree::tick`], but heard.
    fn tick_observed(&mut self, ctx: &mut C, observer: &mut dyn Observer) -> Status;

    /// The same as [`tick_scheduled`](crate::TickScheduled::tick_scheduled), but heard. An agent
    /// that is watched with this sleeps and wakes just as it would unwatched.
    fn tick_scheduled_observed(
        &mut self,
        ctx: &mut C,
        observer: &mut dyn Observer,
    ) -> (Status, NextTick);

    /// The same as [`Tree::halt`], but heard.
    fn halt_observed(&mut self, ctx: &mut C, observer: &mut dyn Observer);
}

/// Hears what a tree does. A pair of observers is an observer too.
///
/// Entries and results nest like calls, so a tick begins with the root's entry and ends with its
/// result.
///
/// When a sequence or selector has waited a tick after a protected child, and reaches that child
/// again, the child's entry and result are heard once more, with nothing in between. A
/// `resume_sequence` goes straight to its next child.
#[allow(unused_variables)]
pub trait Observer {
    /// The tree is idle and about to be ticked. So an observer can tell that a run has ended
    /// unheard, as it does in a `reset` or a reload.
    fn begin_run(&mut self, root: Node<'_>) {}

    /// The node is about to be ticked.
    fn enter(&mut self, node: Node<'_>) {}

    /// The node has answered.
    fn result(&mut self, node: Node<'_>, status: Status) {}

    /// The node was running and has been halted, after its children.
    fn halt(&mut self, node: Node<'_>) {}

    /// The node has read or worked out a value. No function or clock is called for an observer's
    /// sake, so a value that a tick does not need is not heard in it.
    fn reading(&mut self, node: Node<'_>, reading: Reading<'_>) {}
}

impl<O: Observer + ?Sized> Observer for &mut O {
    fn begin_run(&mut self, root: Node<'_>) {
        (**self).begin_run(root);
    }

    fn enter(&mut self, node: Node<'_>) {
        (**self).enter(node);
    }

    fn result(&mut self, node: Node<'_>, status: Status) {
        (**self).result(node, status);
    }

    fn halt(&mut self, node: Node<'_>) {
        (**self).halt(node);
    }

    fn reading(&mut self, node: Node<'_>, reading: Reading<'_>) {
        (**self).reading(node, reading);
    }
}

impl<A: Observer, B: Observer> Observer for (A, B) {
    fn begin_run(&mut self, root: Node<'_>) {
        self.0.begin_run(root);
        self.1.begin_run(root);
    }

    fn enter(&mut self, node: Node<'_>) {
        self.0.enter(node);
        self.1.enter(node);
    }

    fn result(&mut self, node: Node<'_>, status: Status) {
        self.0.result(node, status);
        self.1.result(node, status);
    }

    fn halt(&mut self, node: Node<'_>) {
        self.0.halt(node);
        self.1.halt(node);
    }

    fn reading(&mut self, node: Node<'_>, reading: Reading<'_>) {
        self.0.reading(node, reading);
        self.1.reading(node, reading);
    }
}
