//! A loaded agent has room only for what can be in use at once, and never too little.
#![allow(clippy::trivially_copy_pass_by_ref, reason = "a tree passes variables by reference")]

use bt_runtime::files::{Definition, Loaded};
use bt_runtime::inspect::Inspect;
use bt_runtime::{Clock, TaskWith, bt_file, bt_registry, prelude::*};

type Spot = u32;

#[derive(Default)]
struct Path([Spot; 7]);

#[derive(Clone, Debug, Default, PartialEq)]
struct Colony {
    now: u64,
    needs: u8,
    /// A hash of the calls and their arguments, in order. Its first value decides what the leaves do.
    calls: u64,
}

impl Colony {
    fn note(&mut self, value: u32) {
        self.calls = self.calls.wrapping_mul(31).wrapping_add(value.into());
    }

    fn sometimes_ends(&self) -> Status {
        if self.calls % 3 == 0 { Status::Success } else { Status::Running }
    }
}

impl Clock for Colony {
    fn now_micros(&self) -> u64 {
        self.now
    }
}

fn needs(colony: &Colony, need: u8) -> bool {
    colony.needs >> need & 1 == 1
}

fn nearest(colony: &Colony) -> Option<Spot> {
    u32::try_from(colony.calls % 11).ok().filter(|&spot| spot > 0)
}

fn nth_pile(_: &Colony, index: usize) -> Option<Spot> {
    [20, 21].get(index).copied()
}

fn plan(_: &mut Colony, goal: &Spot, path: &mut Path) {
    path.0[6] = *goal;
}

fn claim(colony: &mut Colony, spot: &Spot) {
    colony.note(100 + spot);
}

fn release(colony: &mut Colony, spot: &Spot) {
    colony.note(200 + spot);
}

#[derive(Default)]
struct Follow;

impl TaskWith<Colony, &Path> for Follow {
    fn tick(&mut self, colony: &mut Colony, path: &Path) -> Status {
        colony.note(path.0[6]);
        colony.sometimes_ends()
    }
}

#[derive(Default)]
struct Work;

impl Task<Colony> for Work {
    fn tick(&mut self, colony: &mut Colony) -> Status {
        colony.note(300);
        colony.sometimes_ends()
    }
}

bt_file!("tests/files/colonist.bt");

bt_registry!(
    type Leaves: Registry<Colony> {
        cond(needs, u8);
        from(nearest) -> Option<Spot>;
        for_each(nth_pile) -> Option<Spot>;
        act(plan, &Spot, &mut Path);
        act(claim, &Spot);
        act(release, &Spot);
        task(Follow, &Path);
        task(Work);
    }
);

fn definition() -> Definition<Loaded<Leaves>> {
    Definition::load("colonist.bt", include_str!("colonist.bt"), "Colonist").unwrap()
}

#[test]
fn a_large_agent_takes_at_most_six_times_its_compiled_size() {
    let (definition, mut agent) = (definition(), None);
    let heap = allocation_counter::measure(|| agent = Some(Box::new(definition.tree())));
    let (nodes, compiled) = (agent.unwrap().shape().walk().len(), size_of::<Colonist>() as u64);
    println!("{nodes} nodes: {} bytes loaded, {compiled} compiled", heap.bytes_total);
    assert!(nodes >= 183);
    assert!(heap.bytes_total <= 6 * compiled);
}

#[test]
fn branches_that_displace_each_other_keep_their_variables_apart() {
    let (mut loaded, mut compiled) = (definition().tree(), Colonist::new());
    let (mut random, mut colony) = (fastrand::Rng::with_seed(1), Colony::default());
    for tick in 0..20_000 {
        (colony.now, colony.calls) = (colony.now + 250_000, random.u64(..));
        if random.u8(..12) == 0 {
            colony.needs = random.u8(..) & random.u8(..);
        }
        let mut twin = colony.clone();
        assert_eq!(loaded.tick(&mut colony), compiled.tick(&mut twin), "tick {tick}");
        assert_eq!(colony, twin, "tick {tick}");
    }
}
