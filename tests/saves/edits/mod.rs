//! Saves of each version of a randomly edited tree, carried over into each other version.

mod leaves;
mod model;
mod oracle;

use std::collections::BTreeSet;

use bt_runtime::prelude::*;
use bt_runtime::{CarriedOver, Dropped, DroppedKind};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use leaves::{Held, Job, Tool, World, fill, job_with, senses, step, tidy};
use model::Model;

const SEED: u64 = 1;
const VERSIONS: usize = 23;

trait Version: Tree<World> {
    fn records(&self) -> Vec<(usize, Value)>;
    fn save(&self) -> Vec<u8>;
}

impl<T: Tree<World> + Serialize> Version for T {
    fn records(&self) -> Vec<(usize, Value)> {
        serde_json::from_value(serde_json::to_value(self).unwrap()["nodes"].take()).unwrap()
    }

    fn save(&self) -> Vec<u8> {
        postcard::to_allocvec(self).unwrap()
    }
}

/// A new tree, or one that is carried over from the save.
type Open = fn(Option<&[u8]>) -> (Box<dyn Version>, Vec<Dropped<Held>>);

fn open<T: Version + Default + 'static>(
    save: Option<&[u8]>,
) -> (Box<dyn Version>, Vec<Dropped<Held>>)
where
    CarriedOver<T, Held>: DeserializeOwned,
{
    let Some(save) = save else {
        return (Box::new(T::default()), Vec::new());
    };
    let loaded: CarriedOver<T, Held> = postcard::from_bytes(save).unwrap();
    (Box::new(loaded.tree), loaded.dropped)
}

macro_rules! version {
    ($name:ident = $($tree:tt)*) => {
        bt!(#[allow(deprecated)] #[derive(Serialize, Deserialize)] type $name: Tree<World> = $($tree)*;);
    };
}

include!("versions.rs");

/// Trees are compiled, so their text is kept in a file. `WRITE_VERSIONS=1` writes it anew.
#[test]
fn the_compiled_versions_are_those_of_the_seed() {
    let mut text = "// Written by `the_compiled_versions_are_those_of_the_seed`.\n".to_owned();
    for (index, version) in model::versions(SEED, VERSIONS).iter().enumerate() {
        version.define(&format!("V{index}"), &mut text);
    }
    let all: Vec<_> = (0..VERSIONS).map(|index| format!("open::<V{index}>")).collect();
    text = format!("{text}const OPEN: &[Open] = &[{}];\n", all.join(", "));
    if std::env::var_os("WRITE_VERSIONS").is_some() {
        std::fs::write("tests/saves/edits/versions.rs", text).unwrap();
    } else {
        assert!(include_str!("versions.rs").lines().eq(text.lines()));
    }
}

/// Each record that was kept is in a right place, and each other that matters is reported.
fn check_records(
    (old, saved): (&Model, &[(usize, Value)]),
    (new, kept): (&Model, &[(usize, Value)]),
    dropped: &[Dropped<Held>],
) -> Result<(), String> {
    let (mut left, old_nodes, new_nodes) = (saved.to_vec(), old.all(), new.all());
    for (node, record) in kept {
        let is = new_nodes[*node];
        let is_source = |(was, saved): &(usize, Value)| {
            let is_last_round = record["rounds"] == is.tuning - 1
                && saved["rounds"].as_u64() > record["rounds"].as_u64();
            (saved == record || is_last_round)
                && oracle::allows(record, (old, old_nodes[*was]), (new, is))
        };
        left.remove(
            left.iter().position(is_source).ok_or(format!("{record} is wrong at node {node}"))?,
        );
    }
    // A wait after a protected child holds nothing to report.
    left.retain(|(was, record)| {
        record != "ended" && (record != "running" || old_nodes[*was].kind != "resume_sequence")
    });
    for report in dropped {
        let is_reported = |(was, record): &(usize, Value)| match (report.kind, &report.data) {
            (DroppedKind::Task, Some(Held::Job(job))) => record["task"]["ticket"] == job.ticket,
            (DroppedKind::Variable, Some(Held::Tool(tool))) => record["variable"] == tool.0,
            (DroppedKind::CleanUp, None) => old_nodes[*was].kind == "finally",
            (DroppedKind::Memory, None) => report.name.ends_with(old_nodes[*was].kind),
            _ => false,
        };
        left.remove(left.iter().position(is_reported).ok_or(format!("{report} was not dropped"))?);
    }
    let matters = ["task", "with", "finally", "cooldown", "once", "limit", "resume_sequence"];
    let lost = left.iter().find(|(was, record)| {
        matters.contains(&old_nodes[*was].kind) || record.get("task").is_some()
    });
    lost.map_or(Ok(()), |lost| Err(format!("{lost:?} was lost")))
}

/// Acts on the report, runs the tree on and halts it. Releasing a ticket twice panics.
fn tickets_left(
    mut tree: Box<dyn Version>,
    dropped: &[Dropped<Held>],
    mut world: World,
) -> BTreeSet<u32> {
    for report in dropped {
        if let Some(Held::Job(job)) = &report.data {
            assert!(world.tickets.remove(&job.ticket));
        }
    }
    for _ in 0..4 {
        world.advance();
        tree.tick(&mut world);
    }
    tree.halt(&mut world);
    world.tickets
}

#[test]
fn no_edit_makes_a_save_resume_in_a_wrong_place() {
    let models = model::versions(SEED, VERSIONS);
    let (mut whole, mut in_part) = (0, 0);
    for (from, old) in models.iter().enumerate() {
        let (mut tree, mut world) = (OPEN[from](None).0, World::new(from as u64));
        for tick in 0..32 {
            world.advance();
            tree.tick(&mut world);
            let (save, saved) = (tree.save(), tree.records());
            for (to, new) in models.iter().enumerate() {
                let (loaded, dropped) = OPEN[to](Some(&save));
                let kept = loaded.records();
                let checked = check_records((old, &saved), (new, &kept), &dropped);
                assert_eq!(
                    checked,
                    Ok(()),
                    "V{from} to V{to} at tick {tick}: {saved:?} gave {kept:?}"
                );
                assert!(
                    from != to || kept == saved,
                    "V{from} at tick {tick}: {saved:?} gave {kept:?}"
                );
                whole += usize::from(!saved.is_empty() && kept.len() == saved.len());
                in_part += usize::from(kept.len() < saved.len());
                let left = tickets_left(loaded, &dropped, world.clone());
                assert!(
                    left.is_empty(),
                    "V{from} to V{to} at tick {tick}: {saved:?} gave {kept:?} and leaked {left:?}"
                );
            }
        }
    }
    assert!(whole > in_part && in_part > 1000, "{whole} and {in_part}");
}
