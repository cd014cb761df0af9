//! A village of 100,000 works, is raided, hunts the raiders down, goes back to work and is despawned.

mod agent;
#[cfg(feature = "editor")]
mod editor;
mod raid;
#[cfg(all(test, not(feature = "editor")))]
mod tests;
mod trees;
mod work;

use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use bevy_app::{App, PreUpdate, TaskPoolPlugin, Update};
use bevy_asset::AssetPlugin;
use bevy_ecs::prelude::*;
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use bt_bevy::{Brain, TreePlugin};

use agent::{Agent, Body, Raider, Village};
use trees::{Farmer, Guard, Woodcutter};

const FRAMES_PER_SECOND: u32 = 10;
const FRAME: Duration = Duration::from_millis(100);

fn main() {
    if cfg!(feature = "editor") {
        #[cfg(feature = "editor")]
        editor::run(village());
    } else {
        play_a_raid(village());
    }
}

fn play_a_raid(mut app: App) {
    spawn::<Farmer>(&mut app, 50_000);
    spawn::<Woodcutter>(&mut app, 30_000);
    spawn::<Guard>(&mut app, 20_000);

    run(&mut app, 2);
    report(&mut app, "work");
    app.world_mut().spawn_batch([-6.0, -4.0, -2.0, 5.0].map(Raider::at));
    run(&mut app, 1);
    report(&mut app, "alarm");
    run(&mut app, 6);
    report(&mut app, "hunt");
    for agent in agents(&mut app) {
        app.world_mut().despawn(agent);
    }
    report(&mut app, "despawn");
}

fn village() -> App {
    let mut app = App::new();
    app.add_plugins((TaskPoolPlugin::default(), TimePlugin, AssetPlugin::default()))
        .add_plugins((
            TreePlugin::<Agent, Farmer>::new(Update).files("trees", "Farmer"),
            TreePlugin::<Agent, Woodcutter>::new(Update).files("trees", "Woodcutter"),
            TreePlugin::<Agent, Guard>::new(Update).files("trees", "Guard"),
        ))
        .add_systems(PreUpdate, raid::sound_alarm)
        .insert_resource(TimeUpdateStrategy::ManualDuration(FRAME))
        .init_resource::<Village>();
    app
}

fn spawn<T: Send + Sync + 'static>(app: &mut App, count: usize) {
    app.world_mut().spawn_batch((0..count).map(|_| (Brain::<T>::default(), Body::default())));
}

fn run(app: &mut App, seconds: u32) {
    for _ in 0..seconds * FRAMES_PER_SECOND {
        app.update();
    }
}

fn agents(app: &mut App) -> Vec<Entity> {
    let mut query = app.world_mut().query_filtered::<Entity, With<Body>>();
    query.iter(app.world()).collect()
}

fn report(app: &mut App, phase: &str) {
    let agents = agents(app).len();
    let raiders = app.world_mut().query::<&Raider>().iter(app.world()).len();
    let village = app.world().resource::<Village>();
    let tools = village.tools_on_loan.load(Relaxed);
    let deliveries = village.deliveries.load(Relaxed);
    println!(
        "after {phase}: {agents} agents, {raiders} raiders, {tools} tools on loan, {deliveries} deliveries"
    );
}
