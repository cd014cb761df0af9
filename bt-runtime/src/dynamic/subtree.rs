//! A whole tree as a node of a dynamic one.

use alloc::boxed::Box;

use super::names::short_name;
use super::node::GuestFacts;
use super::parts::{Mentioned, Part};
use super::written::Written;
use super::{Arguments, BuildErrorKind, DynTree, Node, SubtreeArguments};
use crate::Status;
use crate::engine::{Guest, Lanes, Request, held};
use crate::inspect::Kind;
use crate::inspect::probe::Probe;
use crate::machine::halt::Halt;
use crate::machine::storage::{Generated, Machine};
use crate::shape::owned::OwnedShape;

/// Another tree, generated or dynamic, which behaves as if it were written here.
///
/// Its tasks displace the branches around it, and observers see its nodes. It must be idle. The
/// levels of a [`DynTree`] count towards the limits on depth.
///
/// ```
/// use bt_runtime::dynamic::{DynTree, memory_sequence, subtree};
/// use bt_runtime::{bt_dyn, prelude::*};
///
/// bt!(type AddOne: Tree<u32> = act(|level| *level += 1););
///
/// let double = bt_dyn!(for u32: act(|level| *level *= 2));
/// let mut tree = DynTree::new(memory_sequence([subtree(AddOne::new()), subtree(double)]))?;
/// let mut level = 2;
/// tree.tick(&mut level);
/// assert_eq!(level, 6);
/// # Ok::<(), bt_runtime::dynamic::BuildError>(())
/// ```
#[track_caller]
pub fn subtree<'a, C: ?Sized, T: IntoSubtree<'a, C>>(tree: T) -> Node<'a, C> {
    tree.__into_node()
}

/// A [`subtree`] from [`bt!`](crate::bt) that has parameters. `args` holds `&variable` for each
/// `&T` and [`variable.mutable()`](super::Variable::mutable) for each `&mut T`.
#[track_caller]
pub fn subtree_with<'a, C: ?Sized, T, A>(tree: T, args: A) -> Node<'a, C>
where
    T: Machine<Root: Halt<C>> + Send + Sync + 'a,
    A: SubtreeArguments<'a, C, T>,
{
    let (mut args, written) = args.__into_tuple().__prepare();
    generated(tree, written, move |tree, lanes, variables, ctx| {
        A::__tick_subtree(&mut args, tree, ctx, lanes, variables)
    })
}

/// What [`subtree`] takes: a [`DynTree`], or a tree from [`bt!`](crate::bt), named or inline,
/// that is `Send + Sync`. This trait is sealed.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a subtree for the context `{C}`",
    label = "this needs a tree from `bt!`, `bt_dyn!` or `DynTree::new`",
    note = "the tree must take the same context, and be `Send + Sync`",
    note = "a `Node` needs no `subtree`, and any other `Tree` can run as a `TreeTask`"
)]
pub trait IntoSubtree<'a, C: ?Sized>: Sealed<C> {
    #[doc(hidden)]
    #[track_caller]
    fn __into_node(self) -> Node<'a, C>;
}

pub trait Sealed<C: ?Sized> {}

impl<C: ?Sized, T: Machine + Generated<C>> Sealed<C> for T {}

#[doc(hidden)]
#[diagnostic::do_not_recommend]
impl<'a, C: ?Sized, T: Machine + Generated<C> + Send + Sync + 'a> IntoSubtree<'a, C> for T {
    fn __into_node(self) -> Node<'a, C> {
        generated(self, Written::default(), |tree, lanes, _, ctx| lanes.tick_whole_guest(tree, ctx))
    }
}

impl<C: ?Sized> Sealed<C> for DynTree<'_, C> {}

#[diagnostic::do_not_recommend]
impl<'a, 'tree: 'a, C: ?Sized + 'a> IntoSubtree<'a, C> for DynTree<'tree, C> {
    fn __into_node(self) -> Node<'a, C> {
        Node::leaf(Kind::Subtree).try_edit(|draft| DynTree::<'a, C>::become_guest(self, draft))
    }
}

#[track_caller]
fn generated<'a, C: ?Sized, T: Machine<Root: Halt<C>> + Send + Sync + 'a>(
    tree: T,
    arguments: Written,
    tick: impl FnMut(&mut T, Lanes<'_, '_, C>, Mentioned<'_>, &mut C) -> Status + Send + Sync + 'a,
) -> Node<'a, C> {
    let mut is_running = false;
    tree.__visit_running(&mut |_| is_running = true);
    if is_running {
        return Node::invalid(BuildErrorKind::RunningSubtree, Kind::Subtree);
    }
    let node = Node::leaf(Kind::Subtree).named(short_name::<T>());
    node.holding(Box::new(GeneratedGuest { tree, tick }), arguments).edit(|draft| {
        draft.shape.table = Some(T::TABLE);
        draft.guest =
            Some(GuestFacts { may_protect: T::CAN_PROTECT, shape: OwnedShape::default() });
    })
}

struct GeneratedGuest<T, F> {
    tree: T,
    tick: F,
}

impl<C: ?Sized, T: Machine<Root: Halt<C>> + Send + Sync, F> Part<C> for GeneratedGuest<T, F>
where
    F: FnMut(&mut T, Lanes<'_, '_, C>, Mentioned<'_>, &mut C) -> Status + Send + Sync,
{
    fn request(&mut self, request: Request<'_>, _: Mentioned<'_>, ctx: &mut C) -> Status {
        held::guest(&mut self.tree, request, ctx)
    }

    fn tick_inside(
        &mut self,
        lanes: Lanes<'_, '_, C>,
        variables: Mentioned<'_>,
        ctx: &mut C,
    ) -> Status {
        (self.tick)(&mut self.tree, lanes, variables, ctx)
    }

    fn guest(&self) -> Option<&dyn Guest> {
        Some(&self.tree)
    }
}
