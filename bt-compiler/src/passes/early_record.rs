//! Records a place before its leaf is called, where no other place can be lost by that.
//!
//! Recorded afterwards, all places would share one store, and each take an instruction to reach it.

use std::collections::HashSet;

use crate::ir::{Exit, Halting, Op, Placement, Region, Target};

pub fn run(region: &mut Region<'_>, placements: &[Placement]) {
    let plain: HashSet<_> =
        region.places.iter().filter(|place| place.is_plain()).map(|place| place.node).collect();
    let blocks = &mut region.tick.blocks;
    for index in 0..blocks.len() {
        let Exit::Status { running: Target::Block(running), .. } = blocks[index].exit else {
            continue;
        };
        if let ([Op::TakeOver(node)], true) = (&blocks[running].ops[..], blocks[running].is_inlined)
        {
            let node = *node;
            if placements[node].displaces == Halting::Nothing && plain.contains(&node) {
                blocks[index].ops.push(Op::RecordEarly(node));
                blocks[running].ops[0] = Op::RecordLate(node);
            }
        }
    }
}
