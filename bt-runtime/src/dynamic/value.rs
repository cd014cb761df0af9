//! Counts, durations, scores and weights.

use alloc::boxed::Box;
use alloc::format;
use core::fmt;

use super::names::function_name;
use super::node::{Operand, Unresolved};
use super::parts::{Mentioned, on_read};
use super::supplier::Supplier;
use super::variables::{Access, Mention};
use super::written::Written;
use super::{SharedArguments, Variable};
use crate::engine::Number;

/// A node's count, duration, score or weight, the first value of a variable, or an argument.
///
/// A plain `V` converts into a fixed one, and `&variable` into one that copies the variable.
/// [`from`] and [`from_with`] make one that a function gives.
pub struct Value<'a, C: ?Sized, V> {
    pub(super) source: Source<'a, C, V>,
    /// Empty if the value is fixed.
    pub(super) written: Written,
}

pub enum Source<'a, C: ?Sized, V> {
    Fixed(V),
    Read(Box<ReadFn<'a, C, V>>),
}

type ReadFn<'a, C, V> = dyn FnMut(Mentioned<'_>, &C) -> V + Send + Sync + 'a;

impl<C: ?Sized, V: Clone> Source<'_, C, V> {
    #[inline]
    pub(super) fn get(&mut self, variables: Mentioned<'_>, ctx: &C) -> V {
        match self {
            Self::Fixed(value) => value.clone(),
            Self::Read(read) => read(variables, ctx),
        }
    }
}

/// A value that `read` gives each time that it is needed.
///
/// ```
/// use bt_runtime::dynamic::{DynTree, from, repeat, success};
/// use bt_runtime::prelude::*;
///
/// let mut tree = DynTree::new(repeat(from(|rounds: &u32| *rounds), success()))?;
/// assert_eq!(tree.tick(&mut 5), Status::Running);
/// assert_eq!(tree.tick(&mut 2), Status::Success);
/// # Ok::<(), bt_runtime::dynamic::BuildError>(())
/// ```
pub fn from<'a, C: ?Sized, V, F>(mut read: F) -> Value<'a, C, V>
where
    F: FnMut(&C) -> V + Send + Sync + 'a,
{
    Value {
        source: Source::Read(Box::new(move |_, ctx| read(ctx))),
        written: Written::default().read_by(function_name::<F>()),
    }
}

/// A [`from`] whose function takes [arguments](super::Arguments).
pub fn from_with<'a, C: ?Sized, V, A, F>(mut read: F, args: A) -> Value<'a, C, V>
where
    A: SharedArguments<'a, C>,
    F: FnMut(&C, A::Passed<'_>) -> V + Send + Sync + 'a,
{
    let (mut args, written) = args.__prepare();
    Value {
        source: Source::Read(Box::new(move |variables, ctx| args.call(ctx, variables, &mut read))),
        written: written.read_by(function_name::<F>()),
    }
}

impl<C: ?Sized, V> From<V> for Value<'_, C, V> {
    fn from(value: V) -> Self {
        Self { source: Source::Fixed(value), written: Written::default() }
    }
}

impl<C: ?Sized, V: Copy + 'static> From<&Variable<V>> for Value<'_, C, V> {
    fn from(variable: &Variable<V>) -> Self {
        let mut written = Written::default();
        written.push(format_args!("&{}", variable.name), [Mention::new(variable, Access::Read)]);
        Self { source: Source::Read(Box::new(|variables, _| *variables.get(0))), written }
    }
}

impl<'a, C: ?Sized + 'a, V: Copy + fmt::Debug + Into<Number> + Send + Sync + 'a> Value<'a, C, V> {
    /// The value as a node's operand.
    pub(super) fn into_operand(self) -> Operand<'a, C> {
        let (text, mut source) = (format!("{self:?}"), self.source);
        let fixed = if let Source::Fixed(value) = source { Some(value.into()) } else { None };
        let part = on_read(move |variables, ctx| source.get(variables, ctx).into());
        Operand { read: Unresolved { part, mentions: self.written.mentions }, text, fixed }
    }
}

impl<C: ?Sized, V: fmt::Debug> fmt::Debug for Value<'_, C, V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.source {
            Source::Fixed(value) => value.fmt(f),
            Source::Read(_) => f.write_str(&self.written.text),
        }
    }
}
