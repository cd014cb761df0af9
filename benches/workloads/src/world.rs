//! The context, its leaves and its inputs, which all contenders share.

use crate::contender::Context;
use bt_runtime::{Status, Task};
use std::sync::LazyLock;

/// One reading of every sensor.
pub type Sensors = [u8; 8];

/// The context. The leaves are tiny, so that the tree is what gets measured.
#[derive(Clone)]
#[repr(C)]
pub struct World<C = [u32; 1000]> {
    /// What the leaves have done. At any other offset, the optimizer merges the guard's three
    /// leaves into one without a branch, which it could not do with real leaves.
    pub counters: C,
    /// Set before each tick.
    pub sensors: Sensors,
}

/// The readings for each tick of a pass.
pub type Inputs = LazyLock<Vec<Sensors>>;

impl Context for World {
    #[inline(always)]
    fn sense(&mut self, _step: usize, sensors: Sensors) {
        self.sensors = sensors;
    }

    fn counters(&self) -> Vec<u32> {
        self.counters.to_vec()
    }
}

/// A `World`'s array of counters.
pub trait Counters: AsMut<[u32]> {}

impl<const N: usize> Counters for [u32; N] {}

impl<const N: usize> Default for World<[u32; N]> {
    fn default() -> Self {
        Self { counters: [0; N], sensors: [0; 8] }
    }
}

impl<C: Counters> World<C> {
    /// Whether a sensor reads less than `limit`.
    #[inline]
    pub fn below(&self, sensor: usize, limit: u8) -> bool {
        self.sensors[sensor % 8] < limit
    }

    /// Adds one to a counter, and returns it.
    #[inline]
    pub fn count(&mut self, counter: usize) -> u32 {
        let counter = &mut self.counters.as_mut()[counter];
        *counter = counter.wrapping_add(1);
        *counter
    }

    /// Counts, and is done on every fourth call.
    #[inline]
    pub fn step(&mut self, counter: usize) -> bool {
        self.count(counter) % 4 == 0
    }
}

/// The condition leaf.
#[inline]
pub fn below<const SENSOR: usize, const LIMIT: u8>(world: &World<impl Counters>) -> bool {
    world.below(SENSOR, LIMIT)
}

/// The leaf that succeeds on every fourth call.
#[inline]
pub fn step<const COUNTER: usize>(world: &mut World<impl Counters>) -> Status {
    if world.step(COUNTER) { Status::Success } else { Status::Running }
}

/// The leaf that never finishes.
#[inline]
pub fn forever<const COUNTER: usize>(world: &mut World<impl Counters>) -> Status {
    world.count(COUNTER);
    Status::Running
}

/// The task that never finishes, and counts its hooks too.
#[derive(Default)]
pub struct Job<const COUNTER: usize>;

impl<const COUNTER: usize> Task<World> for Job<COUNTER> {
    #[inline]
    fn start(&mut self, world: &mut World) {
        world.count(COUNTER + 1);
    }

    #[inline]
    fn tick(&mut self, world: &mut World) -> Status {
        forever::<COUNTER>(world)
    }

    #[inline]
    fn halt(&mut self, world: &mut World) {
        world.count(COUNTER + 2);
    }
}

/// 4,096 readings of sensors that wander between 0 and 100 by at most 4 a step.
pub static WALK: Inputs = LazyLock::new(|| {
    let mut random = fastrand::Rng::with_seed(1);
    let mut sensors = [50_u8; 8];
    let advance = || {
        sensors = sensors.map(|reading| {
            let above_floor = (reading + random.u8(0..=8)).abs_diff(4);
            100 - above_floor.abs_diff(100)
        });
        sensors
    };
    std::iter::repeat_with(advance).take(4096).collect()
});
