//! A recorder follows its agent through `Definition::update`.

use bt_runtime::files::{Definition, Loaded};
use bt_runtime::inspect::{Inspect, Node, Observe};
use bt_runtime::replay::Recorder;
use bt_runtime::{bt_registry, prelude::*};

fn has_key(_: &u8) -> bool {
    false
}

fn has_code(_: &u8) -> bool {
    false
}

fn knock(_: &mut u8) -> Status {
    Status::Running
}

fn shout(_: &mut u8) -> Status {
    Status::Running
}

bt_registry!(
    type Leaves: Registry<u8> {
        cond(has_key);
        cond(has_code);
        act(knock);
        act(shout);
    }
);

fn load(root: &str) -> Definition<Loaded<Leaves>> {
    Definition::load("door.bt", &format!("bt!(type Door: Tree<u8> = {root};);"), "Door").unwrap()
}

struct Agent {
    tree: Loaded<Leaves>,
    recorder: Recorder,
    tick: u8,
}

impl Agent {
    /// Each version gets two ticks.
    fn through(versions: &[&str], room: usize) -> Self {
        let tree = load(versions[0]).tree();
        let mut agent = Self { recorder: Recorder::new(tree.shape(), room), tree, tick: 0 };
        agent.recorder.note("mood", "calm");
        for root in versions {
            agent.reload(root);
            agent.tick();
            agent.tick();
        }
        agent
    }

    fn reload(&mut self, root: &str) {
        load(root).update(&mut self.tree, &mut self.tick);
    }

    fn tick(&mut self) {
        self.tick += 1;
        self.tree.tick_observed(&mut self.tick, &mut self.recorder);
    }

    /// The node of its present tree whose path ends so.
    fn node(&self, end: &str) -> Node<'_> {
        self.tree.shape().walk().find(|node| node.path().to_string().ends_with(end)).unwrap()
    }

    fn why(&self, end: &str, tick: u64) -> String {
        self.recorder.why(self.node(end), tick).map_or("-".into(), |reason| reason.to_string())
    }
}

#[test]
fn each_tick_names_the_leaves_that_it_had() {
    let agent = Agent::through(
        &["selector<cond(has_key), act(knock)>", "selector<cond(has_code), act(knock)>"],
        9,
    );
    assert_eq!(
        agent.why("knock", 2),
        "`has_key` failed, so `selector` went on to `knock`. (tick 2)"
    );
    assert_eq!(
        agent.why("knock", 3),
        "`has_code` failed, so `selector` went on to `knock`. (tick 3)"
    );
    assert_eq!(agent.why("has_code", 2), "-");
    let has_key = agent.recorder.why(agent.node("knock"), 2).unwrap().decider();
    assert!(agent.recorder.why(has_key, 1).is_some() && agent.recorder.why(has_key, 3).is_none());
    assert_eq!(agent.recorder.value(None, "mood", 4).unwrap(), r#""calm""#);
}

#[test]
fn an_edit_of_a_literal_or_of_the_lines_alone_is_followed() {
    let agent =
        Agent::through(&["retry<5, failure>", "retry<7, failure>", "\nretry<7, failure>"], 9);
    let shown = [2, 3, 5].map(|tick| {
        let decider = agent.recorder.why_result(agent.tree.shape(), tick).unwrap().decider();
        let count = agent.recorder.value(Some(agent.tree.shape()), "count", tick).unwrap();
        format!("{decider} {} {count}", decider.location().unwrap().1)
    });
    assert_eq!(shown, ["retry<5> 1 2", "retry<7> 1 3", "retry<7> 2 5"]);
}

#[test]
fn a_run_that_is_kept_has_its_reasons_from_before() {
    let door = "enter: memory_selector<sequence<cond(has_key), act(shout)>, act(knock)>";
    let wrapped = format!("selector<cond(has_code), force_success<{door}>>");
    let mut agent = Agent::through(&[door], 9);
    let reason = "`enter > has_key` failed, so `enter > sequence` failed and `enter` does not go \
                  back to it in this run. (tick 1)";
    agent.reload(&wrapped);
    assert_eq!(agent.why("shout", 2), reason);
    agent.tick();
    assert_eq!([2, 3].map(|tick| agent.why("shout", tick)), [reason; 2]);
}

#[test]
fn protection_is_still_known_below_a_new_parent() {
    let held = "hold: uninterruptible<act(knock)>";
    let versions = [held.into(), format!("force_success<{held}>")];
    let versions = versions.map(|child| format!("selector<cond(has_key), {child}>"));
    let agent = Agent::through(&[&versions[0], &versions[1]], 9);
    assert!(agent.why("has_key", 3).starts_with("`hold` was running, so `selector` went straight"));
}

#[test]
fn a_run_that_is_dropped_is_not_taken_to_go_on() {
    let held = |leaf| format!("selector<uninterruptible<retry<9, act({leaf})>>, success>");
    let agent = Agent::through(&[&held("knock"), &held("shout")], 9);
    let is_resumed = |tick| agent.why("uninterruptible", tick).contains("went straight to");
    assert_eq!([1, 2, 3, 4].map(is_resumed), [false, true, false, true]);
}

#[test]
fn a_node_is_found_by_what_is_written_and_not_by_its_place() {
    let [a, b] = ["has_key", "has_code"].map(|it| format!("sequence<cond({it}), running>"));
    let versions = [format!("selector<{a}, {b}, failure>"), format!("selector<{b}, success, {a}>")];
    let agent = Agent::through(&[&versions[0], &versions[1]], 9);
    let decider = |node| Some(agent.recorder.why_result(node, 1)?.decider().to_string());
    let found: Vec<_> = agent.tree.shape().children().map(decider).collect();
    assert_eq!(found, [Some("cond(has_code)".into()), None, Some("cond(has_key)".into())]);
}

#[test]
fn the_versions_share_the_room_and_only_a_changed_tree_makes_one() {
    let versions = |recorder: &Recorder| recorder.to_html().matches(r#""version":"#).count();
    let agent = Agent::through(&["act(knock)", "act(shout)", "act(shout)", "running"], 5);
    assert_eq!((agent.recorder.ticks(), versions(&agent.recorder)), (4..=8, 2));

    // Each of these shapes may get the address of one that has been freed.
    let agent = Agent::through(&["act(knock)", "act(shout)"].repeat(60), 1000);
    assert_eq!((agent.recorder.ticks(), versions(&agent.recorder)), (41..=240, 100));
    for tick in agent.recorder.ticks() {
        assert_eq!(agent.why("shout", tick) == "-", (tick - 1) % 4 < 2, "tick {tick}");
    }
}
