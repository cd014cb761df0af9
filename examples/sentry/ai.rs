//! The sentry's mind. It chooses a target, a weapon and a destination; the scene does the rest.

use crate::plane::Point;
use bt_runtime::prelude::*;
use std::time::Duration;

pub const MELEE_RANGE: f32 = 1.5;
pub const ATTACK_RANGE: f32 = 5.0;
pub const DETECTION_RANGE: f32 = 12.0;
pub const HOME_RADIUS: f32 = 0.1;
pub const STRIKE_INTERVAL: Duration = Duration::from_secs(1);

bt!(
    /// Attacks its target, else looks for one to chase, else walks home, else idles.
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub type SentryTree: Tree<Sentry> = selector<
        attack: sequence<
            cond(Sentry::target_in_attack_range),
            pick_attack: selector<
                melee: sequence<cond(Sentry::target_in_melee_range), act(Sentry::melee)>,
                ranged: act(Sentry::shoot),
            >,
        >,
        hunt: sequence<
            // An `act`, because it changes the sentry, which a `cond` cannot.
            act(Sentry::scan),
            pick_target: selector<act(Sentry::pick_wounded), act(Sentry::pick_nearest)>,
            act(Sentry::chase),
        >,
        go_home: act(Sentry::walk_home),
        idle: act(Sentry::idle),
    >;
);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Behaviour {
    #[default]
    Idle,
    WalkHome,
    Chase,
    Melee,
    Shoot,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Intruder {
    /// Stays the same while others come and go.
    pub id: u32,
    pub position: Point,
    pub wounded: bool,
}

/// The tree's context.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sentry {
    // The scene writes these before a tick.
    pub now: Duration,
    pub position: Point,
    pub home: Point,
    pub intruders: Vec<Intruder>,

    // The scene reads these after it.
    pub behaviour: Behaviour,
    /// Where to walk, or `None` to stand still.
    pub destination: Option<Point>,
    /// Blows and shots so far. `behaviour` tells which the latest was, and `target()` at whom.
    pub strikes: u32,
    /// Who was in the detection range at the latest scan.
    pub noticed: Vec<Intruder>,

    target: Option<u32>,
    next_strike: Duration,
}

impl Sentry {
    pub fn new(home: Point) -> Self {
        Self { position: home, home, ..Self::default() }
    }

    /// The chosen intruder, as long as the scene still lists them.
    pub fn target(&self) -> Option<&Intruder> {
        let id = self.target?;
        self.intruders.iter().find(|intruder| intruder.id == id)
    }

    pub fn target_in_attack_range(&self) -> bool {
        self.target_within(ATTACK_RANGE)
    }

    pub fn target_in_melee_range(&self) -> bool {
        self.target_within(MELEE_RANGE)
    }

    pub fn melee(&mut self) -> Status {
        self.strike(Behaviour::Melee)
    }

    pub fn shoot(&mut self) -> Status {
        self.strike(Behaviour::Shoot)
    }

    /// Drops the target and notes who is near. Fails if nobody is.
    pub fn scan(&mut self) -> bool {
        let near = |other: &&Intruder| self.position.distance(other.position) <= DETECTION_RANGE;
        self.target = None;
        self.noticed.clear();
        self.noticed.extend(self.intruders.iter().filter(near));
        !self.noticed.is_empty()
    }

    pub fn pick_wounded(&mut self) -> bool {
        self.pick(|intruder| intruder.wounded)
    }

    pub fn pick_nearest(&mut self) -> bool {
        self.pick(|_| true)
    }

    pub fn chase(&mut self) -> Status {
        match self.target() {
            Some(target) => self.carry_on(Behaviour::Chase, Some(target.position)),
            None => Status::Failure,
        }
    }

    /// Fails once it is there, so that the selector goes on to `idle`.
    pub fn walk_home(&mut self) -> Status {
        if self.position.distance(self.home) <= HOME_RADIUS {
            return Status::Failure;
        }
        self.carry_on(Behaviour::WalkHome, Some(self.home))
    }

    pub fn idle(&mut self) -> Status {
        self.carry_on(Behaviour::Idle, None)
    }

    fn target_within(&self, range: f32) -> bool {
        self.target().is_some_and(|target| self.position.distance(target.position) <= range)
    }

    /// Targets the nearest noticed intruder who is `eligible`.
    fn pick(&mut self, eligible: fn(&Intruder) -> bool) -> bool {
        let distance = |intruder: &Intruder| self.position.distance(intruder.position);
        self.target = (self.noticed.iter().copied().filter(eligible))
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))
            .map(|intruder| intruder.id);
        self.target.is_some()
    }

    fn strike(&mut self, behaviour: Behaviour) -> Status {
        if self.now >= self.next_strike {
            self.strikes += 1;
            self.next_strike = self.now + STRIKE_INTERVAL;
        }
        self.carry_on(behaviour, None)
    }

    fn carry_on(&mut self, behaviour: Behaviour, destination: Option<Point>) -> Status {
        self.behaviour = behaviour;
        self.destination = destination;
        Status::Running
    }
}
