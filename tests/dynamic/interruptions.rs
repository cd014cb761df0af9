//! Clean-up, protection, and what nodes remember through an interruption.

use bt_runtime::Status::{self, Failure, Running, Success};
use bt_runtime::dynamic::*;
use bt_runtime::{Children, Control, Tree};

use crate::world::{Node, World, alarm, build, job, ms, step, unless_alarmed};

#[test]
fn an_errand_carries_on_with_the_step_that_an_emergency_interrupted() {
    let errand = resume_sequence([job("one", 1), job("two", 2), job("three", 1)]);
    let tree = &mut build(unless_alarmed(errand));
    let world = &mut World::default();
    world.expect(tree, Running, "+one one +two two");
    world.alarm = true;
    world.expect(tree, Running, "-two +flee flee");
    world.alarm = false;
    world.expect(tree, Running, "-flee +two two");
    world.expect(tree, Success, "two +three three");
    world.expect(tree, Running, "+one one +two two");
    tree.reset(world);
    world.expect(tree, Running, "-two +one one +two two");
}

#[test]
fn a_resume_sequence_tries_again_the_step_that_failed() {
    let tree = &mut build(resume_sequence([step("one", Success), step("two", Failure)]));
    let world = &mut World::default();
    world.expect(tree, Failure, "one two");
    world.expect(tree, Failure, "two");
}

fn in_cover(action: Node) -> DynTree<'static, World> {
    let spot = Variable::<u32>::new("spot");
    let release = |world: &mut World, spot: &u32| world.note(format!("release{spot}"));
    let claimed = with(&spot, 4, finally(action, release, &spot));
    build(unless_alarmed(timeout(ms(10), claimed)))
}

/// A tree that is in the middle of its time in cover.
fn hiding() -> (DynTree<'static, World>, World) {
    let (mut tree, mut world) = (in_cover(job("hide", 2)), World::default());
    world.expect(&mut tree, Running, "+hide hide");
    (tree, world)
}

#[test]
fn a_cover_spot_is_released_once_however_its_branch_ends() {
    let expect_no_more = |mut tree: DynTree<'_, World>, mut world: World| {
        tree.reset(&mut world);
        assert!(!world.take_log().contains("release"));
    };

    let (mut tree, mut world) = hiding();
    world.expect(&mut tree, Success, "hide release4");
    expect_no_more(tree, world);

    let (mut tree, mut world) = (in_cover(step("slip", Failure)), World::default());
    world.expect(&mut tree, Failure, "slip release4");
    expect_no_more(tree, world);

    let (mut tree, mut world) = hiding();
    world.alarm = true;
    world.expect(&mut tree, Running, "-hide release4 +flee flee");
    expect_no_more(tree, world);

    let (mut tree, mut world) = hiding();
    world.now = ms(10);
    world.expect(&mut tree, Failure, "-hide release4");
    expect_no_more(tree, world);

    let (mut tree, mut world) = hiding();
    tree.reset(&mut world);
    assert_eq!(world.take_log(), "-hide release4");
    expect_no_more(tree, world);
}

#[test]
fn a_halt_after_a_panic_still_cleans_up() {
    let (mut tree, mut world) = (in_cover(job("hide", 2)), World::default());
    world.expect_panic(&mut tree, "hide");
    tree.halt(&mut world);
    assert_eq!(world.take_log(), "-hide release4");
}

#[test]
fn a_clean_up_gets_the_value_from_when_its_node_started() {
    let spot = Variable::<u32>::new("spot");
    let release = |world: &mut World, spot: &u32| world.note(spot.to_string());
    let move_on = act_with(|_, spot| *spot += 1, spot.mutable());
    let both = parallel([finally(job("hide", 2), release, &spot), move_on]);
    let tree = &mut build(with(&spot, 4, both));
    let world = &mut World::default();
    world.expect(tree, Running, "+hide hide");
    world.expect(tree, Success, "hide 4");
}

struct Claim;

impl Control<World> for Claim {
    fn tick(&mut self, children: &mut impl Children<World>, world: &mut World) -> Status {
        children.make_way(world);
        children.tick(0, world)
    }
}

#[test]
fn a_finally_and_a_control_can_displace_the_running_branch_before_an_act() {
    let claims = [
        finally(step("claim", Running), |_, ()| {}, ()),
        custom_from(|_| Claim, [step("claim", Running)]),
    ];
    for claim in claims {
        let tree = &mut build(selector([sequence([cond(alarm), claim]), job("walk", 9)]));
        let world = &mut World::default();
        world.expect(tree, Running, "+walk walk");
        world.alarm = true;
        world.expect(tree, Running, "-walk claim");
    }
}

fn attack() -> Node {
    memory_sequence([uninterruptible(job("swing", 2)), job("taunt", 9)])
}

#[test]
fn an_attack_is_not_cut_short_and_guards_are_asked_before_anything_follows_it() {
    let tree = &mut build(unless_alarmed(attack()));
    let world = &mut World::default();
    world.expect(tree, Running, "+swing swing");
    world.alarm = true;
    world.expect(tree, Running, "swing");
    world.expect(tree, Running, "+flee flee");

    world.alarm = false;
    world.expect(tree, Running, "-flee +swing swing");
    world.expect(tree, Running, "swing");
    world.expect(tree, Running, "+taunt taunt");
}

#[test]
fn an_emergency_stop_above_an_interruptible_cuts_an_attack_short() {
    let stop = sequence([cond(alarm), job("brake", 9)]);
    let tree = &mut build(selector([stop, interruptible(unless_alarmed(attack()))]));
    let world = &mut World::default();
    world.expect(tree, Running, "+swing swing");
    world.alarm = true;
    world.expect(tree, Running, "-swing +brake brake");
}

#[test]
fn protection_holds_choices_and_timeouts_through_lanes_and_subtrees() {
    let calm = || cond(|world: &World| !world.alarm);
    let swing = || parallel([subtree(build(attack()))]);
    let danger = from(|world: &World| f32::from(world.alarm));
    let roots = [
        sequence([calm(), swing()]),
        if_else(calm(), swing(), failure()),
        switch(|world: &World| world.alarm.into(), [swing(), failure()]),
        utility([score(0.5, swing()), score(danger, failure())]),
        timeout(ms(10), swing()),
    ];
    for root in roots {
        let (tree, world) = (&mut build(root), &mut World::default());
        world.expect(tree, Running, "+swing swing");
        (world.alarm, world.now) = (true, ms(10));
        world.expect(tree, Running, "swing");
        world.expect(tree, Failure, "");
    }
}

#[test]
fn a_motor_comes_to_rest_before_the_next_action_begins() {
    let drive = selector([sequence([invert(cond(alarm)), job("drive", 9)]), job("slow", 3)]);
    let tree = &mut build(unless_alarmed(uninterruptible(drive)));
    let world = &mut World::default();
    world.expect(tree, Running, "+drive drive");
    world.alarm = true;
    world.expect(tree, Running, "-drive +slow slow");
    world.expect(tree, Running, "slow");
    world.expect(tree, Success, "slow");
    world.expect(tree, Running, "+flee flee");
}

#[test]
fn limit_counts_finished_runs_until_a_reset() {
    let tree = &mut build(limit(1, job("heal", 2)));
    let world = &mut World::default();
    world.expect(tree, Running, "+heal heal");
    tree.halt(world);
    world.expect(tree, Running, "-heal +heal heal");
    world.expect(tree, Success, "heal");
    world.expect(tree, Failure, "");
    tree.reset(world);
    world.expect(tree, Running, "+heal heal");
}

#[test]
fn fresh_forgets_after_a_result_and_after_a_halt() {
    let visit = sequence([once(step("greet", Success)), job("talk", 2)]);
    let tree = &mut build(fresh(visit));
    let world = &mut World::default();
    world.expect(tree, Running, "greet +talk talk");
    world.expect(tree, Success, "talk");
    world.expect(tree, Running, "greet +talk talk");
    tree.halt(world);
    world.expect(tree, Running, "-talk greet +talk talk");
}
