//! A save never resumes in other work than that in which it was made.
#![allow(clippy::redundant_closure)] // The closures are what is under test.

use std::fmt::Debug;

use bt_runtime::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::world::{Job, Runner, Walk, World, after_a_tick, go, north, refusal, run, south};

const OTHER_FINGERPRINT: &str = "different tree: the save has the fingerprint";
const OTHER_ORDER: &str = "different tree: it has the same nodes in another order";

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
    assert!(error.starts_with(cause), "{error}");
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
    swapped_arguments_of_subtrees: [subtree(Walk<5>)] [subtree(Walk<9>)] => OTHER_FINGERPRINT;
    swapped_arguments_of_calls: [act(run("open"))] [act(run("fire"))] => OTHER_FINGERPRINT;
    swapped_closures:
        [act(|world| north::go(world))] [act(|_| Status::Running)] => OTHER_FINGERPRINT;
    swapped_modules: [act(north::go)] [act(south::go)] => OTHER_FINGERPRINT;
    swapped_modules_with_labels: [up: act(north::go)] [down: act(south::go)] => OTHER_FINGERPRINT;
    swapped_arguments_of_tasks: [task(Job<1, 23>)] [task(Job<12, 3>)] => OTHER_FINGERPRINT;
    swapped_makers:
        [task(Job, |_| Job::default())] [task(Job, |_| <Job>::default())] => OTHER_FINGERPRINT;
    swapped_modules_of_the_crate:
        [act(crate::world::north::go)] [act(crate::world::south::go)] => OTHER_ORDER;
    swapped_labels: [up: act(go)] [down: act(go)] => OTHER_ORDER;
    swapped_conditions:
        [sequence<cond(|world| world.now_micros < 5), act(go)>]
        [sequence<cond(|world| world.now_micros < 9), act(go)>] => OTHER_ORDER;
    swapped_durations: [wait<1s>] [wait<2s>] => OTHER_ORDER;
    swapped_subtrees_that_differ_in_a_duration: [subtree(Nap)] [subtree(Sleep)] => OTHER_ORDER;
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
    expect_refusal::<Original, Edited>(OTHER_FINGERPRINT);
}

#[test]
fn a_drawn_duration_is_not_a_plain_one() {
    old_and_new!([wait<1s>] [wait<between<1s, 2s>>]);
    expect_refusal::<Original, Edited>(OTHER_FINGERPRINT);
}

#[test]
fn the_arguments_of_the_saved_tree_count() {
    expect_refusal::<Runner<Job<1>>, Runner<Job<2>>>(OTHER_FINGERPRINT);
    expect_refusal::<Runner<Job<1, 23>>, Runner<Job<12, 3>>>(OTHER_FINGERPRINT);
    expect_refusal::<Walk<5>, Walk<9>>(OTHER_FINGERPRINT);
}

#[test]
fn a_save_survives_tuning_labels_and_a_renamed_subtree() {
    old_and_new! {
        [sequence<cond(|world| world.now_micros < 5), retry<2, subtree(Nap)>, act(go)>]
        [sequence<cond(|_| true), rest: retry<3, subtree(Sleep)>, act(crate::world::go)>]
    }
    let save = serde_json::to_string(&after_a_tick::<Original>(0)).unwrap();
    let mut loaded: Edited = serde_json::from_str(&save).unwrap();
    for (now_micros, running) in
        [(1_999_999, "rest > Sleep > wait"), (2_000_000, "crate::world::go")]
    {
        loaded.tick(&mut World { now_micros });
        let shown = bt_runtime::inspect::Inspect::running(&loaded).to_string();
        assert_eq!(shown, running);
    }
}

/// The stored files have none of these spellings. The numbers may never change.
#[test]
fn the_hashes_of_format_2_stay() {
    bt!(
        #[derive(Serialize)]
        type Spelled<T: Task<World> + Default, const N: u32>: Tree<World> = memory_selector<
            first: act(run("open")),
            act<{ |world| crate::world::north::go(world) }>,
            task(Job<1, 23>, |_| Job::<1, 23>::default()),
            switch<from(|world| world.now_micros), case<0 | 1, task(T)>, case<_, wait<1.5s>>>,
            utility<score<0.5, subtree(Walk<{ N }>)>>,
        >;
    );
    let save = serde_json::to_value(Spelled::<Job<4, 5>, 6>::new()).unwrap();
    assert_eq!(
        json!([save["fingerprint"], save["wording"]]),
        json!(["12039012734751841625", { "in_any_order": "9659882766482514956", "in_order": "7608031234108090405" }])
    );
}
