//! A generated tree never allocates: not in `new`, `tick`, `halt` or `reset`.

use bt_runtime::prelude::*;
use bt_runtime::{Clock, Random};
use std::hint::black_box;

#[derive(Default)]
struct World {
    frame: u32,
    starts: u32,
    halts: u32,
}

impl Clock for World {
    fn now_micros(&self) -> u64 {
        u64::from(self.frame) * 1000
    }
}

impl Random for World {
    fn next_u32(&mut self) -> u32 {
        self.frame.wrapping_mul(0x9E37_79B9)
    }
}

#[derive(Default)]
struct Work {
    ticks: u8,
}

impl Task<World> for Work {
    fn start(&mut self, world: &mut World) {
        world.starts += 1;
    }

    fn tick(&mut self, _: &mut World) -> Status {
        self.ticks += 1;
        if self.ticks < 3 { Status::Running } else { Status::Success }
    }

    fn halt(&mut self, world: &mut World) {
        world.halts += 1;
    }
}

fn alarmed(world: &World) -> bool {
    world.frame % 29 < 2
}

fn poll(world: &mut World) -> bool {
    world.frame % 3 < 2
}

bt!(
    type Errand: Tree<World> = memory_sequence<task(Work), memory_selector<act(poll), task(Work)>>;

    type Busy: Tree<World> = selector<
        sequence<cond(alarmed), task(Work)>,
        cooldown<40ms, subtree(Errand)>,
        memory_sequence<
            once<task(Work)>,
            parallel<repeat<2, task(Work)>, wait<2ms>>,
            race<retry<2, invert<task(Work)>>, timeout<4ms, running>>,
            random<task(Work), subtree(Errand)>,
        >,
    >;

    type Add: Tree<World, item = &usize, sum = &mut usize> = finally<
        memory_sequence<uninterruptible<task(Work)>, act(|_, item, sum| *sum += item, &item, &mut sum)>,
        act(|_, item| _ = black_box(item), &item),
    >;

    type Rounds: Tree<World> = with<
        sum: usize,
        for_each<
            item: usize,
            from(|_, index| (index < 3).then_some(index)),
            random_sequence<subtree(Add, &item, &mut sum), wait<between<1ms, 3ms>>>,
        >,
    >;
);

/// Makes a tree and takes it through finishing, preemption, `halt` and `reset`.
fn allocations<T: Tree<World>>(make: impl FnOnce() -> T) -> u64 {
    let mut world = World::default();
    let counted = allocation_counter::measure(|| {
        let mut tree = black_box(make());
        for frame in 0..1000 {
            world.frame = frame;
            black_box(tree.tick(&mut world));
            match frame % 97 {
                40 => tree.halt(&mut world),
                80 => tree.reset(&mut world),
                _ => {}
            }
        }
    });
    assert!(0 < world.halts && world.halts < world.starts);
    counted.count_total
}

#[test]
fn a_named_tree_does_not_allocate() {
    assert_eq!(allocations(Busy::new), 0);
}

#[test]
fn variables_and_arguments_do_not_allocate() {
    assert_eq!(allocations(Rounds::new), 0);
}

#[test]
fn an_inline_tree_with_a_capture_does_not_allocate() {
    let period = black_box(7);
    let make = || {
        bt!(for World: selector<
            sequence<cond(move |world| world.frame % period < 2), task(Work)>,
            memory_sequence<task(Work), act(poll)>,
        >)
    };
    assert_eq!(allocations(make), 0);
}

#[test]
fn the_counter_sees_a_leaf_that_allocates() {
    let allocate = |_: &mut World| drop(black_box(Box::new(1)));
    let make = || bt!(sequence<act(allocate), task(Work)>);
    assert_eq!(allocations(make), 1000);
}
