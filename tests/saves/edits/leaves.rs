//! Leaves that follow a seeded script, and tasks that hold a ticket until they end.

use std::collections::BTreeSet;

use bt_runtime::prelude::*;
use bt_runtime::{Clock, Random};
use fastrand::Rng;
use serde::{Deserialize, Serialize};

#[derive(Clone)]
pub struct World {
    rng: Rng,
    millis: u64,
    senses: u8,
    issued: u32,
    pub tickets: BTreeSet<u32>,
}

impl World {
    pub fn new(seed: u64) -> Self {
        Self {
            rng: Rng::with_seed(seed),
            millis: 0,
            senses: 0,
            issued: 0,
            tickets: BTreeSet::new(),
        }
    }

    pub fn advance(&mut self) {
        self.millis += 1;
        if self.rng.u8(..4) == 0 {
            self.senses = self.rng.u8(..) & self.rng.u8(..);
        }
    }

    fn status(&mut self) -> Status {
        match self.rng.u8(..8) {
            0 => Status::Failure,
            1..4 => Status::Success,
            _ => Status::Running,
        }
    }
}

impl Clock for World {
    fn now_micros(&self) -> u64 {
        self.millis * 1000
    }
}

impl Random for World {
    fn next_u32(&mut self) -> u32 {
        self.rng.u32(..)
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct Job<const NAME: u32> {
    pub ticket: u32,
}

impl<const NAME: u32> Task<World> for Job<NAME> {
    fn start(&mut self, world: &mut World) {
        world.issued += 1;
        self.ticket = world.issued;
        world.tickets.insert(self.ticket);
    }

    fn tick(&mut self, world: &mut World) -> Status {
        let status = world.status();
        if status != Status::Running {
            self.halt(world);
        }
        status
    }

    fn halt(&mut self, world: &mut World) {
        assert!(world.tickets.remove(&self.ticket), "it was released twice");
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct Tool(pub u64);

pub fn job_with(_: &World, _: &Tool) -> Job<9> {
    Job::default()
}

pub fn fill(world: &mut World, tool: &mut Tool) {
    tool.0 = world.millis;
}

pub fn step<const NAME: u32>(world: &mut World) -> Status {
    world.status()
}

pub fn senses<const BIT: u8>(world: &World) -> bool {
    world.senses >> BIT & 1 == 1
}

pub fn tidy<const NAME: u32>(_: &mut World) {}

/// What a game would read dropped data as.
#[derive(Deserialize)]
pub enum Held {
    #[serde(
        rename = "Job<0>",
        alias = "Job<1>",
        alias = "Job<2>",
        alias = "Job<3>",
        alias = "Job<9>"
    )]
    Job(Job<0>),
    #[serde(rename = "tool: Tool")]
    Tool(Tool),
}
