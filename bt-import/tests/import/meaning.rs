//! What the imported trees do, call by call.

use bt_runtime::{Clock, Status, Tree};

use crate::play::{Play, check};
use crate::{awkward, entries, nodes};

#[test]
fn plain_composites_resume_their_running_child() {
    check::<nodes::Steps>("B=RF C=RF", &["A, B: Running", "B, C: Running", "C: Failure"]);
    check::<nodes::Catch>("A=F C=RS", &["A, C: Running", "C: Failure"]);
}

#[test]
fn some_composites_pause_after_an_instant_child() {
    check::<nodes::Interruptible>(
        "A=FRF",
        &["A: Running", "B: Success", "A: Running", "A, B: Success"],
    );
    let ticks = ["A: Running", "B: Failure", "B: Running", "halt B: halt_tree", "B: Success"];
    check::<nodes::Resumed>("B=FRS", &ticks);
    check::<nodes::Resumed>("", &["A, B: tick_once Success"]);
}

#[test]
fn a_guard_leaves_the_running_child_alone_until_it_fires() {
    let ticks = ["ready, A: Running", "ready, A: Running", "ready, halt A: Failure"];
    check::<nodes::Guarded>("ready=SSF A=R", &ticks);
    let ticks = ["A, B: Running", "A, B: Running", "A, halt B: Running", "A: Success"];
    check::<nodes::GuardedByAction>("A=FFRS B=R", &ticks);
}

#[test]
fn parallel_nodes_keep_both_thresholds() {
    check::<nodes::TwoOfThree>("A=F B=RS", &["A, B, C: Running", "B: Success"]);
    let ticks = ["A, B, C: Running", "B, halt C: Failure", "A, B: Success"];
    check::<nodes::TwoWithoutFailure>("B=RFS C=R", &ticks);
    check::<nodes::First>("A=R B=F", &["A, B, halt A: Failure"]);
    check::<nodes::All>("A=FS B=RS", &["A, B: Running", "B: Failure", "A, B: Success"]);
}

#[test]
fn a_condition_may_be_an_action_that_runs() {
    let ticks = ["A: Running", "A, B: Running", "B: Failure", "A, C: Success"];
    check::<nodes::Decide>("A=RSF B=RF", &ticks);
    check::<nodes::KeepDeciding>("A=SF B=R", &["A, B: Running", "A, halt B, C: Success"]);
    check::<nodes::KeepDeciding>("A=RSF B=R", &["A: Running", "A, B: Running", "B: Running"]);
}

#[test]
fn rounds_are_counted() {
    check::<nodes::Rounds>("A=F", &["A: Running", "A: Failure"]);
    check::<nodes::Rounds>("A=RF", &["A: Running", "A, A: Failure"]);
    check::<nodes::Rounds>("B=SF", &["A, B: Running", "B: Failure"]);
}

#[test]
fn a_timeout_of_zero_sets_no_limit() {
    let ticks = [": Running", ": Running", "A: Running", "A: Running", "halt A: Failure"];
    check::<nodes::Timed>("A=R", &ticks);
    for (laps, limit, answers, ticks) in [
        ("2", "0", "A=RS", ["A: Running", "A, A: Success", "A: Running"]),
        ("-1", "1.0", "A=SR", ["A: Running", "A: Running", "halt A: Failure"]),
    ] {
        let mut play = Play::<nodes::FromEntries>::new(answers);
        (play.context.laps, play.context.limit) = (Some(laps.into()), Some(limit.into()));
        play.expect(&ticks);
    }
}

#[test]
fn a_skipped_node_lets_its_parent_go_on() {
    check::<nodes::OnceInSequence>("A=RF", &["A: Running", "A: Failure", "B: Success"]);
    check::<nodes::OnceInFallback>("B=F", &["A: Success", "B: Failure"]);
    check::<nodes::OnceKept>("A=FS", &["A: Failure", ": Failure"]);
}

#[test]
fn a_switch_compares_numbers_only_in_format_4() {
    for (mode, new, old) in [
        (Some("dock"), "A", "A"),
        (Some("2"), "B", "B"),
        (Some("2.0"), "B", "C"),
        (Some("+2"), "C", "C"),
        (None, "C", "C"),
    ] {
        let mut play = Play::<nodes::Choose>::new("");
        play.context.mode = mode.map(Into::into);
        play.expect(&[&format!("{new}: Success")]);
        play.with_tree::<nodes::OldChoice>().expect(&[&format!("{old}: Success")]);
    }
}

#[test]
fn a_loop_copies_a_literal_and_uses_up_a_queue() {
    let mut play = Play::<nodes::Listed>::new("A=RS");
    play.expect(&["A: Running", "A: Running"]);
    assert_eq!(play.context.item, Some(4));
    play.expect(&["A: Running", ": Failure", "A: Running"]);
    assert_eq!(play.context.item, Some(4));

    let mut play = Play::<nodes::Queued>::new("A=FS");
    play.context.waiting = Some([7, 8].into());
    play.expect(&["A: Failure", "A: Running", ": Success", ": Success"]);
    assert_eq!(play.context.item, Some(8));
}

#[test]
fn each_use_of_a_condition_remembers_for_itself() {
    let mut play = Play::<nodes::TwoUses>::new("");
    play.context.goal = Some("dock".into());
    play.expect(&[": Success", ": halt_tree", ": Failure"]);
}

#[test]
fn the_clock_of_a_new_import_moves_by_itself() {
    let context = entries::Context::default();
    std::thread::sleep(std::time::Duration::from_millis(2));
    assert!(context.now_micros() >= 2000);
}

#[test]
fn a_port_lends_its_entry() {
    let context = nodes::Context { goal: Some("dock".into()), ..Default::default() };
    let lent = nodes::Port::Entry(|c| &c.goal, |c| &mut c.goal).get(&context).unwrap();
    assert_eq!(lent.as_ptr(), context.goal.as_ref().unwrap().as_ptr());
}

#[test]
fn format_3_has_its_own_meaning() {
    check::<nodes::OldRounds>("", &["A, A, A: Success"]);
    check::<nodes::OldRobin>("", &["A: Success", "B: Success", "A: Success"]);
    check::<nodes::OldParallel>("A=RS B=R", &["A, B, C: Running", "A, B, halt B: Success"]);
    let ticks = ["A, B: Failure", "B: Failure", ": halt_tree", "A, B: Failure"];
    check::<nodes::OldStar>("B=F", &ticks);

    let mut play = Play::<nodes::OldCall>::new("");
    for mode in [Some("dock"), None] {
        play.context.mode = mode.map(Into::into);
        play.expect(&["A: Success"]);
        assert_eq!(play.context.copy.as_deref(), mode);
    }
}

#[test]
fn a_blackboard_check_is_asked_at_every_tick() {
    let mut play = Play::<nodes::OldCheck>::new("A=R");
    for (mode, tick) in
        [(None, ": Success"), (Some("2.0"), "A: Running"), (Some("3"), "halt A: Success")]
    {
        play.context.mode = mode.map(Into::into);
        play.expect(&[tick]);
    }
}

#[test]
fn remapped_entries_are_shared_and_the_others_last_from_run_to_run() {
    let (mut tree, mut context) = (entries::Errands::new(), entries::Context::default());
    let text = |pose: &Option<entries::Pose>| pose.clone().map(|pose| pose.0);
    for (shop, visits) in [("1;2", "once"), ("3;4", "twice")] {
        context.shop = Some(entries::Pose(shop.into()));
        assert_eq!(tree.tick(&mut context), Status::Success);
        assert_eq!(text(&context.first).as_deref(), Some(shop));
        assert_eq!(text(&context.second).as_deref(), Some("0;0"));
        assert_eq!(text(&context.shop), None);
        assert_eq!(context.out_count_use_visits.as_deref(), Some(visits));
        assert_eq!(context.back_count_use_visits.as_deref(), Some(visits));
    }
    assert_eq!((context.out_speed, context.last_speed), (Some(0.5), Some(2.0)));
    assert_eq!(context.note.as_deref(), Some("private"));
    assert_eq!(context.note_use_own.as_deref(), Some("private"));
}

#[test]
fn format_3_has_three_ways_to_remap() {
    let mut context = awkward::Context { match_: Some("key".into()), ..Default::default() };
    assert_eq!(awkward::MainTree::new().tick(&mut context), Status::Success);
    assert_eq!(context.self_node_use_copy.as_deref(), Some("key"));
    assert_eq!(context.after_plus.as_deref(), Some("text"));
    context.from = Some("shared".into());
    awkward::MainTree::new().tick(&mut context);
    assert_eq!(context.copy.as_deref(), Some("shared"));
}
