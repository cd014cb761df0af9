//! Counts, durations, scores and weights.

use alloc::format;
use core::fmt;

use super::boxed;
use super::outline::{Text, function_name};

/// A node's count, duration, score or weight. A plain `V` converts into a fixed one, and [`from`]
/// makes one that is read from the context.
pub struct Value<'a, C: ?Sized, V> {
    pub(super) source: boxed::Value<'a, C, V>,
    /// How the shape shows it, unless it is fixed.
    reader_text: Text,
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
pub fn from<'a, C: ?Sized, V, F>(read: F) -> Value<'a, C, V>
where
    F: FnMut(&C) -> V + Send + Sync + 'a,
{
    Value {
        source: boxed::from(read),
        reader_text: reader_text(function_name::<F>()),
    }
}

impl<C: ?Sized, V> From<V> for Value<'_, C, V> {
    fn from(value: V) -> Self {
        Self {
            source: boxed::fixed(value),
            reader_text: Text::default(),
        }
    }
}

impl<C: ?Sized, V: fmt::Debug> Value<'_, C, V> {
    pub(super) fn text(&self) -> Text {
        format!("{self:?}").into()
    }
}

/// How the shape shows a value that the function `name` reads.
pub(super) fn reader_text(name: &str) -> Text {
    match name {
        "" => "from(..)".into(),
        _ => format!("from({name})").into(),
    }
}

impl<C: ?Sized, V: fmt::Debug> fmt::Debug for Value<'_, C, V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.source {
            boxed::Value::Fixed(value) => value.fmt(f),
            boxed::Value::Read(_) => f.write_str(&self.reader_text),
        }
    }
}
