//! Walkers whose tree is an asset. Edit `assets/walker.bt` while it runs.
//!
//! `cargo run --example reloading --features watch`

mod plugin;
#[cfg(all(test, debug_assertions))]
mod tests;
mod walker;

use std::time::Duration;

use bevy_app::{App, ScheduleRunnerPlugin, TaskPoolPlugin, Update};
use bevy_asset::{AssetLoadFailedEvent, AssetPlugin};
use bevy_ecs::prelude::*;
use bevy_time::TimePlugin;

use plugin::{Mind, TreeAsset};
use walker::Body;

fn main() {
    walkers(AssetPlugin::default())
        .add_plugins(ScheduleRunnerPlugin::run_loop(Duration::from_millis(200)))
        .add_systems(Update, report)
        .run();
}

fn walkers(assets: AssetPlugin) -> App {
    let mut app = App::new();
    app.add_plugins((TaskPoolPlugin::default(), TimePlugin, assets, plugin::plugin));
    app.world_mut().spawn_batch((0..100).map(|_| Mind::default()));
    app
}

fn report(bodies: Query<&Body>, mut failures: MessageReader<AssetLoadFailedEvent<TreeAsset>>) {
    for failure in failures.read() {
        eprintln!("{}", failure.error);
    }
    if let Some(body) = bodies.iter().next() {
        println!("at {:.1} m", body.position);
    }
}
