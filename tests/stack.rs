//! An unoptimized build keeps every temporary, so a tick must not make one per leaf of the state.
//!
//! These have a program to themselves, since an overflow ends it.

use std::thread;

use bt_runtime::inspect::Inspect;
use bt_runtime::prelude::*;

/// The branch whose guard holds.
type Turn = u32;

fn is<const BRANCH: u32>(turn: &Turn) -> bool {
    *turn == BRANCH
}

struct Work<const BYTES: usize>([u8; BYTES]);

impl<const BYTES: usize> Default for Work<BYTES> {
    fn default() -> Self {
        // As a constant it takes no copy of its own, which would count against the tree.
        const { Self([0; BYTES]) }
    }
}

impl<const BYTES: usize> Task<Turn> for Work<BYTES> {
    fn tick(&mut self, _: &mut Turn) -> Status {
        self.0[0] += 1;
        if self.0[0] < 3 { Status::Running } else { Status::Success }
    }
}

type Small = Work<1>;
/// Large enough that one more copy of it shows beside what the nodes and the thread need.
type Big = Work<{ 128 * 1024 }>;

const BYTES_PER_NODE: usize = 512;
const BYTES_FOR_THE_THREAD: usize = 16 * 1024;

/// Starts, resumes, finishes, displaces, halts and resets the first, a middle and the last branch.
fn fits_in_states(states: usize, mut tree: impl Tree<Turn> + Inspect + Send) {
    let nodes = tree.shape().walk().len();
    let stack = states * size_of_val(&tree) + BYTES_PER_NODE * nodes + BYTES_FOR_THE_THREAD;
    let run = || {
        for mut turn in [99, 99, 99, 99, 0, 0, 99, 15, 99, 29, 0, 99] {
            assert_ne!(tree.tick(&mut turn), Status::Failure);
        }
        tree.halt(&mut 99);
        assert_eq!(tree.tick(&mut 99), Status::Running);
        tree.reset(&mut 99);
    };
    thread::scope(|scope| {
        let small = thread::Builder::new().stack_size(stack);
        small.spawn_scoped(scope, run).unwrap();
    });
}

/// Thirty guarded tasks, with a branch before them and one after.
macro_rules! wide {
    ([$($head:tt)*] [$($first:tt)*] [$($last:tt)*] $($end:tt)?) => {
        wide! { @ [$($head)*] [$($first)*] [$($last)*] [$($end)?]
            0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 }
    };
    (@ [$($head:tt)*] [$($first:tt)*] [$($last:tt)*] [$($end:tt)?] $($branch:tt)*) => {
        bt! { $($head)* selector<
            $($first)*
            $(sequence<cond(is<$branch>), task(Small)>,)*
            $($last)*
        > $($end)? }
    };
}

wide!([type Named: Tree<Turn> =] [] [task(Big)];);

#[test]
fn a_named_tree() {
    fits_in_states(2, Named::new());
}

#[test]
fn an_inline_tree() {
    fits_in_states(2, wide!([for Turn:] [] [task(Big)]));
}

#[test]
fn a_tree_with_a_subtree() {
    wide!([type Host: Tree<Turn> =] [] [subtree(Named)];);
    fits_in_states(2, Host::new());
}

/// What starts ahead of a running branch is tried on the stack, and each way out takes a copy.
#[test]
fn a_subtree_that_displaces() {
    wide!([type Host: Tree<Turn> =] [sequence<cond(is<99>), subtree(Named)>,] [];);
    fits_in_states(9, Host::new());
}

#[test]
fn a_parallel_that_displaces() {
    wide!([type Host: Tree<Turn> =] [sequence<cond(is<99>), parallel<task(Big), task(Small)>>,] [];);
    fits_in_states(11, Host::new());
}

#[test]
fn nested_variables_that_displace() {
    wide!([type Host: Tree<Turn> =] [
        sequence<cond(is<99>), with<_a: u8, with<_b: u8, with<_c: u8, task(Big)>>>>,
    ] [];);
    fits_in_states(7, Host::new());
}
