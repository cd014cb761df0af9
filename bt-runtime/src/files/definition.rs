//! What all agents with one tree share, and the switch between its two forms.

use alloc::sync::Arc;
use core::fmt;

use super::link::{Linked, link};
use super::{Diagnostic, LoadError, Loaded, Registry};
use crate::Tree;
use crate::machine::storage::Machine;

/// [`Loaded<R>`] if `LOADS`, and otherwise `Compiled`, the type that
/// [`bt_file!`](crate::bt_file) defines.
///
/// `Either<Guard, Leaves, { cfg!(debug_assertions) }>` is compiled in a release build.
pub type Either<Compiled, R, const LOADS: bool> = <Switch<LOADS> as Chooses<Compiled, R>>::Form;

pub struct Switch<const LOADS: bool>;

pub trait Chooses<Compiled, R> {
    type Form;
}

impl<Compiled, R> Chooses<Compiled, R> for Switch<false> {
    type Form = Compiled;
}

impl<Compiled, R: Registry> Chooses<Compiled, R> for Switch<true> {
    type Form = Loaded<R>;
}

/// Either form of a file's tree: a [`Loaded`], or a named tree. This trait is sealed.
pub trait FileTree: Form {}

impl<T: Form> FileTree for T {}

pub trait Form: Sized {
    type Shared: Clone + Send + Sync + 'static;

    /// What is shared, if that needs no file.
    const COMPILED: Option<Self::Shared>;

    fn __load(path: &str, text: &str, name: &str) -> Result<Self::Shared, LoadError>;
    fn __new(shared: &Self::Shared) -> Self;
    fn __update(&mut self, shared: &Self::Shared, halt: impl FnOnce(&mut Self)) -> bool;
    fn __warnings(shared: &Self::Shared) -> &[Diagnostic];
}

impl<T: Machine + Default> Form for T {
    type Shared = ();
    const COMPILED: Option<()> = Some(());

    fn __load(_: &str, _: &str, _: &str) -> Result<(), LoadError> {
        Ok(())
    }

    fn __new((): &()) -> Self {
        Self::default()
    }

    fn __update(&mut self, (): &(), _: impl FnOnce(&mut Self)) -> bool {
        false
    }

    fn __warnings((): &()) -> &[Diagnostic] {
        &[]
    }
}

impl<R: Registry> Form for Loaded<R> {
    type Shared = Arc<Linked>;
    const COMPILED: Option<Arc<Linked>> = None;

    fn __load(path: &str, text: &str, name: &str) -> Result<Arc<Linked>, LoadError> {
        link::<R>(path, text, name).map(Arc::new)
    }

    fn __new(linked: &Arc<Linked>) -> Self {
        Self::new(linked)
    }

    #[inline]
    fn __update(&mut self, linked: &Arc<Linked>, halt: impl FnOnce(&mut Self)) -> bool {
        !Arc::ptr_eq(&self.linked, linked) && self.reload(linked, halt)
    }

    fn __warnings(linked: &Arc<Linked>) -> &[Diagnostic] {
        &linked.warnings
    }
}

/// A tree of a file, from which each agent gets its own `T`.
///
/// It is `Send + Sync`, and a clone shares it. If `T` is a compiled tree, it holds nothing and
/// reads no text.
pub struct Definition<T: FileTree>(pub(super) T::Shared);

impl<T: FileTree> Definition<T> {
    /// Loads the tree `name` from the `text` of a file. `path` is only shown, in errors and by
    /// [`Node::location`](crate::inspect::Node::location).
    ///
    /// # Errors
    ///
    /// Every fault in the file, in any of its trees.
    pub fn load(path: &str, text: &str, name: &str) -> Result<Self, LoadError> {
        T::__load(path, text, name).map(Self)
    }

    /// The definition of a compiled `T`, which needs no file. `None` for a [`Loaded`].
    #[must_use]
    pub fn compiled() -> Option<Self> {
        T::COMPILED.map(Self)
    }

    /// An idle tree.
    #[must_use]
    pub fn tree(&self) -> T {
        T::__new(&self.0)
    }

    /// If `tree` came from another definition, makes it a tree of this one. It keeps its run and its
    /// memory as far as they still fit, and is halted first if its run does not.
    ///
    /// Says whether its nodes have changed. If so, wake the agent: what its last scheduled tick said
    /// no longer holds.
    #[inline]
    pub fn update<C: ?Sized>(&self, tree: &mut T, ctx: &mut C) -> bool
    where
        T: Tree<C>,
    {
        tree.__update(&self.0, |tree| tree.halt(ctx))
    }

    /// What `bt!` would warn of in the file.
    #[must_use]
    pub fn warnings(&self) -> &[Diagnostic] {
        T::__warnings(&self.0)
    }
}

impl<T: FileTree> Clone for Definition<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T: FileTree> fmt::Debug for Definition<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Definition").finish_non_exhaustive()
    }
}
