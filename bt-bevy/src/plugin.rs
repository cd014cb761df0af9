//! Adds the systems, observers and resources of one kind of tree.

use std::any::type_name;
use std::marker::PhantomData;

use bevy_app::{App, First, Plugin};
use bevy_asset::AssetPath;
use bevy_ecs::lifecycle::RemoveEvent;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy_time::TimeSystems;
use bt_runtime::files::Definition;

use crate::systems::{halt, tick};
use crate::{Brain, Context, RunsIn, TreeClock, Trees, assets, clock, sleep};

/// Ticks each [`Brain<T>`] with the context `C`, in parallel, and halts those that go away.
///
/// It needs Bevy's `TimePlugin` and `TaskPoolPlugin`, which `DefaultPlugins` and `MinimalPlugins`
/// have.
pub struct TreePlugin<C, T> {
    schedule: InternedScheduleLabel,
    is_sleeping: bool,
    files: Option<(AssetPath<'static>, String)>,
    kind: PhantomData<fn() -> (C, T)>,
}

/// The systems that tick trees, for ordering others against them.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TickTrees;

impl<C: Context, T: RunsIn<C>> TreePlugin<C, T> {
    /// Ticks in `schedule`, such as `Update` or `FixedUpdate`.
    pub fn new(schedule: impl ScheduleLabel) -> Self {
        Self { schedule: schedule.intern(), is_sleeping: false, files: None, kind: PhantomData }
    }

    /// Ticks an agent only when its tree [has work](bt_runtime::TickScheduled), or it is woken. A
    /// new tree, an edited one and one whose future is ready wake by themselves. After any other
    /// change to what a tree reads, trigger
    /// [`Wake`](crate::Wake) or [`WakeAll`](crate::WakeAll).
    #[must_use]
    pub fn sleeping(self) -> Self {
        Self { is_sleeping: true, ..self }
    }

    /// Loads the tree `name` from a `.bt` file or a folder among the assets, and follows its edits
    /// if Bevy watches those. If `T` is a compiled tree, nothing is read.
    #[must_use]
    pub fn files(self, path: impl Into<AssetPath<'static>>, name: impl Into<String>) -> Self {
        Self { files: Some((path.into(), name.into())), ..self }
    }
}

impl<C: Context, T: RunsIn<C>> Plugin for TreePlugin<C, T> {
    fn build(&self, app: &mut App) {
        if !app.is_plugin_added::<ClockPlugin>() {
            app.add_plugins(ClockPlugin);
        }
        if self.is_sleeping {
            sleep::add::<T>(app, self.schedule);
        }
        let components = app.world_mut().query::<C::Components>();
        let needed: Vec<_> = components.component_access().with_filters().collect();
        // An observer without components would hear of all.
        if !needed.is_empty() {
            app.add_observer(Observer::new(halt::<RemoveEvent, C, T>).with_components(needed));
        }
        app.insert_resource(Trees::<T> { definition: Definition::compiled(), error: None })
            .add_observer(halt::<Discard<Brain<T>>, C, T>)
            .add_systems(self.schedule, tick::<C, T>.in_set(TickTrees));
        #[cfg(feature = "live")]
        app.add_systems(self.schedule, crate::recorded::show::<T>.after(TickTrees));
        if Definition::<T>::compiled().is_none() {
            let Some((path, name)) = self.files.clone() else {
                panic!(
                    "`{}` is loaded, so its plugin needs `.files(path, name)`",
                    type_name::<T>()
                );
            };
            assets::add::<T>(app, path, name);
        }
    }
}

struct ClockPlugin;

impl Plugin for ClockPlugin {
    fn build(&self, app: &mut App) {
        app.init_resource::<TreeClock>().add_systems(First, clock::advance.after(TimeSystems));
    }
}
