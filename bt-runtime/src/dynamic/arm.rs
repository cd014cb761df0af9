//! Children that have a score or a weight.

use alloc::vec::Vec;
use core::fmt;

use super::node::Operand;
use super::{Node, Value};
use crate::engine::Number;
use crate::inspect::Kind;

/// A child with its [`score`] or [`weight`].
#[must_use = "an arm does nothing until it is in a `utility` or a `random`"]
pub struct Arm<'a, C: ?Sized, V> {
    value: Value<'a, C, V>,
    child: Node<'a, C>,
}

impl<C: ?Sized, V: fmt::Debug> fmt::Debug for Arm<'_, C, V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Arm").field(&self.value).field(&self.child).finish()
    }
}

/// A child of [`utility`](super::utility) or its `memory_` form.
pub fn score<'a, C: ?Sized>(
    score: impl Into<Value<'a, C, f32>>,
    child: Node<'a, C>,
) -> Arm<'a, C, f32> {
    Arm { value: score.into(), child }
}

/// A child of [`random`](super::random), `random_selector` or `random_sequence`.
pub fn weight<'a, C: ?Sized>(
    weight: impl Into<Value<'a, C, u16>>,
    child: Node<'a, C>,
) -> Arm<'a, C, u16> {
    Arm { value: weight.into(), child }
}

/// Makes a node whose operands are the arms' values. So a child's own variable is not in scope for
/// its score or weight.
#[track_caller]
pub(super) fn with_arms<
    'a,
    C: ?Sized + 'a,
    V: Copy + fmt::Debug + Into<Number> + Send + Sync + 'a,
>(
    kind: Kind,
    arms: impl IntoIterator<Item = Arm<'a, C, V>>,
) -> Node<'a, C> {
    let mut operands = Vec::new();
    let children = arms.into_iter().map(|Arm { value, child }| {
        let Operand { read, text, fixed } = value.into_operand();
        operands.push((read, fixed));
        child.with_default_arm(text)
    });
    Node::parent(kind, children).edit(|draft| {
        draft.operands.reserve_exact(operands.len());
        for (read, fixed) in operands {
            draft.add_operand(read, fixed);
        }
    })
}
