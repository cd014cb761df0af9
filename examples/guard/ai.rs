//! The guard's mind. It chooses a destination and when to strike; the scene moves the body.

use crate::plane::Point;
use bt_runtime::prelude::*;
use std::time::Duration;

pub const ATTACK_RANGE: f32 = 2.0;
pub const SIGHT_RANGE: f32 = 10.0;
pub const BLOW_INTERVAL: Duration = Duration::from_secs(1);
pub const WAYPOINTS: [Point; 4] =
    [Point::new(4.0, 0.0), Point::new(0.0, 4.0), Point::new(-4.0, 0.0), Point::new(0.0, -4.0)];
pub const WAYPOINT_RADIUS: f32 = 0.1;

bt!(
    /// Attacks a player within reach, else chases one in sight, else patrols.
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub type GuardTree: Tree<Guard> = selector<
        attack: sequence<cond(Guard::in_attack_range), act(Guard::attack)>,
        chase: sequence<cond(Guard::can_see_player), act(Guard::chase)>,
        patrol: act(Guard::patrol),
    >;
);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Behaviour {
    Patrol,
    Chase,
    Attack,
}

/// The tree's context.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Guard {
    // The scene writes these before a tick.
    pub now: Duration,
    pub position: Point,
    pub player: Point,
    /// Whether something stands between the two.
    pub player_is_hidden: bool,
    pub waypoints: Vec<Point>,

    // The scene reads these after it.
    pub behaviour: Option<Behaviour>,
    /// Where to walk, or `None` to stand still.
    pub destination: Option<Point>,
    pub blows: u32,

    next_waypoint: usize,
    // Not in the tree, or stepping out of reach and back would earn an early blow.
    next_blow: Duration,
}

impl Guard {
    pub fn new(position: Point, waypoints: &[Point]) -> Self {
        Self { position, waypoints: waypoints.to_vec(), ..Self::default() }
    }

    pub fn player_distance(&self) -> f32 {
        self.position.distance(self.player)
    }

    pub fn in_attack_range(&self) -> bool {
        !self.player_is_hidden && self.player_distance() <= ATTACK_RANGE
    }

    pub fn can_see_player(&self) -> bool {
        !self.player_is_hidden && self.player_distance() <= SIGHT_RANGE
    }

    pub fn attack(&mut self) -> Status {
        if self.now >= self.next_blow {
            self.blows += 1;
            self.next_blow = self.now + BLOW_INTERVAL;
        }
        self.carry_on(Behaviour::Attack, None)
    }

    pub fn chase(&mut self) -> Status {
        self.carry_on(Behaviour::Chase, Some(self.player))
    }

    pub fn patrol(&mut self) -> Status {
        let count = self.waypoints.len();
        if count == 0 {
            self.stand_down();
            return Status::Failure;
        }
        self.next_waypoint %= count;
        if self.position.distance(self.waypoints[self.next_waypoint]) <= WAYPOINT_RADIUS {
            self.next_waypoint = (self.next_waypoint + 1) % count;
        }
        self.carry_on(Behaviour::Patrol, Some(self.waypoints[self.next_waypoint]))
    }

    /// Stands still and does nothing.
    pub fn stand_down(&mut self) {
        self.behaviour = None;
        self.destination = None;
    }

    fn carry_on(&mut self, behaviour: Behaviour, destination: Option<Point>) -> Status {
        self.behaviour = Some(behaviour);
        self.destination = destination;
        Status::Running
    }
}
