//! Guards each pick a raider, run it down and take it out of the world.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use bevy_ecs::prelude::*;
use bt_runtime::Status;

use crate::agent::{Agent, Raider, Village};
use crate::work::walk_to;

impl Raider {
    pub fn at(position: f32) -> Self {
        Self { position, is_claimed: AtomicBool::new(false) }
    }
}

pub fn sound_alarm(mut village: ResMut<Village>, raiders: Query<&Raider>) {
    village.is_raided = !raiders.is_empty();
}

pub fn nearest_free_raider(agent: &Agent) -> Option<Entity> {
    let distance = |raider: &Raider| (raider.position - agent.body.position).abs();
    (agent.raiders.iter())
        .filter(|(_, raider)| !raider.is_claimed.load(Relaxed))
        .min_by(|(_, a), (_, b)| distance(a).total_cmp(&distance(b)))
        .map(|(entity, _)| entity)
}

/// Fails if a guard on another thread was quicker.
pub fn claim(agent: &mut Agent, raider: &Entity) -> bool {
    let found = agent.raiders.get(*raider);
    found.is_ok_and(|(_, raider)| !raider.is_claimed.swap(true, Relaxed))
}

/// A command, so that nobody picks a raider that was captured in this frame.
pub fn release(agent: &mut Agent, &raider: &Entity) {
    let free = move |world: &mut World| {
        if let Some(raider) = world.get::<Raider>(raider) {
            raider.is_claimed.store(false, Relaxed);
        }
    };
    let queue = |mut commands: Commands| commands.queue(free);
    agent.commands.command_scope(queue);
}

pub fn chase(agent: &mut Agent, raider: &Entity) -> Option<Status> {
    let (_, raider) = agent.raiders.get(*raider).ok()?;
    Some(walk_to(agent, raider.position))
}

pub fn capture(agent: &mut Agent, raider: &Entity) {
    let despawn = |mut commands: Commands| commands.entity(*raider).try_despawn();
    agent.commands.command_scope(despawn);
}
