//! What a tree works on: one entity's components, and the rest of the world.

use std::sync::atomic::{AtomicBool, AtomicU32};

use bevy_ecs::{prelude::*, system::SystemParam};
use bevy_time::Time;
use bt_runtime::Clock;

#[derive(Component, Default)]
pub struct Body {
    /// Metres along the road from the village.
    pub position: f32,
    /// Seconds of work since the last sleep.
    pub fatigue: f32,
    pub has_tool: bool,
}

#[derive(Component)]
pub struct Raider {
    pub position: f32,
    /// Not a marker component: a command would set that only after every guard had chosen.
    pub is_claimed: AtomicBool,
}

/// Trees tick in parallel, so what they all write is atomic.
#[derive(Resource, Default)]
pub struct Village {
    pub is_raided: bool,
    pub tools_on_loan: AtomicU32,
    pub deliveries: AtomicU32,
}

#[derive(SystemParam)]
pub struct Surroundings<'w, 's> {
    pub time: Res<'w, Time>,
    pub village: Res<'w, Village>,
    pub raiders: Query<'w, 's, (Entity, &'static Raider)>,
    pub commands: ParallelCommands<'w, 's>,
}

pub struct Agent<'a> {
    pub body: Mut<'a, Body>,
    pub world: &'a Surroundings<'a, 'a>,
}

impl Clock for Agent<'_> {
    fn now_micros(&self) -> u64 {
        u64::try_from(self.world.time.elapsed().as_micros()).unwrap_or(u64::MAX)
    }
}
