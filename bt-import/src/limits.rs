//! What is refused as too large. `docs/reference/importer.md` lists these.

// Of all files together.
pub const BYTES: usize = 4 << 20;
pub const ELEMENTS: usize = 50_000;
pub const FILES: usize = 256;

/// Of one element, one type of node or one script.
pub const PORTS: usize = 256;
/// Counted once in each tree that they pass through.
pub const ENTRIES: usize = 10_000;
/// Trees within trees.
pub const CHAIN: usize = 64;
/// Of one tree, with its subtrees written out.
pub const EXPANDED_NODES: usize = 100_000;

// Those of `bt!`, for one tree.
pub const NODES: usize = 4096;
pub const LEVELS: usize = 128;
pub const GROUPS: usize = 24;

pub fn exceeded(limit: usize, what: &str) -> String {
    format!("a tree may have {limit} {what} in `bt!`: move a part of this one into a <SubTree>")
}
