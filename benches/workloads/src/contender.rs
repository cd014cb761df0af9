//! One way of running one workload, and the proof that all ways do the same work.

use crate::world::{Inputs, Sensors, WALK, World};
use bt_runtime::{Status, Tree};
use std::any::Any;
use std::hint::black_box;

/// The contender that the others are compared with.
pub const HAND_WRITTEN: &str = "hand-written";

/// What a tree is ticked on.
pub trait Context: Default + 'static {
    /// Takes in the input for that step of a pass, outside the tick that is counted.
    fn sense(&mut self, step: usize, sensors: Sensors);

    /// What the leaves have done so far.
    fn counters(&self) -> Vec<u32>;
}

/// Anything that can be ticked.
pub trait Brain<C = World>: 'static {
    /// Its own kind of status, so that nobody pays for a conversion.
    type Answer;

    /// One tick.
    fn think(&mut self, world: &mut C) -> Self::Answer;
}

/// A tree of this library.
pub struct Ours<T>(pub T);

impl<C, T: Tree<C> + 'static> Brain<C> for Ours<T> {
    type Answer = Status;

    #[inline(always)]
    fn think(&mut self, world: &mut C) -> Status {
        self.0.tick(world)
    }
}

/// `cargo measure` counts what runs inside this function, and finds it by its name.
#[cfg(not(feature = "timing"))]
#[inline(never)]
fn counted_tick<C, B: Brain<C>>(brain: &mut B, world: &mut C) -> B::Answer {
    brain.think(world)
}

#[cfg(not(feature = "timing"))]
#[inline(always)]
fn tick<C, B: Brain<C>>(brain: &mut B, world: &mut C) -> B::Answer {
    // Once its address is out, the optimizer cannot tailor the function to this one caller.
    black_box(counted_tick::<C, B> as fn(&mut B, &mut C) -> B::Answer)(brain, world)
}

/// A call and its return take longer than a small tree's tick, which would hide behind them.
/// This is a build of its own because a second caller would change what is inlined in the first.
#[cfg(feature = "timing")]
#[inline(always)]
fn tick<C, B: Brain<C>>(brain: &mut B, world: &mut C) -> B::Answer {
    brain.think(world)
}

/// A tree and its context, under way.
pub trait Run {
    /// Ticks through all of the inputs once.
    fn pass(&mut self);

    /// The ticks in a pass.
    fn ticks(&self) -> u32;

    /// What the leaves have done so far.
    fn counters(&self) -> Vec<u32>;
}

/// Agents that take each input in turn. When timing there are several, so that a tick need not
/// wait for what the last one stored.
const AGENTS: usize = if cfg!(feature = "timing") { 4 } else { 1 };

/// The instructions of the C library's `memcpy` depend on where in a page its operands lie.
#[repr(align(4096))]
struct PageAligned<T>(T);

struct Team<C, B> {
    agents: PageAligned<[(B, C); AGENTS]>,
    inputs: &'static [Sensors],
}

impl<C: Context, B: Brain<C>> Run for Team<C, B> {
    fn pass(&mut self) {
        // Otherwise the length of the environment would decide where the stack lies.
        let anchor = PageAligned(0_u8);
        black_box(&anchor);
        for (step, &sensors) in self.inputs.iter().enumerate() {
            for agent in &mut self.agents.0 {
                agent.1.sense(step, sensors);
                // Hidden, so that no state or input stays in a register from tick to tick.
                let (brain, world) = black_box(agent);
                black_box(tick(brain, world));
            }
        }
    }

    fn ticks(&self) -> u32 {
        u32::try_from(AGENTS * self.inputs.len()).expect("a short walk")
    }

    fn counters(&self) -> Vec<u32> {
        let worlds = self.agents.0.iter().map(|(_, world)| world);
        worlds.flat_map(C::counters).collect()
    }
}

/// Makes a tree without running it.
pub struct Factory {
    /// Makes one on the heap, so that an allocator sees all of its bytes.
    pub boxed: Box<dyn Fn() -> Box<dyn Any>>,
    /// Makes and drops that many.
    pub churn: Box<dyn Fn(u32)>,
}

/// One way of running one workload.
pub struct Contender {
    /// The tree.
    pub workload: &'static str,
    /// The way.
    pub name: &'static str,
    /// Why it cannot end with the same counters as the others, if so.
    pub differs: Option<&'static str>,
    /// Panics if the counters of a pass show that the inputs miss a part of the tree.
    pub check: Option<fn(&[u32])>,
    /// Starts a run.
    pub start: Box<dyn Fn() -> Box<dyn Run>>,
    /// Absent for a crowd.
    pub factory: Option<Factory>,
}

impl Contender {
    /// One tree, on the walk.
    pub fn new<B: Brain>(
        workload: &'static str,
        name: &'static str,
        make: impl Fn() -> B + Copy + 'static,
    ) -> Self {
        Self::fed(workload, name, &WALK, make)
    }

    /// The same, on any context and inputs.
    pub fn fed<C: Context, B: Brain<C>>(
        workload: &'static str,
        name: &'static str,
        inputs: &'static Inputs,
        make: impl Fn() -> B + Copy + 'static,
    ) -> Self {
        let start = move || -> Box<dyn Run> {
            let agents = PageAligned(std::array::from_fn(|_| (make(), C::default())));
            Box::new(Team { agents, inputs })
        };
        let factory = Factory {
            boxed: Box::new(move || Box::new(make())),
            churn: Box::new(move |trees| (0..trees).for_each(|_| drop(black_box(make())))),
        };
        Self {
            workload,
            name,
            differs: None,
            check: None,
            start: Box::new(start),
            factory: Some(factory),
        }
    }

    /// Declares that it behaves differently, and why.
    #[must_use]
    pub fn differing(self, reason: &'static str) -> Self {
        let differs = Some(reason);
        Self { differs, ..self }
    }

    /// Adds a check of its counters to the proof.
    #[must_use]
    pub fn checked_by(self, check: fn(&[u32])) -> Self {
        let check = Some(check);
        Self { check, ..self }
    }

    fn history(&self) -> [Vec<u32>; 3] {
        let mut run = (self.start)();
        std::array::from_fn(|_| {
            run.pass();
            run.counters()
        })
    }
}

/// Runs every contender beside the hand-written one of its workload.
///
/// # Panics
///
/// If the counters differ where no difference was declared, or agree where one was, or fail
/// their check.
pub fn prove_equal(contenders: &[Contender]) {
    for reference in contenders.iter().filter(|c| c.name == HAND_WRITTEN) {
        let (workload, expected) = (reference.workload, reference.history());
        assert!(expected[0] != expected[1], "{workload} does no work");
        if let Some(check) = reference.check {
            check(&expected[0]);
        }
        for contender in contenders.iter().filter(|c| c.workload == workload) {
            let (name, equal) = (contender.name, contender.history() == expected);
            match contender.differs {
                None => assert!(equal, "{workload}: {name} ends with other counters"),
                Some(_) => assert!(!equal, "{workload}: {name} no longer differs"),
            }
        }
    }
}
