//! What the leaves see, and seeded runs of it.

use std::collections::BTreeMap;

use bt_runtime::{Clock, Random, Status, Tree};
use fastrand::Rng;

use super::journal::{Entry, call};

/// The context. By default every leaf answers Running, so every condition is false.
#[derive(Clone, Debug, Default)]
pub struct World {
    pub now_micros: u64,
    pub draw: u32,
    /// What the `from(..)` functions and the `Juggler` read.
    pub values: [u16; 4],
    pinned: BTreeMap<usize, Status>,
    /// The chances of Success and Failure, in thousandths.
    odds: [u32; 2],
    seed: u64,
    step: usize,
}

impl World {
    /// From now on, `leaf` answers `status`.
    pub fn pin(&mut self, leaf: usize, status: Status) -> &mut Self {
        self.pinned.insert(leaf, status);
        self
    }

    /// Which of `branches` has its turn. That lasts for a dozen steps.
    pub fn turn(&self, branches: usize) -> usize {
        Rng::with_seed(self.seed ^ (self.step / 12) as u64).usize(..branches)
    }

    /// A leaf holds its answer for three steps, so that branches run for a while and then lose.
    pub fn answer(&self, leaf: usize) -> Status {
        let key = (leaf << 16) + (self.step + leaf) / 3;
        let roll = Rng::with_seed(Rng::with_seed(key as u64).u64(..) ^ self.seed).u32(..1000);
        match self.pinned.get(&leaf) {
            Some(&status) => status,
            None if roll < self.odds[0] => Status::Success,
            None if roll < self.odds[0] + self.odds[1] => Status::Failure,
            None => Status::Running,
        }
    }
}

impl Clock for World {
    fn now_micros(&self) -> u64 {
        call(Entry::Call("clock", 0));
        self.now_micros
    }
}

impl Random for World {
    fn next_u32(&mut self) -> u32 {
        call(Entry::Call("draw", 0));
        self.draw
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Order {
    Tick,
    Halt,
    Reset,
}

#[derive(Clone, Debug)]
pub struct Step {
    pub order: Order,
    pub world: World,
}

impl Step {
    /// Gives the result of a tick.
    pub fn apply(&self, tree: &mut (impl Tree<World> + ?Sized)) -> Option<Status> {
        let world = &mut self.world.clone();
        match self.order {
            Order::Tick => return Some(tree.tick(world)),
            Order::Halt => tree.halt(world),
            Order::Reset => tree.reset(world),
        }
        None
    }
}

/// The lopsided ones get to the far end of wide and deep trees.
const ODDS: [[u32; 2]; 7] =
    [[250, 250], [400, 400], [650, 100], [100, 650], [900, 10], [985, 2], [8, 985]];

/// A run that is mostly ticks. Its clock sometimes stands and sometimes goes back.
pub fn script(seed: u64, steps: usize) -> Vec<Step> {
    let mut rng = Rng::with_seed(seed);
    let mut world = World {
        now_micros: 1_000_000,
        odds: ODDS[usize::try_from(seed).unwrap() % ODDS.len()],
        seed: rng.u64(..),
        ..World::default()
    };
    let step = |step| {
        let millis = rng.choice([0, 1, 1, 1, 1, 2, 5, -2]).unwrap();
        world.now_micros = world.now_micros.saturating_add_signed(millis * 1000);
        (world.step, world.draw) = (step, rng.u32(..));
        world.values[rng.usize(..4)] = rng.u16(..5);
        world.values[rng.usize(..4)] = rng.u16(..5);
        let order = match rng.u8(..100) {
            0..4 => Order::Halt,
            4..6 => Order::Reset,
            _ => Order::Tick,
        };
        let world = world.clone();
        Step { order, world }
    };
    (0..steps).map(step).collect()
}
