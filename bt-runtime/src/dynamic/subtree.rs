//! A whole tree as a node of a dynamic one.

use alloc::boxed::Box;

use super::boxed::{self, Branch};
use super::depth::Depth;
use super::node::ValidNode;
use super::outline::{Outline, short_name};
use super::{Arguments, BuildErrorKind, DynTree, Node, SubtreeArguments};
use crate::inspect::Kind;
use crate::inspect::probe::Probe;
use crate::machine::halt::Halt;
use crate::machine::storage::{Generated, Machine};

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
    let (mut args, operands) = args.__into_tuple().__prepare();
    let node = generated(tree, |tree| {
        boxed::subtree_with(tree, move |tree, ctx, env, variables| {
            A::__tick_subtree(&mut args, tree, ctx, env, variables)
        })
    });
    node.with_operands(operands)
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
        generated(self, boxed::subtree)
    }
}

impl<C: ?Sized> Sealed<C> for DynTree<'_, C> {}

#[diagnostic::do_not_recommend]
impl<'a, 'tree: 'a, C: ?Sized + 'a> IntoSubtree<'a, C> for DynTree<'tree, C> {
    fn __into_node(self) -> Node<'a, C> {
        Node(Box::new(DynTree::<'a, C>::into_subtree(self, Outline::new(Kind::Subtree))))
    }
}

#[track_caller]
fn generated<'a, C: ?Sized, T: Machine>(
    tree: T,
    make: impl FnOnce(T) -> Branch<'a, C>,
) -> Node<'a, C> {
    let mut is_running = false;
    tree.__visit_running(&mut |_| is_running = true);
    if is_running {
        return Node::invalid(BuildErrorKind::RunningSubtree, Kind::Subtree);
    }
    let mut outline = Outline::new(Kind::Subtree);
    outline.set_table(T::TABLE);
    let valid = ValidNode {
        branch: make(tree),
        outline,
        depth: Depth::default().with_parent(Kind::Subtree),
    };
    Node(Box::new(Ok(valid))).named(short_name::<T>())
}
