//! A save that has been through another program.

use bt_runtime::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::world::{Job, Walk, World, after_a_tick, go, refusal};

bt!(
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    type Mission: Tree<World> = memory_sequence<
        once<success>,
        cooldown<5s, success>,
        parallel<success, task(Job), repeat<3, success>, act(go), wait<2s>>,
    >;
);

/// Readings of the clock around the ends of JavaScript's and TOML's integers.
const TIMES: [u64; 6] = [0, (1 << 53) - 1, 1 << 53, (1 << 53) + 1, 1 << 63, u64::MAX];

/// What `JSON.stringify(JSON.parse(..))` makes of it.
fn through_doubles(value: &mut Value) {
    match value {
        Value::Number(number) => *number = number.as_f64().unwrap().to_string().parse().unwrap(),
        Value::Array(items) => items.iter_mut().for_each(through_doubles),
        Value::Object(fields) => fields.values_mut().for_each(through_doubles),
        Value::Null | Value::Bool(_) | Value::String(_) => {}
    }
}

#[test]
fn a_save_survives_javascript() {
    for now in TIMES {
        let mission: Mission = after_a_tick(now);
        let mut save = serde_json::to_value(&mission).unwrap();
        through_doubles(&mut save);
        assert_eq!(serde_json::from_value::<Mission>(save).unwrap(), mission);
    }
}

#[test]
fn a_save_survives_toml() {
    let running = TIMES.map(after_a_tick::<Mission>);
    for mission in running.into_iter().chain([Mission::new()]) {
        let text = toml::to_string(&mission).unwrap();
        assert_eq!(toml::from_str::<Mission>(&text).unwrap(), mission);
        // A `Table` has only the integers that the standard promises.
        let table: toml::Table = text.parse().unwrap();
        assert_eq!(table.try_into::<Mission>().unwrap(), mission);
    }
}

fn permutations(items: &[String]) -> Vec<Vec<String>> {
    if items.is_empty() {
        return vec![Vec::new()];
    }
    let beginning_with = |at: usize| {
        let rests = permutations(&[&items[..at], &items[at + 1..]].concat());
        (rests.into_iter()).map(move |rest| [&items[at..=at], &rest].concat())
    };
    (0..items.len()).flat_map(beginning_with).collect()
}

fn in_every_order(save: &Value) -> impl Iterator<Item = String> + use<> {
    let field = |(key, value)| format!("\"{key}\":{value}");
    let fields: Vec<_> = save.as_object().unwrap().iter().map(field).collect();
    (permutations(&fields).into_iter()).map(|fields| format!("{{{}}}", fields.join(",")))
}

fn save() -> Value {
    serde_json::to_value(after_a_tick::<Mission>(7)).unwrap()
}

fn with(changes: &[(&str, Value)]) -> Value {
    let mut save = save();
    for (pointer, value) in changes {
        *save.pointer_mut(pointer).unwrap() = value.clone();
    }
    save
}

#[test]
fn a_save_opens_in_every_order_of_its_keys() {
    let orders: Vec<_> = in_every_order(&save()).collect();
    assert_eq!(orders.len(), 720);
    for text in orders {
        let loaded: Mission = serde_json::from_str(&text).unwrap();
        assert_eq!(loaded, after_a_tick(7));
    }
}

#[test]
fn the_cause_is_the_same_in_every_order_of_the_keys() {
    let format = ("/bt_format", json!(4));
    let fingerprint = ("/fingerprint", json!(5));
    let no_node = ("/nodes/0/0", json!(99));
    let misfit = ("/nodes/0/1", json!("running"));
    let member = ("/members/1/1", json!(5));
    let checksum = ("/checksum", json!(5));
    let faults = [
        (format, "unknown format: "),
        (fingerprint, "different tree: the save has the fingerprint 5"),
        (no_node, "damaged save: the tree has no node 99"),
        (misfit, "impossible state: node 1, `once`"),
        (member, "damaged save: its checksum"),
        (checksum, "damaged save: its checksum"),
    ];
    // Each alone, and each with all that it takes precedence over.
    let (changes, causes): (Vec<_>, Vec<_>) = faults.into_iter().unzip();
    let mut saves = Vec::new();
    for (at, cause) in causes.into_iter().enumerate() {
        saves.extend([&changes[at..=at], &changes[at..]].map(|some| (with(some), cause)));
    }
    let other = serde_json::to_value(after_a_tick::<Walk<5>>(0)).unwrap();
    saves.push((other, "different tree: node 0, `memory_sequence`, is not"));
    for key in ["bt_format", "fingerprint", "members", "index", "nodes", "checksum"] {
        let mut save = save();
        save.as_object_mut().unwrap().remove(key);
        saves.push((save, "damaged save: it has no"));
    }
    for (save, cause) in saves {
        for text in in_every_order(&save) {
            let error = refusal::<Mission>(&text);
            assert!(error.starts_with(cause), "{text}: {error}");
        }
    }
}

/// A reader stops at a task that it cannot read, and so may not get to the fingerprint.
#[test]
fn a_foreign_task_is_blamed_on_the_tree_in_every_order() {
    let mut save = with(&[("/fingerprint", json!(5))]);
    let mut pairs = save["nodes"].as_array_mut().unwrap().iter_mut();
    *pairs.find_map(|pair| pair[1].get_mut("task")).unwrap() = json!("foreign");
    for text in in_every_order(&save) {
        let error = refusal::<Mission>(&text);
        assert!(error.starts_with("different tree"), "{text}: {error}");
    }
}
