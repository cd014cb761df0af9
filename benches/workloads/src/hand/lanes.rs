//! The lanes as four tasks that are made, ticked and halted where they lie.

use crate::contender::Brain;
use crate::field::Field;
use crate::lanes::{Idle, Survey, is_clear};
use bt_runtime::{Status, Task};

/// A bit for each lane.
const ALL: u16 = 0b1111;

/// The tasks of the four lanes.
#[derive(Default)]
pub struct Surveys(Survey<1>, Survey<2>, Survey<3>, Survey<4>);

/// The running branch. It has no padding, which would make rustc build it on the stack and copy it.
#[repr(u16)]
#[allow(missing_docs)]
#[allow(clippy::large_enum_variant, reason = "the tree does not allocate either")]
#[derive(Default)]
pub enum Lanes {
    #[default]
    New,
    Surveying {
        live: u16,
        tasks: Surveys,
    },
    Idling(Idle),
}

impl Surveys {
    /// Ticks the lanes in `which`, and clears those that finish from `live`. No survey fails.
    #[inline(always)]
    fn tick(&mut self, which: u16, live: &mut u16, starting: bool, field: &mut Field) -> bool {
        macro_rules! lanes {
            ($($lane:tt)*) => {$(
                if which & (1 << $lane) != 0 {
                    if starting {
                        self.$lane.start(field);
                    }
                    if self.$lane.tick(field) != Status::Running {
                        *live &= !(1 << $lane);
                        if *live == 0 {
                            return true;
                        }
                    }
                }
            )*};
        }
        lanes!(0 1 2 3);
        false
    }

    #[inline(always)]
    fn halt(&mut self, live: u16, field: &mut Field) {
        macro_rules! lanes {
            ($($lane:tt)*) => {$(
                if live & (1 << $lane) != 0 {
                    self.$lane.halt(field);
                }
            )*};
        }
        lanes!(0 1 2 3);
    }
}

impl Lanes {
    /// Out of line, so that a steady tick saves no registers for the call that clears the tasks.
    #[inline(never)]
    fn survey(&mut self, field: &mut Field) -> Status {
        if let Self::Idling(task) = self {
            task.halt(field);
        }
        *self = Self::Surveying { live: ALL, tasks: Surveys::default() };
        let Self::Surveying { live, tasks } = self else { unreachable!() };
        let is_done = tasks.tick(ALL, live, true, field);
        self.answer(is_done)
    }

    #[inline(always)]
    fn idle(&mut self, field: &mut Field) -> Status {
        let mut task = Idle::default();
        task.start(field);
        let status = task.tick(field);
        *self = Self::Idling(task);
        status
    }

    #[inline(always)]
    fn answer(&mut self, is_done: bool) -> Status {
        if is_done {
            *self = Self::New;
            return Status::Success;
        }
        Status::Running
    }
}

impl Brain<Field> for Lanes {
    type Answer = Status;

    #[inline(always)]
    fn think(&mut self, field: &mut Field) -> Status {
        match self {
            Self::Surveying { live, tasks } => {
                // The usual case needs no test for each lane.
                let is_done = if *live == ALL {
                    if !is_clear(field) {
                        tasks.halt(ALL, field);
                        return self.idle(field);
                    }
                    tasks.tick(ALL, live, false, field)
                } else {
                    if *live & 1 != 0 && !is_clear(field) {
                        tasks.halt(*live, field);
                        return self.idle(field);
                    }
                    tasks.tick(*live, live, false, field)
                };
                self.answer(is_done)
            }
            _ if is_clear(field) => self.survey(field),
            Self::Idling(task) => task.tick(field),
            Self::New => self.idle(field),
        }
    }
}
