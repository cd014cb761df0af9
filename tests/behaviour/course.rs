//! Pausing and changing course, in the words of those who ask for it.

use bt_runtime::Status::{Failure, Running, Success};
use bt_runtime::inspect::Inspect;
use bt_runtime::prelude::*;

#[derive(Default)]
struct World {
    is_paused: bool,
    goal: Option<u32>,
    scores: [f32; 3],
    log: Vec<String>,
}

impl World {
    fn said(&mut self) -> String {
        std::mem::take(&mut self.log).join(", ")
    }
}

fn is_paused(world: &World) -> bool {
    world.is_paused
}

fn stop(_: &World, index: usize) -> Option<u32> {
    [1, 2, 3].get(index).copied()
}

#[allow(clippy::trivially_copy_pass_by_ref)]
fn visit(world: &mut World, stop: &u32) {
    world.log.push(format!("stop {stop}"));
}

fn say(world: &mut World, text: &str, answer: Status) -> Status {
    world.log.push(text.into());
    answer
}

fn goal(world: &World) -> Option<u32> {
    world.goal
}

fn score<const CHILD: usize>(world: &World) -> f32 {
    world.scores[CHILD]
}

struct Go(u32);

impl Task<World> for Go {
    fn start(&mut self, world: &mut World) {
        world.log.push(format!("go {}", self.0));
    }

    fn tick(&mut self, _: &mut World) -> Status {
        Running
    }

    fn halt(&mut self, world: &mut World) {
        world.log.push(format!("stop {}", self.0));
    }
}

/// Ticks twice, pauses for a tick, and goes on to the end.
fn with_a_pause(tree: &mut impl Tree<World>) -> String {
    let mut world = World::default();
    for is_paused in [false, false, true] {
        world.is_paused = is_paused;
        assert_eq!(tree.tick(&mut world), Running);
    }
    world.is_paused = false;
    while tree.tick(&mut world) == Running {}
    world.said()
}

on_both_forms! {
    fn a_round_of_stops_goes_on_after_a_pause(tree = selector<
        sequence<cond(is_paused), running>,
        resume_for_each<at: u32, from(stop), act(visit, &at)>,
    >) {
        assert_eq!(with_a_pause(&mut tree), "stop 1, stop 2, stop 3");
        assert_eq!(with_a_pause(&mut tree), "stop 1, stop 2, stop 3");
    }

    fn laps_go_on_after_a_pause(tree = selector<
        sequence<cond(is_paused), running>,
        resume_repeat<3, act(say, "lap", { Success })>,
    >) {
        assert_eq!(with_a_pause(&mut tree), "lap, lap, lap");
    }

    fn the_steps_of_an_item_go_on_too(tree = selector<
        sequence<cond(is_paused), running>,
        resume_for_each<at: u32, from(stop), resume_sequence<act(visit, &at), repeat<3, success>>>,
    >) {
        assert_eq!(with_a_pause(&mut tree), "stop 1, stop 2, stop 3");
    }

    fn the_best_way_comes_first_and_then_the_next_best(tree = utility_selector<
        score<from(score::<0>), act(say, "a", { Failure })>,
        score<from(score::<1>), act(say, "b", { Failure })>,
        score<from(score::<2>), act(say, "c", { Failure })>,
    >) {
        let mut world = World { scores: [0.1, 0.9, 0.5], ..World::default() };
        assert_eq!((tree.tick(&mut world), world.said()), (Failure, "b, c, a".into()));
        world.scores = [-0.0, f32::NAN, 0.0];
        assert_eq!((tree.tick(&mut world), world.said()), (Failure, "a, c".into()));
    }

    fn a_better_way_that_fails_on_its_guard_leaves_the_running_one_alone(tree = utility_selector<
        score<from(score::<0>), task(Go, |_| Go(1))>,
        score<from(score::<1>), sequence<cond(is_paused), task(Go, |_| Go(2))>>,
    >) {
        let mut world = World { scores: [0.1, 0.9, 0.0], ..World::default() };
        for is_paused in [false, false, true, true, false] {
            world.is_paused = is_paused;
            tree.tick(&mut world);
        }
        assert_eq!(world.said(), "go 1, stop 1, go 2, stop 2, go 1");
    }

    fn a_new_goal_ends_the_work_on_the_old_one(tree = selector<
        with_latest<to: u32, from(goal), task(Go, |_, to| Go(*to), &to)>,
        dock: act(say, "dock", { Running }),
    >) {
        let mut world = World::default();
        for goal in [Some(1), Some(1), Some(2), None] {
            world.goal = goal;
            tree.tick(&mut world);
        }
        assert_eq!(world.said(), "go 1, stop 1, go 2, stop 2, dock");
        assert_eq!(tree.running().to_string(), "dock > say");
    }
}
