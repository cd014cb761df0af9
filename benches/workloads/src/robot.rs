//! A robot of 47 nodes without variables, on a context and a walk of its own. It was written apart
//! from the generator.
#![allow(missing_docs, reason = "the tree says what each leaf is for")]

use crate::contender::{Contender, Context, HAND_WRITTEN, Ours};
use crate::hand;
use crate::world::{Inputs, Sensors};
use bt_runtime::Clock;
use bt_runtime::prelude::*;

/// `$make!($before <the tree> $after)`, with the two branches that are given.
macro_rules! robot {
    ($make:ident [$($before:tt)*] [$($after:tt)*] [$($recharge:tt)*] [$($fight:tt)*]) => {
        $make! { $($before)* selector<
            sequence<cond(is_in_danger), task(Brake)>,
            sequence<cond(is_drained), $($recharge)*>,
            sequence<
                cond(sees_enemy),
                utility<
                    score<from(courage), $($fight)*>,
                    score<from(fear), timeout<200ms, task(Flee, Flee::new)>>,
                    score<30.0, cooldown<300ms, act(call_help)>>,
                >,
            >,
            switch<
                from(order),
                case<Order::Patrol, repeat<3, memory_sequence<task(Walk, Walk::new), wait<50ms>>>>,
                case<
                    Order::Carry,
                    memory_sequence<
                        retry<3, task(Grip)>,
                        parallel<task(Carry, Carry::new), task(Beacon)>,
                        act(put_down),
                    >,
                >,
                case<Order::Search, race<task(Scan), wait<150ms>>>,
                case<Order::Rest, failure>,
            >,
            act(idle),
        > $($after)* }
    };
}

/// Defines every form of the tree.
macro_rules! robots {
    ([$($recharge:tt)*] [$($fight:tt)*]) => {
        robot!(named_and_interpreted [Body {
            cond(is_in_danger);
            cond(is_drained);
            cond(sees_enemy);
            cond(is_in_range);
            from(courage) -> f32;
            from(fear) -> f32;
            from(order) -> Order;
            case(Order::Patrol) -> Order;
            case(Order::Carry) -> Order;
            case(Order::Search) -> Order;
            case(Order::Rest) -> Order;
            act(fire);
            act(call_help);
            act(put_down);
            act(idle);
            task(Dock, fn Dock::new);
            task(Chase, fn Chase::new);
            task(Flee, fn Flee::new);
            task(Walk, fn Walk::new);
            task(Carry, fn Carry::new);
            task(Brake);
            task(Charge);
            task(Aim);
            task(Track);
            task(Grip);
            task(Beacon);
            task(Scan);
        }] [] [$($recharge)*] [$($fight)*]);
        robot!(bt [type Split: Tree<Body> =] [;] [subtree(Recharge)] [subtree(Fight)]);
        bt!(type Recharge: Tree<Body> = $($recharge)*; type Fight: Tree<Body> = $($fight)*;);
    };
}

robots! {
    [memory_sequence<retry<2, timeout<250ms, task(Dock, Dock::new)>>, wait<30ms>, task(Charge)>]
    [selector<
        sequence<cond(is_in_range), cooldown<200ms, memory_sequence<task(Aim), repeat<3, act(fire)>>>>,
        parallel<task(Chase, Chase::new), task(Track)>,
    >]
}

// The sensors.
const DANGER: usize = 0;
const BATTERY: usize = 1;
const ENEMY: usize = 2;
const HEALTH: usize = 3;
const ORDERS: usize = 4;
const GROUND: usize = 5;
const GOAL: usize = 6;
const AMMO: usize = 7;

// The leaves that count their calls, tasks first.
pub type Brake = Work<0, 6, 0, 0>;
pub type Dock = Move<1>;
pub type Charge = Work<2, 20, 0, 0>;
pub type Aim = Work<3, 4, GROUND, 15>;
pub type Chase = Move<4>;
pub type Track = Work<5, 14, GOAL, 20>;
pub type Flee = Move<6>;
pub type Walk = Move<7>;
pub type Grip = Work<8, 4, GROUND, 35>;
pub type Carry = Move<9>;
pub type Beacon = Work<10, 16, AMMO, 10>;
const SCAN: usize = 11;
const TASKS: usize = 12;
const FIRE: usize = 12;
const CALL_HELP: usize = 13;
const PUT_DOWN: usize = 14;
const IDLE: usize = 15;
const LEAVES: usize = 16;

const MICROS_A_TICK: u64 = 10_000;

/// The context.
#[derive(Default)]
pub struct Body {
    sensors: Sensors,
    now: u64,
    ticks: [u32; LEAVES],
    starts: [u32; TASKS],
    halts: [u32; TASKS],
    /// A hash of the starts and halts, in order, with each halted task's data.
    hooks: u32,
}

#[allow(clippy::cast_possible_truncation, reason = "tasks are few")]
impl Body {
    #[inline(always)]
    fn ticked(&mut self, leaf: usize) {
        self.ticks[leaf] = self.ticks[leaf].wrapping_add(1);
    }

    #[inline(always)]
    fn started(&mut self, task: usize) {
        self.starts[task] = self.starts[task].wrapping_add(1);
        self.hooks = self.hooks.wrapping_mul(33) ^ task as u32;
    }

    #[inline(always)]
    fn halted(&mut self, task: usize, data: u32) {
        self.halts[task] = self.halts[task].wrapping_add(1);
        self.hooks = self.hooks.wrapping_mul(33) ^ data;
    }
}

impl Clock for Body {
    #[inline(always)]
    fn now_micros(&self) -> u64 {
        self.now
    }
}

impl Context for Body {
    #[inline(always)]
    fn sense(&mut self, _step: usize, sensors: Sensors) {
        self.sensors = sensors;
        self.now += MICROS_A_TICK;
    }

    fn counters(&self) -> Vec<u32> {
        [&self.ticks[..], &self.starts, &self.halts, &[self.hooks]].concat()
    }
}

#[derive(Clone, Copy)]
pub enum Order {
    Patrol,
    Carry,
    Search,
    Rest,
}

#[inline(always)]
pub fn is_in_danger(body: &Body) -> bool {
    body.sensors[DANGER] < 5
}

#[inline(always)]
pub fn is_drained(body: &Body) -> bool {
    body.sensors[BATTERY] < 16
}

#[inline(always)]
pub fn sees_enemy(body: &Body) -> bool {
    body.sensors[ENEMY] < 40
}

#[inline(always)]
pub fn is_in_range(body: &Body) -> bool {
    body.sensors[ENEMY] < 20
}

#[inline(always)]
pub fn courage(body: &Body) -> f32 {
    body.sensors[HEALTH].into()
}

#[inline(always)]
pub fn fear(body: &Body) -> f32 {
    70.0 - f32::from(body.sensors[AMMO])
}

#[inline(always)]
pub fn order(body: &Body) -> Order {
    match body.sensors[ORDERS] / 32 {
        0 => Order::Patrol,
        1 => Order::Carry,
        2 => Order::Search,
        _ => Order::Rest,
    }
}

#[inline(always)]
pub fn fire(body: &mut Body) -> bool {
    body.ticked(FIRE);
    body.sensors[AMMO] > 10
}

#[inline(always)]
pub fn call_help(body: &mut Body) {
    body.ticked(CALL_HELP);
}

#[inline(always)]
pub fn put_down(body: &mut Body) {
    body.ticked(PUT_DOWN);
}

#[inline(always)]
pub fn idle(body: &mut Body) -> Status {
    body.ticked(IDLE);
    Status::Running
}

/// Walks to a goal, and fails on bad ground.
pub struct Move<const ID: usize> {
    at: u32,
    goal: u32,
    speed: u32,
}

impl<const ID: usize> Move<ID> {
    #[inline(always)]
    pub fn new(body: &Body) -> Self {
        Self { at: 0, goal: 16 + u32::from(body.sensors[GOAL]), speed: 3 }
    }
}

impl<const ID: usize> Task<Body> for Move<ID> {
    #[inline(always)]
    fn start(&mut self, body: &mut Body) {
        body.started(ID);
    }

    #[inline(always)]
    fn tick(&mut self, body: &mut Body) -> Status {
        body.ticked(ID);
        self.at += self.speed;
        if body.sensors[GROUND] < 3 {
            Status::Failure
        } else if self.at >= self.goal {
            Status::Success
        } else {
            Status::Running
        }
    }

    #[inline(always)]
    fn halt(&mut self, body: &mut Body) {
        body.halted(ID, self.at);
    }
}

/// Takes `TICKS` ticks, and then succeeds unless `SENSOR` reads less than `LIMIT`.
#[derive(Default)]
pub struct Work<const ID: usize, const TICKS: u32, const SENSOR: usize, const LIMIT: u8> {
    done: u32,
}

impl<const ID: usize, const TICKS: u32, const SENSOR: usize, const LIMIT: u8> Task<Body>
    for Work<ID, TICKS, SENSOR, LIMIT>
{
    #[inline(always)]
    fn start(&mut self, body: &mut Body) {
        body.started(ID);
    }

    #[inline(always)]
    fn tick(&mut self, body: &mut Body) -> Status {
        body.ticked(ID);
        self.done += 1;
        if self.done < TICKS {
            Status::Running
        } else if body.sensors[SENSOR] < LIMIT {
            Status::Failure
        } else {
            Status::Success
        }
    }

    #[inline(always)]
    fn halt(&mut self, body: &mut Body) {
        body.halted(ID, self.done);
    }
}

/// Runs until it sees something.
#[derive(Default)]
pub struct Scan {
    angle: u32,
}

impl Task<Body> for Scan {
    #[inline(always)]
    fn start(&mut self, body: &mut Body) {
        body.started(SCAN);
    }

    #[inline(always)]
    fn tick(&mut self, body: &mut Body) -> Status {
        body.ticked(SCAN);
        self.angle += 15;
        if body.sensors[GOAL] < 4 { Status::Success } else { Status::Running }
    }

    #[inline(always)]
    fn halt(&mut self, body: &mut Body) {
        body.halted(SCAN, self.angle);
    }
}

/// Ten times as long as the usual walk, since some branches are rare. It goes up to 105.
static WALK: Inputs = Inputs::new(|| {
    let (mut seed, mut sensors) = (1_u64, [50_u8; 8]);
    let advance = || {
        sensors = sensors.map(|reading| {
            seed = seed.wrapping_mul(6_364_136_223_846_793_005);
            seed = seed.wrapping_add(1_442_695_040_888_963_407);
            let above_floor = (reading + ((seed >> 33) % 9) as u8).abs_diff(4);
            105 - above_floor.abs_diff(105)
        });
        sensors
    };
    std::iter::repeat_with(advance).take(40_960).collect()
});

fn covers_every_leaf(counters: &[u32]) {
    assert!(!counters.contains(&0), "the inputs miss a leaf, a start or a halt: {counters:?}");
}

/// The contenders of this workload.
pub fn contenders() -> Vec<Contender> {
    let mut all = vec![
        Contender::fed("robot", "named", &WALK, || Ours(Named::new())),
        Contender::fed("robot", "subtrees", &WALK, || Ours(Split::new())),
        Contender::fed("robot", HAND_WRITTEN, &WALK, hand::robot::Robot::default)
            .checked_by(covers_every_leaf),
    ];
    all.extend(interpreted("robot", &WALK));
    all
}
