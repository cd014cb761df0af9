//! A run that sleeps makes the same calls, at the same times, as one that ticks at every step.

use std::time::Duration;

use bt_runtime::dynamic::{self as node, DynTree, Node};
use bt_runtime::inspect::{self, Observe, Observer};
use bt_runtime::{Clock, NextTick, Random, TickScheduled, bt_dyn, prelude::*};
use fastrand::Rng;

const STEP: u64 = 1000;

struct World {
    now: u64,
    /// What the conditions read. A change to it is an event.
    inputs: u8,
    dice: Rng,
    calls: Vec<(u64, &'static str, u8)>,
}

impl World {
    fn note(&mut self, call: &'static str, id: u8) {
        self.calls.push((self.now, call, id));
    }
}

impl Clock for World {
    fn now_micros(&self) -> u64 {
        self.now
    }
}

impl Random for World {
    fn next_u32(&mut self) -> u32 {
        self.note("draw", 0);
        self.dice.u32(..)
    }
}

fn holds(world: &World, id: u8) -> bool {
    world.inputs >> (id % 8) & 1 == 1
}

fn step(world: &mut World, id: u8) -> bool {
    world.note("act", id);
    world.inputs ^= u8::from(id % 3 == 0);
    id % 2 == 0
}

fn clean_up(world: &mut World, id: u8) {
    world.note("clean", id);
}

/// It sleeps until its work is done.
struct Job {
    id: u8,
    end: u64,
}

fn job(world: &World, id: u8) -> Job {
    Job { id, end: world.now + u64::from(id % 32) * 700 }
}

impl Task<World> for Job {
    fn start(&mut self, world: &mut World) {
        world.note("start", self.id);
    }

    fn tick(&mut self, world: &mut World) -> Status {
        if world.now < self.end {
            return Status::Running;
        }
        world.note("finish", self.id);
        if self.id % 3 == 0 { Status::Failure } else { Status::Success }
    }

    fn halt(&mut self, world: &mut World) {
        world.note("halt", self.id);
    }

    fn next_tick_due(&self, _: &World) -> NextTick {
        NextTick::At(self.end)
    }
}

fn grow(rng: &mut Rng, depth: u32) -> Node<'static, World> {
    let (id, time, count) = (rng.u8(..), Duration::from_micros(rng.u64(..30_000)), rng.u32(1..4));
    if depth == 0 {
        return match rng.u8(..12) {
            0 => node::act(move |world| step(world, id)),
            1 => node::running(),
            2 => node::wait(node::between(time, time * 2)),
            3..6 => node::cond(move |world| holds(world, id)),
            6..9 => node::task(move |world| job(world, id)),
            _ => node::wait(time),
        };
    }
    let (kind, mut child) = (rng.u8(..22), || {
        let below = rng.u32(..depth);
        grow(rng, below)
    });
    match kind {
        0 | 1 => node::sequence([child(), child()]),
        2 | 3 => node::selector([child(), child(), child()]),
        4 => node::memory_sequence([child(), child(), child()]),
        5 => node::memory_selector([child(), child()]),
        6 => node::resume_sequence([child(), child()]),
        7 => node::parallel([child(), child()]),
        8 => node::race([child(), child()]),
        9 => node::if_else(node::cond(move |world| holds(world, id)), child(), child()),
        10 => node::random_selector([node::weight(1, child()), node::weight(2, child())]),
        11 => node::invert(child()),
        12 => node::repeat(count, child()),
        13 => node::retry_forever(child()),
        14 | 15 => node::timeout(time, child()),
        16 => node::cooldown(time, child()),
        17 => node::once(child()),
        18 => node::limit(count, child()),
        19 => node::fresh(child()),
        20 => node::uninterruptible(child()),
        _ => node::finally(child(), move |world, ()| clean_up(world, id), ()),
    }
}

/// The calls of a run, and how many ticks it took.
fn run(
    tree: &mut dyn TickScheduled<World>,
    seed: u64,
    sleeps: bool,
) -> (Vec<(u64, &'static str, u8)>, u32) {
    let mut events = Rng::with_seed(seed);
    let mut world = World { now: 0, inputs: events.u8(..), dice: events.fork(), calls: Vec::new() };
    let (mut next, mut ticks) = (NextTick::Now, 0);
    for step in 0..300 {
        world.now = step * STEP;
        let is_event = events.u8(..25) == 0;
        if is_event {
            world.inputs = events.u8(..);
        }
        if !sleeps {
            tree.tick(&mut world);
        } else if is_event || next <= NextTick::At(world.now) {
            next = tree.tick_scheduled(&mut world).1;
        } else {
            continue;
        }
        ticks += 1;
    }
    (world.calls, ticks)
}

/// Gives the share of ticks that sleeping left.
fn compare<T: TickScheduled<World>>(seeds: u64, make: impl Fn(u64) -> T) -> f64 {
    let (mut awake, mut asleep) = (0, 0);
    for seed in 0..seeds {
        let ((expected, all), (calls, few)) =
            (run(&mut make(seed), seed, false), run(&mut make(seed), seed, true));
        assert_eq!(calls, expected, "seed {seed}");
        (awake, asleep) = (awake + all, asleep + few);
    }
    f64::from(asleep) / f64::from(awake)
}

#[test]
fn on_random_trees() {
    let left = compare(1500, |seed| DynTree::new(grow(&mut Rng::with_seed(seed), 5)).unwrap());
    assert!(left < 0.6, "{left}");
}

bt!(
    type Errand: Tree<World> = resume_sequence<
        timeout<9ms, task(Job, job, 20)>,
        finally<wait<between<2ms, 20ms>>, act(clean_up, 1)>,
        retry<2, uninterruptible<task(Job, job, 9)>>,
    >;

    type Day: Tree<World> = selector<
        sequence<cond(holds, 0), cond(holds, 1), cooldown<30ms, task(Job, job, 4)>>,
        sequence<cond(holds, 2), limit<3, parallel<wait<12ms>, repeat<2, task(Job, job, 7)>>>>,
        sequence<timeout<1ms, cond(holds, 3)>, race<subtree(Errand), wait<25ms>>>,
        memory_sequence<once<act(step, 2)>, random<wait<40ms>, subtree(Errand)>, act(step, 6)>,
    >;
);

#[test]
fn on_a_generated_tree() {
    let left = compare(300, |_| Day::new());
    assert!(left < 0.6, "{left}");
}

/// Many of these trees rest at a `wait` that no effect comes before.
#[test]
fn a_second_tick_confirms_each_deadline() {
    let mut early = 0;
    for seed in 0..3000 {
        let rng = &mut Rng::with_seed(seed);
        let wait = node::wait(Duration::from_millis(rng.u64(1..9)));
        let root = node::selector([grow(rng, 2), node::repeat(2, wait)]);
        let mut tree = DynTree::new(root).unwrap();
        let mut world = World { now: 0, inputs: rng.u8(..), dice: rng.fork(), calls: Vec::new() };
        for step in 0..12 {
            world.now = step * 3 * STEP;
            let (answer, calls) = (tree.tick_scheduled(&mut world), world.calls.len());
            if answer.1 != NextTick::Now {
                let again = tree.tick_scheduled(&mut world);
                assert_eq!((again, world.calls.len()), (answer, calls), "seed {seed}");
                early += u32::from(step == 0 && answer.0 == Status::Running);
            }
        }
    }
    assert!(early > 300, "{early}");
}

#[derive(Debug, Default, PartialEq)]
struct Results(Vec<(usize, Status)>);

impl Observer for Results {
    fn result(&mut self, node: inspect::Node<'_>, status: Status) {
        self.0.push((node.index(), status));
    }
}

/// One copy of the tree is scheduled, one observed, and one both.
fn compare_observed<T: TickScheduled<World> + Observe<World>>(make: impl Fn(u64) -> T) {
    let mut deadlines = 0;
    for seed in 0..60 {
        let mut events = Rng::with_seed(seed);
        let world = || World { now: 0, inputs: 0, dice: Rng::with_seed(seed), calls: Vec::new() };
        let mut copies = [(); 3].map(|()| (make(seed), world()));
        for step in 0..100 {
            let flips = if events.u8(..25) == 0 { events.u8(..) } else { 0 };
            for (_, world) in &mut copies {
                (world.now, world.inputs) = (step * STEP, world.inputs ^ flips);
            }
            let [scheduled, observed, both] = &mut copies;
            let (mut expected, mut heard) = (Results::default(), Results::default());
            let answer = both.0.tick_scheduled_observed(&mut both.1, &mut heard);
            assert_eq!(answer, scheduled.0.tick_scheduled(&mut scheduled.1), "seed {seed}");
            observed.0.tick_observed(&mut observed.1, &mut expected);
            assert_eq!((&heard, &both.1.calls), (&expected, &scheduled.1.calls), "seed {seed}");
            deadlines += u32::from(matches!(answer.1, NextTick::At(_)));
        }
    }
    assert!(deadlines > 100, "{deadlines}");
}

#[test]
fn an_observer_changes_no_answer() {
    compare_observed(|seed| DynTree::new(grow(&mut Rng::with_seed(seed), 5)).unwrap());
    compare_observed(|_| Day::new());
    compare_observed(|_| bt!(for World: race<subtree(Day), wait<45ms>>));
    compare_observed(|_| bt_dyn!(for World: race<subtree(Day), wait<45ms>>));
}
