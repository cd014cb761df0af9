//! What translated scripts compute, and when they run.

use crate::nodes::{self, Scalar};
use crate::play::{Play, check};

fn text(entry: Option<&Scalar>) -> String {
    entry.unwrap().to_text()
}

#[test]
fn scripts_compare_assign_and_do_arithmetic() {
    let mut play = Play::<nodes::Sums>::new("");
    play.expect(&[": Success"]);
    assert_eq!(text(play.context.log.as_ref()), "n8 9.750000");
}

#[test]
#[should_panic = "a value of another type"]
fn an_entry_keeps_the_type_of_its_first_value() {
    let mut play = Play::<nodes::Halves>::new("");
    play.context.count = Some(Scalar::Int(3));
    play.expect(&[": Success"]);
}

#[test]
#[should_panic = "an entry that is not set"]
fn an_empty_entry_is_not_taken_for_zero() {
    check::<nodes::Halves>("", &[": Success"]);
}

#[test]
fn a_precondition_is_checked_when_its_node_starts() {
    let mut play = Play::<nodes::Skipping>::new("A=RF");
    play.context.place = Some(Scalar::Text("a b".into()));
    for (count, tick) in [(1, "B: Success"), (2, "A: Running"), (1, "A: Success")] {
        play.context.count = Some(Scalar::Int(count));
        play.expect(&[tick]);
    }
}

#[test]
fn scripts_run_before_and_after_their_node() {
    let mut play = Play::<nodes::Hooks>::new("B=SFR");
    play.context.log = Some(Scalar::Text(String::new()));
    play.context.go = Some(Scalar::Int(1));
    play.expect(&[": Failure", "B: Success", "B: Failure", "B: Running"]);
    play.context.go = Some(Scalar::Int(0));
    play.expect(&["halt B: Success"]);
    assert_eq!(text(play.context.log.as_ref()), "f.s.f.h");
}

#[test]
fn any_other_script_calls_its_stub() {
    let (condition, effect) = ("script_count_1_f853c935", "script_count_count_b2365562");
    let ticks = [&*format!("{condition}: Running"), &format!("{condition}, {effect}: Success")];
    check::<nodes::Awaited>(&format!("{condition}=FS"), &ticks);
}
