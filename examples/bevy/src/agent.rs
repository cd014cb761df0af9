//! What a tree works on: one entity's components, and the rest of the world.

use std::sync::atomic::{AtomicBool, AtomicU32};

use bevy_ecs::prelude::*;
use bevy_time::Time;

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

bt_bevy::context!(
    pub struct Agent<'a> {
        components {
            pub body: Mut<'a, Body>,
        }
        params {
            pub time: Res<'a, Time>,
            pub village: Res<'a, Village>,
            pub raiders: Query<'a, 'a, (Entity, &'static Raider)>,
            pub commands: ParallelCommands<'a, 'a>,
        }
    }
);
