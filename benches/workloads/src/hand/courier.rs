//! The courier as one jump to its state, with one set of variables that all branches share.

use super::has_elapsed;
use crate::contender::Brain;
use crate::courier::{
    Brake, Charge, Follow, HandOver, Lift, Path, Place, Plan, Rest, claim, close_hatch, free_dock,
    has_parcels, is_blocked, is_drained, is_low_on_stock, nearest_bay, nearest_shelf, nth_stop,
    release, report,
};
use crate::field::Field;
use bt_runtime::Status::{self, Failure, Running, Success};
use bt_runtime::{Clock, Task, TaskWith};

// The root's branches, by priority.
const RECHARGE: u8 = 0;
const GIVE_WAY: u8 = 1;
const DELIVER: u8 = 2;
const RESTOCK: u8 = 3;
const PARK: u8 = 4;

/// What runs. After a protected task has ended, the next step waits a tick for the guards.
#[derive(Default)]
enum State {
    #[default]
    Idle,
    PlanToDock(Plan),
    GoToDock(Follow),
    Charge(Charge),
    Brake(Brake),
    Pause,
    PlanToStop(Plan),
    GoToStop(Follow),
    HandOver(HandOver),
    BeforeStop,
    BeforeReport,
    DeliveryFailed,
    PlanToShelf(Plan),
    GoToShelf(Follow),
    Lift(Lift),
    LiftFailed,
    PlanToBay(Plan),
    GoToBay(Follow),
    Rest(Rest),
}

/// The running state, and the variables of its branch.
#[derive(Default)]
pub struct Courier {
    state: State,
    /// The dock, stop, shelf or bay.
    place: Place,
    path: Path,
    load: u32,
    /// The index of the stop, or when the pause began: no branch needs both.
    mark: u64,
}

impl Courier {
    #[inline(always)]
    fn run<T: Task<Field> + Default>(
        &mut self,
        state: fn(T) -> State,
        field: &mut Field,
    ) -> Status {
        let mut task = T::default();
        task.start(field);
        let status = task.tick(field);
        self.state = state(task);
        status
    }

    #[inline(always)]
    fn stay(&mut self, state: State) -> Status {
        self.state = state;
        Running
    }

    #[inline(never)]
    fn stop(&mut self, field: &mut Field) {
        match &mut self.state {
            State::PlanToDock(task) => {
                task.halt(field);
                release(field, &self.place);
            }
            State::GoToDock(task) => {
                task.halt(field);
                release(field, &self.place);
            }
            State::Charge(task) => {
                task.halt(field);
                release(field, &self.place);
            }
            State::Brake(task) => task.halt(field),
            State::PlanToStop(task) | State::PlanToShelf(task) | State::PlanToBay(task) => {
                task.halt(field);
            }
            State::GoToStop(task) | State::GoToShelf(task) | State::GoToBay(task) => {
                task.halt(field);
            }
            State::Rest(task) => task.halt(field),
            // No guard is asked during a hand-over or a lift, so nothing stops them.
            State::HandOver(_)
            | State::Lift(_)
            | State::Idle
            | State::Pause
            | State::BeforeStop
            | State::BeforeReport
            | State::DeliveryFailed
            | State::LiftFailed => {}
        }
        self.state = State::Idle;
    }

    #[inline(always)]
    fn make_way(&mut self, field: &mut Field) {
        if !matches!(self.state, State::Idle) {
            self.stop(field);
        }
    }

    /// Passes on what a branch answered, or tries the next ones if it failed.
    #[inline(always)]
    fn end(&mut self, branch: u8, status: Status, field: &mut Field) -> Status {
        if status != Running {
            if branch == RECHARGE {
                release(field, &self.place);
            }
            self.state = State::Idle;
        }
        if status == Failure && branch != PARK {
            return self.choose(branch + 1, field);
        }
        status
    }

    #[inline(never)]
    fn abandon(&mut self, branch: u8, field: &mut Field) -> Status {
        self.stop(field);
        self.choose(branch + 1, field)
    }

    /// Starts the first branch from `first` on whose guard holds.
    #[inline(never)]
    fn choose(&mut self, first: u8, field: &mut Field) -> Status {
        if first == RECHARGE && is_drained(field) {
            if let Some(dock) = free_dock(field) {
                return self.recharge(dock, field);
            }
        }
        if first <= GIVE_WAY && is_blocked(field) {
            self.give_way(field)
        } else if first <= DELIVER && has_parcels(field) {
            self.deliver(field)
        } else if first <= RESTOCK && is_low_on_stock(field) {
            self.restock(field)
        } else {
            self.place = nearest_bay(field);
            self.plan::<PARK>(field)
        }
    }

    #[inline(never)]
    fn recharge(&mut self, dock: Place, field: &mut Field) -> Status {
        claim(field, &dock);
        self.make_way(field);
        self.place = dock;
        self.plan::<RECHARGE>(field)
    }

    #[inline(never)]
    fn give_way(&mut self, field: &mut Field) -> Status {
        self.make_way(field);
        let status = self.run(State::Brake, field);
        self.braked(status, field)
    }

    #[inline(always)]
    fn braked(&mut self, status: Status, field: &mut Field) -> Status {
        if status == Success {
            self.mark = field.now_micros();
            return self.stay(State::Pause);
        }
        self.end(GIVE_WAY, status, field)
    }

    #[inline(never)]
    fn deliver(&mut self, field: &mut Field) -> Status {
        let Some(stop) = nth_stop(field, 0) else {
            report(field, &0);
            self.make_way(field);
            return Success;
        };
        self.make_way(field);
        (self.place, self.load, self.mark) = (stop, 0, 0);
        self.plan::<DELIVER>(field)
    }

    #[inline(never)]
    fn restock(&mut self, field: &mut Field) -> Status {
        let place = nearest_shelf(field);
        self.make_way(field);
        self.place = place;
        self.plan::<RESTOCK>(field)
    }

    #[inline(always)]
    fn plan<const BRANCH: u8>(&mut self, field: &mut Field) -> Status {
        self.path = Path::default();
        let mut task = Plan::default();
        task.start(field, (&self.place, &mut self.path));
        let status = task.tick(field, (&self.place, &mut self.path));
        self.state = match BRANCH {
            RECHARGE => State::PlanToDock(task),
            DELIVER => State::PlanToStop(task),
            RESTOCK => State::PlanToShelf(task),
            _ => State::PlanToBay(task),
        };
        self.planned::<BRANCH>(status, field)
    }

    #[inline(always)]
    fn planned<const BRANCH: u8>(&mut self, status: Status, field: &mut Field) -> Status {
        if status != Success {
            return self.end(BRANCH, status, field);
        }
        let mut task = Follow::default();
        task.start(field, &self.path);
        let status = task.tick(field, &self.path);
        self.state = match BRANCH {
            RECHARGE => State::GoToDock(task),
            DELIVER => State::GoToStop(task),
            RESTOCK => State::GoToShelf(task),
            _ => State::GoToBay(task),
        };
        self.followed::<BRANCH>(status, field)
    }

    #[inline(always)]
    fn followed<const BRANCH: u8>(&mut self, mut status: Status, field: &mut Field) -> Status {
        if status == Success {
            status = match BRANCH {
                RECHARGE => self.run(State::Charge, field),
                DELIVER => return self.hand_over(field),
                RESTOCK => self.run(State::Lift, field),
                _ => self.run(State::Rest, field),
            };
        }
        self.end(BRANCH, status, field)
    }

    #[inline(always)]
    fn hand_over(&mut self, field: &mut Field) -> Status {
        let mut task = HandOver::default();
        task.start(field, (&self.place, &mut self.load));
        match task.tick(field, (&self.place, &mut self.load)) {
            Running => self.stay(State::HandOver(task)),
            status => self.handed_over::<false>(status, field),
        }
    }

    /// A hand-over that ends in its first tick was never protected, so nothing waits after it.
    #[inline(always)]
    fn handed_over<const WAS_PROTECTED: bool>(
        &mut self,
        status: Status,
        field: &mut Field,
    ) -> Status {
        close_hatch(field);
        if status == Success {
            self.mark += 1;
            let index = usize::try_from(self.mark).unwrap_or(usize::MAX);
            if let Some(stop) = nth_stop(field, index) {
                self.place = stop;
                return self.stay(State::BeforeStop);
            }
            if WAS_PROTECTED {
                return self.stay(State::BeforeReport);
            }
            report(field, &self.load);
        } else if WAS_PROTECTED {
            return self.stay(State::DeliveryFailed);
        }
        self.end(DELIVER, status, field)
    }
}

impl Brain<Field> for Courier {
    type Answer = Status;

    #[inline(always)]
    #[allow(clippy::too_many_lines, reason = "an arm for each state")]
    fn think(&mut self, field: &mut Field) -> Status {
        // Leaves if a higher branch takes over.
        macro_rules! give_precedence {
            ($branch:expr) => {
                let branch = $branch;
                if branch > RECHARGE && is_drained(field) {
                    if let Some(dock) = free_dock(field) {
                        return self.recharge(dock, field);
                    }
                }
                if branch > GIVE_WAY && is_blocked(field) {
                    return self.give_way(field);
                }
                if branch > DELIVER && has_parcels(field) {
                    return self.deliver(field);
                }
                if branch > RESTOCK && is_low_on_stock(field) {
                    return self.restock(field);
                }
            };
        }
        // Also leaves if the guard of this branch no longer holds.
        macro_rules! guard {
            ($branch:expr) => {
                let branch = $branch;
                give_precedence!(branch);
                let holds = match branch {
                    RECHARGE => is_drained(field),
                    GIVE_WAY => is_blocked(field),
                    DELIVER => has_parcels(field),
                    RESTOCK => is_low_on_stock(field),
                    _ => true,
                };
                if !holds {
                    return self.abandon(branch, field);
                }
            };
        }
        macro_rules! planning {
            ($branch:ident, $task:expr) => {{
                guard!($branch);
                let status = $task.tick(field, (&self.place, &mut self.path));
                self.planned::<$branch>(status, field)
            }};
        }
        macro_rules! following {
            ($branch:ident, $task:expr) => {{
                guard!($branch);
                let status = $task.tick(field, &self.path);
                self.followed::<$branch>(status, field)
            }};
        }
        match self.state {
            State::Idle => self.choose(RECHARGE, field),
            State::PlanToDock(ref mut task) => planning!(RECHARGE, task),
            State::PlanToStop(ref mut task) => planning!(DELIVER, task),
            State::PlanToShelf(ref mut task) => planning!(RESTOCK, task),
            State::PlanToBay(ref mut task) => planning!(PARK, task),
            State::GoToDock(ref mut task) => following!(RECHARGE, task),
            State::GoToStop(ref mut task) => following!(DELIVER, task),
            State::GoToShelf(ref mut task) => following!(RESTOCK, task),
            State::GoToBay(ref mut task) => following!(PARK, task),
            State::Charge(ref mut task) => {
                guard!(RECHARGE);
                let status = task.tick(field);
                self.end(RECHARGE, status, field)
            }
            State::Brake(ref mut task) => {
                guard!(GIVE_WAY);
                let status = task.tick(field);
                self.braked(status, field)
            }
            State::Pause => {
                guard!(GIVE_WAY);
                if !has_elapsed(&mut self.mark, 200_000, field) {
                    return Running;
                }
                self.end(GIVE_WAY, Success, field)
            }
            State::HandOver(ref mut task) => {
                match task.tick(field, (&self.place, &mut self.load)) {
                    Running => Running,
                    status => self.handed_over::<true>(status, field),
                }
            }
            State::BeforeStop => {
                guard!(DELIVER);
                self.plan::<DELIVER>(field)
            }
            State::BeforeReport => {
                guard!(DELIVER);
                report(field, &self.load);
                self.end(DELIVER, Success, field)
            }
            State::DeliveryFailed => {
                give_precedence!(DELIVER);
                self.end(DELIVER, Failure, field)
            }
            State::Lift(ref mut task) => match task.tick(field) {
                Running => Running,
                Success => self.end(RESTOCK, Success, field),
                Failure => self.stay(State::LiftFailed),
            },
            State::LiftFailed => {
                give_precedence!(RESTOCK);
                self.end(RESTOCK, Failure, field)
            }
            State::Rest(ref mut task) => {
                guard!(PARK);
                let status = task.tick(field);
                self.end(PARK, status, field)
            }
        }
    }
}
