//! A farmer harvests once a second, unless a letter comes first.

use bevy_ecs::prelude::*;
use bt_runtime::{Clock, prelude::*};

#[derive(Component, Default)]
pub struct Farm {
    pub has_letter: bool,
    pub answers: u32,
    pub harvests: u32,
}

pub struct Farmer<'a> {
    pub farm: Mut<'a, Farm>,
    pub now: u64,
}

impl Clock for Farmer<'_> {
    fn now_micros(&self) -> u64 {
        self.now
    }
}

bt!(
    #[derive(Component)]
    #[require(Farm)]
    pub type Brain: Tree<Farmer<'_>> = selector<
        sequence<cond(|farmer| farmer.farm.has_letter), act(answer)>,
        memory_sequence<wait<1s>, act(|farmer| farmer.farm.harvests += 1)>,
    >;
);

fn answer(farmer: &mut Farmer) {
    farmer.farm.has_letter = false;
    farmer.farm.answers += 1;
}
