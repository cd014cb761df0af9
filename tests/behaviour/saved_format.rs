//! Saves of each format, which every release must open, and what makes a save fit a tree.
//!
//! Neither `Mission`, `Harvest` nor the files in `tests/fixtures` may ever change.

use std::hash::Hasher;

use bt_runtime::inspect::Inspect;
use bt_runtime::prelude::*;
use bt_runtime::{CarriedOver, Children, Clock, Control, Random};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

#[derive(Default)]
struct Rover {
    millis: u64,
    log: Vec<u32>,
}

impl Clock for Rover {
    fn now_micros(&self) -> u64 {
        self.millis * 1000
    }
}

impl Random for Rover {
    fn next_u32(&mut self) -> u32 {
        1 << 30
    }
}

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
struct Drive {
    metres: u32,
}

impl Task<Rover> for Drive {
    fn tick(&mut self, rover: &mut Rover) -> Status {
        self.metres += 1;
        rover.log.push(self.metres);
        if self.metres == 3 { Status::Failure } else { Status::Running }
    }
}

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
struct Counted(u8);

impl Control<Rover> for Counted {
    fn tick(&mut self, children: &mut impl Children<Rover>, rover: &mut Rover) -> Status {
        self.0 += 1;
        children.tick(0, rover)
    }
}

fn listen(_: &mut Rover) -> Status {
    Status::Running
}

fn beep(_: &mut Rover) -> Status {
    Status::Running
}

bt!(
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    type Leg: Tree<Rover> = timeout<1s, retry<3, task(Drive)>>;

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    type Mission: Tree<Rover> = memory_sequence<
        once<success>,
        cooldown<5s, success>,
        parallel<success, subtree(Leg), custom<Counted, act(listen)>, wait<2s>>,
    >;
);

const JSON: &str = include_str!("../fixtures/format-1.json");
const POSTCARD: &[u8] = include_bytes!("../fixtures/format-1.postcard");
const JSON_2: &str = include_str!("../fixtures/format-2.json");
const POSTCARD_2: &[u8] = include_bytes!("../fixtures/format-2.postcard");
const JSON_3: &str = include_str!("../fixtures/format-3.json");
const POSTCARD_3: &[u8] = include_bytes!("../fixtures/format-3.postcard");

/// The run that the fixtures were saved from.
fn after_four_ticks() -> (Mission, Rover) {
    let (mut mission, mut rover) = (Mission::new(), Rover::default());
    for _ in 0..4 {
        rover.millis += 10;
        mission.tick(&mut rover);
    }
    (mission, rover)
}

#[test]
fn format_1_opens_and_carries_on() {
    let (original, mut rover) = after_four_ticks();
    for mut loaded in
        [serde_json::from_str::<Mission>(JSON).unwrap(), postcard::from_bytes(POSTCARD).unwrap()]
    {
        assert_eq!(loaded, original);
        assert_eq!(loaded.running().to_string(), "Leg > Drive, listen, wait");
        rover.log.clear();
        let results = [(); 5].map(|()| loaded.tick(&mut rover));
        assert_eq!(rover.log, [2, 3, 1, 2, 3]);
        assert_eq!(results[3..], [Status::Running, Status::Failure]);
    }
}

#[test]
fn formats_2_and_3_open() {
    let (original, _) = after_four_ticks();
    for (json, binary) in [(JSON_2, POSTCARD_2), (JSON_3, POSTCARD_3)] {
        assert_eq!(serde_json::from_str::<Mission>(json).unwrap(), original);
        assert_eq!(postcard::from_bytes::<Mission>(binary).unwrap(), original);
    }
}

#[test]
fn all_formats_are_carried_over() {
    let from_json = [JSON, JSON_2, JSON_3].map(|save| serde_json::from_str(save).unwrap());
    let from_postcard =
        [POSTCARD, POSTCARD_2, POSTCARD_3].map(|save| postcard::from_bytes(save).unwrap());
    for loaded in from_json.into_iter().chain(from_postcard) {
        let CarriedOver::<Mission> { tree, dropped, .. } = loaded;
        assert_eq!((tree, dropped.len()), (after_four_ticks().0, 0));
    }
}

#[test]
fn format_1_starts_afresh_in_another_tree() {
    let loaded: CarriedOver<Leg, Value> = serde_json::from_str(JSON).unwrap();
    assert_eq!((loaded.tree, loaded.restarted), (Leg::new(), true));
    let report = loaded.dropped.iter().map(|dropped| json!([dropped.to_string(), dropped.data]));
    assert_eq!(
        report.collect::<Value>(),
        json!([
            ["memory of `node 1`", null],
            ["memory of `node 3`", null],
            ["task `node 10`", { "metres": 1 }],
            ["control `node 11`", 4],
        ])
    );
}

#[test]
fn format_3_is_what_gets_written() {
    let (mission, _) = after_four_ticks();
    assert_eq!(serde_json::to_value(&mission).unwrap(), JSON_3.parse::<Value>().unwrap());
    assert_eq!(postcard::to_allocvec(&mission).unwrap(), POSTCARD_3);
}

fn row(_: &Rover, index: usize) -> Option<u32> {
    [7, 8].get(index).copied()
}

#[allow(clippy::trivially_copy_pass_by_ref)] // A tree passes variables by reference.
fn note(rover: &mut Rover, row: &u32) {
    rover.log.push(*row);
}

bt!(
    /// After two ticks it had each record that `Mission` lacks, but for `ended`.
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    type Harvest: Tree<Rover> = parallel<
        for_each<row: u32, from(row), memory_selector<limit<1, success>, finally<wait<between<1s, 5s>>, act(note, &row)>>>,
        resume_sequence<cooldown<between<1s, 9s>, success>, random_selector<act(|_| false), act(listen)>>,
        uninterruptible<wait<10ms>>,
    >;
);

#[test]
fn the_records_of_variables_and_choices_are_written_and_opened() {
    let json = include_str!("../fixtures/format-2-variables.json");
    let binary = include_bytes!("../fixtures/format-2-variables.postcard");
    let (mut harvest, mut rover) = (Harvest::new(), Rover::default());
    for _ in 0..2 {
        rover.millis += 10;
        harvest.tick(&mut rover);
    }
    let mut loaded: Harvest = postcard::from_bytes(binary).unwrap();
    assert_eq!(serde_json::from_str::<Harvest>(json).unwrap(), loaded);
    let newest = include_str!("../fixtures/format-3-variables.json");
    assert_eq!(serde_json::to_string(&loaded).unwrap(), newest.trim_end());
    assert_eq!(serde_json::from_str::<Harvest>(newest).unwrap(), loaded);

    // The save's last lane holds its result back until the next tick, which no tick does any more.
    let mut released = serde_json::from_str::<Harvest>(json).unwrap();
    harvest.tick(&mut rover);
    released.tick(&mut rover);
    assert_eq!(json!(released), json!(harvest));

    rover.log.clear();
    loaded.halt(&mut rover);
    assert_eq!(rover.log, [8]);
}

fn refusal<T: DeserializeOwned + std::fmt::Debug>(save: Value) -> String {
    serde_json::from_value::<T>(save).unwrap_err().to_string()
}

#[test]
fn errors_name_the_cause() {
    let cause = |pointer: &str, value: Value| {
        let mut save: Value = JSON.parse().unwrap();
        *save.pointer_mut(pointer).unwrap() = value;
        refusal::<Mission>(save)
    };
    assert_eq!(
        cause("/bt_format", json!(4)),
        "unknown format: the save has format 4, and this release opens formats 1 to 3"
    );
    assert!(cause("/fingerprint", json!(5)).starts_with("different tree: "));
    assert_eq!(cause("/nodes/0/0", json!(99)), "damaged save: the tree has no node 99");
    assert_eq!(
        cause("/nodes/1/1/cooling", json!(5)),
        "damaged save: its checksum does not match its records"
    );
    assert_eq!(
        cause("/nodes/0/1", json!("running")),
        "impossible state: node 1, `once`, cannot be in it"
    );
}

/// A save of `T` with these records and the right checksum, worked out as the manual says.
fn forged<T: Default + Serialize>(records: &[(u32, u8, u64, Value)]) -> Value {
    let mut save = serde_json::to_value(T::default()).unwrap();
    let hashes = records.iter().map(|(node, variant, number, _)| {
        let mut hasher = fnv::FnvHasher::default();
        hasher.write(&[&node.to_le_bytes()[..], &[*variant], &number.to_le_bytes()].concat());
        hasher.write(&hasher.finish().to_le_bytes());
        hasher.finish()
    });
    save["checksum"] = hashes.fold(0, u64::wrapping_add).into();
    save["nodes"] = records.iter().map(|(node, .., record)| json!([node, record])).collect();
    save
}

#[test]
fn a_state_that_no_tick_can_leave_is_refused() {
    bt!(
        #[derive(Debug, Serialize, Deserialize)]
        type Odd: Tree<Rover> = memory_selector<
            timeout<1s, retry<2, act(listen)>>,
            cooldown<1s, act(beep)>,
            parallel<act(listen), act(beep)>,
            race<act(listen), act(beep)>,
        >;
    );
    let runs = |node| (node, 0, 0, json!("running"));
    let since = (1, 2, 7, json!({ "since": 7 }));
    let failed = (6, 4, 1, json!({ "child": [0, "Failure"] }));
    let contradiction =
        "impossible state: the save's records contradict each other, or one is missing";
    let possible = serde_json::from_value::<Odd>(forged::<Odd>(&[since.clone(), runs(3)]));
    assert_eq!(possible.unwrap().running().to_string(), "listen");

    for (records, cause) in [
        (vec![runs(3)], contradiction),
        (vec![since.clone()], "node 1, `timeout<1s>`"),
        (vec![since.clone(), runs(3), runs(5)], contradiction),
        (vec![runs(5), runs(5)], contradiction),
        (vec![since, (2, 3, 2, json!({ "rounds": 2 })), runs(3)], "node 2, `retry<2>`"),
        (vec![(4, 5, 0, json!({ "cooling": 0 })), runs(5)], "node 4, `cooldown<1s>`"),
        (vec![runs(6), runs(7)], "node 6, `parallel`"),
        (vec![runs(6), failed, runs(8)], "node 6, `parallel`"),
        (vec![runs(9), runs(11)], "node 9, `race`"),
        (vec![runs(0)], "node 0, `memory_selector`"),
    ] {
        let error = refusal::<Odd>(forged::<Odd>(&records));
        assert!(error.contains(cause), "{records:?}: {error}");
    }
}

/// The half that tuning leaves alone.
macro_rules! fingerprint {
    ($($tree:tt)*) => {{
        bt!(#[derive(Serialize)] type Subject: Tree<Rover> = $($tree)*;);
        let both = serde_json::to_value(Subject::new()).unwrap()["fingerprint"].to_string();
        both.trim_matches('"').parse::<u64>().unwrap() % (1 << 32)
    }};
}

#[test]
fn formatting_labels_and_tuning_keep_the_fingerprint() {
    assert_eq!(
        fingerprint!(selector<cond(|rover| rover.millis > 5), timeout<1s, retry<3, act(listen)>>, task(Drive)>),
        fingerprint!(root: selector <
            cond<{ |r| r.millis > 9 }>,
            timeout < 250ms, retry < 5, hear: act(listen) > >,
            task(Drive),
        >),
    );
}

#[test]
fn any_change_of_shape_changes_the_fingerprint() {
    let fingerprints = [
        fingerprint!(sequence<sequence<act(listen)>, act(beep)>),
        fingerprint!(sequence<sequence<act(listen), act(beep)>>),
        fingerprint!(sequence<sequence<act(beep)>, act(listen)>),
        fingerprint!(sequence<selector<act(listen)>, act(beep)>),
        fingerprint!(sequence<sequence<act(listen)>, task(Drive)>),
        fingerprint!(sequence<sequence<act(listen)>, subtree(Leg)>),
        fingerprint!(sequence<sequence<act(listen)>, subtree(Mission)>),
    ];
    let distinct: std::collections::HashSet<_> = fingerprints.iter().collect();
    assert_eq!(distinct.len(), fingerprints.len());
}
