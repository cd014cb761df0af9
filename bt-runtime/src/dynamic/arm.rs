//! Children that have a score or a weight.

use alloc::vec::Vec;
use core::fmt;

use super::boxed::{self, Branch};
use super::error::MAX_NODES;
use super::operands::Operands;
use super::{BuildErrorKind, Node, Value};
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

#[track_caller]
pub(super) fn with_arms<'a, C: ?Sized, V: fmt::Debug>(
    kind: Kind,
    arms: impl IntoIterator<Item = Arm<'a, C, V>>,
    make_arm: impl Fn(boxed::Value<'a, C, V>, Branch<'a, C>) -> boxed::Arm<'a, C, V>,
    make: impl FnOnce(Vec<boxed::Arm<'a, C, V>>) -> Result<Branch<'a, C>, BuildErrorKind>,
) -> Node<'a, C> {
    let (mut children, mut values, mut mentions) = (Vec::new(), Vec::new(), Vec::new());
    // That many are already too many, and an endless iterator must end.
    for Arm { value, child } in arms.into_iter().take(MAX_NODES) {
        let mut operands = Operands::default();
        values.push(value.add_to(&mut operands));
        children.push(child.with_default_arm(operands.text));
        // The parent reads the value, so a variable that the child declares is not in scope.
        mentions.extend(operands.mentions);
    }
    let node = Node::checked(kind, children, |all| {
        let arms = values.into_iter().zip(all);
        make(arms.map(|(value, child)| make_arm(value, child)).collect())
    });
    node.mentioning(mentions)
}
