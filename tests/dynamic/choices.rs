//! Choices that are made once, and random orders and durations.

use std::time::Duration;

use bt_runtime::Status::{Failure, Running, Success};
use bt_runtime::Tree;
use bt_runtime::dynamic::*;

use crate::world::{World, alarm, build, job, ms, step};

#[test]
fn memory_choices_choose_only_when_idle() {
    let (walk, flee) = (|| job("walk", 2), || job("flee", 2));
    let danger = from(|world: &World| f32::from(world.alarm));
    let by_alarm = |world: &World| usize::from(world.alarm);
    let roots = [
        memory_if_else(cond(alarm), flee(), walk()),
        memory_switch(by_alarm, [walk(), flee()]),
        memory_switch_with(|_, index| index, from(by_alarm), [walk(), flee()]),
        memory_utility([score(0.5, walk()), score(danger, flee())]),
    ];
    for root in roots {
        let (tree, world) = (&mut build(root), &mut World::default());
        world.expect(tree, Running, "+walk walk");
        world.alarm = true;
        world.expect(tree, Success, "walk");
        world.expect(tree, Running, "+flee flee");
    }
}

#[test]
fn a_random_selector_ends_on_the_attack_that_works_and_tries_each_first_equally_often() {
    let attacks = [("kick", Failure), ("bite", Failure), ("claw", Success)];
    let arms = attacks.map(|(name, status)| weight(1, step(name, status)));
    let (tree, world) = (&mut build(random_selector(arms)), &mut World::default());
    let runs: Vec<_> = (0..3000).map(|_| (tree.tick(world), world.take_log())).collect();
    for (status, log) in &runs {
        assert!(*status == Success && log.ends_with("claw"), "{log}");
        assert!(attacks.iter().all(|(name, _)| log.matches(name).count() < 2), "{log}");
    }
    for (name, _) in attacks {
        let first = runs.iter().filter(|(_, log)| log.starts_with(name)).count();
        assert!((900..1100).contains(&first), "{name}: {first}");
    }
}

#[test]
fn a_random_sequence_draws_among_the_untried_and_skips_a_weight_of_zero() {
    let arms = [(1, "a"), (0, "never"), (3, "b")].map(|(share, name)| weight(share, job(name, 2)));
    let (tree, world) = (&mut build(random_sequence(arms)), &mut World::default());
    world.draws = vec![1 << 30, u32::MAX, (1 << 30) - 1];
    world.expect(tree, Running, "+b b");
    world.expect(tree, Running, "b +a a");
    world.expect(tree, Success, "a");
    world.expect(tree, Running, "+a a");
}

#[test]
fn a_random_order_reaches_each_of_64_children_once() {
    let arms = (0..64)
        .map(|index| weight(1, act(move |world: &mut World| world.note(format!("{index:02}")))));
    let (tree, world) = (&mut build(random_sequence(arms)), &mut World::default());
    assert_eq!(tree.tick(world), Success);
    world.log.sort();
    assert!(world.log.iter().map(|index| index.parse::<u32>().unwrap()).eq(0..64));
}

#[test]
fn a_wait_between_100ms_and_1s_averages_550ms() {
    let (tree, world) = (&mut build(wait(between(ms(100), ms(1000)))), &mut World::default());
    for _ in 0..2000 {
        while tree.tick(world) == Running {
            world.now += ms(10);
        }
    }
    let mean = world.now / 2000;
    assert!((ms(535)..ms(575)).contains(&mean), "{mean:?}");
}

#[test]
fn between_includes_both_ends_and_never_overflows() {
    let cases = [
        (ms(2), ms(4), 0, ms(2)),
        (ms(2), ms(4), u32::MAX, ms(4)),
        (ms(4), ms(2), u32::MAX, ms(4)),
        (ms(2), Duration::MAX, 0, ms(2)),
    ];
    for (low, high, draw, lasts) in cases {
        let (tree, world) = (&mut build(wait(between(low, high))), &mut World::default());
        world.draws = vec![draw];
        world.expect(tree, Running, "");
        assert_eq!(world.draws, [0; 0]);
        world.now = lasts.saturating_sub(Duration::from_micros(1));
        world.expect(tree, Running, "");
        world.now = lasts;
        world.expect(tree, Success, "");
    }
    let longest = &mut build(wait(between(ms(0), Duration::MAX)));
    let world = &mut World::default();
    world.draws = vec![u32::MAX];
    world.expect(longest, Running, "");
    world.now = Duration::from_micros(u64::MAX);
    world.expect(longest, Running, "");
}

#[test]
fn a_cooldown_draws_when_its_child_succeeds() {
    let tree = &mut build(cooldown(between(ms(2), ms(4)), job("shout", 2)));
    let world = &mut World::default();
    world.expect(tree, Running, "+shout shout");
    world.draws = vec![u32::MAX];
    world.expect(tree, Success, "shout");
    world.now = ms(3);
    world.expect(tree, Failure, "");
    world.now = ms(4);
    world.expect(tree, Running, "+shout shout");
}
