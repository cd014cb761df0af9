//! One agent's tree, and what all agents of its kind share.

use bevy_ecs::prelude::*;
use bt_runtime::files::{Definition, FileTree, LoadError};

/// An entity's tree of the kind `T`. The default gets a new tree at its first tick, or once the
/// files have loaded.
///
/// The tree is halted when the entity is despawned, when this is removed or replaced by `insert`,
/// and when a component that its context needs is removed. An assignment halts nothing.
#[derive(Component, Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct Brain<T>(pub(crate) Option<T>);

impl<T> Brain<T> {
    /// The tree, once it has one.
    pub fn tree(&self) -> Option<&T> {
        self.0.as_ref()
    }
}

impl<T> Default for Brain<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T> From<T> for Brain<T> {
    fn from(tree: T) -> Self {
        Self(Some(tree))
    }
}

/// The newest definition of the trees of the kind `T`.
#[derive(Resource)]
pub struct Trees<T: FileTree> {
    pub(crate) definition: Option<Definition<T>>,
    pub(crate) error: Option<LoadError>,
}

impl<T: FileTree> Trees<T> {
    /// `None` until the files have loaded. A compiled tree always has one.
    #[must_use]
    pub fn definition(&self) -> Option<&Definition<T>> {
        self.definition.as_ref()
    }

    /// What is wrong with the files as they are now. It is logged too.
    #[must_use]
    pub fn error(&self) -> Option<&LoadError> {
        self.error.as_ref()
    }
}
