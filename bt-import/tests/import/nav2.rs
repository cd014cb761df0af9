//! What the supplied controls of Nav2 do, call by call.

use crate::nodes;
use crate::play::{Play, check};

#[test]
fn a_pipeline_starts_only_a_synchronous_action_again() {
    let ticks = ["Again, Stays, A: Running", "Again, A, B: Running", "Again, B: Success"];
    check::<nodes::Pipeline>("A=RS B=RS", &ticks);
    let ticks =
        ["Again, Stays, A, B: Running", "Again, A, B: Running", "Again, A, halt B: Failure"];
    check::<nodes::Pipeline>("A=SSF B=R", &ticks);
}

#[test]
fn a_pipeline_goes_past_an_earlier_child_that_runs_again() {
    let ticks = [
        "Again, Stays, A, B: Running",
        "Again, A, B: Running",
        "halt Again, halt B: halt_tree",
        "Again: Running",
    ];
    check::<nodes::Pipeline>("Again=SR B=R", &ticks);
}

#[test]
fn a_pipeline_checks_preconditions_once_in_a_run() {
    let mut play = Play::<nodes::PipelineWithPrecondition>::new("A=RS");
    play.context.go = Some(nodes::Scalar::Int(1));
    play.expect(&["A: Running", "Again, A: Success", "A: Success"]);
}

#[test]
fn memory_outlasts_a_run_and_halt_tree_rewinds_only_a_round_robin() {
    let ticks = ["C, A: Success", "B: Success", "A: Success", ": halt_tree", "A: Success"];
    check::<nodes::PipelineWithMemory>("", &ticks);
}

#[test]
fn a_recovery_has_its_retries_in_each_run() {
    check::<nodes::Recovery>("A=F", &["A, B, A, B, A: Failure", "A, B, A, B, A: Failure"]);
    check::<nodes::Recovery>("A=FRS B=RS", &["A, B: Running", "B, A: Running", "A: Success"]);
    check::<nodes::Recovery>("A=F B=F", &["A, B: Failure"]);
    let ticks = ["A, B, A, B: Running", "halt B: halt_tree", "A, B, A, B, A: Failure"];
    check::<nodes::Recovery>("A=F B=SRS", &ticks);
}

#[test]
fn a_round_robin_fails_at_its_end_unless_it_wraps() {
    check::<nodes::Robin>("", &["A: Success", "B: Success", "C: Failure", "A: Success"]);
    check::<nodes::PipelineWithMemory>(
        "A=SF B=F",
        &["C, A: Success", "B, A: Failure", "A, B: Failure"],
    );
}

#[test]
fn a_rate_throttles_only_until_its_parent_resets_it() {
    let ticks = ["A, B: Running", "B: Running", "A, B: Running", "B: Success", "A, B: Success"];
    check::<nodes::Paced>("B=RRRS", &ticks);
    check::<nodes::PacedUnderRecovery>("B=R", &["A, B: Running", "A, B: Running"]);
}

#[test]
fn a_trigger_fails_until_it_is_reset() {
    check::<nodes::Triggered>("B=R", &["A, B: Running", "halt B: Failure", "A, B: Running"]);
}

#[test]
fn a_new_goal_leads_to_a_new_plan() {
    let mut play = Play::<nodes::Replanning>::new("B=R");
    for goal in ["dock", "door"] {
        play.context.goal = Some(goal.into());
        play.expect(&["A, B: Running", "B: Running"]);
    }
}

#[test]
fn a_nonblocking_sequence_waits_for_all_at_once() {
    let ticks = ["Again, Stays: Running", "Again: Running", "Again: Success"];
    check::<nodes::Nonblocking>("Again=SRS", &ticks);
}

#[test]
fn a_persistent_sequence_keeps_its_position_in_an_entry() {
    let mut play = Play::<nodes::Persistent>::new("B=RF");
    play.context.position = Some(0);
    play.expect(&["A, B: Running", "halt B: halt_tree", "B: Failure", "A, B: Failure"]);
}
