//! The data in a replay. `.ci/viewer` tests the page around it.

use bt_runtime::bt_dyn;
use bt_runtime::inspect::{Inspect, Observe};
use bt_runtime::prelude::*;
use bt_runtime::replay::Recorder;
use serde_json::{Value, json};

bt!(
    type Gate: Tree<bool> = selector<sequence<cond(|open| *open), running>, running>;
);

fn data(recorder: &Recorder) -> Value {
    let page = recorder.to_html();
    let (_, rest) = page.split_once(r#"type="application/json">"#).unwrap();
    let page: Value = serde_json::from_str(rest.split_once("</script>").unwrap().0).unwrap();
    page["parts"][0].clone()
}

fn record(tree: &mut dyn Observe<bool>, room: usize, inputs: &[bool]) -> Recorder {
    let mut recorder = Recorder::new(tree.shape(), room);
    for mut input in inputs.iter().copied() {
        tree.tick_observed(&mut input, &mut recorder);
    }
    recorder
}

#[test]
fn equal_ticks_are_stored_once_for_either_kind_of_tree() {
    let inputs = [false, false, true, false, false, false];
    let mut boxed = bt_dyn!(for bool: selector<sequence<cond(|open| *open), running>, running>);
    for tree in [&mut Gate::new() as &mut dyn Observe<bool>, &mut boxed] {
        let data = data(&record(tree, usize::MAX, &inputs));
        assert_eq!(data["format"], 2);
        assert_eq!(data["traces"], json!(["dcc1d", "ddbde", "dcced"]));
        assert_eq!(data["runs"], json!([[0, 2], [1, 1], [2, 1], [0, 2]]));
    }
}

#[test]
fn only_the_latest_ticks_are_kept() {
    let inputs = [false, true, true, true, true];
    for (room, runs) in [(0, json!([])), (2, json!([[0, 2]])), (4, json!([[0, 1], [1, 3]]))] {
        let data = data(&record(&mut Gate::new(), room, &inputs));
        assert_eq!(data["runs"], runs);
        assert_eq!(data["droppedTicks"], inputs.len() - room);
    }
}

#[test]
fn a_dropped_halt_is_not_a_dropped_tick() {
    let mut tree = Gate::new();
    let mut recorder = record(&mut tree, 1, &[true]);
    tree.halt_observed(&mut true, &mut recorder);
    assert_eq!(data(&recorder)["traces"], json!(["ee1e"]));
    tree.tick_observed(&mut true, &mut recorder);
    assert_eq!(data(&recorder)["droppedTicks"], 1);
}

#[test]
fn any_node_stands_for_its_whole_tree() {
    let tree = Gate::new();
    let leaf = tree.shape().walk().last().unwrap();
    assert_eq!(data(&Recorder::new(leaf, 1)), data(&Recorder::new(tree.shape(), 1)));
}

#[test]
fn a_leaf_cannot_end_the_data() {
    let mut tree = bt!(for bool: cond(|open| open.to_string() == "</script>"));
    let data = data(&record(&mut tree, 1, &[true]));
    assert!(data["nodes"][0]["text"].as_str().unwrap().contains("</script>"));
}
