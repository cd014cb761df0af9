//! Counts, durations, scores and weights.

use alloc::format;
use core::fmt;

use super::SharedArguments;
use super::mentions::{Access, Mention};
use super::operands::Operands;
use super::outline::function_name;
use super::supplier::Supplier;
use super::{Variable, boxed};

/// A node's count, duration, score or weight, the first value of a variable, or an argument.
///
/// A plain `V` converts into a fixed one, and `&variable` into one that copies the variable.
/// [`from`] and [`from_with`] make one that a function gives.
pub struct Value<'a, C: ?Sized, V> {
    pub(super) source: boxed::Value<'a, C, V>,
    /// Empty if the value is fixed.
    pub(super) operands: Operands,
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
        source: boxed::from(move |ctx, _| read(ctx)),
        operands: Operands::default().read_by(function_name::<F>()),
    }
}

/// A [`from`] whose function takes [arguments](super::Arguments).
pub fn from_with<'a, C: ?Sized, V, A, F>(mut read: F, args: A) -> Value<'a, C, V>
where
    A: SharedArguments<'a, C>,
    F: FnMut(&C, A::Passed<'_>) -> V + Send + Sync + 'a,
{
    let (mut args, operands) = args.__prepare();
    Value {
        source: boxed::from(move |ctx, variables| args.call(ctx, variables, &mut read)),
        operands: operands.read_by(function_name::<F>()),
    }
}

impl<C: ?Sized, V> From<V> for Value<'_, C, V> {
    fn from(value: V) -> Self {
        Self { source: boxed::fixed(value), operands: Operands::default() }
    }
}

impl<C: ?Sized, V: Copy + 'static> From<&Variable<V>> for Value<'_, C, V> {
    fn from(variable: &Variable<V>) -> Self {
        let name = variable.name.clone();
        let mut operands = Operands::default();
        operands.push(format_args!("&{name}"), [Mention::new(variable, Access::Read)]);
        Self { source: boxed::from(move |_, variables| *variables.get(&name)), operands }
    }
}

impl<'a, C: ?Sized, V: fmt::Debug> Value<'a, C, V> {
    /// Adds the value to `operands`, and gives the part that a tick needs.
    pub(super) fn add_to(self, operands: &mut Operands) -> boxed::Value<'a, C, V> {
        operands.push(format!("{self:?}"), self.operands.mentions);
        self.source
    }
}

impl<C: ?Sized, V: fmt::Debug> fmt::Debug for Value<'_, C, V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.source {
            boxed::Value::Fixed(value) => value.fmt(f),
            boxed::Value::Read(_) => f.write_str(&self.operands.text),
        }
    }
}
