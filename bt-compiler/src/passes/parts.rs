//! Decides where each block is written: at the jump to it, or in one of several functions.
//!
//! rustc takes more than linear time in the size of a function, and crashes on a thousand nested
//! labelled blocks.

use crate::ir::{Block, Code, Exit, Target};

/// Up to here a region is one function, which is the fastest.
pub const MOST_QUESTIONS_UNSPLIT: usize = 200;
const MOST_BLOCKS_UNSPLIT: usize = 500;
const BLOCKS_PER_PART: usize = 32;
/// Bounds the generator's recursion through inlined blocks.
const MOST_INLINED_IN_A_ROW: usize = 8;

pub fn split(code: &mut Code<'_>) {
    keep_whole(code);
    let blocks = &code.blocks;
    let written: Vec<_> = (0..blocks.len()).filter(|&block| !blocks[block].is_inlined).collect();
    if questions(blocks) > MOST_QUESTIONS_UNSPLIT || written.len() > MOST_BLOCKS_UNSPLIT {
        let starts = written.into_iter().step_by(BLOCKS_PER_PART).chain([blocks.len()]);
        code.parts = starts.collect::<Vec<_>>().windows(2).map(|pair| pair[0]..pair[1]).collect();
    }
}

/// How many of the blocks have more than one way out.
pub fn questions<'a, 't: 'a>(blocks: impl IntoIterator<Item = &'a Block<'t>>) -> usize {
    blocks.into_iter().filter(|block| !matches!(block.exit, Exit::Jump(_))).count()
}

/// Inlines each block that has one way in and one way out. One with no way in is written nowhere.
fn keep_whole(code: &mut Code<'_>) {
    let mut ways_in = vec![0; code.blocks.len()];
    let mut in_a_row = vec![0; code.blocks.len()];
    for (index, block) in code.blocks.iter_mut().enumerate() {
        block.is_inlined = matches!(block.exit, Exit::Jump(_))
            && index > 0
            && ways_in[index] <= 1
            && in_a_row[index] < MOST_INLINED_IN_A_ROW;
        if block.is_inlined && ways_in[index] == 0 {
            continue;
        }
        for target in block.exit.targets_mut() {
            if let Target::Block(next) = *target {
                ways_in[next] += 1;
                in_a_row[next] = if block.is_inlined { in_a_row[index] + 1 } else { 0 };
            }
        }
    }
    code.parts.push(0..code.blocks.len());
}
