//! Subtrees in subtrees nest the types of the state, which rustc limits.

use bt_runtime::inspect::Inspect;
use bt_runtime::prelude::*;

macro_rules! chain {
    ($outer:ident $inner:ident $($rest:ident)*) => {
        bt!(
            #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
            type $outer: Tree<u32> = parallel<subtree($inner), act(count)>;
        );
        chain!($inner $($rest)*);
    };
    ($last:ident) => {
        bt!(
            #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
            type $last: Tree<u32> = act(count);
        );
    };
}

fn count(ticks: &mut u32) -> Status {
    *ticks += 1;
    Status::Running
}

chain!(
    T30 T29 T28 T27 T26 T25 T24 T23 T22 T21 T20 T19 T18 T17 T16 T15 T14 T13 T12 T11 T10 T9 T8 T7 T6
    T5 T4 T3 T2 T1 T0
);

/// As many as `docs/reference/errors.md` promises.
#[test]
fn thirty_subtrees_under_parallels_fit_the_default_recursion_limit() {
    let (mut tree, mut ticks, mut running) = (T30::new(), 0, 0);
    assert_eq!(tree.tick(&mut ticks), Status::Running);
    tree.running().for_each(|_| running += 1);
    assert_eq!((ticks, running), (31, 31));

    let save = serde_json::to_string(&tree).unwrap();
    assert_eq!(serde_json::from_str::<T30>(&save).unwrap(), tree);
    tree.halt(&mut ticks);
    assert_eq!(tree, T30::new());
}

/// Were each halt inlined, a build would take twice as long with each such level.
#[test]
fn hooks_are_counted_through_subtrees() {
    use bt_runtime::expansion::{Halt, Machine};

    bt!(type Leaf: Tree<u32> = finally<act(count), act(|ticks| *ticks = 0)>;);
    bt!(
        type Two: Tree<u32> = memory_sequence<subtree(Leaf), subtree(Leaf)>;
    );
    bt!(
        type Four: Tree<u32> = memory_sequence<subtree(Two), subtree(Two)>;
    );
    fn is_halted_by_a_call<T: Machine<Root: Halt<u32>>>() -> bool {
        <T::Root as Halt<u32>>::IS_LARGE
    }
    assert!(!is_halted_by_a_call::<Two>());
    assert!(is_halted_by_a_call::<Four>());
}
