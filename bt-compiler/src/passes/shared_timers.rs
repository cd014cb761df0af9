//! Reads a timer once, ahead of a resume whose ways would each begin by reading the same slot.
//!
//! The steps of a `memory_` node often have a timeout each, and this keeps their code small.

use crate::ir::{Exit, Field, Op, Region, Storage, Target};

pub fn run(region: &mut Region<'_>, fields: &[Field<'_>]) {
    let blocks = &mut region.tick.blocks;
    for resume in 0..blocks.len() {
        let Exit::Resume { ways, .. } = &blocks[resume].exit else {
            continue;
        };
        let readings = ways.iter().filter_map(|way| {
            let Target::Block(block) = way.target else { return None };
            let [Op::ReadTimer { timers, elapsed, .. }] = &blocks[block].ops[..] else {
                return None;
            };
            matches!(fields[timers[0]].storage, Storage::Slot(_))
                .then_some((block, timers[0], *elapsed))
        });
        let Some((_, timer, elapsed)) = readings.clone().next() else {
            continue;
        };
        let (sharing, timers): (Vec<_>, Vec<_>) = readings
            .filter(|&(_, other, its_elapsed)| {
                fields[other].storage == fields[timer].storage
                    && fields[its_elapsed].storage == fields[elapsed].storage
            })
            .map(|(block, timer, _)| (block, timer))
            .unzip();
        if sharing.len() > 1 {
            for block in sharing {
                blocks[block].ops.clear();
            }
            blocks[resume].ops.push(Op::ReadTimer { timers, elapsed, if_idle: Vec::new() });
        }
    }
}
