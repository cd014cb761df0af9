//! How large one tree may be, in every form.

/// The most nodes in a tree. A subtree counts as one.
pub const MAX_NODES: usize = 4096;
/// The most levels in a tree. The root is the first.
pub const MAX_LEVELS: usize = 128;
/// The most `parallel`, `race` and `custom` nodes inside each other.
pub const MAX_CONCURRENT_LEVELS: usize = 24;
/// The most nodes inside each other that are not [`Nesting::Flat`](crate::Nesting::Flat), in a tree
/// from a macro.
pub const MAX_NESTED_LEVELS: usize = 32;
/// The most children of a node that tries them in an order of its own, random or by score.
pub const MAX_ORDERED_CHILDREN: usize = 64;
