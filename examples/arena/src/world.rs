//! The game, apart from the window.

use std::io;
use std::time::Duration;

use bt_runtime::files::TreeFile;
use bt_runtime::replay::Live;

use crate::crowd::Crowd;
use crate::enemy::Enemy;
use crate::level::{self, Level};
use crate::plane::Point;
use crate::rounds::{self, Brain};

const START: Point = Point::new(35.0, 32.0);
const PLAYER_SPEED: f32 = 9.0;
/// Shares of full health.
const DAMAGE: f32 = 0.1;
const HEALING_PER_SECOND: f32 = 0.04;
const WOUNDED_BELOW: f32 = 0.5;
const CLICK_RANGE: f32 = 3.0;

const ROUNDS: [[(f32, f32); 4]; 3] = [
    [(8.0, 6.0), (24.0, 6.0), (24.0, 19.0), (8.0, 19.0)],
    [(46.0, 30.0), (61.0, 30.0), (61.0, 45.0), (46.0, 45.0)],
    [(37.0, 6.0), (45.0, 6.0), (45.0, 19.0), (35.0, 18.0)],
];
const POSTS: [Point; 2] = [Point::new(13.0, 37.0), Point::new(55.0, 13.0)];

/// What enemies know of one frame.
pub struct Frame<'a> {
    pub level: &'a Level,
    pub now: Duration,
    pub elapsed: Duration,
    pub player: Point,
    pub player_is_wounded: bool,
}

pub struct World {
    level: Level,
    pub rounds: TreeFile<Brain>,
    pub now: Duration,
    pub ticks: u64,
    pub player: Point,
    /// From 0 to 1. At 0 the player starts again.
    pub health: f32,
    pub enemies: Vec<Enemy>,
    pub crowd: Crowd,
    pub live: Option<Live>,
}

impl World {
    pub fn new() -> Self {
        let rounds = rounds::file();
        let guards = ROUNDS
            .map(|round| Enemy::guard(rounds.definition(), &round.map(|(x, y)| Point::new(x, y))));
        Self {
            level: Level::new(),
            rounds,
            now: Duration::ZERO,
            ticks: 0,
            player: START,
            health: 1.0,
            enemies: POSTS.map(Enemy::sentry).into_iter().chain(guards).collect(),
            crowd: Crowd::default(),
            live: None,
        }
    }

    /// Takes in an edit of the guards' file. After a bad one they go on as they were.
    pub fn reload(&mut self) {
        if let Err(errors) = self.rounds.poll() {
            eprintln!("{errors}");
        }
        for enemy in &mut self.enemies {
            enemy.follow(self.rounds.definition());
        }
    }

    /// Shows every enemy's tree in a browser from now on.
    pub fn serve(&mut self, port: u16) -> io::Result<()> {
        let live = self.live.insert(Live::serve(port)?);
        for enemy in &mut self.enemies {
            live.watch(enemy.name(), &mut enemy.recorder);
        }
        Ok(())
    }

    /// Plays one frame, in which the player walks towards `heading`.
    pub fn advance(&mut self, elapsed: Duration, heading: Point) {
        self.now += elapsed;
        self.ticks += 1;
        self.move_player(heading, PLAYER_SPEED * elapsed.as_secs_f32());
        let frame = Frame {
            level: &self.level,
            now: self.now,
            elapsed,
            player: self.player,
            player_is_wounded: self.health < WOUNDED_BELOW,
        };
        for enemy in &mut self.enemies {
            if enemy.advance(&frame) {
                self.health -= DAMAGE;
            }
        }
        self.crowd.advance(&frame);
        if self.health <= 0.0 {
            (self.player, self.health) = (START, 1.0);
        }
        self.health = (self.health + HEALING_PER_SECOND * elapsed.as_secs_f32()).min(1.0);
    }

    /// One axis at a time, so that the player slides along a wall.
    fn move_player(&mut self, heading: Point, stride: f32) {
        let step = Point::default().towards(heading, stride);
        for (x, y) in [(step.x, 0.0), (0.0, step.y)] {
            let next = Point::new(self.player.x + x, self.player.y + y);
            if level::is_free(next) {
                self.player = next;
            }
        }
    }

    /// The index of the enemy that a click at `point` means.
    pub fn enemy_near(&self, point: Point) -> Option<usize> {
        let distances = self.enemies.iter().map(|enemy| enemy.position.distance(point));
        let (index, distance) = distances.enumerate().min_by(|a, b| a.1.total_cmp(&b.1))?;
        (distance <= CLICK_RANGE).then_some(index)
    }
}
