//! Reads a timer once, ahead of a resume whose ways would each begin by reading the same slot.
//!
//! The steps of a `memory_` node often have a timeout each, and this keeps their code small.

use crate::ir::{Exit, Expr, Field, FieldId, Halting, Op, Placement, Region, Storage, Target};

pub fn run(region: &mut Region<'_>, fields: &[Field<'_>], placements: &[Placement]) {
    let blocks = &mut region.tick.blocks;
    let storage = |field: FieldId| {
        (fields[field].storage, placements[fields[field].node].displaces == Halting::Nothing)
    };
    for resume in 0..blocks.len() {
        let Exit::Resume { ways, .. } = &blocks[resume].exit else {
            continue;
        };
        let readings = ways.iter().filter_map(|way| {
            let Target::Block(block) = way.target else { return None };
            let [Op::ReadTimer { timer, elapsed }] = blocks[block].ops[..] else { return None };
            let nodes = way.nodes.clone();
            matches!(fields[timer].storage, Storage::Slot(_))
                .then_some((block, nodes, timer, elapsed))
        });
        let Some((.., timer, elapsed)) = readings.clone().next() else {
            continue;
        };
        let (sharing, nodes): (Vec<_>, Vec<_>) = readings
            .filter(|&(.., other, its_elapsed)| {
                storage(other) == storage(timer)
                    && fields[its_elapsed].storage == fields[elapsed].storage
            })
            .map(|(block, nodes, ..)| (block, nodes))
            .unzip();
        if sharing.len() > 1 {
            for block in sharing {
                blocks[block].ops.clear();
            }
            let read = vec![Op::ReadTimer { timer, elapsed }];
            blocks[resume].ops.push(Op::If(Expr::IsRunning(nodes), read));
        }
    }
}
