//! Leaves that log their calls, and their registry.
#![allow(clippy::trivially_copy_pass_by_ref)] // A tree passes variables by reference.

use std::cell::RefCell;

use bt_runtime::files::{Definition, Loaded};
use bt_runtime::prelude::*;
use bt_runtime::{Children, Clock, Control, Random, bt_registry};
use serde::{Deserialize, Serialize};

#[derive(Default)]
pub struct World {
    pub millis: u64,
    pub alarm: bool,
    log: RefCell<Vec<String>>,
}

impl World {
    pub fn take_log(&self) -> String {
        self.log.take().join(" ")
    }
}

impl Clock for World {
    fn now_micros(&self) -> u64 {
        self.millis * 1000
    }
}

/// Every draw gives the first child that is left.
impl Random for World {
    fn next_u32(&mut self) -> u32 {
        0
    }
}

pub fn say(world: &World, words: &str) {
    world.log.borrow_mut().push(words.to_owned());
}

pub fn step(world: &mut World, name: &str) {
    say(world, name);
}

/// Logs `?`.
pub fn alarm(world: &World) -> bool {
    say(world, "?");
    world.alarm
}

pub fn seven(_: &World) -> u32 {
    7
}

pub fn bump(_: &mut World, number: &mut u32) {
    *number += 1;
}

pub const SEVEN: u32 = 7;

/// Logs `+name` when it starts, `name` at each tick and `-name` at a halt.
#[derive(Serialize, Deserialize)]
pub struct Job {
    name: String,
    ticks_left: u32,
}

pub fn job(_: &World, name: &str, ticks: u32) -> Job {
    Job { name: name.to_owned(), ticks_left: ticks }
}

impl Task<World> for Job {
    fn start(&mut self, world: &mut World) {
        say(world, &format!("+{}", self.name));
    }

    fn tick(&mut self, world: &mut World) -> Status {
        say(world, &self.name);
        self.ticks_left -= 1;
        if self.ticks_left == 0 { Status::Success } else { Status::Running }
    }

    fn halt(&mut self, world: &mut World) {
        say(world, &format!("-{}", self.name));
    }
}

/// Ticks every child, logs their answers' first letters, and never ends.
#[derive(Default, Serialize, Deserialize)]
pub struct Each;

impl Control<World> for Each {
    fn tick(&mut self, children: &mut impl Children<World>, world: &mut World) -> Status {
        let answers = (0..children.count()).map(|child| children.tick(child, world));
        let letters: String = answers.map(|it| ['S', 'F', 'R'][it as usize]).collect();
        say(world, &letters);
        Status::Running
    }
}

bt!(
    /// Compiled, so that a loaded tree can have it as a guest.
    #[derive(Serialize, Deserialize)]
    pub type Lift: Tree<World> = repeat<uninterruptible<task(Job, job, "lift", 2)>>;
);

bt_registry!(
    pub type Leaves: Registry<World> {
        cond(alarm);
        act(step, &str);
        act(bump, &mut u32);
        task(Job, fn job, &str, u32);
        custom(Each);
        subtree(Lift);
        from(seven) -> u32;
        const(SEVEN) -> u32;
    }
);

/// The tree `Main` of a file that holds these trees.
pub fn load_all(trees: &str) -> Definition<Loaded<Leaves>> {
    Definition::load("test.bt", &format!("bt!({trees});"), "Main").unwrap()
}

pub fn load(root: &str) -> Definition<Loaded<Leaves>> {
    load_all(&format!("type Main: Tree<World> = {root};"))
}
