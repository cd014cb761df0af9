//! bhv: closures as leaves, and `run_if` as the guard. By default its selector and sequence have
//! memory.
//!
//! The feature `events` replaces them with reactive ones. It stays off: the mission needs memory,
//! those nodes hash the event's name at every tick, and in 0.4.0 no other crate can make one.

use bhv::{BhvExt, Sel, Seq, Status, action, async_action, cond, sel};
use bt_workloads::builder::{Builder, Kind};
use bt_workloads::contender::Brain;
use bt_workloads::world::{World, below, forever};

type Node = Box<dyn bhv::Bhv<Context = World>>;

/// A tree, by its root.
pub struct Bhv(Node);

impl Bhv {
    pub fn new(root: Node) -> Self {
        Self(root)
    }
}

impl Brain for Bhv {
    type Answer = Status;

    #[inline]
    fn think(&mut self, world: &mut World) -> Status {
        self.0.update(world)
    }
}

/// The guard, whose root needs no box.
pub struct Guard(Sel<World>);

/// The leaves finish at once, so that the selector starts over on each tick as a reactive one does.
pub fn guard() -> Guard {
    fn count<const COUNTER: usize>(world: &mut World) {
        forever::<COUNTER>(world);
    }
    Guard(sel![
        action(count::<0>).run_if(below::<0, 25>),
        action(count::<1>).run_if(below::<0, 60>),
        action(count::<2>),
    ])
}

impl Brain for Guard {
    type Answer = Status;

    #[inline]
    fn think(&mut self, world: &mut World) -> Status {
        bhv::Bhv::update(&mut self.0, world)
    }
}

fn step<const COUNTER: usize>(world: &mut World) -> Status {
    if world.step(COUNTER) { Status::Success } else { Status::Running }
}

impl Builder for Bhv {
    type Node = Node;

    fn below<const SENSOR: usize, const LIMIT: u8>() -> Node {
        Box::new(cond(below::<SENSOR, LIMIT>))
    }

    fn step<const COUNTER: usize>() -> Node {
        Box::new(async_action(step::<COUNTER>))
    }

    fn forever<const COUNTER: usize>() -> Node {
        Box::new(async_action(|world: &mut World| {
            forever::<COUNTER>(world);
            Status::Running
        }))
    }

    fn guarded_step<const SENSOR: usize, const LIMIT: u8, const COUNTER: usize>() -> Node {
        Box::new(async_action(step::<COUNTER>).run_if(below::<SENSOR, LIMIT>))
    }

    fn composite(kind: Kind, children: Vec<Node>) -> Node {
        match kind {
            Kind::Sequence | Kind::MemorySequence => Box::new(Seq::with_nodes(children)),
            Kind::Selector | Kind::MemorySelector => Box::new(Sel::with_nodes(children)),
        }
    }
}
