//! The root of a dynamic tree.

use alloc::boxed::Box;
use alloc::vec;
use core::{fmt, mem};

use super::assemble::Assembly;
use super::depth::Depth;
use super::node::{Draft, GuestFacts};
use super::parts::{Mentioned, Part, Parts};
use super::{BuildError, BuildErrorKind, Node};
use crate::Status;
use crate::engine::{
    Agent, Guest, Lanes, Place, Request, State, Step, UserCode, interpreted_tree, lay_out, plain,
};
use crate::inspect::probe::Probe;
use crate::inspect::{self, Inspect, Kind};
use crate::schedule::Digest;
use crate::shape::Shape;
use crate::shape::owned::OwnedShape;
use crate::shape::table::Table;

/// An interpreted tree, from [`bt_dyn!`](crate::bt_dyn) or [`DynTree::new`].
///
/// It is a [`Tree`](crate::Tree) with [`Inspect`], [`Observe`](inspect::Observe) and
/// [`TickScheduled`](crate::TickScheduled), and is `Send + Sync`. `'a` is how long the borrows of
/// its closures last: `DynTree<'static, C>` if they own what they use.
pub struct DynTree<'a, C: ?Sized> {
    bytes: Box<[u8]>,
    form: Form<'a, C>,
}

enum Form<'a, C: ?Sized> {
    Macro(Box<dyn FromMacro<C> + Send + Sync + 'a>),
    Built(Box<Built<'a, C>>),
}

/// The user's code of a tree from `bt_dyn!`.
#[allow(missing_docs)]
pub trait FromMacro<C: ?Sized>: UserCode<C> {
    fn program(&self) -> &'static StaticProgram;

    /// Ticks the tree without an observer. The loop of `plain.rs` is compiled into this, with the
    /// leaves inlined.
    fn tick_tree(&mut self, ctx: &mut C, bytes: &mut [u8]) -> Status;

    fn user(&mut self) -> &mut dyn UserCode<C>;
}

/// What all trees from one call of `bt_dyn!` share.
#[allow(missing_docs)]
pub struct StaticProgram {
    pub steps: &'static [Step],
    /// The size of each one's state.
    pub bytes: usize,
    pub table: &'static Table,
}

struct Built<'a, C: ?Sized> {
    steps: Box<[Step]>,
    /// A copy of the root step's flag, which spares each tick a load.
    has_questions: bool,
    parts: Parts<'a, C>,
    shape: OwnedShape,
    depth: Depth,
}

impl<C: ?Sized> Built<'_, C> {
    #[inline(never)]
    fn tick<const HAS_QUESTIONS: bool>(&mut self, ctx: &mut C, bytes: &mut [u8]) -> Status {
        let Self { steps, parts, .. } = self;
        plain::tick((steps, HAS_QUESTIONS), bytes, parts, ctx)
            .or_else(|stop| stop.finish(Agent { steps, bytes, user: parts }, ctx))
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
        let root = (*root.0)?;
        let depth = root.depth;
        let Assembly { mut steps, shape, parts, .. } = Assembly::of(root)?;
        let bytes = vec![0; lay_out(&mut steps)].into();
        let has_questions = steps[0].has_questions;
        let built = Built { steps: steps.into(), has_questions, parts, shape, depth };
        Ok(Self { bytes, form: Form::Built(Box::new(built)) })
    }

    pub(super) fn of_macro(user: Box<dyn FromMacro<C> + Send + Sync + 'a>) -> Self {
        Self { bytes: vec![0; user.program().bytes].into(), form: Form::Macro(user) }
    }

    /// Makes it the guest of a `subtree` node, which takes over its shape.
    pub(super) fn become_guest(mut self, subtree: &mut Draft<'a, C>) -> Result<(), BuildError>
    where
        C: 'a,
    {
        if self.state().place(0) != Place::IDLE {
            return Err(BuildError::of_node(BuildErrorKind::RunningSubtree, Kind::Subtree));
        }
        let (shape, depth) = match &mut self.form {
            Form::Macro(user) => {
                let shared = user.program();
                subtree.shape.table = Some(shared.table);
                (OwnedShape::default(), Depth::of_macro_tree(inspect::Node::new(shared.table, 0)))
            }
            Form::Built(built) => (mem::take(&mut built.shape), built.depth),
        };
        subtree.depth = depth.with_parent(Kind::Subtree).check().map_err(BuildError::of_tree)?;
        subtree.guest = Some(GuestFacts { may_protect: self.state().step(0).may_protect, shape });
        subtree.own.part = Box::new(DynGuest(self));
        Ok(())
    }

    fn state(&self) -> State<'_, &[u8]> {
        let steps = match &self.form {
            Form::Macro(user) => user.program().steps,
            Form::Built(built) => &built.steps,
        };
        State { steps, bytes: &self.bytes }
    }

    fn guest(&self, id: u32) -> Option<&dyn Guest> {
        match &self.form {
            Form::Macro(user) => user.guest(id),
            Form::Built(built) => built.parts.guest(id),
        }
    }

    #[inline]
    fn plain_tick(&mut self, ctx: &mut C) -> Status {
        match &mut self.form {
            Form::Macro(user) => user.tick_tree(ctx, &mut self.bytes),
            Form::Built(built) if built.has_questions => built.tick::<true>(ctx, &mut self.bytes),
            Form::Built(built) => built.tick::<false>(ctx, &mut self.bytes),
        }
    }

    pub(crate) fn with_agent<R>(
        &mut self,
        run: impl FnOnce(Agent<'_, C>, inspect::Node<'_>) -> R,
    ) -> R {
        let (steps, user, shape): (_, &mut dyn UserCode<C>, &dyn Shape) = match &mut self.form {
            Form::Macro(user) => {
                let shared = user.program();
                (shared.steps, user.user(), shared.table)
            }
            Form::Built(built) => (&*built.steps, &mut built.parts, &built.shape),
        };
        run(Agent { steps, bytes: &mut self.bytes, user }, inspect::Node::new(shape, 0))
    }
}

interpreted_tree!(DynTree<'_, C>,);

impl<C: ?Sized> Probe for DynTree<'_, C> {
    fn __shape(&self) -> &dyn Shape {
        match &self.form {
            Form::Macro(user) => user.program().table,
            Form::Built(built) => &built.shape,
        }
    }

    fn __visit_running(&self, visit: &mut dyn FnMut(u32)) {
        self.state().visit_running(0, &|id| self.guest(id), visit);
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

/// A dynamic tree inside another.
struct DynGuest<'a, C: ?Sized>(DynTree<'a, C>);

impl<C: ?Sized> Guest for DynGuest<'_, C> {
    fn visit_running(&self, visit: &mut dyn FnMut(u32)) {
        self.0.__visit_running(visit);
    }

    fn is_protected(&self) -> bool {
        self.0.state().is_lane_protected(0, &|id| self.0.guest(id))
    }

    fn digest(&self, digest: &mut Digest) {
        self.0.state().digest(&|id| self.0.guest(id), digest);
    }
}

impl<C: ?Sized> Part<C> for DynGuest<'_, C> {
    fn tick(&mut self, _: Mentioned<'_>, ctx: &mut C) -> Option<Status> {
        Some(self.0.plain_tick(ctx))
    }

    fn request(&mut self, request: Request<'_>, _: Mentioned<'_>, ctx: &mut C) -> Status {
        self.0.with_agent(|agent, _| agent.request(request, ctx));
        Status::Running
    }

    fn tick_inside(&mut self, lanes: Lanes<'_, '_, C>, _: Mentioned<'_>, ctx: &mut C) -> Status {
        self.0.with_agent(|agent, _| agent.tick_as_guest(lanes, ctx))
    }

    fn guest(&self) -> Option<&dyn Guest> {
        Some(self)
    }
}
