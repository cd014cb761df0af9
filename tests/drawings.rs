//! Text, Mermaid and DOT drawings, and the observer that feeds the first. `.ci/viewer` gives the
//! other two to the real tools.

use std::fmt::Write;

use bt_runtime::dynamic::{self, DynTree};
use bt_runtime::inspect::{Inspect, LastTick, Observe};
use bt_runtime::prelude::*;

struct Level(u32);

fn is_low(level: &Level) -> bool {
    level.0 < 5
}

fn parity(level: &Level) -> u32 {
    level.0 % 2
}

bt!(
    type Work: Tree<Level> = switch<from(parity), case<0, running>, case<_, failure>>;
    type Robot: Tree<Level> = selector<dock: sequence<cond(is_low), running>, subtree(Work)>;
);

#[test]
fn text_goes_through_subtrees_and_shows_only_the_last_tick() {
    let (mut tree, mut last) = (Robot::new(), LastTick::new([0xff; 8]));
    let plain = tree.shape().text().to_string();
    assert_eq!(last.text(tree.shape()).to_string(), plain);

    tree.tick_observed(&mut Level(1), &mut last);
    tree.tick_observed(&mut Level(6), &mut last);
    let expected = "\
selector [Running]
├── dock: sequence [Failure]
│   ├── cond(is_low) [Failure]
│   └── running [halted]
└── subtree(Work) [Running]
    └── switch<from(parity)> [Running]
        ├── 0 => running [Running]
        └── _ => failure
";
    assert_eq!(last.text(tree.shape()).to_string(), expected);
}

#[test]
fn a_halt_replaces_the_tick_before_it() {
    let (mut tree, mut last) = (Robot::new(), LastTick::new(vec![0; 8]));
    tree.tick_observed(&mut Level(1), &mut last);
    tree.halt_observed(&mut Level(1), &mut last);
    let halted = tree.shape().walk().filter(|&node| last.was_halted(node));
    assert_eq!(halted.map(|node| node.index()).collect::<Vec<_>>(), [0, 1, 3]);
    assert!(tree.shape().walk().all(|node| last.status(node).is_none()));
}

#[test]
fn the_loser_of_a_race_has_a_result_and_a_halt() {
    let (mut tree, mut last) = (bt!(for (): race<running, success>), LastTick::new([0; 3]));
    tree.tick_observed(&mut (), &mut last);
    let expected = "race [Success]\n├── running [Running, halted]\n└── success [Success]\n";
    assert_eq!(last.text(tree.shape()).to_string(), expected);
}

#[test]
fn too_little_storage_is_reported() {
    let mut storage = [0; 1];
    let (mut tree, mut last) = (bt!(for (): invert<success>), LastTick::new(&mut storage));
    tree.tick_observed(&mut (), &mut last);
    let expected = "invert [Failure]\n└── success [?]\n[?]: `LastTick` has 1 bytes and needs 2\n";
    assert_eq!(last.text(tree.shape()).to_string(), expected);
}

#[test]
fn a_branch_is_drawn_without_what_is_above_it() {
    let tree = Robot::new();
    let dock = tree.shape().children().next().unwrap();
    let text = "dock: sequence\n├── cond(is_low)\n└── running\n";
    assert_eq!(dock.text().to_string(), text);
    let mermaid = r#"flowchart TD
    n1["dock: sequence"]
    n1 --> n2{{"cond(is_low)"}}
    n1 --> n3(["running"])
"#;
    assert_eq!(dock.mermaid().to_string(), mermaid);
    let dot = dock.dot().to_string();
    let edges: Vec<_> = dot.lines().filter(|line| line.contains("->")).collect();
    assert_eq!(edges, ["    n1 -> n2", "    n1 -> n3"]);
}

#[test]
fn control_characters_are_spelled_out() {
    let tree = DynTree::<()>::new(dynamic::success().label("a\n\u{1b}")).unwrap();
    let shape = tree.shape();
    assert_eq!(shape.text().to_string(), "a\\n\\u{1b}: success\n");
    assert!(shape.dot().to_string().contains(r#""a\\n\\u{1b}: success""#));
    assert!(shape.mermaid().to_string().contains("a#92;n#92;u#123;1b#125;: success"));
}

#[test]
fn watching_and_drawing_allocate_nothing() {
    let mut page = String::with_capacity(4096);
    let allocations = allocation_counter::measure(|| {
        let (mut tree, mut last) = (Robot::new(), LastTick::new([0; 8]));
        tree.tick_observed(&mut Level(6), &mut last);
        let shape = tree.shape();
        write!(page, "{}{}{}", last.text(shape), shape.mermaid(), shape.dot()).unwrap();
    });
    assert_eq!(allocations.count_total, 0);
    assert_eq!(page.matches("is_low").count(), 3);
}
