//! The route as a loop that does one step a tick.

use crate::contender::Brain;
use crate::route::{collect, drive, nth_stop};
use crate::world::World;
use bt_runtime::Status;

#[derive(Clone, Copy, Default, PartialEq)]
enum Leg {
    #[default]
    Idle,
    Drive,
    Collect,
}

/// The running leaf, and the loop's variables.
#[derive(Default)]
pub struct Route {
    leg: Leg,
    index: usize,
    stop: u8,
    load: u32,
}

impl Route {
    #[inline(always)]
    fn head_for(&mut self, index: usize, world: &World) -> Status {
        let Some(stop) = nth_stop(world, index) else {
            return self.end(Status::Success);
        };
        (self.leg, self.index, self.stop) = (Leg::Drive, index, stop);
        Status::Running
    }

    #[inline(always)]
    fn end(&mut self, status: Status) -> Status {
        self.leg = Leg::Idle;
        status
    }
}

impl Brain for Route {
    type Answer = Status;

    #[inline(always)]
    fn think(&mut self, world: &mut World) -> Status {
        if self.leg == Leg::Idle {
            self.load = 0;
            if self.head_for(0, world) == Status::Success {
                return Status::Success;
            }
        }
        if self.leg == Leg::Drive {
            match drive(world, &self.stop) {
                Status::Success => self.leg = Leg::Collect,
                Status::Failure => return self.end(Status::Failure),
                Status::Running => return Status::Running,
            }
        }
        match collect(world, &self.stop, &mut self.load) {
            Status::Success => self.head_for(self.index + 1, world),
            Status::Failure => self.end(Status::Failure),
            Status::Running => Status::Running,
        }
    }
}
