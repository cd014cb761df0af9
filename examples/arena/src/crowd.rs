//! Thousands of harmless guards. Each has a generated tree and a dynamic twin, so that both are
//! timed on the same input.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use bt_runtime::dynamic::DynTree;
use bt_runtime::{bt_dyn, prelude::*};
use macroquad::rand::RandGenerator;

use crate::guard::{Guard, GuardTree, WAYPOINTS};
use crate::level::{self, FIELD};
use crate::plane::Point;
use crate::walker::Walker;
use crate::world::Frame;

pub const BATCH: usize = 10_000;
const TIMED_FRAMES: usize = 61;

/// `GuardTree` from boxed nodes. A test holds the two alike.
pub fn dynamic_guard() -> DynTree<'static, Guard> {
    bt_dyn!(
        selector<
            attack: sequence<cond(Guard::in_attack_range), act(Guard::attack)>,
            chase: sequence<cond(Guard::can_see_player), act(Guard::chase)>,
            patrol: act(Guard::patrol),
        >
    )
}

/// Trees of one kind, their contexts and their latest times.
pub struct Minds<T> {
    trees: Vec<T>,
    pub guards: Vec<Guard>,
    times: VecDeque<Duration>,
}

impl<T> Default for Minds<T> {
    fn default() -> Self {
        Self { trees: Vec::new(), guards: Vec::new(), times: VecDeque::new() }
    }
}

impl<T: Tree<Guard>> Minds<T> {
    fn grow(&mut self, guards: &[Guard], tree: fn() -> T) {
        self.guards.extend_from_slice(guards);
        self.trees.resize_with(self.guards.len(), tree);
        self.times.clear();
    }

    fn tick(&mut self, positions: &[Point], frame: &Frame<'_>) {
        for (guard, &position) in self.guards.iter_mut().zip(positions) {
            (guard.now, guard.position, guard.player) = (frame.now, position, frame.player);
            guard.player_is_hidden = level::is_hidden(position, frame.player);
        }
        let start = Instant::now();
        for (tree, guard) in self.trees.iter_mut().zip(&mut self.guards) {
            tree.tick(guard);
        }
        self.times.push_front(start.elapsed());
        self.times.truncate(TIMED_FRAMES);
    }

    /// How long ticking every tree once takes, leaves included: the median of the latest frames.
    pub fn tick_time(&self) -> Option<Duration> {
        let mut times = Vec::from(self.times.clone());
        times.sort_unstable();
        times.get(times.len() / 2).copied()
    }
}

#[derive(Default)]
pub struct Crowd {
    pub positions: Vec<Point>,
    walkers: Vec<Walker>,
    pub generated: Minds<GuardTree>,
    pub dynamic: Minds<DynTree<'static, Guard>>,
}

impl Crowd {
    /// Adds guards, each on the example's round about a place of its own.
    pub fn grow(&mut self, count: usize) {
        let random = RandGenerator::new();
        random.srand(self.positions.len() as u64);
        let place = || Point::new(random.gen_range(0.0, FIELD.w), random.gen_range(0.0, FIELD.h));
        let guards: Vec<_> = std::iter::repeat_with(place)
            .filter(|&start| level::is_free(start))
            .take(count)
            .map(|start| {
                let round = WAYPOINTS.map(|step| Point::new(start.x + step.x, start.y + step.y));
                let mut round: Vec<_> =
                    round.into_iter().filter(|&at| level::is_free(at)).collect();
                let first = random.gen_range(0, round.len());
                round.rotate_left(first);
                Guard::new(start, &round)
            })
            .collect();
        self.positions.extend(guards.iter().map(|guard| guard.position));
        self.walkers.resize_with(self.positions.len(), Walker::default);
        self.generated.grow(&guards, GuardTree::new);
        self.dynamic.grow(&guards, dynamic_guard);
    }

    pub fn advance(&mut self, frame: &Frame<'_>) {
        self.generated.tick(&self.positions, frame);
        self.dynamic.tick(&self.positions, frame);
        let bodies = self.positions.iter_mut().zip(&mut self.walkers);
        for ((position, walker), guard) in bodies.zip(&self.generated.guards) {
            *position = walker.walk(*position, guard.destination, frame);
        }
    }
}
