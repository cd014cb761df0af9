//! Copies each block for each set of staged places with which it can be reached.
//!
//! A node that starts ahead of a running branch must leave that alone until it starts a task or
//! answers Running. So far its data is in locals, and afterwards in the state. With a copy for each,
//! no tick has to ask where a variable is. Blocks that nothing leads to get no copy.

use std::collections::BTreeMap;

use crate::ir::{Block, Code, Exit, Expr, Layout, Op, Staged, Target};

pub fn run(layout: &Layout<'_>, code: &mut Code<'_>) {
    // For each block, the number of each copy, in the order in which they were found.
    let mut copies: Vec<BTreeMap<Staged, usize>> = vec![BTreeMap::new(); code.blocks.len()];
    copies[0].insert(Staged::default(), 0);
    let (mut blocks, mut positions) = (Vec::new(), vec![0]);
    for (index, original) in code.blocks.iter().enumerate() {
        // The copy without staged places comes last, and falls through to the next block.
        for (staged, number) in std::mem::take(&mut copies[index]).into_iter().rev() {
            let (mut block, after) = copy(layout, original, staged);
            let mut with_value = after.clone();
            if let Exit::IfSome { then, .. } = &block.exit {
                with_value.apply(layout, then);
            }
            // The first way out of an `IfSome` is the one with a value.
            for (way, target) in block.exit.targets_mut().into_iter().enumerate() {
                let Target::Block(next) = target else { continue };
                let staged = if way == 0 { with_value.clone() } else { after.clone() };
                *next = *copies[*next].entry(staged).or_insert_with(|| {
                    positions.push(0);
                    positions.len() - 1
                });
            }
            positions[number] = blocks.len();
            blocks.push(block);
        }
    }
    for next in blocks.iter_mut().flat_map(|block| block.exit.blocks_mut()) {
        *next = positions[*next];
    }
    code.blocks = blocks;
}

/// With what is staged after its operations.
fn copy<'t>(layout: &Layout<'_>, original: &Block<'t>, mut staged: Staged) -> (Block<'t>, Staged) {
    let mut block = Block { staged: staged.clone(), ..original.clone() };
    block.ops.retain(|op| {
        let is_needed = if staged.is_empty() {
            !matches!(op, Op::Commit(_))
        } else {
            !matches!(op, Op::Halt { .. } | Op::ReadAgain | Op::If(Expr::IsRunning(_), _))
        };
        staged.apply(layout, op);
        is_needed
    });
    if let Some(target) = way_when_idle(&block.exit).filter(|_| !staged.is_empty()) {
        block.exit = Exit::Jump(target);
    }
    (block, staged)
}

fn way_when_idle(exit: &Exit<'_>) -> Option<Target> {
    if let Exit::Resume { otherwise, .. } = exit {
        return Some(*otherwise);
    }
    let Exit::Branch { condition, yes, no } = exit else {
        return None;
    };
    matches!(condition, Expr::IsProtected(..) | Expr::WasProtected(_)).then_some(*no).or_else(
        || {
            matches!(condition, Expr::Not(inner) if matches!(**inner, Expr::IsProtected(..)))
                .then_some(*yes)
        },
    )
}
