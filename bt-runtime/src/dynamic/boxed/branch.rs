//! A boxed node that has no parent yet.

use alloc::boxed::Box;
use alloc::vec::Vec;

use super::behavior::{Behavior, BoxedBehavior, Child, Contents};

/// A node with all its children.
pub struct Branch<'a, C: ?Sized> {
    behavior: BoxedBehavior<'a, C>,
    /// How many nodes it has in the shape.
    pub(super) size: u32,
    pub(super) contents: Contents,
}

impl<'a, C: ?Sized> Branch<'a, C> {
    pub(super) fn leaf(behavior: impl Behavior<C> + 'a) -> Self {
        Self {
            behavior: Box::new(behavior),
            size: 1,
            contents: Contents::default(),
        }
    }

    pub(super) fn decorator(
        child: Self,
        make: impl FnOnce(Child<'a, C>) -> BoxedBehavior<'a, C>,
    ) -> Self {
        Self {
            size: child.size.saturating_add(1),
            contents: child.contents,
            behavior: make(child.into_child(1)),
        }
    }

    pub(super) fn composite(
        children: Vec<Self>,
        make: impl FnOnce(Vec<Child<'a, C>>) -> BoxedBehavior<'a, C>,
    ) -> Self {
        let (children, size) = Self::number(children);
        Self {
            size,
            contents: children
                .iter()
                .fold(Contents::default(), |all, child| all.union(child.contents)),
            behavior: make(children),
        }
    }

    /// Numbers the children, and gives the size of their parent.
    fn number(children: Vec<Self>) -> (Vec<Child<'a, C>>, u32) {
        let mut size = 1_u32;
        let number = |child: Self| {
            let offset = size;
            size = size.saturating_add(child.size);
            child.into_child(offset)
        };
        (children.into_iter().map(number).collect(), size)
    }

    /// Takes back a child that has `size` nodes in the shape.
    pub(in crate::dynamic) fn from_child(child: Child<'a, C>, size: u32) -> Self {
        Self {
            behavior: child.behavior,
            size,
            contents: child.contents,
        }
    }

    pub(in crate::dynamic) fn into_child(self, offset: u32) -> Child<'a, C> {
        Child {
            behavior: self.behavior,
            offset,
            contents: self.contents,
        }
    }
}
