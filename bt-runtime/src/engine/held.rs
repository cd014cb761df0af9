//! What a [`Request`] does to a task, a variable, a clean-up, a control or a guest.

use super::Request;
use crate::Status::{self, Failure, Running, Success};
use crate::inspect::tracker::watching;
use crate::machine::halt::Halt;
use crate::machine::state::Memory;
use crate::machine::storage::Machine;
use crate::machine::watch::Silent;
use crate::{Control, Task};

#[inline]
pub fn task<C: ?Sized, T: Task<C>>(
    held: &mut Option<T>,
    request: Request<'_>,
    ctx: &mut C,
    make: impl FnOnce(&C) -> Option<T>,
) -> Status {
    any_task(held, request, ctx, make, |task, ctx| {
        match request {
            Request::Tick => return task.tick(ctx),
            Request::TickTree(answer) => answer.set(task.__tick_scheduled(ctx)),
            Request::Start(_) => task.start(ctx),
            Request::Schedule(schedule) => schedule.ask(task.next_tick_due(ctx)),
            Request::Halt(_) | Request::Reset | Request::ForgetPositions | Request::Compare => {
                task.halt(ctx);
            }
        }
        Running
    })
}

/// Makes, keeps and drops a `Task` or a `TaskWith`. `call` calls its method for the request.
#[inline]
pub fn any_task<C: ?Sized, T>(
    held: &mut Option<T>,
    request: Request<'_>,
    ctx: &mut C,
    make: impl FnOnce(&C) -> Option<T>,
    call: impl FnOnce(&mut T, &mut C) -> Status,
) -> Status {
    let mut taken;
    let task = match request {
        Request::Tick | Request::TickTree(_) | Request::Schedule(_) => &mut *held,
        Request::Start(_) => {
            *held = make(ctx);
            &mut *held
        }
        Request::Halt(_) | Request::Reset | Request::ForgetPositions | Request::Compare => {
            taken = held.take();
            &mut taken
        }
    };
    let status = task.as_mut().map_or(Failure, |task| call(task, ctx));
    if status != Running && matches!(request, Request::Tick) {
        *task = None;
    }
    status
}

/// Fills or drops a variable, and fails if it is then empty. `read` gets the index of a `for_each`.
#[inline]
pub fn variable<T>(
    held: &mut Option<T>,
    request: Request<'_>,
    read: impl FnOnce(usize) -> Option<T>,
) -> Status {
    *held = if let Request::Start(index) = request { read(index) } else { None };
    if held.is_some() { Running } else { Failure }
}

/// The same for a `with_latest`. `read` is what it has read for a `Compare`.
#[inline]
pub fn latest<T>(
    [held, next]: [&mut Option<T>; 2],
    request: Request<'_>,
    read: Option<T>,
    is_equal: impl FnOnce(&T, &T) -> bool,
) -> Status {
    if !matches!(request, Request::Compare) {
        let next = next.take();
        return variable(held, request, |_| next);
    }
    let Some(read) = read else { return Failure };
    if held.as_ref().is_some_and(|held| is_equal(held, &read)) {
        return Running;
    }
    *next = Some(read);
    Success
}

/// Clones the arguments of a `finally` into `held` when it starts. Any other request passes them to
/// `call`, once.
#[inline]
pub fn clean_up<T>(
    held: &mut Option<T>,
    request: Request<'_>,
    clone: impl FnOnce() -> Option<T>,
    call: impl FnOnce(&T),
) -> Status {
    if let Request::Start(_) = request {
        *held = clone();
    } else if let Some(clones) = held.take() {
        call(&clones);
    }
    Running
}

pub fn control<C: ?Sized, T: Control<C>>(
    held: &mut Option<T>,
    request: Request<'_>,
    ctx: &mut C,
    make: impl FnOnce(&C) -> Option<T>,
) -> Status {
    match (request, &mut *held) {
        (Request::Start(_), _) => *held = make(ctx),
        (Request::Halt(_), Some(control)) => control.halt(ctx),
        (Request::Schedule(schedule), Some(control)) => schedule.ask(control.next_tick_due(ctx)),
        _ => *held = None,
    }
    Running
}

pub fn guest<C: ?Sized, T: Machine<Root: Halt<C>>>(
    tree: &mut T,
    request: Request<'_>,
    ctx: &mut C,
) -> Status {
    let storage = tree.__storage_mut();
    match request {
        Request::Halt(None) => storage.halt(Silent, ctx),
        Request::Halt(Some(root)) => {
            watching(root.node, T::TABLE, root.sink, |watch| storage.halt(watch, ctx));
        }
        Request::Reset => storage.reset(ctx),
        Request::ForgetPositions => storage.memory.end_scope(),
        Request::Start(_)
        | Request::Tick
        | Request::TickTree(_)
        | Request::Compare
        | Request::Schedule(_) => {}
    }
    Running
}
