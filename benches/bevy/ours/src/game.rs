//! A farmer walks to a field, harvests, and rests for two seconds.

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bt_bevy::{Brain, TreePlugin};
use bt_runtime::prelude::*;

#[derive(Component, Default)]
pub struct Farm {
    pub distance: u32,
    pub steps: u32,
    pub harvests: u32,
}

bt_bevy::context!(
    pub struct Agent<'a> {
        components { farm: Mut<'a, Farm> }
        params {}
    }
);

bt!(
    pub type Farmer: Tree<Agent<'_>> = memory_sequence<act(walk), act(harvest), wait<2s>>;
);

fn walk(agent: &mut Agent) -> Status {
    agent.farm.steps = (agent.farm.steps + 1) % agent.farm.distance;
    if agent.farm.steps == 0 { Status::Success } else { Status::Running }
}

fn harvest(agent: &mut Agent) {
    agent.farm.harvests += 1;
}

pub fn plugin() -> TreePlugin<Agent<'static>, Farmer> {
    TreePlugin::new(Update)
}

pub fn spawn(world: &mut World, distance: u32) {
    world.spawn((Farm { distance, ..Farm::default() }, Brain::<Farmer>::default()));
}
