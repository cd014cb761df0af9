//! A subtree that the same call defines is written in place, which must show only in its size.
#![allow(deprecated)] // The trees restart tasks on purpose.

use std::sync::atomic::{AtomicU32, Ordering};

use bt_runtime::inspect::{Inspect, Node};
use bt_runtime::prelude::*;

use crate::scripted::*;

macro_rules! in_one_call {
    ($($name:ident = [$($tree:tt)*])*) => {
        bt!($(
            #[derive(serde::Serialize, serde::Deserialize)]
            pub type $name: Tree<World> = $($tree)*;
        )*);
    };
}

macro_rules! in_a_call_each {
    ($($name:ident = $tree:tt)*) => { $(in_one_call!($name = $tree);)* };
}

macro_rules! trees {
    ($define:ident) => {
        use super::*;

        $define! {
            Root = [with<pile: u32, selector<
                sequence<cond(c(0)), twice: subtree(Middle)>,
                timeout<4ms, memory_sequence<subtree(Inner), act(show(1), &pile)>>,
                subtree(Errand),
            >>]
            Middle = [parallel<subtree(Inner), retry<2, subtree(Inner)>>]
            Inner = [with<load: u32, from(count::<0>), resume_sequence<
                act(bump(2), &mut load),
                cooldown<2ms, uninterruptible<task(Job<3>)>>,
                repeat<&load, act(a(4))>,
            >>]
        }
    };
}

mod spliced {
    trees!(in_one_call);
}

mod guests {
    trees!(in_a_call_each);
}

#[test]
fn it_makes_the_same_calls_and_the_same_saves() {
    for seed in 0..20 {
        let (mut spliced, mut guests) = (spliced::Root::new(), guests::Root::new());
        for step in script(seed, 60) {
            journal::take();
            let expected = (step.apply(&mut guests), journal::take_text());
            assert_eq!((step.apply(&mut spliced), journal::take_text()), expected);
            assert_eq!(spliced.running().to_string(), guests.running().to_string());

            let save = serde_json::to_string(&guests).unwrap();
            assert_eq!(serde_json::to_string(&spliced).unwrap(), save);
            spliced = serde_json::from_str(&save).unwrap();
        }
    }
}

#[test]
fn it_has_the_same_shape() {
    let nodes = |root: Node<'_>| {
        let describe = |node: Node<'_>| (node.to_string(), node.parent().map(Node::index));
        root.walk().map(describe).collect::<Vec<_>>()
    };
    assert_eq!(nodes(spliced::Root::new().shape()), nodes(guests::Root::new().shape()));
}

#[test]
fn its_places_share_the_byte_of_its_host() {
    bt!(
        type Host: Tree<World> = selector<subtree(Steps), subtree(Steps), running>;
        type Steps: Tree<World> = memory_sequence<act(a(0)), act(a(1))>;
    );
    assert_eq!(size_of::<Host>(), 1);
}

#[test]
fn a_static_in_a_leaf_is_still_one_for_all_uses() {
    bt!(
        type Host: Tree<u32> = sequence<subtree(Count), subtree(Count)>;
        type Count: Tree<u32> = act(|last| {
            static CALLS: AtomicU32 = AtomicU32::new(1);
            *last = CALLS.fetch_add(1, Ordering::Relaxed);
        });
    );
    let mut last = 0;
    Host::new().tick(&mut last);
    assert_eq!(last, 2);
}
