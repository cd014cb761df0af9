//! A context in which chance or a test decides everything.
#![allow(clippy::trivially_copy_pass_by_ref, clippy::wildcard_imports)]

use std::cell::RefCell;
use std::collections::VecDeque;
use std::time::Duration;

use bt_runtime::Status::{Failure, Running, Success};
use bt_runtime::inspect::Observe;
use bt_runtime::{Children, Clock, Control, Random, Status, Task};

pub const TWICE: u32 = 2;
pub const PAUSE: Duration = Duration::from_secs(3);

pub trait AnyTree: Observe<World> {
    fn copy(&self) -> Box<dyn AnyTree>;
}

impl<T: Observe<World> + Clone + 'static> AnyTree for T {
    fn copy(&self) -> Box<dyn AnyTree> {
        Box::new(self.clone())
    }
}

#[derive(Default)]
pub struct World {
    /// Without it, the two lists decide.
    pub chance: Option<RefCell<fastrand::Rng>>,
    pub answers: RefCell<VecDeque<Status>>,
    /// What the clock and the draws are to give, and after that 0.
    pub plan: Vec<u32>,
    /// How many ways each of them had to choose from.
    pub ways: RefCell<Vec<u32>>,
}

impl World {
    fn decide(&self, ways: u32) -> u32 {
        if let Some(chance) = &self.chance {
            return chance.borrow_mut().u32(..ways);
        }
        let mut all = self.ways.borrow_mut();
        all.push(ways);
        self.plan.get(all.len() - 1).copied().unwrap_or(0)
    }

    fn answer(&self, ways: u32) -> Status {
        match self.chance {
            Some(_) => [Success, Failure, Running, Running][self.decide(ways) as usize],
            None => self.answers.borrow_mut().pop_front().unwrap_or(Failure),
        }
    }
}

/// It goes back as well as forward, so any timer can run out while any other does not.
impl Clock for World {
    fn now_micros(&self) -> u64 {
        [0, 10_000_000][self.decide(2) as usize]
    }
}

impl Random for World {
    fn next_u32(&mut self) -> u32 {
        // Highest first, so that a `between` from 0 is not drawn as 0 unless a test needs that.
        (7 - self.decide(8)) << 29
    }
}

pub fn ask(world: &World) -> bool {
    world.answer(2) == Success
}

pub fn work(world: &mut World) -> Status {
    world.answer(3)
}

pub fn tidy(_: &mut World) {}

pub fn count(world: &World) -> u32 {
    world.decide(4)
}

pub fn duration(world: &World) -> Duration {
    Duration::from_secs(world.decide(3).into())
}

pub fn score(world: &World) -> f32 {
    [f32::NAN, 0.0, 0.5, 0.7, 2.0][world.decide(5) as usize]
}

pub fn weight(world: &World) -> u16 {
    [0, 1, 3][world.decide(3) as usize]
}

pub fn find(world: &World) -> Option<u32> {
    [None, Some(1), Some(1), Some(1), Some(2)][world.decide(5) as usize]
}

pub fn item(world: &World, _: usize) -> Option<u32> {
    find(world)
}

#[derive(Clone, Default)]
pub struct Job;

impl Task<World> for Job {
    fn tick(&mut self, world: &mut World) -> Status {
        world.answer(4)
    }
}

/// Does anything with its children.
#[derive(Clone, Default)]
pub struct Whim;

impl Control<World> for Whim {
    fn tick(&mut self, children: &mut impl Children<World>, world: &mut World) -> Status {
        loop {
            let child = world.decide(2) as usize;
            match world.decide(8) {
                0 | 1 => return world.answer(4),
                2 => children.halt(child, world),
                3 => children.reset(child, world),
                4 => children.make_way(world),
                _ => _ = children.tick(child, world),
            }
        }
    }
}
