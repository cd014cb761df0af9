//! Removes halts and resumes of what can never run, and the blocks that this leaves empty.

use std::mem;

use crate::ir::{Code, Exit, Halting, Op, Region, Target};

pub fn run(region: &mut Region<'_>) {
    let mut code = mem::take(&mut region.tick);
    for block in &mut code.blocks {
        block.ops.retain_mut(|op| {
            let Op::Halt { nodes, except, halting } = op else {
                return true;
            };
            if region.places_in(except).is_empty() {
                *except = nodes.end..nodes.end;
            }
            let sides = [nodes.start..except.start, except.end..nodes.end];
            *halting = region.halting(&sides[0]).max(region.halting(&sides[1]));
            *halting != Halting::Nothing
        });
    }
    skip_empty_blocks(&mut code);
    for block in &mut code.blocks {
        if let Exit::Resume { ways, otherwise, .. } = &mut block.exit {
            ways.retain(|way| !region.places_in(&way.nodes).is_empty());
            if ways.iter().all(|way| way.target == *otherwise) {
                block.exit = Exit::Jump(*otherwise);
            }
        }
    }
    region.tick = code;
}

pub fn skip_empty_blocks(code: &mut Code<'_>) {
    // The first block is where a tick begins, so it stays.
    let forwards = |index: usize, code: &Code<'_>| match (&code.blocks[index].exit, index) {
        (&Exit::Jump(target), 1..) if code.blocks[index].ops.is_empty() => Some(target),
        _ => None,
    };
    let forwarded: Vec<_> = (0..code.blocks.len()).map(|index| forwards(index, code)).collect();
    let mut kept = forwarded.iter().filter(|target| target.is_none()).count();
    // From the back, since every jump goes forward.
    let mut renumbered = vec![Target::Block(0); forwarded.len()];
    for (index, &target) in forwarded.iter().enumerate().rev() {
        renumbered[index] = match target {
            Some(Target::Block(next)) => renumbered[next],
            Some(end) => end,
            None => {
                kept -= 1;
                Target::Block(kept)
            }
        };
    }
    let mut forwarded = forwarded.into_iter();
    code.blocks.retain(|_| forwarded.next().flatten().is_none());
    for target in code.blocks.iter_mut().flat_map(|block| block.exit.targets_mut()) {
        if let Target::Block(block) = *target {
            *target = renumbered[block];
        }
    }
}
