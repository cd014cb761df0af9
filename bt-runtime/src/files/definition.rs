//! What all agents with one tree share, and the switch between its two forms.

use alloc::sync::Arc;
use core::fmt;
use std::path::Path;

use super::instance::Instance;
use super::link::{Linked, link};
use super::source::Sources;
use super::{Diagnostic, LoadError, Loaded, Registry};
use crate::Tree;
use crate::machine::storage::Machine;

/// [`Loaded<R, Compiled>`] if `LOADS`, and otherwise `Compiled`, the type that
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
    type Form = Loaded<R, Compiled>;
}

/// The second parameter of a [`Loaded`]: a named tree, or the registry.
pub trait StandsFor {
    /// The traits that the tree's types must have, besides those that rustc has checked.
    const DERIVES: &'static [&'static str] = &[];
}

impl<M: Machine> StandsFor for M {
    const DERIVES: &'static [&'static str] = M::DERIVES;
}

/// Either form of a file's tree: a [`Loaded`], or a named tree. This trait is sealed.
pub trait FileTree: Form {}

impl<T: Form> FileTree for T {}

pub trait Form: Sized {
    type Shared: Clone + Send + Sync + 'static;

    /// What is shared, if that needs no file.
    const COMPILED: Option<Self::Shared>;

    fn __load(sources: &Sources, name: &str) -> Result<Self::Shared, LoadError>;
    fn __new(shared: &Self::Shared) -> Self;
    fn __update<C: ?Sized>(&mut self, shared: &Self::Shared, ctx: &mut C) -> bool
    where
        Self: Tree<C>;
    fn __linked(shared: &Self::Shared) -> Option<&Arc<Linked>>;
}

impl<T: Machine + Default> Form for T {
    type Shared = ();
    const COMPILED: Option<()> = Some(());

    fn __load(_: &Sources, _: &str) -> Result<(), LoadError> {
        Ok(())
    }

    fn __new((): &()) -> Self {
        Self::default()
    }

    fn __update<C: ?Sized>(&mut self, (): &(), _: &mut C) -> bool {
        false
    }

    fn __linked((): &()) -> Option<&Arc<Linked>> {
        None
    }
}

impl<R: Registry, K: StandsFor> Form for Loaded<R, K> {
    type Shared = Arc<Linked>;
    const COMPILED: Option<Arc<Linked>> = None;

    fn __load(sources: &Sources, name: &str) -> Result<Arc<Linked>, LoadError> {
        link::<R>(sources, name, K::DERIVES).map(Arc::new)
    }

    fn __new(linked: &Arc<Linked>) -> Self {
        Self::of(Instance::new(linked))
    }

    #[inline]
    fn __update<C: ?Sized>(&mut self, linked: &Arc<Linked>, ctx: &mut C) -> bool
    where
        Self: Tree<C>,
    {
        !Arc::ptr_eq(&self.0.linked, linked) && self.reload(linked, |tree| tree.halt(ctx))
    }

    fn __linked(linked: &Arc<Linked>) -> Option<&Arc<Linked>> {
        Some(linked)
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
    /// Every fault in the trees that it uses or that have its context.
    pub fn load(path: &str, text: &str, name: &str) -> Result<Self, LoadError> {
        Self::load_all([(path, text)], name)
    }

    /// The same for several files, which share their trees and constants. Each is a path and a text.
    ///
    /// # Errors
    ///
    /// As for [`load`](Self::load).
    pub fn load_all(
        files: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<[u8]>)>,
        name: &str,
    ) -> Result<Self, LoadError> {
        Self::compiled().map_or_else(|| Self::of(&Sources::of(files)?, name), Ok)
    }

    /// Loads the tree `name` from a file, or from all `.bt` files in and below a folder.
    ///
    /// # Errors
    ///
    /// As for [`load`](Self::load), and if a file cannot be read.
    pub fn read(path: impl AsRef<Path>, name: &str) -> Result<Self, LoadError> {
        Self::compiled().map_or_else(|| Self::of(&Sources::read(path.as_ref())?, name), Ok)
    }

    pub(super) fn of(sources: &Sources, name: &str) -> Result<Self, LoadError> {
        T::__load(sources, name).map(Self)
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
        tree.__update(&self.0, ctx)
    }

    /// What `bt!` would warn of in the files.
    #[must_use]
    pub fn warnings(&self) -> &[Diagnostic] {
        T::__linked(&self.0).map_or(&[], |linked| &linked.warnings)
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
