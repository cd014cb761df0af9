//! Four control nodes of Nav2, for any context.
//!
//! Each `new` takes what `bt-import` passes to the stub of that name, given Nav2's node models.

use std::time::Duration;

use bt_runtime::{Children, Clock, Control, Status};

/// Ticks its children in order, and ticks the earlier ones again while a later one runs.
///
/// It fails when any child fails, and succeeds when the last one does. Each run resets the
/// children, so that a [`RateController`] among them ticks its child at once.
#[derive(Default)]
pub struct PipelineSequence {
    /// The last child that has run. `None` between runs.
    front: Option<usize>,
}

impl<C> Control<C> for PipelineSequence {
    fn tick(&mut self, children: &mut impl Children<C>, context: &mut C) -> Status {
        let front = self.front.take().unwrap_or_else(|| {
            (0..children.count()).for_each(|index| children.reset(index, context));
            0
        });
        for index in 0..children.count() {
            match children.tick(index, context) {
                Status::Failure => return Status::Failure,
                Status::Running if index >= front => {
                    self.front = Some(index);
                    return Status::Running;
                }
                Status::Running | Status::Success => {}
            }
        }
        Status::Success
    }

    fn halt(&mut self, _: &mut C) {
        self.front = None;
    }
}

/// When its first child fails, runs the second and then tries the first again, in the same tick.
///
/// It fails when the second child does, or when the first has no retry left.
pub struct RecoveryNode {
    number_of_retries: i32,
    retries: i32,
}

impl RecoveryNode {
    pub fn new<C>(_: &C, number_of_retries: i32) -> Self {
        Self { number_of_retries, retries: 0 }
    }
}

impl<C> Control<C> for RecoveryNode {
    fn tick(&mut self, children: &mut impl Children<C>, context: &mut C) -> Status {
        if !children.is_running(0) && !children.is_running(1) {
            self.retries = 0;
        }
        loop {
            if !children.is_running(1) {
                let status = children.tick(0, context);
                if status != Status::Failure || self.retries >= self.number_of_retries {
                    return status;
                }
            }
            match children.tick(1, context) {
                Status::Success => self.retries += 1,
                status => return status,
            }
        }
    }
}

/// Tries its children in turn until one succeeds. The next run begins with the child after that.
///
/// It fails once all have failed in a row. Without `wrap_around` it also fails when the last child
/// ends, with either result. After a failure or a halt it begins with the first child.
pub struct RoundRobin {
    wrap_around: bool,
    next: usize,
    failures: usize,
}

impl RoundRobin {
    pub fn new<C>(_: &C, wrap_around: bool) -> Self {
        Self { wrap_around, next: 0, failures: 0 }
    }
}

impl<C> Control<C> for RoundRobin {
    fn tick(&mut self, children: &mut impl Children<C>, context: &mut C) -> Status {
        while self.failures < children.count() {
            let status = children.tick(self.next, context);
            if status == Status::Running {
                return status;
            }
            self.next = (self.next + 1) % children.count();
            if self.next == 0 && !self.wrap_around {
                break;
            }
            if status == Status::Success {
                self.failures = 0;
                return status;
            }
            self.failures += 1;
        }
        self.halt(context);
        Status::Failure
    }

    fn halt(&mut self, _: &mut C) {
        (self.next, self.failures) = (0, 0);
    }
}

/// After its child succeeds, is Running without ticking it until a period has passed.
///
/// In Nav2 every parent that starts a child afresh also ends that pause. Here only a
/// [`PipelineSequence`] does, so put `fresh<..>` around it under any other parent.
pub struct RateController {
    period: Duration,
    succeeded_at: Option<u64>,
}

impl RateController {
    pub fn new<C>(_: &C, hz: f64) -> Self {
        let period = Duration::try_from_secs_f64(hz.recip().max(0.0)).unwrap_or(Duration::MAX);
        Self { period, succeeded_at: None }
    }
}

impl<C: Clock> Control<C> for RateController {
    fn tick(&mut self, children: &mut impl Children<C>, context: &mut C) -> Status {
        // A clock that has gone back ends the pause.
        let elapsed = self.succeeded_at.and_then(|then| context.now_micros().checked_sub(then));
        if elapsed.is_some_and(|elapsed| Duration::from_micros(elapsed) < self.period) {
            return Status::Running;
        }
        let status = children.tick(0, context);
        self.succeeded_at = (status == Status::Success).then(|| context.now_micros());
        status
    }

    fn halt(&mut self, _: &mut C) {
        self.succeeded_at = None;
    }
}
