//! Removes halts and resumes of what can never run, and the blocks that this leaves empty.

use crate::ir::{Code, Exit, Layout, Op, Target};

pub fn run(layout: &Layout<'_>, code: &mut Code<'_>) {
    for block in &mut code.blocks {
        block.ops.retain_mut(|op| {
            let Op::Halt { places, except, .. } = op else {
                return true;
            };
            let spared = except.as_ref().map_or(0, |except| layout.numbers(except).len());
            if spared == 0 {
                *except = None;
            }
            layout.numbers(places).len() > spared
        });
    }
    skip_empty_blocks(code);
    for block in &mut code.blocks {
        if let Exit::Resume { ways, otherwise, .. } = &mut block.exit {
            ways.retain(|way| !layout.numbers(&way.places).is_empty());
            if ways.iter().all(|way| way.target == *otherwise) {
                block.exit = Exit::Jump(*otherwise);
            }
        }
    }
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
