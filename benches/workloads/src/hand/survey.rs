//! The survey with its chart beside the state, where it is cleared once for each run.

use crate::contender::Brain;
use crate::field::Field;
use crate::survey::{Chart, Drill, Recheck, Shelter, Sweep, flag, is_calm, pick_spot, report};
use bt_runtime::Status::{self, Failure, Running, Success};
use bt_runtime::{Task, TaskWith};

#[derive(Default)]
enum State {
    #[default]
    Idle,
    Sweep(Sweep),
    Drill(Drill, u8),
    Recheck(Recheck),
    Shelter(Shelter),
}

/// The running state, and the chart that all steps share.
#[derive(Default)]
pub struct Survey {
    state: State,
    chart: Chart,
}

impl Survey {
    /// Out of line, so that a steady tick saves no registers for the call that clears the chart.
    #[inline(never)]
    fn begin(&mut self, field: &mut Field) -> Status {
        if let State::Shelter(task) = &mut self.state {
            task.halt(field);
        }
        self.chart = Chart::default();
        let mut task = Sweep::default();
        task.start(field, &mut self.chart);
        let status = task.tick(field, &mut self.chart);
        self.state = State::Sweep(task);
        self.swept(status, field)
    }

    #[inline(always)]
    fn swept(&mut self, status: Status, field: &mut Field) -> Status {
        if status != Success {
            return self.unless_failed(status, field);
        }
        flag(field, &mut self.chart);
        let (mut task, spot) = (Drill::default(), pick_spot(field, &self.chart));
        task.start(field, (&spot, &mut self.chart));
        let status = task.tick(field, (&spot, &mut self.chart));
        self.state = State::Drill(task, spot);
        self.drilled(status, field)
    }

    #[inline(always)]
    fn drilled(&mut self, status: Status, field: &mut Field) -> Status {
        if status != Success {
            return self.unless_failed(status, field);
        }
        let mut task = Recheck::default();
        task.start(field, &mut self.chart);
        let status = task.tick(field, &mut self.chart);
        self.state = State::Recheck(task);
        self.rechecked(status, field)
    }

    #[inline(always)]
    fn rechecked(&mut self, status: Status, field: &mut Field) -> Status {
        if status != Success {
            return self.unless_failed(status, field);
        }
        report(field, &self.chart);
        self.state = State::Idle;
        Success
    }

    #[inline(always)]
    fn unless_failed(&mut self, status: Status, field: &mut Field) -> Status {
        if status == Failure {
            return self.shelter(field);
        }
        Running
    }

    #[inline(always)]
    fn shelter(&mut self, field: &mut Field) -> Status {
        let mut task = Shelter::default();
        task.start(field);
        let status = task.tick(field);
        self.state = State::Shelter(task);
        self.sheltered(status)
    }

    #[inline(always)]
    fn sheltered(&mut self, status: Status) -> Status {
        if status != Running {
            self.state = State::Idle;
        }
        status
    }
}

impl Brain<Field> for Survey {
    type Answer = Status;

    #[inline(always)]
    fn think(&mut self, field: &mut Field) -> Status {
        if !is_calm(field) {
            match &mut self.state {
                State::Shelter(task) => {
                    let status = task.tick(field);
                    return self.sheltered(status);
                }
                State::Sweep(task) => task.halt(field),
                State::Drill(task, _) => task.halt(field),
                State::Recheck(task) => task.halt(field),
                State::Idle => {}
            }
            return self.shelter(field);
        }
        match &mut self.state {
            State::Sweep(task) => {
                let status = task.tick(field, &mut self.chart);
                self.swept(status, field)
            }
            State::Drill(task, spot) => {
                let status = task.tick(field, (spot, &mut self.chart));
                self.drilled(status, field)
            }
            State::Recheck(task) => {
                let status = task.tick(field, &mut self.chart);
                self.rechecked(status, field)
            }
            State::Idle | State::Shelter(_) => self.begin(field),
        }
    }
}
