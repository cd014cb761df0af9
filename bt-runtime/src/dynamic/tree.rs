//! The root of a dynamic tree.

use alloc::boxed::Box;
use core::hash::Hasher;
use core::{fmt, mem};

use super::boxed::behavior::Child;
use super::boxed::env::{FullEnv, Reporter};
use super::boxed::{self, Branch};
use super::depth::Depth;
use super::node::ValidNode;
use super::outline::Outline;
use super::{BuildError, BuildErrorKind, Node};
use crate::inspect::probe::Probe;
use crate::inspect::tracker::{EventSink, with_sink};
use crate::inspect::{self, Inspect, Kind, Observe, Observer};
use crate::schedule::{Digest, Schedule};
use crate::shape::Shape;
use crate::shape::table::Table;
use crate::{NextTick, Status, TickScheduled, Tree};

/// A tree of boxed nodes, from [`bt_dyn!`](crate::bt_dyn) or [`DynTree::new`].
///
/// It is a [`Tree`], has [`Inspect`] and [`Observe`], and is `Send + Sync`. `'a` is how long the
/// borrows of its closures last: `DynTree<'static, C>` if they own what they use.
pub struct DynTree<'a, C: ?Sized> {
    root: Child<'a, C>,
    shape: ShapeStorage,
    last_status: Status,
    /// A tick or a halt has panicked, so parents may be wrong about which children are running.
    panicked: bool,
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

    fn with_reporter<R>(
        &self,
        observer: &mut dyn Observer,
        run: impl FnOnce(&Reporter<'_>) -> R,
    ) -> R {
        let node = inspect::Node::new(self.shape(), 0);
        with_sink(observer, |sink| {
            run(&Reporter {
                sink,
                node,
                schedule: None,
            })
        })
    }
}

/// Sets `panicked` if `run` panics, at no cost if it does not.
#[inline]
fn set_on_panic<R>(panicked: &mut bool, run: impl FnOnce() -> R) -> R {
    struct SetOnDrop<'a>(&'a mut bool);

    impl Drop for SetOnDrop<'_> {
        fn drop(&mut self) {
            *self.0 = true;
        }
    }

    let guard = SetOnDrop(panicked);
    let returned = run();
    mem::forget(guard);
    returned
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
        let shape = BuiltShape {
            outline: root.outline,
            depth: root.depth,
        };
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
        // After a panic any node may be running.
        if self.last_status == Status::Running || self.panicked {
            return Err(BuildError::of_node(
                BuildErrorKind::RunningSubtree,
                Kind::Subtree,
            ));
        }
        let root = Branch::from_child(self.root, self.shape.shape().describe(0).size);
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
        let depth = depth
            .with_parent(Kind::Subtree)
            .check()
            .map_err(BuildError::of_tree)?;
        Ok(ValidNode {
            branch: boxed::pass_through(root),
            outline,
            depth,
        })
    }

    fn idle(root: Branch<'a, C>, shape: ShapeStorage) -> Self {
        Self {
            root: root.into_child(0),
            shape,
            last_status: Status::Failure,
            panicked: false,
        }
    }

    fn halt_with(&mut self, observer: Option<&mut dyn Observer>, ctx: &mut C) {
        if mem::replace(&mut self.last_status, Status::Failure) == Status::Running && !self.panicked
        {
            set_on_panic(&mut self.panicked, || match observer {
                Some(observer) => self
                    .shape
                    .with_reporter(observer, |reporter| self.root.halt(Some(reporter), ctx)),
                None => self.root.halt(None, ctx),
            });
        }
        if self.panicked {
            self.root.halt_every_node(ctx);
            self.panicked = false;
        }
    }
}

impl<C: ?Sized> Tree<C> for DynTree<'_, C> {
    #[inline]
    fn tick(&mut self, ctx: &mut C) -> Status {
        self.last_status = set_on_panic(&mut self.panicked, || self.root.behavior.tick(ctx));
        self.last_status
    }

    fn halt(&mut self, ctx: &mut C) {
        self.halt_with(None, ctx);
    }

    fn reset(&mut self, ctx: &mut C) {
        self.halt(ctx);
        self.root.clear_memory(ctx);
    }
}

impl<C: ?Sized> Observe<C> for DynTree<'_, C> {
    fn tick_observed(&mut self, ctx: &mut C, observer: &mut dyn Observer) -> Status {
        self.last_status = set_on_panic(&mut self.panicked, || {
            self.shape.with_reporter(observer, |reporter| {
                FullEnv::tick_root(reporter, &mut *self.root.behavior, ctx)
            })
        });
        self.last_status
    }

    fn halt_observed(&mut self, ctx: &mut C, observer: &mut dyn Observer) {
        self.halt_with(Some(observer), ctx);
    }
}

impl<C: ?Sized> DynTree<'_, C> {
    pub(crate) fn tick_scheduled_with(
        &mut self,
        ctx: &mut C,
        sink: EventSink<'_>,
    ) -> (Status, NextTick) {
        let digest = |tree: &mut Self, digest: &mut Digest| {
            tree.__visit_running(&mut |id| digest.write_u32(id));
            tree.root.digest(digest);
        };
        Schedule::of_tick(self, digest, |tree, schedule| {
            let (node, schedule) = (inspect::Node::new(tree.shape.shape(), 0), Some(schedule));
            tree.last_status = set_on_panic(&mut tree.panicked, || {
                FullEnv::tick_root(
                    &Reporter {
                        sink,
                        node,
                        schedule,
                    },
                    &mut *tree.root.behavior,
                    ctx,
                )
            });
            tree.last_status
        })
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
        if self.last_status == Status::Running {
            self.root.visit_running(0, visit);
        }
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
