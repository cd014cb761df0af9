//! The tree that most people write first: `Vec<Box<dyn Node>>`, with halting.

use crate::builder::{Builder, Kind};
use crate::contender::Brain;
use crate::world::{Job, World, below, forever, step};
use bt_runtime::{Status, Task};

/// A node behind a vtable.
pub trait Node {
    /// Ticks it.
    fn tick(&mut self, world: &mut World) -> Status;

    /// Halts it while it is running.
    fn halt(&mut self, _: &mut World) {}
}

struct Leaf<F>(F);

impl<F: Fn(&mut World) -> Status> Node for Leaf<F> {
    fn tick(&mut self, world: &mut World) -> Status {
        self.0(world)
    }
}

#[derive(Default)]
struct TaskLeaf<T>(Option<T>);

impl<T: Task<World> + Default> Node for TaskLeaf<T> {
    fn tick(&mut self, world: &mut World) -> Status {
        let task = self.0.get_or_insert_with(|| {
            let mut task = T::default();
            task.start(world);
            task
        });
        let status = task.tick(world);
        if status != Status::Running {
            self.0 = None;
        }
        status
    }

    fn halt(&mut self, world: &mut World) {
        if let Some(mut task) = self.0.take() {
            task.halt(world);
        }
    }
}

struct Composite<const SEQUENCE: bool, const MEMORY: bool> {
    children: Vec<Box<dyn Node>>,
    running: Option<usize>,
}

impl<const SEQUENCE: bool, const MEMORY: bool> Composite<SEQUENCE, MEMORY> {
    const GO_ON: Status = if SEQUENCE { Status::Success } else { Status::Failure };

    fn boxed(children: Vec<Box<dyn Node>>) -> Box<dyn Node> {
        let running = None;
        Box::new(Self { children, running })
    }
}

impl<const SEQUENCE: bool, const MEMORY: bool> Node for Composite<SEQUENCE, MEMORY> {
    fn tick(&mut self, world: &mut World) -> Status {
        let first = if MEMORY { self.running.unwrap_or(0) } else { 0 };
        for index in first..self.children.len() {
            let status = self.children[index].tick(world);
            if status != Self::GO_ON {
                if !MEMORY && self.running.is_some_and(|running| running > index) {
                    self.halt(world);
                }
                self.running = (status == Status::Running).then_some(index);
                return status;
            }
        }
        self.running = None;
        Self::GO_ON
    }

    fn halt(&mut self, world: &mut World) {
        if let Some(running) = self.running.take() {
            self.children[running].halt(world);
        }
    }
}

/// Builds the plain boxed tree.
pub struct Boxed;

impl Builder for Boxed {
    type Node = Box<dyn Node>;

    fn below<const SENSOR: usize, const LIMIT: u8>() -> Self::Node {
        Box::new(Leaf(|world: &mut World| {
            if below::<SENSOR, LIMIT>(world) { Status::Success } else { Status::Failure }
        }))
    }

    fn step<const COUNTER: usize>() -> Self::Node {
        Box::new(Leaf(step::<COUNTER>))
    }

    fn forever<const COUNTER: usize>() -> Self::Node {
        Box::new(Leaf(forever::<COUNTER>))
    }

    fn job<const COUNTER: usize>() -> Self::Node {
        Box::new(TaskLeaf::<Job<COUNTER>>::default())
    }

    fn composite(kind: Kind, children: Vec<Self::Node>) -> Self::Node {
        match kind {
            Kind::Sequence => Composite::<true, false>::boxed(children),
            Kind::Selector => Composite::<false, false>::boxed(children),
            Kind::MemorySequence => Composite::<true, true>::boxed(children),
            Kind::MemorySelector => Composite::<false, true>::boxed(children),
        }
    }
}

impl Brain for Box<dyn Node> {
    type Answer = Status;

    #[inline]
    fn think(&mut self, world: &mut World) -> Status {
        self.tick(world)
    }
}
