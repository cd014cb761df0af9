//! Reads the running timer once, ahead of a resume whose ways would each begin by reading one.
//!
//! The steps of a `memory_` node often have a timeout each, and on a small processor a reading
//! takes more flash than the rest of a step.

use crate::ir::{Block, Code, Exit, Expr, FieldId, FieldType, Layout, Op, Target};

/// With fewer, the test for them takes what the copies did.
const FEWEST_TIMERS: usize = 3;

pub fn run(layout: &Layout<'_>, code: &mut Code<'_>) {
    // The reading is a local of one function.
    if code.parts.len() > 1 {
        return;
    }
    let mut ways_in = vec![0; code.blocks.len()];
    code.blocks.iter_mut().flat_map(|it| it.exit.blocks_mut()).for_each(|next| ways_in[*next] += 1);
    for resume in 0..code.blocks.len() {
        let Exit::Resume { ways, .. } = &code.blocks[resume].exit else {
            continue;
        };
        let readings = ways.iter().filter_map(|way| match way.target {
            Target::Block(block) if ways_in[block] == 1 => {
                Some((block, timer_read_by(layout, &code.blocks[block])?))
            }
            Target::Block(_) | Target::Finish(_) | Target::Pause => None,
        });
        let (blocks, timers): (Vec<_>, Vec<_>) = readings.unzip();
        if timers.len() >= FEWEST_TIMERS {
            for block in blocks {
                use_shared_reading(&mut code.blocks[block]);
            }
            code.blocks[resume].ops.push(Op::ReadTimer(timers));
        }
    }
}

fn timer_read_by(layout: &Layout<'_>, block: &Block<'_>) -> Option<FieldId> {
    let [Op::Reach(_), Op::Let(_, Expr::Update("is_over_by_now", timer, _))] = block.ops[..] else {
        return None;
    };
    (layout.fields[timer].value_type == FieldType::Timer).then_some(timer)
}

fn use_shared_reading(block: &mut Block<'_>) {
    if let [_, Op::Let(_, Expr::Update(function, _, arguments))] = &mut block.ops[..] {
        *function = "is_over_after";
        for now in arguments.iter_mut().filter(|it| matches!(it, Expr::Now)) {
            *now = Expr::Local("elapsed");
        }
    }
}
