//! The context, which borrows, and the leaves that `assets/walker.bt` may use.

use bevy_ecs::prelude::*;
use bevy_time::Time;
use bt_runtime::files::Either;
use bt_runtime::{Clock, bt_file, bt_registry, prelude::*};

const METRES_PER_SECOND: f32 = 4.0;

#[derive(Component, Default)]
pub struct Body {
    pub position: f32,
}

pub struct Agent<'a> {
    pub body: Mut<'a, Body>,
    pub time: &'a Time,
}

impl Clock for Agent<'_> {
    fn now_micros(&self) -> u64 {
        u64::try_from(self.time.elapsed().as_micros()).unwrap_or(u64::MAX)
    }
}

fn walk_to(agent: &mut Agent, place: f32) -> Status {
    let way = place - agent.body.position;
    let step = METRES_PER_SECOND * agent.time.delta_secs();
    agent.body.position += way.clamp(-step, step);
    if way.abs() <= step { Status::Success } else { Status::Running }
}

bt_file!("assets/walker.bt");

bt_registry!(
    pub type Leaves: Registry<Agent<'_>> {
        act(walk_to, f32);
    }
);

pub type Brain = Either<Walker, Leaves, { cfg!(debug_assertions) }>;
