//! The soldier as one jump to its state, which asks only the guards that can end it.

use super::has_elapsed;
use crate::contender::Brain;
use crate::field::Field;
use crate::soldier::{
    Aim, Approach, Bandage, Breach, Charge, Fire, Flee, Hide, Hold, March, Order, Scan, Search,
    Throw, Walk, crowding, has_order, hears_noise, is_bleeding, is_hurt, order, rage, range,
    report, sees_enemy, shout,
};
use bt_runtime::Status::{self, Failure, Running, Success};
use bt_runtime::{Clock, Task};
use std::mem::take;

// The root's branches, by priority.
const RETREAT: u8 = 0;
const FIGHT: u8 = 1;
const HEAL: u8 = 2;
const OBEY: u8 = 3;
const INVESTIGATE: u8 = 4;
const PATROL: u8 = 5;

/// What runs. A `u64` is when its timer started, and a `u8` the rounds that are over.
#[derive(Default)]
enum State {
    #[default]
    Idle,
    Flee(Flee, u64),
    Hide(Hide),
    Aim(Aim, u8),
    Fire(Fire, u8),
    BeforeAim(u8),
    Charge(Charge, u64),
    Throw(Throw),
    Bandage(Bandage),
    Recover(u64),
    Advance(March, Scan),
    March(March),
    Scan(Scan),
    Breach(Breach, u8),
    BeforeBreach(u8),
    Hold(Hold),
    Approach(Approach, u64),
    Search(Search, u64),
    Walk(Walk, u8),
    Pause(u64, u8),
    BeforeWalk(u8),
}

#[derive(Clone, Copy, PartialEq)]
enum Tactic {
    Shoot,
    Charge,
    Throw,
}

/// The highest score, with a tie going to `current`. The scores are bytes, so none is NaN.
#[inline(always)]
fn best(current: Tactic, field: &Field) -> Tactic {
    let scores @ [shoot, charge, throw] = [range(field), rage(field), crowding(field)];
    let holds = |tactic: Tactic| {
        let own = tactic as usize;
        scores[own] >= scores[(own + 1) % 3] && scores[own] >= scores[(own + 2) % 3]
    };
    if holds(current) {
        current
    } else if shoot >= charge && shoot >= throw {
        Tactic::Shoot
    } else if charge >= throw {
        Tactic::Charge
    } else {
        Tactic::Throw
    }
}

/// Makes a task, and gives it its first tick.
#[inline(always)]
fn launch<T: Task<Field> + Default>(field: &mut Field) -> (T, Status) {
    let mut task = T::default();
    task.start(field);
    let status = task.tick(field);
    (task, status)
}

/// The running state, and the cooldown that outlasts it.
#[derive(Default)]
pub struct Soldier {
    state: State,
    healed_at: Option<u64>,
}

impl Soldier {
    #[inline(always)]
    fn run<T: Task<Field> + Default>(
        &mut self,
        state: impl FnOnce(T) -> State,
        field: &mut Field,
    ) -> Status {
        let (task, status) = launch(field);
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
            State::Flee(task, _) => task.halt(field),
            State::Hide(task) => task.halt(field),
            State::Aim(task, _) => task.halt(field),
            State::Fire(task, _) => task.halt(field),
            State::Charge(task, _) => task.halt(field),
            State::Throw(task) => task.halt(field),
            State::Bandage(task) => task.halt(field),
            State::Advance(march, scan) => {
                march.halt(field);
                scan.halt(field);
            }
            State::March(task) => task.halt(field),
            State::Scan(task) => task.halt(field),
            State::Breach(task, _) => task.halt(field),
            State::Hold(task) => task.halt(field),
            State::Approach(task, _) => task.halt(field),
            State::Search(task, _) => task.halt(field),
            State::Walk(task, _) => task.halt(field),
            State::Idle
            | State::BeforeAim(_)
            | State::Recover(_)
            | State::BeforeBreach(_)
            | State::Pause(..)
            | State::BeforeWalk(_) => {}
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
            self.state = State::Idle;
        }
        if status == Failure && branch != PATROL {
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
        if first == RETREAT && is_hurt(field) {
            self.retreat(field)
        } else if first <= FIGHT && sees_enemy(field) {
            self.fight(field)
        } else if first <= HEAL && is_bleeding(field) && may_heal(&mut self.healed_at, field) {
            self.heal(field)
        } else if first <= OBEY && has_order(field) {
            self.obey(order(field), field)
        } else if first <= INVESTIGATE && hears_noise(field) {
            self.investigate(field)
        } else {
            self.walk(0, field)
        }
    }

    #[inline(never)]
    fn retreat(&mut self, field: &mut Field) -> Status {
        shout(field);
        self.make_way(field);
        match launch(field) {
            (task, Running) => self.stay(State::Flee(task, field.now_micros())),
            (_, status) => self.fled(status, field),
        }
    }

    #[inline(always)]
    fn fled(&mut self, mut status: Status, field: &mut Field) -> Status {
        if status == Success {
            status = self.run(State::Hide, field);
        }
        self.end(RETREAT, status, field)
    }

    #[inline(never)]
    fn fight(&mut self, field: &mut Field) -> Status {
        self.attack(best(Tactic::Shoot, field), field)
    }

    #[inline(never)]
    fn change_tactic(&mut self, tactic: Tactic, field: &mut Field) -> Status {
        self.stop(field);
        self.attack(tactic, field)
    }

    #[inline(always)]
    fn attack(&mut self, tactic: Tactic, field: &mut Field) -> Status {
        let status = match tactic {
            Tactic::Shoot => {
                self.make_way(field);
                return self.aim(0, field);
            }
            Tactic::Charge => {
                let since = field.now_micros();
                self.make_way(field);
                self.run(|task| State::Charge(task, since), field)
            }
            Tactic::Throw => {
                self.make_way(field);
                self.run(State::Throw, field)
            }
        };
        self.end(FIGHT, status, field)
    }

    #[inline(always)]
    fn aim(&mut self, rounds: u8, field: &mut Field) -> Status {
        let status = self.run(|task| State::Aim(task, rounds), field);
        self.aimed(status, rounds, field)
    }

    #[inline(always)]
    fn aimed(&mut self, mut status: Status, rounds: u8, field: &mut Field) -> Status {
        if status == Success {
            status = self.run(|task| State::Fire(task, rounds), field);
        }
        self.fired(status, rounds, field)
    }

    #[inline(always)]
    fn fired(&mut self, status: Status, rounds: u8, field: &mut Field) -> Status {
        if status == Success && rounds < 2 {
            return self.stay(State::BeforeAim(rounds + 1));
        }
        self.end(FIGHT, status, field)
    }

    #[inline(never)]
    fn heal(&mut self, field: &mut Field) -> Status {
        self.make_way(field);
        let status = self.run(State::Bandage, field);
        self.bandaged(status, field)
    }

    #[inline(always)]
    fn bandaged(&mut self, status: Status, field: &mut Field) -> Status {
        if status == Success {
            return self.stay(State::Recover(field.now_micros()));
        }
        self.end(HEAL, status, field)
    }

    #[inline(never)]
    fn obey(&mut self, order: Order, field: &mut Field) -> Status {
        self.make_way(field);
        let status = match order {
            // Neither of these tasks fails.
            Order::Advance => match (launch(field), launch(field)) {
                ((march, Running), (scan, Running)) => self.stay(State::Advance(march, scan)),
                ((march, Running), _) => self.stay(State::March(march)),
                (_, (scan, Running)) => self.stay(State::Scan(scan)),
                _ => Success,
            },
            Order::Breach => return self.breach(0, field),
            Order::Hold => self.run(State::Hold, field),
        };
        self.end(OBEY, status, field)
    }

    #[inline(always)]
    fn breach(&mut self, rounds: u8, field: &mut Field) -> Status {
        let status = self.run(|task| State::Breach(task, rounds), field);
        self.breached(status, rounds, field)
    }

    #[inline(always)]
    fn breached(&mut self, status: Status, rounds: u8, field: &mut Field) -> Status {
        if status == Failure && rounds < 2 {
            return self.stay(State::BeforeBreach(rounds + 1));
        }
        self.end(OBEY, status, field)
    }

    #[inline(never)]
    fn investigate(&mut self, field: &mut Field) -> Status {
        let since = field.now_micros();
        self.make_way(field);
        let status = self.run(|task| State::Approach(task, since), field);
        self.approached(status, since, field)
    }

    #[inline(always)]
    fn approached(&mut self, mut status: Status, since: u64, field: &mut Field) -> Status {
        if status == Success {
            status = self.run(|task| State::Search(task, since), field);
        }
        self.end(INVESTIGATE, status, field)
    }

    #[inline(always)]
    fn walk(&mut self, rounds: u8, field: &mut Field) -> Status {
        let status = self.run(|task| State::Walk(task, rounds), field);
        self.walked(status, rounds, field)
    }

    #[inline(always)]
    fn walked(&mut self, status: Status, rounds: u8, field: &mut Field) -> Status {
        if status == Success {
            report(field);
            return self.stay(State::Pause(field.now_micros(), rounds));
        }
        self.end(PATROL, status, field)
    }
}

#[inline(always)]
fn may_heal(healed_at: &mut Option<u64>, field: &Field) -> bool {
    if let Some(since) = healed_at {
        if !has_elapsed(since, 2_000_000, field) {
            return false;
        }
        *healed_at = None;
    }
    true
}

impl Brain<Field> for Soldier {
    type Answer = Status;

    #[inline(always)]
    #[allow(clippy::too_many_lines, reason = "an arm for each state")]
    fn think(&mut self, field: &mut Field) -> Status {
        // Leaves if a higher branch takes over, or if the guard of this one no longer holds.
        macro_rules! guard {
            ($branch:expr) => {
                let branch = $branch;
                if branch > RETREAT && is_hurt(field) {
                    return self.retreat(field);
                }
                if branch > FIGHT && sees_enemy(field) {
                    return self.fight(field);
                }
                if branch > HEAL && is_bleeding(field) && may_heal(&mut self.healed_at, field) {
                    return self.heal(field);
                }
                if branch > OBEY && has_order(field) {
                    return self.obey(order(field), field);
                }
                if branch > INVESTIGATE && hears_noise(field) {
                    return self.investigate(field);
                }
                let holds = match branch {
                    RETREAT => is_hurt(field),
                    FIGHT => sees_enemy(field),
                    HEAL => is_bleeding(field),
                    OBEY => has_order(field),
                    INVESTIGATE => hears_noise(field),
                    _ => true,
                };
                if !holds {
                    return self.abandon(branch, field);
                }
            };
        }
        macro_rules! fighting {
            ($tactic:expr) => {
                guard!(FIGHT);
                let tactic = best($tactic, field);
                if tactic != $tactic {
                    return self.change_tactic(tactic, field);
                }
            };
        }
        macro_rules! obeying {
            ($order:expr) => {
                guard!(OBEY);
                let order = order(field);
                if order != $order {
                    return self.obey(order, field);
                }
            };
        }
        macro_rules! tick_last {
            ($branch:expr, $task:expr) => {{
                let status = $task.tick(field);
                self.end($branch, status, field)
            }};
        }
        match self.state {
            State::Idle => self.choose(RETREAT, field),
            State::Flee(ref mut task, ref mut since) => {
                guard!(RETREAT);
                let mut status = task.tick(field);
                if status == Running && has_elapsed(since, 300_000, field) {
                    task.halt(field);
                    status = Success;
                }
                self.fled(status, field)
            }
            State::Hide(ref mut task) => {
                guard!(RETREAT);
                tick_last!(RETREAT, task)
            }
            State::Aim(ref mut task, rounds) => {
                fighting!(Tactic::Shoot);
                let status = task.tick(field);
                self.aimed(status, rounds, field)
            }
            State::Fire(ref mut task, rounds) => {
                fighting!(Tactic::Shoot);
                let status = task.tick(field);
                self.fired(status, rounds, field)
            }
            State::BeforeAim(rounds) => {
                fighting!(Tactic::Shoot);
                self.aim(rounds, field)
            }
            State::Charge(ref mut task, ref mut since) => {
                fighting!(Tactic::Charge);
                if has_elapsed(since, 300_000, field) {
                    task.halt(field);
                    return self.end(FIGHT, Failure, field);
                }
                tick_last!(FIGHT, task)
            }
            State::Throw(ref mut task) => {
                fighting!(Tactic::Throw);
                tick_last!(FIGHT, task)
            }
            State::Bandage(ref mut task) => {
                guard!(HEAL);
                let status = task.tick(field);
                self.bandaged(status, field)
            }
            State::Recover(ref mut since) => {
                guard!(HEAL);
                if !has_elapsed(since, 200_000, field) {
                    return Running;
                }
                self.healed_at = Some(field.now_micros());
                self.end(HEAL, Success, field)
            }
            State::Advance(ref mut march, ref mut scan) => {
                obeying!(Order::Advance);
                match (march.tick(field), scan.tick(field)) {
                    (Running, Running) => Running,
                    (Running, _) => {
                        self.state = State::March(take(march));
                        Running
                    }
                    (_, Running) => {
                        self.state = State::Scan(take(scan));
                        Running
                    }
                    _ => self.end(OBEY, Success, field),
                }
            }
            State::March(ref mut task) => {
                obeying!(Order::Advance);
                tick_last!(OBEY, task)
            }
            State::Scan(ref mut task) => {
                obeying!(Order::Advance);
                tick_last!(OBEY, task)
            }
            State::Breach(ref mut task, rounds) => {
                obeying!(Order::Breach);
                let status = task.tick(field);
                self.breached(status, rounds, field)
            }
            State::BeforeBreach(rounds) => {
                obeying!(Order::Breach);
                self.breach(rounds, field)
            }
            State::Hold(ref mut task) => {
                obeying!(Order::Hold);
                tick_last!(OBEY, task)
            }
            State::Approach(ref mut task, ref mut since) => {
                guard!(INVESTIGATE);
                if has_elapsed(since, 600_000, field) {
                    task.halt(field);
                    return self.end(INVESTIGATE, Failure, field);
                }
                let (since, status) = (*since, task.tick(field));
                self.approached(status, since, field)
            }
            State::Search(ref mut task, ref mut since) => {
                guard!(INVESTIGATE);
                if has_elapsed(since, 600_000, field) {
                    task.halt(field);
                    return self.end(INVESTIGATE, Failure, field);
                }
                tick_last!(INVESTIGATE, task)
            }
            State::Walk(ref mut task, rounds) => {
                guard!(PATROL);
                let status = task.tick(field);
                self.walked(status, rounds, field)
            }
            State::Pause(ref mut since, rounds) => {
                guard!(PATROL);
                if !has_elapsed(since, 150_000, field) {
                    Running
                } else if rounds < 3 {
                    self.stay(State::BeforeWalk(rounds + 1))
                } else {
                    self.end(PATROL, Success, field)
                }
            }
            State::BeforeWalk(rounds) => {
                guard!(PATROL);
                self.walk(rounds, field)
            }
        }
    }
}
