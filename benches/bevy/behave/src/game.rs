//! A farmer walks to a field, harvests, and rests for two seconds.

use bevy::prelude::*;
use bevy_behave::prelude::*;

#[derive(Component, Default)]
pub struct Farm {
    pub distance: u32,
    pub steps: u32,
    pub harvests: u32,
}

#[derive(Component, Clone)]
struct Walk;

#[derive(Clone)]
struct Harvest;

fn walk(tasks: Query<&BehaveCtx, With<Walk>>, mut farms: Query<&mut Farm>, mut commands: Commands) {
    for task in &tasks {
        let Ok(mut farm) = farms.get_mut(task.target_entity()) else { continue };
        farm.steps = (farm.steps + 1) % farm.distance;
        if farm.steps == 0 {
            commands.trigger(task.success());
        }
    }
}

fn harvest(event: On<BehaveTrigger<Harvest>>, mut farms: Query<&mut Farm>, mut commands: Commands) {
    if let Ok(mut farm) = farms.get_mut(event.ctx().target_entity()) {
        farm.harvests += 1;
    }
    commands.trigger(event.ctx().success());
}

pub fn plugin(app: &mut App) {
    app.add_systems(Update, walk).add_observer(harvest);
}

pub fn spawn(world: &mut World, distance: u32) {
    let tree = behave! {
        Behave::Forever => {
            Behave::Sequence => { Behave::spawn(Walk), Behave::trigger(Harvest), Behave::Wait(2.0) }
        }
    };
    world.spawn(Farm { distance, ..Farm::default() }).with_child(BehaveTree::new(tree));
}
