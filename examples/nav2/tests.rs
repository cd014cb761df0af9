use bt_runtime::{Clock, prelude::*};

use crate::controls::{PipelineSequence, RateController, RecoveryNode, RoundRobin};

/// Three children, `a` to `c`, that answer with their letters in turn and then repeat the last.
struct Script {
    answers: [&'static str; 3],
    calls: String,
    millis: u64,
}

impl Clock for Script {
    fn now_micros(&self) -> u64 {
        self.millis * 1000
    }
}

fn child(script: &mut Script, index: usize) -> Status {
    script.calls.push(['a', 'b', 'c'][index]);
    let (answer, rest) = script.answers[index].split_at(1);
    if !rest.is_empty() {
        script.answers[index] = rest;
    }
    match answer {
        "S" => Status::Success,
        "F" => Status::Failure,
        _ => Status::Running,
    }
}

bt!(
    type A: Tree<Script> = act<child, 0>;
    type B: Tree<Script> = act<child, 1>;
    type C: Tree<Script> = act<child, 2>;
    type Pipeline: Tree<Script> = custom<PipelineSequence, subtree(A), subtree(B), subtree(C)>;
    type Recovery: Tree<Script> =
        custom<control<RecoveryNode, RecoveryNode::new, 2>, subtree(A), subtree(B)>;
    type Robin<const WRAP: bool>: Tree<Script> =
        custom<control<RoundRobin, RoundRobin::new, { WRAP }>, subtree(A), subtree(B), subtree(C)>;
    type Rate: Tree<Script> = custom<control<RateController, RateController::new, 5.0>, subtree(A)>;
    type Paced: Tree<Script> = custom<PipelineSequence, subtree(Rate), subtree(B)>;
);

/// Each step is a halt, or the children that a tick calls and its result. They are 100 ms apart.
#[track_caller]
fn check<T: Tree<Script> + Default>(answers: [&'static str; 3], steps: &str) {
    let (mut tree, mut script) =
        (T::default(), Script { answers, calls: String::new(), millis: 0 });
    let found = steps.split(' ').map(|step| {
        if step == "halt" {
            tree.halt(&mut script);
            return step.to_owned();
        }
        let status = format!("{:?}", tree.tick(&mut script));
        script.millis += 100;
        format!("{}:{}", std::mem::take(&mut script.calls), &status[..1])
    });
    assert_eq!(found.collect::<Vec<_>>().join(" "), steps);
}

#[test]
fn a_pipeline_goes_past_earlier_children_that_run_again() {
    check::<Pipeline>(["RSR", "RS", "RS"], "a:R ab:R abc:R abc:S a:R");
    check::<Pipeline>(["SFR", "R", "S"], "ab:R a:F a:R");
    check::<Pipeline>(["SR", "R", "S"], "ab:R halt a:R");
}

#[test]
fn a_recovery_has_its_retries_in_each_run() {
    check::<Recovery>(["F", "S", ""], "ababa:F ababa:F");
    check::<Recovery>(["FRS", "RS", ""], "ab:R ba:R a:S");
    check::<Recovery>(["F", "F", ""], "ab:F");
    check::<Recovery>(["F", "SRS", ""], "abab:R halt ababa:F");
}

#[test]
fn a_round_robin_goes_on_where_it_stopped() {
    check::<Robin<true>>(["SF", "FS", "RS"], "a:S bc:R c:S ab:S");
    check::<Robin<true>>(["SF", "F", "F"], "a:S bca:F abc:F");
    check::<Robin<true>>(["S", "R", "S"], "a:S b:R halt a:S");
    check::<Robin<false>>(["S", "S", "S"], "a:S b:S c:F a:S");
}

#[test]
fn a_rate_is_counted_from_the_last_success() {
    check::<Rate>(["SRSF", "", ""], "a:S :R a:R a:S :R a:F a:F");
    check::<Rate>(["S", "", ""], "a:S :R halt a:S");
    check::<Paced>(["S", "RRFR", ""], "ab:R b:R ab:F ab:R");
}

#[test]
fn the_robot_gets_over_the_kerb() {
    let (status, log) = crate::drive();
    let deeds: Vec<_> = log.iter().map(|line| line.split_once(": ").unwrap().1).collect();
    assert_eq!(status, Status::Success);
    assert_eq!(
        deeds.join(", "),
        "plan, plan, stuck, clear the map, plan, stuck, back up, plan, plan"
    );
}
