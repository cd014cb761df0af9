//! The tree of the arena's own guards: the example's, with the route walked by `for_each`.
#![allow(clippy::trivially_copy_pass_by_ref, reason = "a tree passes variables by reference")]

use bt_runtime::files::{Either, TreeFile};
use bt_runtime::{bt_file, bt_registry, prelude::*};

use crate::guard::{Behaviour, Guard, WAYPOINT_RADIUS};
use crate::plane::Point;

bt_file!("trees/rounds.bt");

bt_registry!(
    pub type Leaves: Registry<Guard> {
        cond(Guard::in_attack_range);
        cond(Guard::can_see_player);
        act(Guard::attack);
        act(Guard::chase);
        act(Guard::stand_down);
        act(walk_to, &Point);
        for_each(waypoint) -> Option<Point>;
    }
);

/// A debug build loads the file and follows its edits. A release build has it compiled.
pub type Brain = Either<Rounds, Leaves, { cfg!(debug_assertions) }>;

pub fn file() -> TreeFile<Brain> {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/trees/rounds.bt");
    TreeFile::watch(path, "Rounds").unwrap_or_else(|error| panic!("{error}"))
}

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
