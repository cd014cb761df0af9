//! The time that trees read.

use bevy_ecs::{prelude::*, system::SystemParam};
use bevy_time::{Time, Virtual};
use bt_runtime::{Clock, ResumableClock};

use crate::WakeAll;

/// The clock of all trees. It pauses and scales with `Time<Virtual>`.
///
/// Save it with the trees and insert it when they are loaded, and each timer has the time that was
/// left.
#[derive(Resource, Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct TreeClock(ResumableClock);

fn micros<T: Default>(time: &Time<T>) -> u64 {
    time.elapsed().as_micros().try_into().unwrap_or(u64::MAX)
}

pub(crate) fn advance(
    mut clock: ResMut<TreeClock>,
    time: Res<Time<Virtual>>,
    mut before: Local<u64>,
    mut commands: Commands,
) {
    clock.0.update(micros(&time));
    // An earlier save was loaded, so what the sleepers wait for no longer holds.
    if clock.0.now_micros() < *before {
        commands.trigger(WakeAll);
    }
    *before = clock.0.now_micros();
}

/// The clock as the running schedule sees it: a fixed one is up to a step behind.
#[derive(SystemParam)]
pub(crate) struct Now<'w> {
    clock: Res<'w, TreeClock>,
    of_schedule: Res<'w, Time>,
    of_frame: Res<'w, Time<Virtual>>,
}

impl Now<'_> {
    pub fn micros(&self) -> u64 {
        let lag = micros(&self.of_frame).saturating_sub(micros(&self.of_schedule));
        self.clock.0.now_micros().saturating_sub(lag)
    }
}
