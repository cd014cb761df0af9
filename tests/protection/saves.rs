//! Saves from before and after an edit, and from the release in which a result was held back.
//!
//! Neither `Held`, `Waits` nor their files in `tests/fixtures` may ever change.

use bt_runtime::CarriedOver;
use bt_runtime::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::forms::{AnyTree, running};
use crate::world::{World, alarm, bump, load, seven, step};

/// Defines the named tree, and gives the same as a file.
macro_rules! named_and_loaded {
    ($name:ident = $($tree:tt)*) => {
        bt!(
            #[allow(deprecated)]
            #[derive(Serialize, Deserialize)]
            type $name: Tree<World> = $($tree)*;
        );

        impl $name {
            const TEXT: &str = stringify!($($tree)*);
        }
    };
}

named_and_loaded!(Held = selector<
    cond(alarm),
    parallel<
        memory_sequence<uninterruptible<wait<1ms>>, act(step, "paid")>,
        memory_selector<uninterruptible<invert<wait<1ms>>>, act(step, "refused")>,
    >,
>);

#[test]
fn a_held_result_is_given_at_the_next_tick() {
    fn check<T: AnyTree + Serialize>(saved: &Value, open: impl Fn() -> [T; 4]) {
        for (alarm, calls) in [(false, "? paid refused"), (true, "?")] {
            for mut tree in open() {
                assert_eq!(running(&tree), "uninterruptible uninterruptible");
                assert_eq!(json!(tree)["nodes"], saved["nodes"]);
                let mut world = World::default();
                world.alarm = alarm;
                assert_eq!(tree.tick(&mut world), Status::Success);
                assert_eq!(world.take_log(), calls);
                assert_eq!(running(&tree), "");
            }
        }
    }
    let json = include_str!("../fixtures/format-2-held.json");
    let json: &Value = &json.parse().unwrap();
    let bytes = include_bytes!("../fixtures/format-2-held.postcard");
    let binary = || postcard::Deserializer::from_bytes(bytes);
    let loaded = load(Held::TEXT);
    check(json, || {
        [
            loaded.restore(json).unwrap(),
            loaded.restore(&mut binary()).unwrap(),
            loaded.carry_over::<(), _>(json).unwrap().tree,
            loaded.carry_over::<(), _>(&mut binary()).unwrap().tree,
        ]
    });
    check(json, || {
        [
            Held::deserialize(json).unwrap(),
            Held::deserialize(&mut binary()).unwrap(),
            CarriedOver::<Held>::deserialize(json).unwrap().tree,
            CarriedOver::<Held>::deserialize(&mut binary()).unwrap().tree,
        ]
    });
}

named_and_loaded!(Waits = selector<
    cond(alarm),
    parallel<
        uninterruptible<running>,
        memory_sequence<uninterruptible<wait<1ms>>, act(step, "paid")>,
        random_selector<uninterruptible<invert<wait<1ms>>>, act(step, "drawn")>,
        resume_sequence<uninterruptible<wait<1ms>>, act(step, "resumed")>,
        memory_sequence<wait<1ms>, uninterruptible<act(step, "late")>>,
    >,
>);

#[test]
fn every_sort_of_wait_is_written_and_opened() {
    /// Format 2 did not list them in pre-order.
    fn sorted(mut save: Value) -> Value {
        save["nodes"].as_array_mut().unwrap().sort_by_key(ToString::to_string);
        save["nodes"].take()
    }
    fn check(fixture: &Value, mut ticked: impl AnyTree + Serialize, mut opened: impl AnyTree) {
        let mut world = World::default();
        for millis in 0..2 {
            world.millis = millis;
            ticked.tick(&mut world);
        }
        assert_eq!(sorted(json!(ticked)), sorted(fixture.clone()));
        world.take_log();
        opened.tick(&mut world);
        assert_eq!(world.take_log(), "paid drawn resumed");
    }
    let json = include_str!("../fixtures/format-2-waits.json");
    let (json, loaded) = (&json.parse().unwrap(), load(Waits::TEXT));
    check(json, loaded.tree(), loaded.restore(json).unwrap());
    check(json, Waits::new(), Waits::deserialize(json).unwrap());
}

/// The save of a loaded tree after a tick for each of `alarms`.
fn save_after(tree: &str, alarms: &[bool]) -> Value {
    let (mut tree, mut world) = (load(tree).tree(), World::default());
    for &alarm in alarms {
        world.alarm = alarm;
        tree.tick(&mut world);
        world.millis += 1;
    }
    serde_json::to_value(&tree).unwrap()
}

/// What runs, what was dropped, and the calls of the next tick.
fn outcome<T: AnyTree>(mut loaded: CarriedOver<T>) -> String {
    let mut parts = vec![running(&loaded.tree)];
    if loaded.restarted {
        parts[0] += "afresh";
    }
    parts.extend(loaded.dropped.iter().map(ToString::to_string));
    let mut world = World::default();
    loaded.tree.tick(&mut world);
    parts.push(world.take_log());
    parts.join(" | ")
}

macro_rules! expect_carried {
    ($save:expr; $([$($tree:tt)*] => $outcome:literal;)*) => {$({
        named_and_loaded!(Edited = $($tree)*);
        let loaded = load(Edited::TEXT).carry_over($save).unwrap();
        assert_eq!(outcome(loaded), $outcome, "loaded {}", Edited::TEXT);
        let named = CarriedOver::<Edited>::deserialize($save).unwrap();
        assert_eq!(outcome(named), $outcome, "named {}", Edited::TEXT);
    })*};
}

#[test]
fn an_ended_child_keeps_its_result_only_below_a_parent_that_would_wait_for_it() {
    let tree = r#"sequence<uninterruptible<wait<1ms>>, act(step, "next")>"#;
    let save = &save_after(tree, &[false; 2]);
    assert_eq!(save["nodes"], json!([[1, "ended"]]));
    expect_carried! { save;
        [sequence<uninterruptible<wait<1ms>>, act(step, "other")>] => "sequence | other";
        [sequence<invert<cond(alarm)>, uninterruptible<wait<2ms>>, act(step, "next")>] => "sequence | ? next";
        [selector<uninterruptible<wait<1ms>>, act(step, "next")>] => "afresh | ";
        [sequence<invert<uninterruptible<wait<1ms>>>, act(step, "next")>] => "afresh | ";
        [sequence<sequence<uninterruptible<wait<1ms>>>, act(step, "next")>] => "afresh | ";
        [sequence<uninterruptible<wait<1ms>>>] => "afresh | ";
        [sequence<act(step, "new"), uninterruptible<wait<1ms>>, act(step, "next")>] => "afresh | new";
    }
}

#[test]
fn an_ended_clean_up_is_not_reported_as_owed() {
    let tree = r#"sequence<finally<uninterruptible<wait<1ms>>, act(step, "tidy")>, success>"#;
    expect_carried! { &save_after(tree, &[false; 2]);
        [act(step, "other")] => "afresh | other";
    }
}

#[test]
fn a_resume_sequence_that_waits_goes_on_only_after_the_same_steps() {
    let tree = r#"resume_sequence<uninterruptible<wait<1ms>>, act(step, "next")>"#;
    let save = &save_after(tree, &[false; 2]);
    assert_eq!(save["nodes"], json!([[0, "running"], [0, { "position": 1 }]]));
    expect_carried! { save;
        [resume_sequence<uninterruptible<wait<1ms>>, act(step, "other")>] => "resume_sequence | other";
        [resume_sequence<uninterruptible<wait<1ms>>>] => "afresh | memory of `resume_sequence` | ";
        [resume_sequence<wait<1ms>, act(step, "next")>] => "afresh | memory of `resume_sequence` | ";
    }
}

#[test]
fn a_position_outlasts_a_variable_only_while_that_is_the_same_each_time() {
    let tree =
        r#"selector<cond(alarm), with<n: u32, 7, resume_sequence<act(step, "buy"), running>>>"#;
    let save = &save_after(tree, &[false, true]);
    expect_carried! { save;
        [with<n: u32, 8, resume_sequence<act(step, "buy"), act(step, "pay")>>] => " | pay";
        [with<n: u32, from(seven), resume_sequence<act(step, "buy"), running>>]
            => " | memory of `resume_sequence` | buy";
        [with<n: u32, 7, resume_sequence<act(step, "buy"), act(bump, &mut n)>>]
            => " | memory of `resume_sequence` | buy";
    }

    named_and_loaded!(Read = selector<
        cond(alarm),
        with<n: u32, from(seven), resume_sequence<act(step, "buy"), running>>,
    >);
    let errors = [load(Read::TEXT).restore(save).err(), Read::deserialize(save).err()];
    for error in errors {
        let error = error.unwrap().to_string();
        assert!(error.contains("`with<n: u32>`, has ended"), "{error}");
    }
}

#[test]
fn a_wait_that_no_tick_can_leave_is_refused() {
    named_and_loaded!(Steps = sequence<wait<1ms>, uninterruptible<wait<1ms>>, uninterruptible<running>>);
    let mut save = serde_json::to_value(Steps::new()).unwrap();
    for node in [0, 1, 3, 4] {
        save["nodes"] = json!([[node, "ended"]]);
        let errors = [load(Steps::TEXT).restore(&save).err(), Steps::deserialize(&save).err()];
        for error in errors {
            let error = error.unwrap().to_string();
            assert!(error.starts_with("impossible state: node"), "{error}");
        }
    }
}
