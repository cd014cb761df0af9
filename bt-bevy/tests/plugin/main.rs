//! The plugin in an app, with one farm.

mod files;
mod futures;
mod halting;
mod saves;
mod sleeping;

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::Duration;

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use bt_bevy::{Brain, TreePlugin};
use bt_runtime::{NextTick, prelude::*};
use serde::{Deserialize, Serialize};

#[derive(Component, Default)]
struct Farm {
    has_letter: bool,
    answers: u32,
    harvests: u32,
}

#[derive(Component)]
struct Hat;

#[derive(Resource, Default)]
struct ToolsOnLoan(AtomicU32);

bt_bevy::context!(
    struct Agent<'a> {
        components { farm: Mut<'a, Farm>, #[allow(dead_code)] hat: Option<&'a Hat> }
        params { tools: Res<'a, ToolsOnLoan> }
    }
);

fn has_letter(agent: &Agent) -> bool {
    agent.farm.has_letter
}

fn answer(agent: &mut Agent) {
    agent.farm.has_letter = false;
    agent.farm.answers += 1;
}

fn harvest(agent: &mut Agent) {
    agent.farm.harvests += 1;
}

#[derive(Default, Serialize, Deserialize)]
struct HoldTool;

impl Task<Agent<'_>> for HoldTool {
    fn start(&mut self, agent: &mut Agent) {
        agent.tools.0.fetch_add(1, Relaxed);
    }

    fn tick(&mut self, _: &mut Agent) -> Status {
        Status::Running
    }

    fn halt(&mut self, agent: &mut Agent) {
        agent.tools.0.fetch_sub(1, Relaxed);
    }

    fn next_tick_due(&self, _: &Agent) -> NextTick {
        NextTick::OnEvent
    }
}

bt_runtime::bt_file!("tests/plugin/trees");

/// A frame is 100 ms, and the first is at time 0.
fn app_with<M>(plugins: impl bevy_app::Plugins<M>) -> App {
    let mut app = App::new();
    app.add_plugins((TaskPoolPlugin::default(), TimePlugin, plugins))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(100)))
        .init_resource::<ToolsOnLoan>();
    app
}

fn farmers() -> TreePlugin<Agent<'static>, Farmer> {
    TreePlugin::new(Update)
}

fn spawn<T: Send + Sync + 'static>(app: &mut App) -> Entity {
    app.world_mut().spawn((Brain::<T>::default(), Farm::default())).id()
}

fn run(app: &mut App, frames: u32) {
    (0..frames).for_each(|_| app.update());
}

fn farm(app: &App, farmer: Entity) -> &Farm {
    app.world().get(farmer).unwrap()
}

fn tools_on_loan(app: &App) -> u32 {
    app.world().resource::<ToolsOnLoan>().0.load(Relaxed)
}
