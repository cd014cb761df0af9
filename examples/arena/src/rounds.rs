//! The tree of the arena's own guards: the example's, with the route walked by `for_each`.
#![allow(
    clippy::trivially_copy_pass_by_ref,
    reason = "a tree passes variables by reference"
)]

use bt_runtime::prelude::*;

use crate::guard::{Behaviour, Guard, WAYPOINT_RADIUS};
use crate::plane::Point;

bt!(
    #[derive(Clone, Copy)]
    pub type Rounds: Tree<Guard> = selector<
        attack: sequence<cond(Guard::in_attack_range), act(Guard::attack)>,
        chase: sequence<cond(Guard::can_see_player), act(Guard::chase)>,
        patrol: for_each<stop: Point, from(waypoint), act(walk_to, &stop)>,
    >;
);

fn waypoint(guard: &Guard, index: usize) -> Option<Point> {
    guard.waypoints.get(index).copied()
}

fn walk_to(guard: &mut Guard, stop: &Point) -> Status {
    (guard.behaviour, guard.destination) = (Some(Behaviour::Patrol), Some(*stop));
    if guard.position.distance(*stop) <= WAYPOINT_RADIUS {
        Status::Success
    } else {
        Status::Running
    }
}
