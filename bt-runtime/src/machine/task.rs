//! The calls of a task without arguments.

use super::watch::{Watch, schedule_after};
use crate::{Status, Task};

/// Calls one method of a task. All calls go through here, so that rustc reports a wrong type once.
#[inline(always)]
pub fn task<T: Task<C>, C: ?Sized>(task: &mut T, ctx: &mut C, method: impl TaskMethod) -> Status {
    method.call(task, ctx)
}

/// Which method to call. With an enum, each call would be inlined with the code of all three.
pub trait TaskMethod {
    fn call<T: Task<C>, C: ?Sized>(self, task: &mut T, ctx: &mut C) -> Status;
}

pub struct StartTask;
/// Holds the row of the task's node, and the watch that hears it.
pub struct TickTask<W>(pub u16, pub W);
pub struct HaltTask;

impl TaskMethod for StartTask {
    #[inline(always)]
    fn call<T: Task<C>, C: ?Sized>(self, task: &mut T, ctx: &mut C) -> Status {
        task.start(ctx);
        Status::Running
    }
}

impl<W: Watch> TaskMethod for TickTask<W> {
    #[inline(always)]
    fn call<T: Task<C>, C: ?Sized>(self, task: &mut T, ctx: &mut C) -> Status {
        let Self(node, watch) = self;
        watch.reach(node);
        if let Some(schedule) = watch.schedule() {
            if let Some((status, next)) = task.__tick_scheduled(ctx) {
                schedule.ask(next);
                return status;
            }
        }
        let status = task.tick(ctx);
        if let Some(schedule) = schedule_after(status, &watch) {
            schedule.ask(task.next_tick_due(ctx));
        }
        status
    }
}

impl TaskMethod for HaltTask {
    #[inline(always)]
    fn call<T: Task<C>, C: ?Sized>(self, task: &mut T, ctx: &mut C) -> Status {
        task.halt(ctx);
        Status::Failure
    }
}

/// Leaves the place of a task that has finished, and then reports its answer.
#[inline(always)]
pub fn after_task<R>(
    node: u16,
    status: Status,
    region: &mut R,
    leave: impl FnOnce(&mut R),
    watch: impl Watch,
) -> Status {
    // With an arm for each result, the optimizer joins it to the code that follows that result.
    let status = match status {
        Status::Success => {
            leave(region);
            Status::Success
        }
        Status::Failure => {
            leave(region);
            Status::Failure
        }
        Status::Running => Status::Running,
    };
    watch.result(node, status);
    status
}
