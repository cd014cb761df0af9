//! Three kinds of villager, and the subtrees that they share.

use std::sync::atomic::Ordering::Relaxed;

use bevy_ecs::prelude::*;
use bt_runtime::prelude::*;

use crate::agent::{Agent, Body};
use crate::raid::Hunt;

const HOME: f32 = 0.0;
const GATE: f32 = 2.0;
const FIELD: f32 = 4.0;
const FOREST: f32 = -8.0;
const METRES_PER_SECOND: f32 = 4.0;
const TIRED_AFTER_SECONDS: f32 = 3.0;

bt!(
    #[derive(Component)]
    #[require(Body)]
    pub type Farmer: Tree<Agent<'_>> =
        selector<subtree(Hide), subtree(Rest), subtree<Gather, { FIELD }>>;

    #[derive(Component)]
    #[require(Body)]
    pub type Woodcutter: Tree<Agent<'_>> =
        selector<subtree(Hide), subtree(Rest), subtree<Gather, { FOREST }>>;

    #[derive(Component)]
    #[require(Body)]
    pub type Guard: Tree<Agent<'_>> = selector<
        defend: sequence<
            cond(is_raided),
            selector<subtree(Hunt), sequence<act<walk_to, { GATE }>, running>>,
        >,
        subtree(Rest),
        patrol: memory_sequence<
            act<walk_to, { FIELD }>,
            wait<1s>,
            act<walk_to, { FOREST }>,
            task(Work),
        >,
    >;

    type Hide: Tree<Agent<'_>> = sequence<cond(is_raided), act<walk_to, { HOME }>, running>;

    type Rest: Tree<Agent<'_>> =
        memory_sequence<cond(is_tired), act<walk_to, { HOME }>, wait<2s>, act(wake)>;

    type Gather: Tree<Agent<'_>, place = &f32> = memory_sequence<
        act<{ |agent, place| walk_to(agent, *place) }, &place>,
        task(Work),
        act<walk_to, { HOME }>,
        act(deliver),
    >;
);

fn is_raided(agent: &Agent) -> bool {
    agent.world.village.is_raided
}

fn is_tired(agent: &Agent) -> bool {
    agent.body.fatigue >= TIRED_AFTER_SECONDS && !agent.body.has_tool
}

pub fn walk_to(agent: &mut Agent, place: f32) -> Status {
    let way = place - agent.body.position;
    let step = METRES_PER_SECOND * agent.world.time.delta_secs();
    agent.body.position += way.clamp(-step, step);
    if way.abs() <= step { Status::Success } else { Status::Running }
}

fn wake(agent: &mut Agent) {
    agent.body.fatigue = 0.0;
}

fn deliver(agent: &mut Agent) {
    agent.world.village.deliveries.fetch_add(1, Relaxed);
}

/// Two seconds with a tool, which must go back to the village however the work ends.
#[derive(Default)]
struct Work {
    seconds: f32,
}

impl Task<Agent<'_>> for Work {
    fn start(&mut self, agent: &mut Agent) {
        agent.world.village.tools_on_loan.fetch_add(1, Relaxed);
        agent.body.has_tool = true;
    }

    fn tick(&mut self, agent: &mut Agent) -> Status {
        self.seconds += agent.world.time.delta_secs();
        agent.body.fatigue += agent.world.time.delta_secs();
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
    agent.world.village.tools_on_loan.fetch_sub(1, Relaxed);
    agent.body.has_tool = false;
}
