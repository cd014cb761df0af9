//! Times the game in `bevy_behave`, in each of its two modes.

mod game;
#[path = "../../timing.rs"]
mod timing;

use bevy::prelude::*;
use bevy::time::{TimePlugin, TimeUpdateStrategy};
use bevy_behave::prelude::BehavePlugin;

fn main() {
    let plugin = || BehavePlugin::new(PreUpdate);
    for (name, plugin) in [("bevy_behave", plugin()), ("synchronous", plugin().with_synchronous())]
    {
        let mut app = App::new();
        app.add_plugins((TaskPoolPlugin::default(), TimePlugin, plugin, game::plugin))
            .insert_resource(TimeUpdateStrategy::ManualDuration(timing::FRAME));
        for agent in 0..timing::AGENTS {
            game::spawn(app.world_mut(), timing::length_of_walk(agent));
        }
        let time = timing::frame_time(|| app.update());
        let mut farms = app.world_mut().query::<&game::Farm>();
        let harvests = farms.iter(app.world()).map(|farm| farm.harvests).sum();
        timing::report(name, include_str!("game.rs"), time, harvests);
    }
}
