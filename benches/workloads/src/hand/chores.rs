//! The chores as one enum and two counters. It knows that only the first chore can fail, and that
//! no score is NaN.

use crate::chores::{alarm_zone, need};
use crate::contender::Brain;
use crate::route::{drive, nth_stop};
use crate::world::{Job, World, below, step};
use bt_runtime::{Status, Task};

#[derive(Clone, Copy, Default, PartialEq)]
enum Doing {
    #[default]
    Nothing,
    Alarm,
    Meal,
    Laps,
    Round,
}

/// What runs, and how far the laps and the round have come.
#[derive(Default)]
pub struct Chores {
    doing: Doing,
    /// The alarm's zone, or the round's stop.
    place: u8,
    laps: u8,
    index: usize,
}

impl Chores {
    #[inline(always)]
    fn go_on(&mut self, doing: Doing, status: Status) -> Status {
        self.doing = if status == Status::Running { doing } else { Doing::Nothing };
        status
    }

    #[inline(always)]
    fn laps(&mut self, world: &mut World) -> Status {
        self.laps += u8::from(step::<5>(world) == Status::Success);
        if self.laps < 3 {
            return self.go_on(Doing::Laps, Status::Running);
        }
        self.laps = 0;
        self.go_on(Doing::Laps, Status::Success)
    }

    #[inline(always)]
    fn fetch(&mut self, world: &World) -> Status {
        let Some(stop) = nth_stop(world, self.index) else {
            self.index = 0;
            return self.go_on(Doing::Round, Status::Success);
        };
        self.place = stop;
        self.go_on(Doing::Round, Status::Running)
    }

    #[inline(always)]
    fn round(&mut self, world: &mut World) -> Status {
        if self.doing != Doing::Round && self.fetch(world) == Status::Success {
            return Status::Success;
        }
        if drive(world, &self.place) == Status::Running {
            return Status::Running;
        }
        self.index += 1;
        self.fetch(world)
    }
}

impl Brain for Chores {
    type Answer = Status;

    #[inline(always)]
    #[allow(clippy::float_cmp)]
    fn think(&mut self, world: &mut World) -> Status {
        let zone = alarm_zone(world);
        if self.doing == Doing::Alarm && zone != Some(self.place) {
            Job::<10>.halt(world);
            self.doing = Doing::Nothing;
        }
        if let Some(zone) = zone {
            if self.doing != Doing::Alarm {
                (self.doing, self.place) = (Doing::Alarm, zone);
                Job::<10>.start(world);
            }
            return Job::<10>.tick(world);
        }
        let (meal, laps) = (need::<1>(world), need::<3>(world));
        let (other, score) = if laps > 50.0 || laps == 50.0 && self.doing != Doing::Round {
            (Doing::Laps, laps)
        } else {
            (Doing::Round, 50.0)
        };
        if (meal > score || meal == score && self.doing != other) && below::<2, 50>(world) {
            let status = step::<4>(world);
            return self.go_on(Doing::Meal, status);
        }
        if other == Doing::Laps { self.laps(world) } else { self.round(world) }
    }
}
