//! How small a tree is, and when two trees are equal.

use std::hash::{BuildHasher, RandomState};

use bt_runtime::prelude::*;

use crate::scripted::*;

#[derive(Default)]
struct Holds<T>(T);

impl<T> Task<World> for Holds<T> {
    fn tick(&mut self, _: &mut World) -> Status {
        Status::Running
    }
}

type Empty = Holds<()>;

/// The size of the named form.
macro_rules! size {
    ($($tree:tt)*) => {{
        bt!(#[allow(deprecated)] type Subject: Tree<World> = $($tree)*;);
        size_of::<Subject>()
    }};
}

#[test]
fn a_tree_without_data_is_one_byte() {
    assert_eq!(
        size!(selector<sequence<cond(c(0)), task(Empty)>, memory_sequence<task(Empty), act(a(1))>, repeat<running>>),
        1
    );
    assert_eq!(
        size_of_val(&bt!(selector<sequence<cond(|_: &World| true), task(Empty)>, running>)),
        1
    );
    assert_eq!(size!(selector<subtree(Errand), running>), size_of::<Errand>());
}

#[test]
fn exclusive_branches_share_storage() {
    assert_eq!(
        size!(memory_sequence<task(Holds<[u8; 9]>), task(Holds<[u8; 7]>), task(Holds<[u8; 9]>)>),
        10
    );
    // One timer and the place, with padding on a processor that needs it.
    let is_unaligned = cfg!(any(target_arch = "x86_64", target_arch = "aarch64"));
    assert_eq!(
        size!(memory_sequence<timeout<1s, act(a(0))>, wait<1s>, timeout<2s, running>>),
        if is_unaligned { 9 } else { 12 }
    );
    assert_eq!(size!(memory_sequence<wait<1s>, task(Holds<[u32; 2]>)>), 12);
    assert_eq!(size!(memory_sequence<retry<3, act(a(0))>, repeat<4, act(a(1))>>), 2);
    assert_eq!(size!(parallel<act(a(0)), task(Empty), running>), 3);
}

#[test]
fn counters_are_as_narrow_as_their_literal_allows() {
    assert_eq!(size!(retry<1, act(a(0))>), 1);
    assert_eq!(size!(retry<256, act(a(0))>), 2);
    assert_eq!(size!(retry<257, act(a(0))>), 4);
    assert_eq!(size!(retry<65_536, act(a(0))>), 4);
    assert_eq!(size!(retry<65_537, act(a(0))>), 8);
}

#[test]
fn counters_count_to_the_edge_of_their_width() {
    fn ticks(mut tree: impl Tree<()>) -> Option<usize> {
        (1..100_000).find(|_| tree.tick(&mut ()) != Status::Running)
    }
    assert_eq!(ticks(bt!(repeat<256, success>)), Some(256));
    assert_eq!(ticks(bt!(repeat<257, success>)), Some(257));
    assert_eq!(
        ticks(bt!(memory_sequence<repeat<65_536, success>, repeat<2, success>>)),
        Some(65_537)
    );
    assert_eq!(
        ticks(bt!(memory_sequence<repeat<2, success>, repeat<65_537, success>>)),
        Some(65_538)
    );
}

#[test]
fn no_stale_timer_or_counter_shows() {
    bt!(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        type Subject: Tree<World> = selector<sequence<cond(c(0)), running>, timeout<1s, retry<9, failure>>, running>;
    );
    let (mut direct, mut detour, mut world) = (Subject::new(), Subject::new(), World::default());
    world.now_micros = 5;
    detour.tick(&mut world);
    assert_ne!(detour, Subject::new());

    let mut timed_out = detour;
    world.pin(0, Status::Success);
    direct.tick(&mut world);
    detour.tick(&mut world);
    let hasher = RandomState::new();
    assert_eq!((direct, hasher.hash_one(direct)), (detour, hasher.hash_one(detour)));

    world.pin(0, Status::Failure);
    for _ in 0..9 {
        direct.tick(&mut world);
    }
    world.now_micros = 2_000_000;
    timed_out.tick(&mut world);
    assert_eq!(direct, timed_out);
    direct.halt(&mut world);
    assert_eq!(direct, Subject::new());
}

#[test]
fn a_control_that_was_never_made_equals_its_default() {
    bt!(
        #[derive(Debug, PartialEq)]
        type Subject: Tree<World> = custom<Pipeline, success>;
    );
    let mut tree = Subject::new();
    tree.tick(&mut World::default());
    assert_eq!(tree, Subject::new());
}
