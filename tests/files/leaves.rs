//! The scripted leaves under names that a file can use, and their registry.
#![allow(clippy::trivially_copy_pass_by_ref)]

use std::time::Duration;

use bt_runtime::files::{Definition, LoadError, Loaded};
use bt_runtime::{Status, bt, bt_registry};

use crate::scripted::leaves as scripted;
pub use crate::scripted::leaves::{
    Carry, Job, Juggler, Pipeline, count, item, juggler, maybe, share, span, worth,
};
pub use crate::scripted::script::World;

pub const THREE: u32 = 3;

pub fn is(world: &World, leaf: usize) -> bool {
    scripted::c(leaf)(world)
}

pub fn step(world: &mut World, leaf: usize) -> Status {
    scripted::a(leaf)(world)
}

pub fn say(world: &mut World, words: &str, _: f32) -> Status {
    step(world, words.len())
}

pub fn job(world: &World, leaf: usize) -> Job {
    scripted::job(leaf)(world)
}

pub fn show(world: &mut World, leaf: usize, shown: &u32) -> Status {
    scripted::show(leaf)(world, shown)
}

pub fn bump(world: &mut World, leaf: usize, changed: &mut u32) -> Status {
    scripted::bump(leaf)(world, changed)
}

pub fn tidy(world: &mut World, first: &u32, second: &u32) {
    scripted::tidy(*first as usize)(world, second);
}

pub fn sweep(world: &mut World, leaf: usize) {
    scripted::tidy(leaf)(world, &0);
}

pub fn plus(_: &World, first: &u32, second: u32) -> u32 {
    (first + second) % 4
}

bt!(
    #[derive(Clone, PartialEq, serde::Serialize, serde::Deserialize)]
    pub type Haul: Tree<World, load = &u32, pile = &mut u32> =
        resume_sequence<act<show, 930, &pile>, task(Carry<7>, &load, &mut pile)>;

    #[derive(Clone, PartialEq, serde::Serialize, serde::Deserialize)]
    pub type Ritual: Tree<World> =
        resume_sequence<cooldown<2ms, act<step, 940>>, uninterruptible<task(Job<941>)>>;
);

bt_registry!(
    pub type Leaves: Registry<World> {
        cond(is, usize);
        act(step, usize);
        act(say, &str, f32);
        act(show, usize, &u32);
        act(bump, usize, &mut u32);
        act(tidy, &u32, &u32);
        act(sweep, usize);
        task(Job, fn job, usize);
        task(Job<5>);
        task(Carry<7>, &u32, &mut u32);
        custom(Pipeline);
        custom(Juggler, fn juggler, usize);
        subtree(Haul, &u32, &mut u32);
        subtree(Ritual);
        from(count::<0>) -> u32;
        from(plus, &u32, u32) -> u32;
        from(share::<1>) -> u16;
        from(span::<2>) -> Duration;
        from(worth::<3>) -> f32;
        from(maybe::<1>) -> Option<u32>;
        for_each(item::<2>) -> Option<u32>;
        const(THREE) -> u32;
        case(None) -> Option<u32>;
        case(Some(0)) -> Option<u32>;
    }
);

pub fn load(text: &str, name: &str) -> Result<Definition<Loaded<Leaves>>, LoadError> {
    Definition::load("test.bt", text, name)
}
