//! behavior-tree-lite: leaves reach the world through the callback, not the slower blackboard.

use behavior_tree_lite::{
    BehaviorCallback, BehaviorNode, BehaviorNodeContainer, BehaviorResult, Context, Registry,
};
use bt_workloads::builder::{Builder, Kind};
use bt_workloads::contender::Brain;
use bt_workloads::world::{World, below, forever};
use std::any::Any;
use std::cell::Cell;

/// A leaf, which is also the message that it sends. The answer comes back in the cell, since a
/// boxed one would allocate.
struct Leaf {
    run: fn(&mut World) -> BehaviorResult,
    answer: Cell<BehaviorResult>,
}

impl BehaviorNode for Leaf {
    fn tick(&mut self, callback: BehaviorCallback, _: &mut Context) -> BehaviorResult {
        callback(self);
        self.answer.get()
    }
}

fn leaf(run: fn(&mut World) -> BehaviorResult) -> BehaviorNodeContainer {
    let answer = Cell::new(BehaviorResult::Fail);
    BehaviorNodeContainer::new_node(Leaf { run, answer })
}

fn success_or(done: bool, otherwise: BehaviorResult) -> BehaviorResult {
    if done { BehaviorResult::Success } else { otherwise }
}

thread_local! {
    // The only way to the reactive nodes. All trees share it.
    static REGISTRY: Registry = Registry::default();
}

pub struct Lite {
    root: BehaviorNodeContainer,
    context: Context,
}

impl Lite {
    pub fn new(root: BehaviorNodeContainer) -> Self {
        let context = Context::default();
        Self { root, context }
    }
}

impl Brain for Lite {
    type Answer = BehaviorResult;

    #[inline]
    fn think(&mut self, world: &mut World) -> BehaviorResult {
        let mut callback = |message: &dyn Any| {
            let leaf = message.downcast_ref::<Leaf>()?;
            leaf.answer.set((leaf.run)(world));
            None
        };
        self.root.tick(&mut callback, &mut self.context)
    }
}

impl Builder for Lite {
    type Node = BehaviorNodeContainer;

    fn below<const SENSOR: usize, const LIMIT: u8>() -> Self::Node {
        leaf(|world| success_or(below::<SENSOR, LIMIT>(world), BehaviorResult::Fail))
    }

    fn step<const COUNTER: usize>() -> Self::Node {
        leaf(|world| success_or(world.step(COUNTER), BehaviorResult::Running))
    }

    fn forever<const COUNTER: usize>() -> Self::Node {
        leaf(|world| {
            forever::<COUNTER>(world);
            BehaviorResult::Running
        })
    }

    fn composite(kind: Kind, children: Vec<Self::Node>) -> Self::Node {
        let name = match kind {
            Kind::Sequence => "ReactiveSequence",
            Kind::Selector => "ReactiveFallback",
            Kind::MemorySequence => "Sequence",
            Kind::MemorySelector => "Fallback",
        };
        let node = REGISTRY.with(|registry| registry.build(name));
        let mut parent = BehaviorNodeContainer::new_raw(node.expect("a built-in node"));
        for child in children {
            parent.add_child(child).expect("any number of children");
        }
        parent
    }
}
