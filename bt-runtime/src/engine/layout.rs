//! Works out where each node's bytes are, and the jumps by which a tick passes over the nodes that
//! have nothing to do.
//!
//! All of it is `const`, so that `bt_dyn!` has its program at compile time. That rules out
//! iterators, and recursion as deep as a tree.
#![allow(clippy::cast_possible_truncation)] // A program has at most 65,536 nodes.

use bt_kinds::{Behavior, Filling, Finished, Resumes};

use super::state::Field;
use super::step::{Bytes, Cover, Jump};
use super::{NONE, Step};

const PLACE_BYTES: u32 = 4;

/// Completes the steps, and gives the number of bytes in an agent's state.
pub const fn lay_out(steps: &mut [Step]) -> usize {
    let mut id = steps.len();
    while id > 0 {
        id -= 1;
        sum_up_children(steps, id);
    }
    let (mut bytes, mut operands) = (PLACE_BYTES + steps[0].offset, 0);
    steps[0].offset = PLACE_BYTES;
    while id < steps.len() {
        hand_down(steps, id);
        let step = &mut steps[id];
        (step.first_operand, operands) = (operands, operands + step.operands);
        if let Bytes::UntilReset(own) = step.bytes() {
            (step.offset, bytes) = (bytes, bytes + own);
        }
        id += 1;
    }
    while id > 0 {
        id -= 1;
        if is_skipped_on_entry(&steps[id]) {
            steps[id].entry = steps[id + 1].entry;
        }
    }
    while id < steps.len() {
        link(steps, id);
        id += 1;
    }
    bytes as usize
}

const fn is_reactive(step: &Step) -> bool {
    matches!(step.behavior, Behavior::Chain { resumes: Resumes::AtFirst, .. })
}

/// Whether it reads a timer or a value, or chooses a child, at every tick in which it runs.
const fn decides_anew(step: &Step) -> bool {
    matches!(
        step.behavior,
        Behavior::Wait
            | Behavior::Timeout
            | Behavior::Choice { stays: false, .. }
            | Behavior::Variable(Filling::Latest)
    )
}

/// Whether entering it always means entering its first child.
const fn is_skipped_on_entry(step: &Step) -> bool {
    if let Behavior::Chain { resumes: Resumes::AtRunning, .. } = step.behavior {
        return !step.is_reentered;
    }
    is_reactive(step) || matches!(step.behavior, Behavior::Map { .. })
}

/// Whether several of its children can need their bytes at once. In a `sequence` or `selector`, the
/// running child keeps its own while earlier ones are tried.
const fn needs_bytes_for_each_child(step: &Step) -> bool {
    step.has_lanes() || is_reactive(step)
}

const fn own_run_bytes(step: &Step) -> u32 {
    if let Bytes::ForRun(bytes) = step.bytes() { bytes } else { 0 }
}

/// Leaves in `offset` how many bytes a run of the node and all below it needs.
const fn sum_up_children(steps: &mut [Step], id: usize) {
    let mut step = steps[id];
    let place = if step.has_lanes() { PLACE_BYTES } else { 0 };
    let (mut index, mut below) = (id + 1, 0);
    step.has_questions = decides_anew(&step);
    while index < step.end as usize {
        let child = &steps[index];
        step.may_protect |= child.may_protect;
        step.has_questions |= child.has_questions;
        step.has_position |= child.has_position;
        if needs_bytes_for_each_child(&step) {
            below += place + child.offset;
        } else if child.offset > below {
            below = child.offset;
        }
        index = child.end as usize;
    }
    step.offset = own_run_bytes(&step) + below;
    step.may_protect |= matches!(step.behavior, Behavior::Uninterruptible);
    step.may_protect &= !matches!(step.behavior, Behavior::Interruptible);
    step.has_position |= step.behavior.has_position() || matches!(step.behavior, Behavior::Subtree);
    steps[id] = step;
}

/// Gives the node's children their offsets, and all else that they take from it.
const fn hand_down(steps: &mut [Step], id: usize) {
    let step = steps[id];
    let (mut index, mut offset) = (id + 1, step.offset + own_run_bytes(&step));
    while index < step.end as usize {
        let child = &mut steps[index];
        child.parent = id as u32;
        if step.has_lanes() {
            (child.top, child.place) = (index as u32, Field(offset));
            offset += PLACE_BYTES;
        } else {
            join_lane(child, &step, index == id + 1);
        }
        let bytes = child.offset;
        child.offset = offset;
        if needs_bytes_for_each_child(&step) {
            offset += bytes;
        }
        index = child.end as usize;
    }
}

/// Puts a child into its parent's lane, and works out its askers and its protection.
const fn join_lane(child: &mut Step, parent: &Step, is_first: bool) {
    (child.top, child.place) = (parent.top, parent.place);
    child.needs_no_halt = parent.needs_no_halt && parent.is_skipped_on_exit();
    let decides_anew = decides_anew(parent);
    let is_map = matches!(parent.behavior, Behavior::Map { .. });
    child.is_reentered = decides_anew || is_reactive(parent) || (is_map && parent.is_reentered);
    let asks = decides_anew || (is_reactive(parent) && !is_first);
    child.asker = if asks { child.parent } else { parent.asker };
    child.asker_if_protected = parent.asker_if_protected;
    let mut cover = Cover::None;
    if let Behavior::Uninterruptible = parent.behavior {
        (child.asker, cover) = (parent.asker_if_protected, Cover::Protects);
    } else if let Behavior::Interruptible = parent.behavior {
        (child.asker_if_protected, cover) = (parent.asker, Cover::Stops);
    }
    child.cover = if let Cover::None = parent.cover { cover } else { parent.cover };
}

/// Sets the jumps that follow its results, and the one that begins a tick while it is the place.
const fn link(steps: &mut [Step], id: usize) {
    let mut step = steps[id];
    if step.top as usize != id && steps[step.parent as usize].is_skipped_on_exit() {
        step.jumps = [jump(steps, &step, Finished::Success), jump(steps, &step, Finished::Failure)];
    }
    step.resume = match step.asker {
        _ if step.may_protect_from_within() => Jump::BEGIN,
        NONE => Jump(step.entry),
        asker => steps[asker as usize].resume,
    };
    step.needs_no_halt &= matches!(step.behavior, Behavior::Cond | Behavior::Act);
    steps[id] = step;
}

/// Where the result of `child` leads, if its parent has no work when a child finishes.
const fn jump(steps: &[Step], child: &Step, mut result: Finished) -> Jump {
    let parent = &steps[child.parent as usize];
    if let Behavior::Chain { goes_on, .. } = parent.behavior {
        if goes_on as u8 == result as u8 && child.end < parent.end {
            return Jump(steps[child.end as usize].entry);
        }
    } else if let Behavior::Map { success, failure } = parent.behavior {
        result = if let Finished::Success = result { success } else { failure };
    }
    parent.jumps[result as usize]
}
