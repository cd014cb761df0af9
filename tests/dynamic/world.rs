//! A context that logs what the leaves do.

use std::mem;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use bt_runtime::dynamic::{self, BuildErrorKind, DynTree};
use bt_runtime::inspect::{self, Observer};
use bt_runtime::{Clock, Random, Status, Task, Tree};

pub type Node = dynamic::Node<'static, World>;

#[derive(Default)]
pub struct World {
    pub alarm: bool,
    /// The job whose tick panics.
    pub panics: &'static str,
    pub log: Vec<String>,
    pub now: Duration,
    /// The next random numbers. After them they come from `seed`.
    pub draws: Vec<u32>,
    pub seed: u64,
}

impl Clock for World {
    fn now_micros(&self) -> u64 {
        self.now.as_micros().try_into().unwrap()
    }
}

impl Random for World {
    fn next_u32(&mut self) -> u32 {
        if !self.draws.is_empty() {
            return self.draws.remove(0);
        }
        let mut generator = fastrand::Rng::with_seed(self.seed);
        let drawn = generator.u32(..);
        self.seed = generator.get_seed();
        drawn
    }
}

impl World {
    pub fn note(&mut self, entry: impl Into<String>) {
        self.log.push(entry.into());
    }

    pub fn take_log(&mut self) -> String {
        mem::take(&mut self.log).join(" ")
    }

    #[track_caller]
    pub fn expect(&mut self, tree: &mut dyn Tree<Self>, status: Status, log: &str) {
        assert_eq!((tree.tick(self), &*self.take_log()), (status, log));
    }

    #[track_caller]
    pub fn expect_panic(&mut self, tree: &mut dyn Tree<Self>, job: &'static str) {
        self.panics = job;
        assert!(catch_unwind(AssertUnwindSafe(|| tree.tick(self))).is_err());
        self.panics = "";
        self.log.clear();
    }
}

/// Succeeds at its last tick. Logs `+name` when it starts, `name` for a tick and `-name` for a halt.
pub struct Job {
    pub name: &'static str,
    pub ticks: u32,
}

impl Task<World> for Job {
    fn start(&mut self, world: &mut World) {
        world.note(format!("+{}", self.name));
    }

    fn tick(&mut self, world: &mut World) -> Status {
        assert_ne!(world.panics, self.name);
        world.note(self.name);
        self.ticks -= 1;
        if self.ticks == 0 { Status::Success } else { Status::Running }
    }

    fn halt(&mut self, world: &mut World) {
        world.note(format!("-{}", self.name));
    }
}

pub fn job(name: &'static str, ticks: u32) -> Node {
    dynamic::task(move |_| Job { name, ticks }).name(name)
}

/// An `act` that logs its name and gives `status`.
pub fn step(name: &'static str, status: Status) -> Node {
    dynamic::act(move |world: &mut World| {
        world.note(name);
        status
    })
}

/// Runs the job `flee` in place of `usual` while the alarm is on.
pub fn unless_alarmed(usual: Node) -> Node {
    let flee = dynamic::sequence([dynamic::cond(alarm), job("flee", 9)]);
    dynamic::selector([flee, usual])
}

pub const fn ms(millis: u64) -> Duration {
    Duration::from_millis(millis)
}

pub fn alarm(world: &World) -> bool {
    world.alarm
}

#[track_caller]
pub fn build(root: Node) -> DynTree<'static, World> {
    DynTree::new(root).unwrap()
}

pub fn fault(root: Node) -> Option<BuildErrorKind> {
    DynTree::new(root).err().map(|error| error.kind())
}

pub fn nest(times: usize, leaf: Node, wrap: impl Fn(Node) -> Node) -> Node {
    (0..times).fold(leaf, |inner, _| wrap(inner))
}

/// Writes `(3` for the entry of node 3, `S)` for a result and `!3` for a halt.
#[derive(Default)]
pub struct Events(pub String);

impl Observer for Events {
    fn enter(&mut self, node: inspect::Node<'_>) {
        self.0.extend(["(", &node.index().to_string()]);
    }

    fn result(&mut self, _: inspect::Node<'_>, status: Status) {
        self.0.extend([&status.to_string()[..1], ")"]);
    }

    fn halt(&mut self, node: inspect::Node<'_>) {
        self.0.extend(["!", &node.index().to_string()]);
    }
}
