//! Runs the village until it is stopped, with one agent of each kind on the live page.

use bevy_app::{App, PostUpdate, ScheduleRunnerPlugin};
use bevy_ecs::prelude::*;
use bt_bevy::{Brain, LivePage, Recorded, Trees};
use bt_runtime::replay::Live;

use crate::agent::Body;
use crate::trees::{Farmer, Guard, Woodcutter};

pub fn run(mut app: App) {
    app.insert_resource(LivePage(Live::serve(7878).expect("the port is free")));
    spawn_recorded::<Farmer>(&mut app, "farmer");
    spawn_recorded::<Woodcutter>(&mut app, "woodcutter");
    spawn_recorded::<Guard>(&mut app, "guard");
    println!("Open http://127.0.0.1:7878, and edit the files in assets/trees.");
    app.add_plugins(ScheduleRunnerPlugin::run_loop(crate::FRAME))
        .add_systems(PostUpdate, report.run_if(resource_changed::<Trees<Farmer>>))
        .run();
}

fn spawn_recorded<T: Send + Sync + 'static>(app: &mut App, name: &str) {
    let recorded = Recorded::<T>::new(name, 10_000);
    app.world_mut().spawn((Brain::<T>::default(), Body::default(), recorded));
}

/// A game with Bevy's `LogPlugin` gets the errors in its log.
fn report(trees: Res<Trees<Farmer>>) {
    match (trees.error(), trees.definition()) {
        (Some(error), _) => eprintln!("{error}"),
        (None, Some(_)) => println!("The trees are loaded."),
        (None, None) => {}
    }
}
