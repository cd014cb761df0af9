//! Random trees, and the world in which they run.

use std::time::Duration;

use bt_runtime::Status::{self, Failure, Running, Success};
use bt_runtime::dynamic::{self as build, DynTree, Node, Variable, from};
use bt_runtime::inspect::Kind;
use bt_runtime::{Children, Clock, Control, Random, Task};
use fastrand::Rng;

/// All that a tree reads. It depends only on the tick and on who asks.
#[derive(Clone, Copy)]
pub struct World {
    pub seed: u64,
    pub tick: u64,
}

impl World {
    pub fn roll(self, node: usize, sides: u16) -> u16 {
        let key = Rng::with_seed(self.tick << 16 | node as u64).u64(..);
        Rng::with_seed(key ^ self.seed).u16(..sides)
    }

    pub fn holds(self, node: usize) -> bool {
        self.roll(node, 2) == 0
    }

    pub fn status(self, node: usize) -> Status {
        [Success, Failure, Running, Running][usize::from(self.roll(node, 4))]
    }

    pub fn score(self, child: usize) -> f32 {
        [f32::NAN, 1.0, 2.0][usize::from(self.weight(child))]
    }

    pub fn weight(self, child: usize) -> u16 {
        self.roll(1000 + child, 3)
    }

    pub fn count(self, node: usize) -> u32 {
        self.roll(node, 4).into()
    }

    /// What a `custom` node does in turn: each is a child, and whether to halt or to tick it.
    pub fn moves(self, node: usize, children: usize) -> impl Iterator<Item = (usize, bool)> {
        (1..=self.count(node) as usize).map(move |turn| {
            let roll = usize::from(self.roll(2000 * turn + node, 60));
            (roll % children, roll < 10)
        })
    }

    pub fn draw(self) -> u32 {
        Rng::with_seed(self.seed ^ self.tick).u32(..)
    }
}

impl Clock for World {
    fn now_micros(&self) -> u64 {
        self.tick
    }
}

impl Random for World {
    fn next_u32(&mut self) -> u32 {
        self.draw()
    }
}

struct Scripted(usize);

impl Task<World> for Scripted {
    fn tick(&mut self, world: &mut World) -> Status {
        world.status(self.0)
    }
}

impl Control<World> for Scripted {
    fn tick(&mut self, children: &mut impl Children<World>, world: &mut World) -> Status {
        for (child, halts) in world.moves(self.0, children.count()) {
            if halts {
                children.halt(child, world);
            } else {
                children.tick(child, world);
            }
        }
        world.status(1500 + self.0)
    }
}

/// One node of a tree, which is a list of them in pre-order.
pub struct Plan {
    pub kind: Kind,
    pub parent: Option<usize>,
    pub children: Vec<usize>,
    pub end: usize,
    /// Its duration, its number of items or its threshold. A `repeat` or `retry` with 1 is endless.
    pub number: u8,
}

const LEAVES: [Kind; 10] = {
    use Kind::{Act, Cond, Failure, Running, Success, Task, Wait};
    [Cond, Cond, Act, Act, Task, Task, Wait, Success, Failure, Running]
};

const COMPOSITES: [Kind; 22] = [
    Kind::Sequence,
    Kind::Sequence,
    Kind::Sequence,
    Kind::Selector,
    Kind::Selector,
    Kind::Selector,
    Kind::MemorySequence,
    Kind::MemorySelector,
    Kind::ResumeSequence,
    Kind::Parallel,
    Kind::Race,
    Kind::Custom,
    Kind::IfElse,
    Kind::MemoryIfElse,
    Kind::Switch,
    Kind::MemorySwitch,
    Kind::Utility,
    Kind::MemoryUtility,
    Kind::Random,
    Kind::RandomSelector,
    Kind::RandomSequence,
    Kind::UtilitySelector,
];

const DECORATORS: [Kind; 22] = [
    Kind::Subtree,
    Kind::Invert,
    Kind::ForceSuccess,
    Kind::ForceFailure,
    Kind::Repeat,
    Kind::Retry,
    Kind::Timeout,
    Kind::Cooldown,
    Kind::Once,
    Kind::Limit,
    Kind::With,
    Kind::WithSome,
    Kind::ForEach,
    Kind::ResumeForEach,
    Kind::ResumeRepeat,
    Kind::WithLatest,
    Kind::Finally,
    Kind::Fresh,
    Kind::Interruptible,
    Kind::Uninterruptible,
    Kind::Uninterruptible,
    Kind::Uninterruptible,
];

/// In every third tree, most nodes just above the leaves are `uninterruptible`.
pub fn random_tree(rng: &mut Rng) -> Vec<Plan> {
    let (mut plans, is_protected) = (Vec::new(), rng.u8(..3) == 0);
    grow(&mut plans, rng, None, 5, is_protected);
    plans
}

fn grow(
    plans: &mut Vec<Plan>,
    rng: &mut Rng,
    parent: Option<usize>,
    levels: u8,
    is_protected: bool,
) -> usize {
    let id = plans.len();
    let branches = |kind| matches!(kind, Kind::IfElse | Kind::MemoryIfElse);
    let (kinds, children): (&[Kind], _) = match rng.u8(..=levels.min(4)) {
        _ if parent.is_some_and(|parent| parent + 1 == id && branches(plans[parent].kind)) => {
            (&[Kind::Cond], 0)
        }
        0 | 1 if is_protected && levels > 0 => (&[Kind::Uninterruptible], 1),
        0 => (&LEAVES, 0),
        1 | 3 => (&DECORATORS, 1),
        _ => (&COMPOSITES, rng.u8(1..=4)),
    };
    let kind = *rng.choice(kinds).unwrap();
    let most = if kind == Kind::Parallel { children } else { 3 };
    plans.push(Plan { kind, parent, children: Vec::new(), end: 0, number: rng.u8(1..=most) });
    for _ in 0..if branches(kind) { 3 } else { children } {
        let child = grow(plans, rng, Some(id), levels - 1, is_protected);
        plans[id].children.push(child);
    }
    plans[id].end = plans.len();
    id
}

pub fn build(plans: &[Plan], id: usize) -> DynTree<'static, World> {
    DynTree::new(node(plans, id)).unwrap()
}

pub fn node(plans: &[Plan], id: usize) -> Node<'static, World> {
    let Plan { kind, ref children, number, .. } = plans[id];
    let all = || children.iter().map(|&child| node(plans, child));
    let child = |index: usize| node(plans, children[index]);
    let scores = children.iter().map(|&child| {
        build::score(from(move |world: &World| world.score(child)), node(plans, child))
    });
    let weights = children.iter().map(|&child| {
        build::weight(from(move |world: &World| world.weight(child)), node(plans, child))
    });
    let (count, cases) = (from(move |world: &World| world.count(id)), children.len());
    let case = move |world: &World| world.count(id) as usize % cases;
    let (time, variable) = (Duration::from_micros(number.into()), &Variable::new("item"));
    let item = move |_: &World, index, ()| (index + 1 < number.into()).then_some(());
    match kind {
        Kind::Cond => build::cond(move |world: &World| world.holds(id)),
        Kind::Act => build::act(move |world: &mut World| world.status(id)),
        Kind::Task => build::task(move |_| Scripted(id)),
        Kind::Wait => build::wait(time),
        Kind::Success => build::success(),
        Kind::Failure => build::failure(),
        Kind::Running => build::running(),
        Kind::Sequence => build::sequence(all()),
        Kind::Selector => build::selector(all()),
        Kind::MemorySequence => build::memory_sequence(all()),
        Kind::MemorySelector => build::memory_selector(all()),
        Kind::ResumeSequence => build::resume_sequence(all()),
        Kind::Parallel => build::parallel_at_least(number.into(), all()),
        Kind::Race => build::race(all()),
        Kind::Custom => build::custom(move || Scripted(id), all()),
        Kind::IfElse => build::if_else(child(0), child(1), child(2)),
        Kind::MemoryIfElse => build::memory_if_else(child(0), child(1), child(2)),
        Kind::Switch => build::switch(case, all()),
        Kind::MemorySwitch => build::memory_switch(case, all()),
        Kind::Utility => build::utility(scores),
        Kind::MemoryUtility => build::memory_utility(scores),
        Kind::UtilitySelector => build::utility_selector(scores),
        Kind::Random => build::random(weights),
        Kind::RandomSelector => build::random_selector(weights),
        Kind::RandomSequence => build::random_sequence(weights),
        Kind::Subtree => build::subtree(build(plans, id + 1)),
        Kind::Invert => build::invert(child(0)),
        Kind::ForceSuccess => build::force_success(child(0)),
        Kind::ForceFailure => build::force_failure(child(0)),
        Kind::Repeat if number == 1 => build::repeat_forever(child(0)),
        Kind::Retry if number == 1 => build::retry_forever(child(0)),
        Kind::Repeat => build::repeat(count, child(0)),
        Kind::Retry => build::retry(count, child(0)),
        Kind::Timeout => build::timeout(time, child(0)),
        Kind::Cooldown => build::cooldown(time, child(0)),
        Kind::Once => build::once(child(0)),
        Kind::Limit => build::limit(count, child(0)),
        Kind::With => build::with_default(variable, child(0)),
        Kind::WithSome => build::with_some(
            variable,
            move |world: &World, ()| world.holds(id).then_some(()),
            (),
            child(0),
        ),
        Kind::WithLatest => {
            let latest = move |world: &World, ()| Some(world.count(id).min(2)).filter(|&it| it > 0);
            build::with_latest(&Variable::new("latest"), latest, (), child(0))
        }
        Kind::ForEach => build::for_each(variable, item, (), child(0)),
        Kind::ResumeForEach => build::resume_for_each(variable, item, (), child(0)),
        Kind::ResumeRepeat => build::resume_repeat(count, child(0)),
        Kind::Finally => build::finally(child(0), |_: &mut World, ()| {}, ()),
        Kind::Fresh => build::fresh(child(0)),
        Kind::Interruptible => build::interruptible(child(0)),
        Kind::Uninterruptible => build::uninterruptible(child(0)),
        _ => unreachable!("no plan has a {kind}"),
    }
}
