//! A save never resumes in other work than that in which it was made.
#![allow(clippy::redundant_closure)] // The closures are what is under test.

use std::fmt::Debug;

use bt_runtime::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::patches::Hold;
use crate::world::{Job, Walk, World, after_a_tick, go, north, refusal, run, south};

const EDITED: &str = "is not as it was saved";
const MOVED: &str = "has traded places with another";

#[track_caller]
fn expect_refusal<Original, Edited>(cause: &str)
where
    Original: Tree<World> + Default + Debug + PartialEq + Serialize + DeserializeOwned,
    Edited: Debug + DeserializeOwned,
{
    let old: Original = after_a_tick(0);
    let json = serde_json::to_string(&old).unwrap();
    assert_eq!(serde_json::from_str::<Original>(&json).unwrap(), old);
    let error = refusal::<Edited>(&json);
    assert!(error.starts_with("different tree: node ") && error.ends_with(cause), "{error}");
    assert!(postcard::from_bytes::<Edited>(&postcard::to_allocvec(&old).unwrap()).is_err());
}

macro_rules! old_and_new {
    ([$($old:tt)*] [$($new:tt)*]) => {
        bt!(
            #[derive(Debug, PartialEq, Serialize, Deserialize)]
            type Original: Tree<World> = $($old)*;
            #[derive(Debug, Deserialize)]
            type Edited: Tree<World> = $($new)*;
        );
    };
}

/// Saves in the first of two children, and loads with the two swapped.
macro_rules! swapped {
    ($($name:ident: [$($first:tt)*] [$($second:tt)*] => $cause:expr;)*) => {$(
        #[test]
        fn $name() {
            old_and_new! {
                [memory_sequence<$($first)*, $($second)*>]
                [memory_sequence<$($second)*, $($first)*>]
            }
            expect_refusal::<Original, Edited>($cause);
        }
    )*};
}

swapped! {
    swapped_arguments_of_subtrees: [subtree(Walk<5>)] [subtree(Walk<9>)] => EDITED;
    swapped_arguments_of_calls: [act(run("open"))] [act(run("fire"))] => MOVED;
    swapped_closures:
        [act(|world| north::go(world))] [act(|_| Status::Running)] => EDITED;
    swapped_modules: [act(north::go)] [act(south::go)] => EDITED;
    swapped_modules_with_labels: [up: act(north::go)] [down: act(south::go)] => EDITED;
    swapped_arguments_of_tasks: [task(Job<1, 23>)] [task(Job<12, 3>)] => EDITED;
    swapped_makers:
        [task(Job, |_| Job::default())] [task(Job, |_| <Job>::default())] => EDITED;
    swapped_modules_of_the_crate:
        [act(crate::world::north::go)] [act(crate::world::south::go)] => EDITED;
    swapped_labels: [up: act(go)] [down: act(go)] => MOVED;
    swapped_conditions:
        [sequence<cond(|world| world.now_micros < 5), act(go)>]
        [sequence<cond(|world| world.now_micros < 9), act(go)>] => MOVED;
    swapped_labelled_arguments: [a: subtree(Hold, 1)] [b: subtree(Hold, 2)] => MOVED;
    swapped_durations: [wait<1s>] [wait<2s>] => MOVED;
    swapped_subtrees_that_differ_in_a_duration: [subtree(Nap)] [subtree(Sleep)] => MOVED;
}

bt!(
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    type Nap: Tree<World> = wait<1s>;
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    type Sleep: Tree<World> = wait<2s>;
);

#[test]
fn generic_arguments_do_not_run_together() {
    old_and_new!([task(Job<1, 23>)] [task(Job<12, 3>)]);
    expect_refusal::<Original, Edited>(EDITED);
}

#[test]
fn a_drawn_duration_is_not_a_plain_one() {
    old_and_new!([wait<1s>] [wait<between<1s, 2s>>]);
    expect_refusal::<Original, Edited>(EDITED);
}

#[test]
fn the_constants_that_the_saved_tree_is_given_count() {
    expect_refusal::<Walk<5>, Walk<9>>(EDITED);
}

#[test]
fn the_first_node_that_differs_is_named() {
    old_and_new! {
        [timeout<1s, memory_sequence<success, parallel<task(Job), task(Job<1>)>, act(go)>>]
        [timeout<2s, memory_sequence<success, parallel<task(Job), task(Job<2>)>, failure>>]
    }
    expect_refusal::<Original, Edited>("node 5, `task(Job<2>)`, is not as it was saved");
}

#[test]
fn variables_that_trade_places_are_not_renamed_ones() {
    #[allow(clippy::trivially_copy_pass_by_ref)] // A tree passes variables by reference.
    fn is_less(_: &World, first: &u32, second: &u32) -> bool {
        first < second
    }
    old_and_new! {
        [with<low: u32, 1, with<high: u32, 2, sequence<cond(is_less, &low, &high), act(go)>>>]
        [with<high: u32, 2, with<low: u32, 1, sequence<cond(is_less, &low, &high), act(go)>>>]
    }
    expect_refusal::<Original, Edited>("`with<high: u32>`, is not as it was saved");
}

#[test]
fn a_save_survives_tuning_labels_and_a_renamed_subtree() {
    old_and_new! {
        [sequence<cond(|world| world.now_micros < 5), retry<2, subtree(Nap)>, act(go)>]
        [sequence<cond(|_| true), rest: retry<3, subtree(Sleep)>, act(go)>]
    }
    let save = serde_json::to_string(&after_a_tick::<Original>(0)).unwrap();
    let mut loaded: Edited = serde_json::from_str(&save).unwrap();
    for (now_micros, running) in [(1_999_999, "rest > Sleep > wait"), (2_000_000, "go")] {
        loaded.tick(&mut World { now_micros });
        let shown = bt_runtime::inspect::Inspect::running(&loaded).to_string();
        assert_eq!(shown, running);
    }
}

/// The stored files have none of these spellings. The numbers may never change.
#[test]
fn the_hashes_stay() {
    bt!(
        #[derive(Serialize, Deserialize)]
        type Spelled<T: Task<World> + Default, const N: u32>: Tree<World> = memory_selector<
            first: act(run("open")),
            act<{ |world| crate::world::north::go(world) }>,
            task(Job<1, 23>, |_| Job::<1, 23>::default()),
            switch<from(|world| world.now_micros), case<0 | 1, task(T)>, case<_, wait<1.5s>>>,
            utility<score<0.5, subtree(Walk<{ N }>)>>,
        >;
    );
    let format_2 = json!({
        "bt_format": 2, "fingerprint": "12039012734751841625", "marks": [], "nodes": [], "checksum": 0,
        "wording": { "in_any_order": "9659882766482514956", "in_order": "7608031234108090405" },
    });
    assert!(Spelled::<Job<4, 5>, 6>::deserialize(format_2).is_ok());
    let save = json!(after_a_tick::<Spelled<Job<4, 5>, 6>>(0));
    assert_eq!(
        json!([save["fingerprint"], save["checksum"]]),
        json!(["224495264909424465", "7095484678199310777"])
    );
}
