//! 100,000 farmers that are ticked only when they have work: `cargo run --example sleeping`.

mod farmer;
mod plugin;
#[cfg(test)]
mod tests;

use std::time::Duration;

use bevy_app::{App, TaskPoolPlugin};
use bevy_ecs::prelude::*;
use bevy_time::{TimePlugin, TimeUpdateStrategy};

use farmer::{Brain, Farm};
use plugin::{Crowd, plugin};

const FRAME: Duration = Duration::from_millis(100);

#[derive(EntityEvent)]
struct Letter(Entity);

fn deliver(letter: On<Letter>, mut farms: Query<&mut Farm>, mut crowd: ResMut<Crowd>) {
    if let Ok(mut farm) = farms.get_mut(letter.0) {
        farm.has_letter = true;
        crowd.wake(letter.0);
    }
}

fn countryside() -> App {
    let mut app = App::new();
    app.add_plugins((TaskPoolPlugin::default(), TimePlugin, plugin))
        .insert_resource(TimeUpdateStrategy::ManualDuration(FRAME))
        .add_observer(deliver);
    app
}

fn main() {
    let mut app = countryside();
    let brains = (0..100_000).map(|_| Brain::new());
    let farmers: Vec<_> = app.world_mut().spawn_batch(brains).collect();
    for &addressee in &farmers[..30] {
        app.world_mut().trigger(Letter(addressee));
        app.update();
    }
    let mut farms = app.world_mut().query::<&Farm>();
    let harvests: u32 = farms.iter(app.world()).map(|farm| farm.harvests).sum();
    let answers: u32 = farms.iter(app.world()).map(|farm| farm.answers).sum();
    println!("{harvests} harvests and {answers} answers");
}
