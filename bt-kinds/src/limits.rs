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
/// The most children of a `random_sequence` or `random_selector`, which has a bit for each.
pub const MAX_RANDOM_ORDER: usize = 64;
