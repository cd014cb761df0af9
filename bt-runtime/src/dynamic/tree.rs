//! The root of a dynamic tree.

use alloc::boxed::Box;
use core::cell::RefCell;
use core::fmt;

use super::boxed::host::{Boxed, Boxes};
use super::boxed::{Branch, SubtreeEnv, Variables};
use super::depth::Depth;
use super::engine::{Guest, Hook, Program, State, Tick};
use super::node::ValidNode;
use super::outline::Outline;
use super::{BuildError, BuildErrorKind, Node};
use crate::inspect::probe::Probe;
use crate::inspect::tracker::EventSink;
use crate::inspect::{self, Inspect, Kind, Observe, Observer};
use crate::schedule::Digest;
use crate::shape::Shape;
use crate::shape::table::Table;
use crate::{NextTick, Status, TickScheduled, Tree};

/// A tree of boxed nodes, from [`bt_dyn!`](crate::bt_dyn) or [`DynTree::new`].
///
/// It is a [`Tree`], has [`Inspect`] and [`Observe`], and is `Send + Sync`. `'a` is how long the
/// borrows of its closures last: `DynTree<'static, C>` if they own what they use.
pub struct DynTree<'a, C: ?Sized> {
    program: Program<u32>,
    state: State<Boxes<'a, C>>,
    shape: ShapeStorage,
}

enum ShapeStorage {
    /// All trees from one `bt_dyn!` share their shape.
    Shared(&'static Table),
    Own(Box<BuiltShape>),
}

struct BuiltShape {
    outline: Outline,
    depth: Depth,
}

impl ShapeStorage {
    fn shape(&self) -> &dyn Shape {
        match self {
            Self::Shared(table) => *table,
            Self::Own(built) => &built.outline,
        }
    }

    fn root(&self) -> inspect::Node<'_> {
        inspect::Node::new(self.shape(), 0)
    }
}

impl<'a, C: ?Sized> DynTree<'a, C> {
    /// Makes a tree of `root`.
    ///
    /// # Errors
    ///
    /// The first fault in the nodes, which `bt!` would have reported at compile time. See
    /// [`BuildErrorKind`](super::BuildErrorKind).
    pub fn new(root: Node<'a, C>) -> Result<Self, BuildError> {
        let mut root = (*root.0)?;
        root.outline.finish()?;
        let shape = BuiltShape { outline: root.outline, depth: root.depth };
        Ok(Self::idle(root.branch, ShapeStorage::Own(Box::new(shape))))
    }

    pub(super) fn with_table(root: Branch<'a, C>, table: &'static Table) -> Self {
        Self::idle(root, ShapeStorage::Shared(table))
    }

    /// Puts the tree below a `subtree` node, which `outline` describes.
    pub(super) fn into_subtree(self, mut outline: Outline) -> Result<ValidNode<'a, C>, BuildError>
    where
        C: 'a,
    {
        if !self.state.is_idle() {
            return Err(BuildError::of_node(BuildErrorKind::RunningSubtree, Kind::Subtree));
        }
        let (size, may_protect) =
            (self.shape.root().describe().size, self.program.node(0).may_protect);
        let guest = DynGuest { program: self.program, state: self.state };
        let depth = match self.shape {
            ShapeStorage::Shared(table) => {
                outline.set_table(table);
                Depth::of_macro_tree(inspect::Node::new(table, 0))
            }
            ShapeStorage::Own(built) => {
                outline.add_child(built.outline);
                built.depth
            }
        };
        let depth = depth.with_parent(Kind::Subtree).check().map_err(BuildError::of_tree)?;
        Ok(ValidNode { branch: Branch::guest(guest, size, may_protect), outline, depth })
    }

    fn idle(root: Branch<'a, C>, shape: ShapeStorage) -> Self {
        let (program, boxes) = root.into_program();
        Self { state: State::new(&program, boxes), program, shape }
    }

    pub(crate) fn tick_scheduled_with(
        &mut self,
        ctx: &mut C,
        sink: EventSink<'_>,
    ) -> (Status, NextTick) {
        self.state.tick_scheduled(&self.program, self.shape.root(), ctx, sink)
    }
}

impl<C: ?Sized> Tree<C> for DynTree<'_, C> {
    #[inline]
    fn tick(&mut self, ctx: &mut C) -> Status {
        self.state.tick(&self.program, ctx)
    }

    fn halt(&mut self, ctx: &mut C) {
        self.state.halt(&self.program, None, ctx);
    }

    fn reset(&mut self, ctx: &mut C) {
        self.state.reset(&self.program, ctx);
    }
}

impl<C: ?Sized> Observe<C> for DynTree<'_, C> {
    fn tick_observed(&mut self, ctx: &mut C, observer: &mut dyn Observer) -> Status {
        self.state.tick_observed(&self.program, self.shape.root(), ctx, observer)
    }

    fn halt_observed(&mut self, ctx: &mut C, observer: &mut dyn Observer) {
        self.state.halt_observed(&self.program, self.shape.root(), ctx, observer);
    }
}

impl<C: ?Sized> TickScheduled<C> for DynTree<'_, C> {
    fn tick_scheduled(&mut self, ctx: &mut C) -> (Status, NextTick) {
        self.tick_scheduled_with(ctx, &|_, _| {})
    }
}

impl<C: ?Sized> Probe for DynTree<'_, C> {
    fn __shape(&self) -> &dyn Shape {
        self.shape.shape()
    }

    fn __visit_running(&self, visit: &mut dyn FnMut(u32)) {
        self.state.visit_running(&self.program, visit);
    }
}

impl<C: ?Sized> fmt::Debug for DynTree<'_, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DynTree")
            .field("root", &self.shape())
            .field("running", &self.running())
            .finish_non_exhaustive()
    }
}

/// A dynamic tree inside another, which has taken over its shape.
struct DynGuest<'a, C: ?Sized> {
    program: Program<u32>,
    state: State<Boxes<'a, C>>,
}

impl<C: ?Sized> Guest for DynGuest<'_, C> {
    fn visit_running(&self, visit: &mut dyn FnMut(u32)) {
        self.state.visit_running(&self.program, visit);
    }

    fn is_protected(&self) -> bool {
        self.state.is_region_protected(&self.program, 0)
    }

    fn digest(&self, digest: &mut Digest) {
        self.state.digest(&self.program, digest);
    }
}

impl<C: ?Sized> Boxed<C> for DynGuest<'_, C> {
    fn hook(&mut self, hook: Hook<'_>, _: &Variables<'_>, ctx: &mut C) -> Status {
        match hook {
            Hook::Halt(reporter) => self.state.halt(&self.program, reporter.as_ref(), ctx),
            Hook::Clear => self.state.reset(&self.program, ctx),
            Hook::EndScope => Tick::new(&self.program, None).end_scope(&mut self.state, 0, ctx),
            Hook::Start | Hook::Tick | Hook::Schedule(_) => {}
        }
        Status::Running
    }

    fn tick_inside(&mut self, env: SubtreeEnv<'_, C>, _: &Variables<'_>, ctx: &mut C) -> Status {
        let above = RefCell::new(env.above);
        let make_way = |ctx: &mut C| above.borrow_mut().make_way(ctx);
        let tick = Tick {
            make_way_above: Some(&make_way),
            is_unasked: env.is_unasked,
            ..Tick::new(&self.program, env.reporter.as_ref())
        };
        self.state.noting_panic(|state| tick.region(state, 0, ctx))
    }

    fn guest(&self) -> Option<&dyn Guest> {
        Some(self)
    }
}
