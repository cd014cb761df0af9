//! Saving at every step of seeded runs, damaging saves, and rolling back.

use std::fmt::Debug;
use std::time::Duration;

use bt_runtime::prelude::*;
use fastrand::Rng;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::scripted::*;

trait Saved: Tree<World> + Default + Clone + Debug + PartialEq + Serialize + DeserializeOwned {}

impl<T: Tree<World> + Default + Clone + Debug + PartialEq + Serialize + DeserializeOwned> Saved
    for T
{
}

fn outcome(step: &Step, tree: &mut impl Saved) -> (Option<Status>, Vec<journal::Entry>) {
    journal::take();
    (step.apply(tree), journal::take())
}

/// The twin lives in a save between any two steps, and must do all that the original does.
fn carries_on_from_every_step<T: Saved>(seeds: u64) {
    for seed in 0..seeds {
        let (mut original, mut twin) = (T::default(), T::default());
        for (index, step) in script(seed, 60).iter().enumerate() {
            assert_eq!(
                outcome(step, &mut twin),
                outcome(step, &mut original),
                "seed {seed}, step {index}"
            );
            twin = match index % 3 {
                0 => serde_json::from_str(&serde_json::to_string(&twin).unwrap()).unwrap(),
                1 => postcard::from_bytes(&postcard::to_allocvec(&twin).unwrap()).unwrap(),
                _ => {
                    // Its keys are sorted now, and the order of the records is free, except that a
                    // variable comes before what is in its scope.
                    let mut save = serde_json::to_value(&twin).unwrap();
                    let records = save["nodes"].as_array_mut().unwrap();
                    records.reverse();
                    records.sort_by_key(|pair| {
                        (pair[1].get("variable").and(pair[0].as_u64())).unwrap_or(u64::MAX)
                    });
                    serde_json::from_value(save).unwrap()
                }
            };
            assert_eq!(twin, original, "seed {seed}, step {index}");
        }
    }
}

/// A save without the data of tasks, controls and variables, which the checksum leaves to their own types.
fn position(tree: &impl Saved) -> Value {
    let mut save = serde_json::to_value(tree).unwrap();
    for pair in save["nodes"].as_array_mut().unwrap() {
        for own in ["task", "control", "variable"] {
            pair[1].get_mut(own).map(Value::take);
        }
    }
    save
}

fn damaged(save: &[u8], rng: &mut Rng) -> Vec<u8> {
    let (mut save, at) = (save.to_vec(), rng.usize(..save.len()));
    match rng.u8(..6) {
        0 => save.truncate(at),
        1 => _ = save.remove(at),
        2 => save.insert(at, rng.u8(..)),
        3 => save[at] ^= 1 << rng.u8(..8),
        4 => save[at] = rng.u8(b'0'..=b'9'),
        _ => save[at] = rng.u8(..12),
    }
    save
}

fn never_resumes_elsewhere<T: Saved>() {
    let (mut tree, mut rng, mut refused) = (T::default(), Rng::with_seed(7), 0);
    for step in script(1, 60) {
        step.apply(&mut tree);
        let (json, binary) =
            (serde_json::to_vec(&tree).unwrap(), postcard::to_allocvec(&tree).unwrap());
        for _ in 0..8 {
            let from_json = serde_json::from_slice::<T>(&damaged(&json, &mut rng)).ok();
            for loaded in [from_json, postcard::from_bytes(&damaged(&binary, &mut rng)).ok()] {
                match loaded {
                    Some(loaded) => assert_eq!(position(&loaded), position(&tree)),
                    None => refused += 1,
                }
            }
        }
        journal::take();
    }
    assert!(refused > 600, "only {refused} of 960 were refused");
}

fn rolls_back<T: Saved>() {
    let (mut tree, steps) = (T::default(), script(3, 60));
    let (before, after) = steps.split_at(20);
    for step in before {
        step.apply(&mut tree);
    }
    let checkpoint = tree.clone();
    let first: Vec<_> = after.iter().map(|step| outcome(step, &mut tree)).collect();
    tree = checkpoint;
    let second: Vec<_> = after.iter().map(|step| outcome(step, &mut tree)).collect();
    assert_eq!(first, second);
}

macro_rules! saved_tree {
    ($name:ident: $($tree:tt)*) => {
        #[test]
        fn $name() {
            bt!(
                #[allow(deprecated)]
                #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
                type Subject: Tree<World> = $($tree)*;
            );
            carries_on_from_every_step::<Subject>(7);
            never_resumes_elsewhere::<Subject>();
            rolls_back::<Subject>();
        }
    };
}

for_each_tree!(saved_tree);
for_each_large_tree!(saved_tree);

#[test]
fn a_generic_tree_is_saved_under_a_condition() {
    bt!(
        #[derive(Clone, Debug, PartialEq)]
        #[cfg_attr(test, derive(Serialize, Deserialize))]
        #[cfg_attr(any(), derive(Missing))]
        type Burst<T: Task<World> + Default, const N: u32>: Tree<World> = repeat<{ N }, task(T)>;
    );
    carries_on_from_every_step::<Burst<Job<1>, 3>>(3);
}

#[test]
fn saving_and_loading_need_no_allocator() {
    let (mut tree, mut buffer) = (Nested::new(), [0; 128]);
    tree.tick(&mut World::default());
    let mut loaded = None;
    let used = allocation_counter::measure(|| {
        let save = postcard::to_slice(&tree, &mut buffer).unwrap();
        loaded = Some(postcard::from_bytes::<Nested>(save).unwrap());
    });
    assert_eq!((used.count_total, loaded), (0, Some(tree)));
}
