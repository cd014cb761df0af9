//! Ticks only the entities that are due or woken: one resource, one system and three observers.

use bevy_app::{App, Update};
use bevy_ecs::entity::{Entities, EntityIndex};
use bevy_ecs::{entity_disabling::Disabled, prelude::*};
use bevy_time::Time;
use bt_runtime::{NextTick, TickScheduled, Tree, crowd::Scheduler};

use crate::farmer::{Brain, Farm, Farmer};

/// Knows each entity by its index.
#[derive(Resource, Default)]
pub struct Crowd(Scheduler);

impl Crowd {
    /// Whatever changes what an entity's tree reads must call this.
    pub fn wake(&mut self, entity: Entity) {
        self.0.wake(entity.index_u32() as usize);
    }
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Crowd>()
        .add_systems(Update, tick_due)
        .add_observer(|new: On<Insert<(Brain, Farm)>>, mut crowd: ResMut<Crowd>| {
            crowd.wake(new.entity);
        })
        .add_observer(|enabled: On<Remove<Disabled>>, mut crowd: ResMut<Crowd>| {
            crowd.wake(enabled.entity);
        })
        .add_observer(halt);
}

fn tick_due(
    mut crowd: ResMut<Crowd>,
    mut agents: Query<(&mut Brain, &mut Farm)>,
    entities: &Entities,
    time: Res<Time>,
) {
    let now = micros(&time);
    crowd.0.tick_due(now, |index| {
        let index = u32::try_from(index).ok().and_then(EntityIndex::from_raw_u32);
        let entity = entities.resolve_from_index(index.expect("an entity's index"));
        match agents.get_mut(entity) {
            Ok((mut brain, farm)) => brain.tick_scheduled(&mut Farmer { farm, now }).1,
            // It is disabled, or no farmer. An observer wakes it if that changes.
            Err(_) => NextTick::OnEvent,
        }
    });
}

fn halt(
    discard: On<Discard<(Brain, Farm)>>,
    mut crowd: ResMut<Crowd>,
    mut agents: Query<(&mut Brain, &mut Farm), Allow<Disabled>>,
    time: Res<Time>,
) {
    crowd.0.remove(discard.entity.index_u32() as usize);
    if let Ok((mut brain, farm)) = agents.get_mut(discard.entity) {
        let now = micros(&time);
        brain.halt(&mut Farmer { farm, now });
    }
}

fn micros(time: &Time) -> u64 {
    u64::try_from(time.elapsed().as_micros()).unwrap_or(u64::MAX)
}
