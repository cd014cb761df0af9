//! `custom` nodes: the user's `Control`, and the `Children` through which it ticks the lanes.

use core::hash::{Hash, Hasher};

use super::halt::{Halt, halt};
use super::region::Region;
use super::state::Idle;
use super::watch::{Watch, schedule_after};
use crate::control::Sealed;
use crate::{Children, Control, Status};

/// The `T` of a `custom` node. `Default` is not `const`, so the value is made at its first use,
/// and until then compares as the default that it will be.
#[derive(Clone, Copy, Debug)]
pub struct Lazy<T>(pub Option<T>);

impl<T> Idle for Lazy<T> {
    const IDLE: Self = Self(None);

    #[inline]
    fn idle() -> Self {
        Self(None)
    }
}

impl<T: Default> Lazy<T> {
    fn with<R>(&self, read: impl FnOnce(&T) -> R) -> R {
        match &self.0 {
            Some(value) => read(value),
            None => read(&T::default()),
        }
    }
}

impl<T: Default + PartialEq> PartialEq for Lazy<T> {
    fn eq(&self, other: &Self) -> bool {
        self.with(|ours| other.with(|theirs| ours == theirs))
    }
}

impl<T: Default + Eq> Eq for Lazy<T> {}

impl<T: Default + Hash> Hash for Lazy<T> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.with(|value| value.hash(hasher));
    }
}

/// What a [`Control`] asks of its children.
#[derive(Clone, Copy)]
pub enum Order {
    Tick,
    Halt,
    Reset,
    MakeWay,
}

/// Halts or resets a lane. The status only gives all arms of the caller's `match` one type.
#[inline]
pub fn stop_lane<C: ?Sized, R: Halt<C>>(
    lane: &mut R,
    memory: &mut R::Memory,
    order: Order,
    watch: impl Watch,
    ctx: &mut C,
) -> Status {
    halt(lane, memory, watch, ctx);
    if matches!(order, Order::Reset) {
        memory.reset();
    }
    Status::Failure
}

#[derive(Clone, Copy, PartialEq)]
pub enum Activity {
    /// The index is past the end.
    Absent,
    Idle,
    Running,
    Protected,
}

impl Activity {
    #[inline(always)]
    pub fn of(lane: &impl Region) -> Self {
        if lane.place() == 0 {
            Self::Idle
        } else if lane.is_protected() {
            Self::Protected
        } else {
            Self::Running
        }
    }
}

/// Tells an observer that the tick has returned from a lane to `node`, and passes `status` on.
#[inline(always)]
pub fn after_lane(node: u16, status: Status, watch: impl Watch) -> Status {
    watch.return_to(node);
    status
}

struct LaneChildren<'a, S, Q, F> {
    lanes: &'a mut S,
    count: usize,
    activity: Q,
    obey: F,
    /// A protected child has ended, so no other starts before the guards have been asked.
    is_waiting: bool,
}

impl<S, Q, F> Sealed for LaneChildren<'_, S, Q, F> {}

impl<C: ?Sized, S, Q, F> Children<C> for LaneChildren<'_, S, Q, F>
where
    Q: Fn(&S, usize) -> Activity,
    F: FnMut(&mut S, usize, Order, &mut C) -> Status,
{
    #[inline]
    fn count(&self) -> usize {
        self.count
    }

    #[inline]
    fn is_running(&self, index: usize) -> bool {
        matches!((self.activity)(self.lanes, index), Activity::Running | Activity::Protected)
    }

    #[inline]
    fn tick(&mut self, index: usize, ctx: &mut C) -> Status {
        let activity = (self.activity)(self.lanes, index);
        if self.is_waiting && activity == Activity::Idle {
            return Status::Running;
        }
        let status = (self.obey)(self.lanes, index, Order::Tick, ctx);
        self.is_waiting |= activity == Activity::Protected && status != Status::Running;
        status
    }

    #[inline]
    fn halt(&mut self, index: usize, ctx: &mut C) {
        (self.obey)(self.lanes, index, Order::Halt, ctx);
    }

    #[inline]
    fn reset(&mut self, index: usize, ctx: &mut C) {
        (self.obey)(self.lanes, index, Order::Reset, ctx);
    }

    #[inline]
    fn make_way(&mut self, ctx: &mut C) {
        (self.obey)(self.lanes, 0, Order::MakeWay, ctx);
    }
}

#[inline(always)]
pub fn custom<T: Control<C>, C: ?Sized, S>(
    control: &mut T,
    lanes: &mut S,
    count: usize,
    watch: impl Watch,
    ctx: &mut C,
    activity: impl Fn(&S, usize) -> Activity,
    obey: impl FnMut(&mut S, usize, Order, &mut C) -> Status,
) -> Status {
    let mut children = LaneChildren { lanes, count, activity, obey, is_waiting: false };
    let status = control.tick(&mut children, ctx);
    if let Some(schedule) = schedule_after(status, &watch) {
        schedule.ask(control.next_tick_due(ctx));
    }
    status
}

#[inline(always)]
pub fn halt_custom<T: Control<C>, C: ?Sized>(control: &mut Option<T>, ctx: &mut C) {
    if let Some(control) = control {
        control.halt(ctx);
    }
}
