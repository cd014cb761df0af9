//! A million guards, each with its own context. The tick may be inlined into this loop.

use crate::contender::{Brain, Contender, HAND_WRITTEN, Ours, Run};
use crate::world::{WALK, World};
use crate::{hand, trees};
use rayon::prelude::*;

/// One guard's context.
pub type Member = World<[u32; 3]>;

const GUARDS: u32 = 1_000_000;

struct Crowd<B> {
    guards: Vec<(B, Member)>,
    parallel: bool,
}

impl<B: Brain<Member> + Send> Run for Crowd<B> {
    fn pass(&mut self) {
        let tick = |(brain, member): &mut (B, Member)| drop(brain.think(member));
        if self.parallel {
            self.guards.par_iter_mut().for_each(tick);
        } else {
            self.guards.iter_mut().for_each(tick);
        }
    }

    fn ticks(&self) -> u32 {
        GUARDS
    }

    fn counters(&self) -> Vec<u32> {
        let members = self.guards.iter().map(|(_, member)| member);
        members.flat_map(|member| member.counters).collect()
    }
}

fn crowds<B: Brain<Member> + Send>(name: &'static str, make: fn() -> B) -> [Contender; 2] {
    [("crowd", false), ("crowd_rayon", true)].map(|(workload, parallel)| {
        let start = move || -> Box<dyn Run> {
            let counters = [0; 3];
            let guards = (WALK.iter().cycle().take(GUARDS as usize))
                .map(|&sensors| (make(), Member { counters, sensors }))
                .collect();
            Box::new(Crowd { guards, parallel })
        };
        Contender {
            workload,
            name,
            differs: None,
            check: None,
            start: Box::new(start),
            factory: None,
        }
    })
}

/// The crowd on one thread, and on rayon.
pub fn contenders() -> Vec<Contender> {
    let pairs = [
        crowds("named", || Ours(trees::crowd::Named::new())),
        crowds("inline", || Ours(trees::crowd::inline())),
        crowds(HAND_WRITTEN, hand::guard::Guard::default),
        crowds("bt_dyn", || Ours(trees::crowd::dynamic())),
        crowds("loaded", || Ours(trees::crowd::loaded())),
    ];
    let mut contenders: Vec<_> = pairs.into_iter().flatten().collect();
    contenders.sort_by_key(|contender| contender.workload);
    contenders
}
