//! A node's count, duration, score or weight.

use alloc::boxed::Box;

use super::Variables;

pub enum Value<'a, C: ?Sized, V> {
    Fixed(V),
    Read(Box<ReadFn<'a, C, V>>),
}

type ReadFn<'a, C, V> = dyn FnMut(&C, &Variables<'_>) -> V + Send + Sync + 'a;

pub fn fixed<'a, C: ?Sized, V>(value: V) -> Value<'a, C, V> {
    Value::Fixed(value)
}

pub fn from<'a, C: ?Sized, V>(
    read: impl FnMut(&C, &Variables<'_>) -> V + Send + Sync + 'a,
) -> Value<'a, C, V> {
    Value::Read(Box::new(read))
}

impl<C: ?Sized, V: Clone> Value<'_, C, V> {
    #[inline]
    pub(in crate::dynamic) fn get(&mut self, ctx: &C, variables: &Variables<'_>) -> V {
        match self {
            Self::Fixed(value) => value.clone(),
            Self::Read(read) => read(ctx, variables),
        }
    }
}
