//! Typed handles for variables.

use alloc::string::String;
use core::fmt;

use super::names::type_text;
use crate::shape::owned::Text;

/// Gives a variable as an observer sees it.
pub(super) type Show<T> = fn(&T) -> Option<&dyn fmt::Debug>;

/// The name and type of a variable, which [`with`](super::with) and its like declare.
///
/// It holds no value. A use means the innermost declaration of that name, so two handles with one
/// name are one variable.
pub struct Variable<T> {
    pub(super) name: Text,
    pub(super) show: Show<T>,
}

impl<T: Send + Sync + 'static> Variable<T> {
    /// A handle for the variable `name`.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into().into(), show: |_| None }
    }

    /// Makes a node that declares it with this handle tell observers its value. A builder cannot
    /// see for itself, as the macros do, that a type implements `Debug`.
    #[must_use]
    pub fn observed(self) -> Self
    where
        T: fmt::Debug,
    {
        Self { show: |value| Some(value), ..self }
    }

    /// The argument that passes it as `&mut T`. The argument `&variable` passes it as `&T`.
    #[must_use]
    pub fn mutable(&self) -> Mutable<T> {
        Mutable(self.clone())
    }
}

impl<T> Clone for Variable<T> {
    fn clone(&self) -> Self {
        Self { name: self.name.clone(), show: self.show }
    }
}

impl<T> fmt::Debug for Variable<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.name, type_text::<T>())
    }
}

/// A variable that is passed as `&mut T`, from [`Variable::mutable`].
pub struct Mutable<T>(pub(super) Variable<T>);

impl<T> fmt::Debug for Mutable<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "&mut {}", self.0.name)
    }
}
