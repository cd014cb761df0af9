//! Picks the resumes that get a row for every place of their region, and so no bounds check.

use crate::ir::{Code, Exit, Layout};

/// With fewer, LLVM compares instead.
const FEWEST_TARGETS: usize = 4;
/// Keeps the tables linear in the size of the tree.
const MOST_ROWS_PER_TARGET: usize = 12;

pub fn run(layout: &Layout<'_>, code: &mut Code<'_>) {
    for block in &mut code.blocks {
        if let Exit::Resume { region, ways, otherwise, is_full_table } = &mut block.exit {
            let rows = layout.regions[*region].places.len();
            let targets = ways.iter().filter(|way| way.target != *otherwise).count();
            *is_full_table = targets >= FEWEST_TARGETS && rows <= targets * MOST_ROWS_PER_TARGET;
        }
    }
}
