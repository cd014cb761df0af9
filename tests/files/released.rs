//! Saves that the release of format 2 wrote at each tick of trees with every kind of node.

use bt_runtime::{CarriedOver, bt, bt_file};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::alike::for_each_tree;
#[allow(clippy::wildcard_imports)]
use crate::leaves::*;

bt_file!("tests/fixtures/format-2-ticks.bt");
const TEXT: &str = include_str!("../fixtures/format-2-ticks.bt");

/// Each save of the tree, in JSON and in postcard. The second file has the same saves end to end.
fn saves(name: &str) -> Vec<(Value, &'static [u8])> {
    let mut rest = &include_bytes!("../fixtures/format-2-ticks.postcard")[..];
    let lines = include_str!("../fixtures/format-2-ticks.jsonl").lines().map(|line| {
        let (tree, length, save): (String, usize, Value) = serde_json::from_str(line).unwrap();
        let bytes;
        (bytes, rest) = rest.split_at(length);
        (tree == name).then_some((save, bytes))
    });
    lines.flatten().collect()
}

fn records(mut save: Value) -> Value {
    save["nodes"].as_array_mut().unwrap().sort_by_key(ToString::to_string);
    save["nodes"].take()
}

#[test]
fn each_opens_whole_in_its_own_tree_and_in_a_tuned_one() {
    fn open<T: Serialize + DeserializeOwned>(name: &str)
    where
        CarriedOver<T>: DeserializeOwned,
    {
        let tuned = TEXT.replace("3ms", "4ms").replace("_v0", "_renamed").replace("first:", "");
        let files = [TEXT, &tuned].map(|text| load(text, name).unwrap());
        assert!(!saves(name).is_empty());
        for (save, bytes) in saves(name) {
            let binary = || postcard::Deserializer::from_bytes(bytes);
            let mut opened = vec![
                json!(T::deserialize(&save).unwrap()),
                json!(T::deserialize(&mut binary()).unwrap()),
                json!(CarriedOver::<T>::deserialize(&save).unwrap().tree),
                json!(CarriedOver::<T>::deserialize(&mut binary()).unwrap().tree),
            ];
            for file in &files {
                opened.push(json!(file.restore(&save).unwrap()));
                opened.push(json!(file.carry_over::<(), _>(&mut binary()).unwrap().tree));
            }
            for tree in opened {
                assert_eq!(records(tree), records(save.clone()), "{name}");
            }
        }
    }
    for_each_tree!(open);
}

#[test]
fn in_an_edited_tree_each_starts_afresh_and_reports_all() {
    let edited = TEXT.replace("selector<first:", "selector<cond<is, 99>, first:");
    for name in ["Tree0", "Tree3", "Tree9"] {
        let file = load(&edited, name).unwrap();
        for (save, bytes) in saves(name) {
            let names =
                save["marks"].as_array().unwrap().iter().map(|mark| mark[5].as_str().unwrap());
            let names: Vec<_> = names.filter(|name| !name.is_empty()).collect();
            let loaded =
                file.carry_over::<(), _>(&mut postcard::Deserializer::from_bytes(bytes)).unwrap();
            assert_eq!(json!(loaded.tree), json!(file.tree()));
            assert_eq!(loaded.dropped.iter().map(|it| &it.name).collect::<Vec<_>>(), names);
        }
    }
}
