//! Finds what can be running further right when each node is ticked.

use crate::ir::{Halting, Layout};

pub fn run(layout: &mut Layout<'_>) {
    for (id, node) in layout.tree.nodes.iter().enumerate().skip(1) {
        let (own, parent) = (&layout.placements[id], &layout.placements[node.parent]);
        let inherited =
            if parent.region == own.region { parent.displaces } else { Halting::Nothing };
        let displaces = inherited.max(layout.regions[own.region].halting(&own.rivals));
        layout.placements[id].displaces = displaces;
    }
}
