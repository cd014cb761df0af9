//! Times the game in `bt-bevy`.

mod game;
#[path = "../../timing.rs"]
mod timing;

use bevy_app::{App, TaskPoolPlugin};
use bevy_time::{TimePlugin, TimeUpdateStrategy};

fn main() {
    for (name, plugin) in [("bt-bevy", game::plugin()), ("sleeping", game::plugin().sleeping())] {
        let mut app = App::new();
        app.add_plugins((TaskPoolPlugin::default(), TimePlugin, plugin))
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
