//! The robot as a function for each branch, which looks whether the running state is its own.

use super::has_elapsed;
use crate::contender::Brain;
use crate::robot::{
    Aim, Beacon, Body, Brake, Carry, Charge, Chase, Dock, Flee, Grip, Order, Scan, Track, Walk,
    call_help, courage, fear, fire, idle, is_drained, is_in_danger, is_in_range, order, put_down,
    sees_enemy,
};
use bt_runtime::Status::{self, Failure, Running, Success};
use bt_runtime::{Clock, Task};

/// A `parallel` of two tasks. `None` has succeeded.
struct Both<A, B>(Option<A>, Option<B>);

impl<A: Task<Body>, B: Task<Body> + Default> Both<A, B> {
    /// The error is the result, if the first tick brings one.
    #[inline(always)]
    fn begin(mut first: A, body: &mut Body) -> Result<Self, Status> {
        first.start(body);
        let mut first = match first.tick(body) {
            Running => Some(first),
            Success => None,
            Failure => return Err(Failure),
        };
        let mut second = B::default();
        second.start(body);
        match second.tick(body) {
            Running => Ok(Self(first, Some(second))),
            Success if first.is_some() => Ok(Self(first, None)),
            Success => Err(Success),
            Failure => {
                halt(&mut first, body);
                Err(Failure)
            }
        }
    }

    #[inline(always)]
    fn tick(&mut self, body: &mut Body) -> Status {
        macro_rules! lane {
            ($own:tt, $other:tt) => {
                if let Some(task) = &mut self.$own {
                    match task.tick(body) {
                        Running => {}
                        Success => {
                            self.$own = None;
                            if self.$other.is_none() {
                                return Success;
                            }
                        }
                        Failure => {
                            halt(&mut self.$other, body);
                            return Failure;
                        }
                    }
                }
            };
        }
        lane!(0, 1);
        lane!(1, 0);
        Running
    }

    #[inline(always)]
    fn halt(&mut self, body: &mut Body) {
        halt(&mut self.0, body);
        halt(&mut self.1, body);
    }
}

#[inline(always)]
fn halt(lane: &mut Option<impl Task<Body>>, body: &mut Body) {
    if let Some(task) = lane {
        task.halt(body);
    }
}

#[repr(u8)]
#[derive(Default)]
enum State {
    #[default]
    Idle,
    Brake(Brake),
    Dock(Dock),
    DockAgain,
    Settle,
    Charge(Charge),
    Aim(Aim),
    Fire,
    Chase(Both<Chase, Track>),
    Flee(Flee),
    Walk(Walk),
    Pause,
    NextLap,
    Grip(Grip),
    GripAgain,
    Carry(Both<Carry, Beacon>),
    Search(Scan),
}

/// A pattern for the states of a branch.
macro_rules! states {
    (recharge) => {
        State::Dock(_) | State::DockAgain | State::Settle | State::Charge(_)
    };
    (combat) => {
        State::Aim(_) | State::Fire | State::Chase(_) | State::Flee(_)
    };
    (orders) => {
        State::Walk(_)
            | State::Pause
            | State::NextLap
            | State::Grip(_)
            | State::GripAgain
            | State::Carry(_)
            | State::Search(_)
    };
}

/// The result, or leaves with Running.
macro_rules! finished {
    ($status:expr) => {
        match $status {
            Running => return Running,
            result => result,
        }
    };
}

/// Starts a task, while nothing runs. Gives its result, or records it and leaves with Running.
macro_rules! begin {
    ($robot:ident, $body:ident, $state:ident, $task:expr) => {{
        let mut task = $task;
        task.start($body);
        let status = task.tick($body);
        if status == Running {
            $robot.state = State::$state(task);
            return Running;
        }
        status
    }};
}

// The cooldowns.
const SHOOTING: usize = 0;
const CALLING: usize = 1;

/// One timer and one counter serve every branch, since each stops the last before it uses them.
#[derive(Default)]
pub struct Robot {
    state: State,
    since: u64,
    count: u8,
    is_cooling: [bool; 2],
    cooling_since: [u64; 2],
}

impl Robot {
    #[inline(always)]
    fn stop(&mut self, body: &mut Body) {
        match &mut self.state {
            State::Brake(task) => task.halt(body),
            State::Dock(task) => task.halt(body),
            State::Charge(task) => task.halt(body),
            State::Aim(task) => task.halt(body),
            State::Chase(both) => both.halt(body),
            State::Flee(task) => task.halt(body),
            State::Walk(task) => task.halt(body),
            State::Grip(task) => task.halt(body),
            State::Carry(both) => both.halt(body),
            State::Search(task) => task.halt(body),
            _ => {}
        }
        self.state = State::Idle;
    }

    #[inline(always)]
    fn end(&mut self, status: Status) -> Status {
        self.state = State::Idle;
        status
    }

    #[inline(always)]
    fn stay(&mut self, state: State) -> Status {
        self.state = state;
        Running
    }

    #[inline(always)]
    fn must_cool(&mut self, cooldown: usize, micros: u64, body: &Body) -> bool {
        if self.is_cooling[cooldown] && has_elapsed(&mut self.cooling_since[cooldown], micros, body)
        {
            self.is_cooling[cooldown] = false;
        }
        self.is_cooling[cooldown]
    }

    #[inline(always)]
    fn cool(&mut self, cooldown: usize, body: &Body) {
        self.is_cooling[cooldown] = true;
        self.cooling_since[cooldown] = body.now_micros();
    }

    #[inline(always)]
    fn brake(&mut self, body: &mut Body) -> Status {
        let status = if let State::Brake(task) = &mut self.state {
            finished!(task.tick(body))
        } else {
            self.stop(body);
            begin!(self, body, Brake, Brake::default())
        };
        self.end(status)
    }

    #[inline(always)]
    fn recharge(&mut self, body: &mut Body) -> Status {
        let docked = match &mut self.state {
            State::Charge(task) => {
                let status = finished!(task.tick(body));
                return self.end(status);
            }
            State::Settle => {
                if !has_elapsed(&mut self.since, 30_000, body) {
                    return Running;
                }
                let status = begin!(self, body, Charge, Charge::default());
                return self.end(status);
            }
            State::Dock(task) => {
                if has_elapsed(&mut self.since, 250_000, body) {
                    task.halt(body);
                    Failure
                } else {
                    finished!(task.tick(body))
                }
            }
            state => {
                if !matches!(state, State::DockAgain) {
                    self.stop(body);
                    self.count = 0;
                }
                self.since = body.now_micros();
                begin!(self, body, Dock, Dock::new(body))
            }
        };
        if docked == Failure {
            self.count += 1;
            if self.count == 2 {
                return self.end(Failure);
            }
            return self.stay(State::DockAgain);
        }
        self.since = body.now_micros();
        self.stay(State::Settle)
    }

    /// A tie goes to the running child, or else to the leftmost.
    #[inline(always)]
    #[allow(
        clippy::float_cmp,
        clippy::neg_cmp_op_on_partial_ord,
        reason = "a tie is exact, and NaN never wins"
    )]
    fn combat(&mut self, body: &mut Body) -> Status {
        let (fight, flee, help) = (courage(body), fear(body), 30.0);
        let wants_to_flee = if fight >= help && !(flee > fight) {
            flee == fight && matches!(self.state, State::Flee(_))
        } else if flee >= help {
            true
        } else {
            return self.call(body);
        };
        if wants_to_flee {
            return self.flee(body);
        }
        if matches!(self.state, State::Flee(_)) {
            self.stop(body);
        }
        self.fight(body)
    }

    #[inline(always)]
    fn flee(&mut self, body: &mut Body) -> Status {
        let status = if let State::Flee(task) = &mut self.state {
            if has_elapsed(&mut self.since, 200_000, body) {
                task.halt(body);
                Failure
            } else {
                finished!(task.tick(body))
            }
        } else {
            self.stop(body);
            self.since = body.now_micros();
            begin!(self, body, Flee, Flee::new(body))
        };
        self.end(status)
    }

    #[inline(always)]
    fn call(&mut self, body: &mut Body) -> Status {
        if matches!(self.state, states!(combat)) {
            self.stop(body);
        }
        if self.must_cool(CALLING, 300_000, body) {
            return Failure;
        }
        call_help(body);
        self.cool(CALLING, body);
        self.stop(body);
        Success
    }

    #[inline(always)]
    fn fight(&mut self, body: &mut Body) -> Status {
        if !is_in_range(body) {
            if matches!(self.state, State::Aim(_) | State::Fire) {
                self.stop(body);
            }
        } else if !self.must_cool(SHOOTING, 200_000, body) {
            let aimed = match &mut self.state {
                State::Fire => Success,
                State::Aim(task) => finished!(task.tick(body)),
                _ => {
                    self.stop(body);
                    self.count = 0;
                    begin!(self, body, Aim, Aim::default())
                }
            };
            if aimed == Success && fire(body) {
                self.count += 1;
                if self.count < 3 {
                    return self.stay(State::Fire);
                }
                self.cool(SHOOTING, body);
                return self.end(Success);
            }
            self.state = State::Idle;
        }
        if let State::Chase(both) = &mut self.state {
            let status = finished!(both.tick(body));
            return self.end(status);
        }
        self.stop(body);
        match Both::begin(Chase::new(body), body) {
            Ok(both) => self.stay(State::Chase(both)),
            Err(status) => status,
        }
    }

    #[inline(always)]
    fn patrol(&mut self, body: &mut Body) -> Status {
        let walked = match &mut self.state {
            State::Walk(task) => finished!(task.tick(body)),
            State::Pause => {
                if !has_elapsed(&mut self.since, 50_000, body) {
                    return Running;
                }
                self.count += 1;
                if self.count == 3 {
                    return self.end(Success);
                }
                return self.stay(State::NextLap);
            }
            state => {
                if !matches!(state, State::NextLap) {
                    self.stop(body);
                    self.count = 0;
                }
                begin!(self, body, Walk, Walk::new(body))
            }
        };
        if walked == Failure {
            return self.end(Failure);
        }
        self.since = body.now_micros();
        self.stay(State::Pause)
    }

    #[inline(always)]
    fn carry(&mut self, body: &mut Body) -> Status {
        let carried = 'carry: {
            let gripped = match &mut self.state {
                State::Carry(both) => break 'carry finished!(both.tick(body)),
                State::Grip(task) => finished!(task.tick(body)),
                state => {
                    if !matches!(state, State::GripAgain) {
                        self.stop(body);
                        self.count = 0;
                    }
                    begin!(self, body, Grip, Grip::default())
                }
            };
            if gripped == Failure {
                self.count += 1;
                if self.count == 3 {
                    return self.end(Failure);
                }
                return self.stay(State::GripAgain);
            }
            match Both::begin(Carry::new(body), body) {
                Ok(both) => return self.stay(State::Carry(both)),
                Err(status) => status,
            }
        };
        if carried == Success {
            put_down(body);
        }
        self.end(carried)
    }

    #[inline(always)]
    fn search(&mut self, body: &mut Body) -> Status {
        let State::Search(task) = &mut self.state else {
            self.stop(body);
            self.since = body.now_micros();
            return begin!(self, body, Search, Scan::default());
        };
        let status = match task.tick(body) {
            Running if has_elapsed(&mut self.since, 150_000, body) => {
                task.halt(body);
                Success
            }
            status => finished!(status),
        };
        self.end(status)
    }
}

impl Brain<Body> for Robot {
    type Answer = Status;

    #[inline(always)]
    fn think(&mut self, body: &mut Body) -> Status {
        macro_rules! branch {
            ($guard:ident, $run:ident, $states:pat) => {
                if $guard(body) {
                    match self.$run(body) {
                        Failure => {}
                        status => return status,
                    }
                } else if matches!(self.state, $states) {
                    self.stop(body);
                }
            };
        }
        branch!(is_in_danger, brake, State::Brake(_));
        branch!(is_drained, recharge, states!(recharge));
        branch!(sees_enemy, combat, states!(combat));
        let status = match order(body) {
            Order::Patrol => self.patrol(body),
            Order::Carry => self.carry(body),
            Order::Search => self.search(body),
            Order::Rest => {
                if matches!(self.state, states!(orders)) {
                    self.stop(body);
                }
                Failure
            }
        };
        if status == Failure { idle(body) } else { status }
    }
}
