//! The leaves of a villager's day.

use std::sync::atomic::Ordering::Relaxed;

use bt_runtime::prelude::*;

use crate::agent::Agent;

const METRES_PER_SECOND: f32 = 4.0;
const TIRED_AFTER_SECONDS: f32 = 3.0;

pub fn is_raided(agent: &Agent) -> bool {
    agent.village.is_raided
}

pub fn is_tired(agent: &Agent) -> bool {
    agent.body.fatigue >= TIRED_AFTER_SECONDS && !agent.body.has_tool
}

pub fn walk_to(agent: &mut Agent, place: f32) -> Status {
    let way = place - agent.body.position;
    let step = METRES_PER_SECOND * agent.time.delta_secs();
    agent.body.position += way.clamp(-step, step);
    if way.abs() <= step { Status::Success } else { Status::Running }
}

pub fn reach(agent: &mut Agent, place: &f32) -> Status {
    walk_to(agent, *place)
}

pub fn recover(agent: &mut Agent) {
    agent.body.fatigue = 0.0;
}

pub fn deliver(agent: &mut Agent) {
    agent.village.deliveries.fetch_add(1, Relaxed);
}

/// Two seconds with a tool, which must go back to the village however the work ends.
#[derive(Default)]
pub struct Work {
    seconds: f32,
}

impl Task<Agent<'_>> for Work {
    fn start(&mut self, agent: &mut Agent) {
        agent.village.tools_on_loan.fetch_add(1, Relaxed);
        agent.body.has_tool = true;
    }

    fn tick(&mut self, agent: &mut Agent) -> Status {
        self.seconds += agent.time.delta_secs();
        agent.body.fatigue += agent.time.delta_secs();
        if self.seconds < 2.0 {
            return Status::Running;
        }
        return_tool(agent);
        Status::Success
    }

    fn halt(&mut self, agent: &mut Agent) {
        return_tool(agent);
    }
}

fn return_tool(agent: &mut Agent) {
    agent.village.tools_on_loan.fetch_sub(1, Relaxed);
    agent.body.has_tool = false;
}
