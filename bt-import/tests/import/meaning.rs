//! What the imported trees do, call by call.

use bt_runtime::{Status, Tree};

use crate::{awkward, entries, nodes, stubs};

/// Each tick is the stubs that it calls and its result. They are a millisecond apart.
#[track_caller]
fn check_with<T>(mut context: nodes::Context, answers: &str, ticks: &[&str])
where
    T: Tree<nodes::Context> + Default,
{
    stubs::answer(answers);
    let mut tree = T::default();
    let found = ticks.iter().map(|_| {
        let status = tree.tick(&mut context);
        context.now_micros += 1000;
        format!("{}: {status:?}", stubs::calls().join(", "))
    });
    assert_eq!(found.collect::<Vec<_>>(), ticks);
}

#[track_caller]
fn check<T: Tree<nodes::Context> + Default>(answers: &str, ticks: &[&str]) {
    check_with::<T>(nodes::Context::default(), answers, ticks);
}

#[test]
fn plain_composites_resume_their_running_child() {
    check::<nodes::Steps>("B=RF C=RF", &["A, B: Running", "B, C: Running", "C: Failure"]);
    check::<nodes::Resumed>("B=FS", &["A, B: Failure", "B: Success", "A, B: Success"]);
    check::<nodes::Catch>("A=F C=RS", &["A, C: Running", "C: Failure"]);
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
    let ticks = ["A, B: Running", "A: Running", "A, halt B, C: Success"];
    check::<nodes::KeepDeciding>("A=SRF B=R", &ticks);
}

#[test]
fn rounds_are_counted() {
    check::<nodes::Rounds>("A=F", &["A: Running", "A: Failure"]);
    check::<nodes::Rounds>("B=SF", &["A, B: Running", "B: Failure"]);
}

#[test]
fn a_timeout_of_zero_sets_no_limit() {
    let ticks = [": Running", ": Running", "A: Running", "A: Running", "halt A: Failure"];
    check::<nodes::Timed>("A=R", &ticks);
    let context = |laps: &str, limit: &str| nodes::Context {
        laps: Some(laps.into()),
        limit: Some(limit.into()),
        ..nodes::Context::default()
    };
    let ticks = ["A: Running", "A: Running", "A: Success"];
    check_with::<nodes::FromEntries>(context("2", "0"), "A=RS", &ticks);
    let ticks = ["A: Running", "A: Running", "halt A: Failure"];
    check_with::<nodes::FromEntries>(context("-1", "1"), "A=SR", &ticks);
}

#[test]
fn a_skipped_node_lets_its_parent_go_on() {
    check::<nodes::OnceInSequence>("A=RF", &["A: Running", "A: Failure", "B: Success"]);
    check::<nodes::OnceInFallback>("B=F", &["A: Success", "B: Failure"]);
    check::<nodes::OnceKept>("A=FS", &["A: Failure", ": Failure"]);
    let ticks = ["a_skip_if, B: Success", "a_skip_if, A: Running", "A: Success"];
    check::<nodes::Skipping>("a_skip_if=SF A=RF", &ticks);
}

#[test]
fn a_switch_compares_text_and_numbers() {
    for (mode, leaf) in [(Some("dock"), "A"), (Some("2.0"), "B"), (Some("3"), "C"), (None, "C")] {
        let context = nodes::Context { mode: mode.map(Into::into), ..nodes::Context::default() };
        check_with::<nodes::Choose>(context, "", &[&format!("{leaf}: Success")]);
    }
}

#[test]
fn scripts_run_before_and_after_their_node() {
    let ticks = [
        "b_failure_if, b_on_failure, b_post: Failure",
        "b_failure_if, b_while, B, b_on_success, b_post: Success",
        "b_failure_if, b_while, B, b_on_failure, b_post: Failure",
        "b_failure_if, b_while, B: Running",
        "b_while, halt B, b_on_halted: Success",
    ];
    check::<nodes::Hooks>("b_failure_if=SF b_while=SSSF B=SFR", &ticks);
    let ticks = ["precondition_if: Running", "precondition_if, script: Success"];
    check::<nodes::Awaited>("precondition_if=FS", &ticks);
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
    assert_eq!(context.copy.as_deref(), Some("text"));
    context.from = Some("shared".into());
    awkward::MainTree::new().tick(&mut context);
    assert_eq!(context.copy.as_deref(), Some("shared"));
}
