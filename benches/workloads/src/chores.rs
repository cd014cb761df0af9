//! The nodes that pause and change course: a goal that moves, scored chores, laps and a round.

use crate::contender::{Contender, HAND_WRITTEN, Ours};
use crate::hand;
use crate::route::{drive, nth_stop};
use crate::world::{Job, WALK, World, below, step};
use bt_runtime::prelude::*;

bt!(
    type Named: Tree<World> = selector<
        with_latest<_zone: u8, from(alarm_zone), task(Job<10>)>,
        utility_selector<
            score<from(need<1>), sequence<cond(below<2, 50>), act(step<4>)>>,
            score<from(need<3>), resume_repeat<3, act(step<5>)>>,
            score<50.0, resume_for_each<stop: u8, from(nth_stop), act(drive, &stop)>>,
        >,
    >;
);

interpreted! {
    World {
        from(alarm_zone) -> Option<u8>;
        task(Job<10>);
        from(need::<1>) -> f32;
        from(need::<3>) -> f32;
        cond(below::<2, 50>);
        act(step::<4>);
        act(step::<5>);
        for_each(nth_stop) -> Option<u8>;
        act(drive, &u8);
    }
    selector<
        with_latest<_zone: u8, from(alarm_zone), task(Job<10>)>,
        utility_selector<
            score<from(need<1>), sequence<cond(below<2, 50>), act(step<4>)>>,
            score<from(need<3>), resume_repeat<3, act(step<5>)>>,
            score<50.0, resume_for_each<stop: u8, from(nth_stop), act(drive, &stop)>>,
        >,
    >
}

/// Where there is an alarm, as there is a fifth of the time.
#[inline]
pub fn alarm_zone(world: &World) -> Option<u8> {
    world.below(0, 20).then_some(world.sensors[7] / 16)
}

/// A sensor as a score.
#[inline]
pub fn need<const SENSOR: usize>(world: &World) -> f32 {
    world.sensors[SENSOR].into()
}

/// The contenders of this workload.
pub fn contenders() -> Vec<Contender> {
    let mut all = vec![
        Contender::new("chores", "named", || Ours(Named::new())),
        Contender::new("chores", HAND_WRITTEN, hand::chores::Chores::default),
    ];
    all.extend(interpreted("chores", &WALK));
    all
}
