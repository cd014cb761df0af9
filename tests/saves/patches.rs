//! What a save keeps through each sort of patch, and what it reports.

use bt_runtime::inspect::Inspect;
use bt_runtime::prelude::*;
use bt_runtime::{CarriedOver, Children, Control};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::world::{Job, Walk, World, after_a_tick, go};

fn yes(_: &World) -> bool {
    true
}

fn no(_: &World) -> bool {
    false
}

fn done(_: &mut World) {}

fn say(_: &mut World, _: u32) {}

fn fill(_: &mut World, number: &mut u32) {
    *number = 7;
}

fn free<T>(_: &mut World, _: &T) {}

fn item<const FIRST: u32>(_: &World, index: usize) -> Option<u32> {
    [FIRST, 9].get(index).copied()
}

#[derive(Default, Serialize, Deserialize)]
struct First {
    ticks: u32,
}

impl Control<World> for First {
    fn tick(&mut self, children: &mut impl Children<World>, world: &mut World) -> Status {
        children.tick(0, world)
    }
}

/// What runs, and after a `|` what was dropped.
fn outcome<T: Inspect, D>(loaded: &CarriedOver<T, D>) -> String {
    let running =
        if loaded.restarted { "afresh".to_owned() } else { loaded.tree.running().to_string() };
    let dropped = loaded.dropped.iter().map(ToString::to_string);
    [running].into_iter().chain(dropped).collect::<Vec<_>>().join(" | ")
}

macro_rules! old_and_new {
    ([$($old:tt)*] [$($new:tt)*]) => {
        bt!(
            #[allow(deprecated)]
            #[derive(Serialize)]
            type Original: Tree<World> = $($old)*;
            #[allow(deprecated)]
            #[derive(Serialize, Deserialize)]
            type Edited: Tree<World> = $($new)*;
        );
    };
}

macro_rules! patches {
    ($($name:ident: $old:tt $new:tt => $outcome:expr;)*) => {$(
        #[test]
        fn $name() {
            old_and_new!($old $new);
            let save = serde_json::to_value(after_a_tick::<Original>(0)).unwrap();
            assert_eq!(outcome(&CarriedOver::<Edited>::deserialize(save).unwrap()), $outcome);
        }
    )*};
}

bt!(
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    pub type Hold: Tree<World, number = &u32> = memory_sequence<act(free, &number), task(Job)>;
    #[derive(Serialize, Deserialize)]
    type Signed: Tree<World, number = &i32> = memory_sequence<act(free, &number), task(Job)>;
    #[derive(Serialize, Deserialize)]
    type Greet: Tree<World, number = &u32> = once<act(free, &number)>;
);

const AFRESH: &str = "afresh | task `Job`";

patches! {
    a_new_branch_and_guard: [task(Job)] [selector<cond(no), sequence<cond(yes), task(Job)>>] => "Job";
    a_later_step: [memory_sequence<act(done), task(Job)>] [memory_sequence<act(done), task(Job), act(go)>] => "Job";
    an_earlier_step: [memory_sequence<task(Job)>] [memory_sequence<act(done), task(Job)>] => AFRESH;
    a_guard_that_would_not_be_asked: [uninterruptible<task(Job)>] [sequence<cond(no), uninterruptible<task(Job)>>] => AFRESH;
    a_new_twin: [task(Job)] [selector<sequence<cond(no), task(Job)>, task(Job)>] => "Job";
    twins_with_guards:
        [selector<sequence<cond(no), task(Job)>, sequence<cond(yes), task(Job)>>]
        [selector<sequence<cond(yes), task(Job)>, act(go)>] => "Job";
    the_other_twin:
        [selector<sequence<cond(no), task(Job)>, sequence<cond(yes), task(Job)>>]
        [selector<sequence<cond(no), task(Job)>, act(go)>] => AFRESH;
    twins_with_labels: [selector<a: task(Job), b: task(Job)>] [selector<b: task(Job), a: task(Job)>] => "a > Job";
    twins_in_the_same_tree: [selector<task(Job), task(Job)>] [selector<task(Job), task(Job)>] => "Job";
    another_module: [act(crate::world::north::go)] [act(crate::world::south::go)] => "afresh";
    another_task: [task(Job)] [task(Job<1>)] => AFRESH;
    another_maker: [task(Job)] [task(Job, |_| Job::default())] => AFRESH;
    a_drawn_duration: [wait<1s>] [wait<between<1s, 2s>>] => "afresh";
    a_new_timeout: [task(Job)] [timeout<1s, task(Job)>] => AFRESH;
    a_retuned_timeout: [timeout<2s, task(Job)>] [timeout<1s, task(Job)>] => "Job";
    a_new_scored_branch:
        [utility_selector<score<0.5, task(Job)>>]
        [utility_selector<score<0.9, cond(no)>, score<0.1, task(Job)>>] => "Job";
    fewer_laps: [resume_repeat<3, success>] [resume_repeat<1, success>] => "resume_repeat";
    other_laps: [resume_repeat<3, act(done)>] [selector<cond(no), resume_repeat<3, act(done)>>] => "resume_repeat";
    other_items:
        [resume_for_each<_n: u32, from(item::<1>), success>]
        [resume_for_each<_n: u32, from(item::<2>), success>] => "afresh | variable `_n: u32` | memory of `resume_for_each`";
    a_position_of_an_item_that_is_gone:
        [selector<resume_for_each<_n: u32, from(item::<1>), resume_sequence<act(done), failure>>, act(go)>]
        [selector<resume_for_each<_n: u32, from(item::<2>), resume_sequence<act(done), failure>>, act(go)>] => "go | memory of `resume_sequence`";
    a_new_clean_up: [task(Job)] [finally<task(Job), act(done)>] => AFRESH;
    a_removed_clean_up: [finally<task(Job), act(done)>] [task(Job)] => "afresh | clean-up `finally(done)` | task `Job`";
    a_later_writer:
        [with<n: u32, parallel<success, task(Job)>>]
        [with<n: u32, parallel<success, sequence<task(Job), act(fill, &mut n)>>>] => "Job";
    an_earlier_writer:
        [with<n: u32, sequence<task(Job)>>]
        [with<n: u32, sequence<act(fill, &mut n), task(Job)>>] => "afresh | variable `n: u32` | task `Job`";
    another_type_of_variable: [with<n: u32, task(Job)>] [with<n: i32, task(Job)>] => "afresh | variable `n: u32` | task `Job`";
    another_variable_in_its_place:
        [with_some<foe: u32, from(|_| Some(1)), act(go)>]
        [with_some<pie: u32, from(|w| w.now_micros.try_into().ok()), act(go)>] => "afresh | variable `foe: u32`";
    another_type_of_parameter: [subtree(Hold, 1)] [subtree(Signed, 1)] => "afresh | variable `argument 1 of Hold` | task `Job`";
    a_literal_in_a_closure: [act(|w| if w.now_micros < 5 { go(w) } else { Status::Failure })] [act(|w| if w.now_micros < 9 { go(w) } else { Status::Failure })]
        => "|w| if w.now_micros < 9 { go(w) } else { Status::Failure }";
    a_later_twin: [memory_sequence<task(Job), act(go)>] [memory_sequence<task(Job), act(go), task(Job)>] => "Job";
    a_step_that_comes_first_now:
        [sequence<act(say, 1), task(Job), act(say, 2)>] [sequence<act(say, 2), task(Job), act(say, 1)>] => AFRESH;
    swapped_finished_lanes:
        [parallel<act(say, 1), task(Job), once<act(say, 2)>>] [parallel<once<act(say, 2)>, task(Job), act(say, 1)>] => AFRESH;
    a_count_that_decides_the_lanes: [parallel<2, success, task(Job)>] [parallel<1, success, task(Job)>] => AFRESH;
    a_count_of_one: [repeat<3, act(go)>] [repeat<1, act(go)>] => "go";
    a_count_of_one_between_rounds: [repeat<3, act(done)>] [repeat<1, act(done)>] => "afresh";
    a_child_not_yet_drawn:
        [random_sequence<task(Job), act(done)>] [random_sequence<task(Job), act(go)>] => "Job";
    a_memory_of_other_work:
        [memory_sequence<once<act(done)>, act(go)>] [selector<once<act(go)>, act(go)>] => "afresh | memory of `once`";
    a_memory_with_a_label:
        [memory_sequence<gift: once<act(done)>, act(go)>] [memory_sequence<gift: once<act(say, 1)>, act(go)>] => "afresh";
    a_memory_moves_to_another_branch:
        [selector<invert<once<act(say, 1)>>, act(go), retry<2, success>>]
        [selector<act(go), retry<2, once<act(say, 1)>>>] => "go";
    a_memory_does_not_go_to_a_twin:
        [selector<invert<once<act(say, 1)>>, act(go), retry<2, once<act(say, 1)>>>]
        [selector<act(go), retry<2, sequence<once<act(say, 1)>, success>>>] => "go | memory of `once`";
    a_memory_does_not_go_to_another_call:
        [selector<invert<subtree(Greet, 1)>, act(go)>] [selector<act(go), retry<2, subtree(Greet, 2)>>] => "go | memory of `once`";
    a_label_that_has_moved_away:
        [memory_sequence<a: act(say, 1), task(Job)>]
        [memory_sequence<b: act(say, 2), task(Job), retry<2, a: act(say, 1)>>] => AFRESH;
    twins_after_other_steps:
        [selector<a: sequence<act(say, 1), task(Job)>, sequence<act(say, 2), task(Job)>>]
        [selector<sequence<act(say, 2), task(Job)>, b: sequence<act(say, 1), task(Job)>>] => "b > Job";
    a_new_branch_with_a_twin:
        [selector<a: sequence<act(done), task(Job)>>]
        [selector<sequence<act(say, 1), task(Job)>, a: sequence<act(done), task(Job)>>] => "a > Job";
    swapped_twins_behind_a_new_condition:
        [selector<sequence<cond(no), task(Job)>, sequence<cond(yes), task(Job)>>]
        [selector<cond(no), a: sequence<cond(yes), task(Job)>, sequence<cond(no), task(Job)>>] => "a > Job";
    one_step_goes_and_its_like_comes:
        [sequence<once<act(say, 1)>, once<act(say, 2)>, act(go)>]
        [sequence<once<act(say, 2)>, once<act(say, 3)>, act(go)>] => "afresh | memory of `once`";
    one_of_two_twins_in_a_row_is_deleted:
        [selector<invert<once<success>>, invert<once<success>>, act(go)>]
        [selector<invert<once<success>>, act(go)>] => "go | memory of `once` | memory of `once`";
    another_value_for_a_subtree: [subtree(Hold, 1)] [selector<cond(no), subtree(Hold, 2)>] => "Hold > Job";
    a_removed_subtree: [subtree(Hold, 1)] [task(Job)] => "afresh | variable `argument 1 of Hold` | task `Job`";
    another_list:
        [for_each<n: u32, from(item::<1>), act(go)>] [for_each<n: u32, from(item::<2>), act(go)>] => "afresh | variable `n: u32`";
    another_finished_lane: [parallel<success, task(Job)>] [parallel<act(done), task(Job)>] => AFRESH;
    another_child_of_a_control:
        [custom<First, task(Job)>] [custom<First, task(Job), success>] => "afresh | control `First` | task `Job`";
    a_moved_control: [custom<First, task(Job)>] [selector<cond(no), custom<First, task(Job)>>] => "Job";
    a_memory_outlasts_the_run:
        [memory_sequence<once<act(done)>, rest: cooldown<1s, success>, task(Job)>]
        [memory_sequence<act(go), once<act(done)>>] => "afresh | memory of `rest: cooldown` | task `Job`";
    a_memory_for_one_run:
        [fresh<memory_sequence<once<success>, task(Job)>>]
        [fresh<memory_sequence<once<success>, act(go)>>] => "afresh | memory of `once` | task `Job`";
}

#[test]
fn a_memory_follows_its_branch_and_not_its_place() {
    old_and_new! {
        [selector<invert<once<act(say, 1)>>, act(go)>]
        [selector<invert<once<act(say, 2)>>, act(go), retry<2, once<act(say, 1)>>>]
    }
    let loaded = CarriedOver::<Edited>::deserialize(json!(after_a_tick::<Original>(0))).unwrap();
    assert_eq!(json!(loaded.tree)["nodes"], json!([[4, "running"], [6, { "once": "Success" }]]));
}

#[test]
fn a_lowered_count_makes_the_round_the_last() {
    old_and_new!([repeat<9, act(done)>] [repeat<3, act(done)>]);
    let (mut old, mut world) = (Original::new(), World::default());
    for _ in 0..6 {
        old.tick(&mut world);
    }
    let mut loaded: CarriedOver<Edited> =
        postcard::from_bytes(&postcard::to_allocvec(&old).unwrap()).unwrap();
    assert_eq!(loaded.tree.tick(&mut world), Status::Success);
}

#[test]
fn the_constants_that_the_saved_tree_is_given_count() {
    let loaded = CarriedOver::<Walk<9>>::deserialize(json!(after_a_tick::<Walk<5>>(0))).unwrap();
    assert_eq!(outcome(&loaded), "afresh");
}

#[test]
fn a_release_calls_the_clean_ups_that_are_still_there_and_no_others() {
    /// Notes its digit in the clock.
    fn unlock(world: &mut World, door: u64) {
        world.now_micros = world.now_micros * 10 + door;
    }
    old_and_new! {
        [finally<finally<finally<act(go), act<unlock, 1>>, act<unlock, 2>>, act<unlock, 3>>]
        [selector<finally<act(go), act<unlock, 4>>, finally<finally<success, act<unlock, 1>>, act<unlock, 3>>>]
    }
    let save = postcard::to_allocvec(&after_a_tick::<Original>(0)).unwrap();
    let (mut loaded, mut world) =
        (postcard::from_bytes::<CarriedOver<Edited>>(&save).unwrap(), World::default());
    let doors = |loaded: &CarriedOver<_>| {
        loaded.dropped.iter().map(|it| it.arguments.clone()).collect::<Vec<_>>()
    };
    assert_eq!(doors(&loaded), ["3", "2", "1"]);
    loaded.release(&mut world);
    loaded.release(&mut world);
    assert_eq!((world.now_micros, doors(&loaded)), (13, vec!["2".to_owned()]));
}

#[test]
fn a_save_of_format_2_does_not_go_on_in_swapped_steps() {
    bt!(
        #[derive(Deserialize)]
        type Edited: Tree<World> = memory_sequence<wait<2s>, wait<1s>>;
        #[derive(Deserialize)]
        type Same: Tree<World> = memory_sequence<wait<1s>, wait<2s>>;
    );
    let save = include_str!("../fixtures/format-2-waits-in-order.json");
    assert_eq!(outcome(&serde_json::from_str::<CarriedOver<Same>>(save).unwrap()), "wait");
    assert_eq!(outcome(&serde_json::from_str::<CarriedOver<Edited>>(save).unwrap()), "afresh");
    assert!(serde_json::from_str::<Edited>(save).is_err());
}

#[test]
fn dropped_data_is_read_from_json_toml_and_postcard() {
    #[derive(Debug, PartialEq, Deserialize)]
    enum Held {
        #[serde(rename = "n: u32")]
        Number(u32),
        #[serde(rename = "finally(free)")]
        Free((u32,)),
    }
    // The task is passed over in postcard too, since the tree still has one of that type.
    old_and_new!([with<n: u32, 7, finally<task(Job), act(free, &n)>>] [task(Job)]);
    let old: Original = after_a_tick(0);
    let json = serde_json::to_string(&old).unwrap();
    let in_a_list = postcard::to_allocvec(&(&old, 5_u8)).unwrap();
    let (binary, after): (CarriedOver<Edited, Held>, u8) =
        postcard::from_bytes(&in_a_list).unwrap();
    assert_eq!(after, 5);
    for loaded in [
        serde_json::from_str(&json).unwrap(),
        toml::from_str(&toml::to_string(&old).unwrap()).unwrap(),
        binary,
    ] {
        let data: Vec<_> = loaded.dropped.into_iter().map(|dropped| dropped.data).collect();
        assert_eq!(data, [Some(Held::Number(7)), Some(Held::Free((7,))), None]);
    }
    let untyped: CarriedOver<Edited, Value> = serde_json::from_str(&json).unwrap();
    let data: Vec<_> = untyped.dropped.into_iter().map(|dropped| dropped.data).collect();
    assert_eq!(json!(data), json!([7, [7], { "ticks": 1 }]));
}

#[test]
fn damage_is_an_error() {
    old_and_new!([timeout<1s, task(Job)>] [selector<cond(no), timeout<1s, task(Job)>>]);
    let save = serde_json::to_value(after_a_tick::<Original>(0)).unwrap();
    let in_list = |list, length| {
        (0..2).flat_map(move |item| (0..length).map(move |part| format!("/{list}/{item}/{part}")))
    };
    let in_marks = in_list("index", 3).chain(in_list("members", 4));
    let others = ["/bt_format", "/checksum", "/nodes/0/0", "/nodes/0/1/since"].map(str::to_owned);
    for pointer in in_marks.chain(others) {
        for number in [6, 99, u32::MAX] {
            let mut damaged = save.clone();
            *damaged.pointer_mut(&pointer).unwrap() = number.into();
            assert!(CarriedOver::<Edited>::deserialize(damaged).is_err(), "{pointer}");
        }
    }
}

#[test]
fn a_count_that_no_longer_fits_its_counter_is_used_up() {
    old_and_new!(
        [parallel<limit<900, success>, resume_repeat<900, success>>]
        [parallel<limit<5, success>, resume_repeat<5, success>>]
    );
    let (mut tree, world) = (Original::new(), &mut World::default());
    for _ in 0..512 {
        tree.tick(world);
        tree.halt(world);
    }
    let save = serde_json::to_value(tree).unwrap();
    let mut loaded = CarriedOver::<Edited>::deserialize(save).unwrap();
    assert_eq!((outcome(&loaded), loaded.tree.tick(world)), (String::new(), Status::Failure));
}
