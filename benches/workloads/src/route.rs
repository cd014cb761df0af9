//! A loop over a list, with variables. `bt-shapes` has only the nodes that the peers share.
#![allow(clippy::trivially_copy_pass_by_ref, reason = "a tree passes variables by reference")]

use crate::contender::{Contender, HAND_WRITTEN, Ours};
use crate::hand;
use crate::world::{WALK, World, step};
use bt_runtime::prelude::*;

bt!(
    type Split: Tree<World> =
        with<load: u32, for_each<stop: u8, from(nth_stop), subtree(Visit, &stop, &mut load)>>;

    type Visit: Tree<World, stop = &u8, load = &mut u32> =
        memory_sequence<act(drive, &stop), act(collect, &stop, &mut load)>;

    type Named: Tree<World> = with<
        load: u32,
        for_each<
            stop: u8,
            from(nth_stop),
            memory_sequence<act(drive, &stop), act(collect, &stop, &mut load)>,
        >,
    >;
);

// `Visit` stays compiled, so this shows what a guest with arguments costs.
interpreted! {
    World {
        for_each(nth_stop) -> Option<u8>;
        subtree(Visit, &u8, &mut u32);
    }
    with<load: u32, for_each<stop: u8, from(nth_stop), subtree(Visit, &stop, &mut load)>>
}

/// The list is the sensors, so that the optimizer cannot know its items.
#[inline]
pub fn nth_stop(world: &World, index: usize) -> Option<u8> {
    world.sensors.get(index).copied()
}

/// Leaves a trace of `stop` in the counters, and succeeds on every fourth call.
#[inline]
pub fn drive(world: &mut World, stop: &u8) -> Status {
    world.counters[0] = world.counters[0].wrapping_add(u32::from(*stop));
    step::<1>(world)
}

/// The same for `load`, to which it adds.
#[inline]
pub fn collect(world: &mut World, stop: &u8, load: &mut u32) -> Status {
    *load = load.wrapping_add(u32::from(*stop));
    world.counters[2] = world.counters[2].wrapping_add(*load);
    step::<3>(world)
}

/// The contenders of this workload.
pub fn contenders() -> Vec<Contender> {
    let mut all = vec![
        Contender::new("route", "named", || Ours(Named::new())),
        Contender::new("route", "subtrees", || Ours(Split::new())),
        Contender::new("route", HAND_WRITTEN, hand::route::Route::default),
    ];
    all.extend(interpreted("route", &WALK));
    all
}
