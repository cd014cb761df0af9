//! Proofs about trees whose runs can be worked out by hand.

use std::time::Duration;

use bt_runtime::Status::{self, Failure, Running, Success};
use bt_runtime::dynamic::{self as build, DynTree};
use bt_runtime::files::{Definition, Loaded};
use bt_runtime::inspect::{Inspect, Node};
use bt_runtime::testing::{Runs, Tick};
use bt_runtime::{Children, Control, bt, bt_dyn, bt_registry};

use crate::world::{Job, TWICE, World, ask, count, work};

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct TakeTurns(usize);

impl<C> Control<C> for TakeTurns {
    fn tick(&mut self, children: &mut impl Children<C>, ctx: &mut C) -> Status {
        let status = children.tick(self.0, ctx);
        if status != Running {
            self.0 = (self.0 + 1) % children.count();
        }
        status
    }
}

/// The ticks of the shortest counterexample, or `None` if there is a proof.
#[track_caller]
fn ticks_until(runs: &Runs<'_>, is_bad: impl Fn(&Tick) -> bool) -> Option<usize> {
    let unproved = runs.never(is_bad).err()?;
    Some(unproved.counterexample().unwrap_or_else(|| panic!("{unproved}")).ticks())
}

fn ticks_until_end(shape: Node<'_>) -> Option<usize> {
    ticks_until(&Runs::new(shape), |tick| tick.answer("end").is_some())
}

bt!(
    type Laps<const N: u32>: Tree<World> = repeat<{ N }, success>;

    type Named: Tree<World> = memory_sequence<subtree(Laps<{ TWICE + 1 }>), wait<1s>, end: running>;
);

bt_registry!(
    type Leaves: Registry<World> {
        cond(ask);
    }
);

#[test]
fn every_form_tells_its_counts_and_durations() {
    let second = Duration::from_secs(1);
    let inline = bt!(for World: memory_sequence<repeat<3, success>, wait<1s>, end: running>);
    let dynamic = bt_dyn!(for World: memory_sequence<subtree(Laps<3>), wait<1s>, end: running>);
    let built = DynTree::<World>::new(build::memory_sequence([
        build::repeat(3, build::success()),
        build::wait(second),
        build::running().label("end"),
    ]));
    let source = "const LAPS: u32 = 3;
        bt!(type Tree: Tree<World> = memory_sequence<repeat<{ LAPS }, success>, wait<1s>, end: running>;);";
    let loaded = Definition::<Loaded<Leaves>>::load("laps.bt", source, "Tree").unwrap().tree();
    let (named, built) = (Named::new(), built.unwrap());
    for shape in [inline.shape(), dynamic.shape(), named.shape(), built.shape(), loaded.shape()] {
        assert_eq!(ticks_until_end(shape), Some(4));
    }
}

#[test]
fn a_count_that_is_not_known_may_be_any() {
    fn generic<const N: u32>() -> Option<usize> {
        ticks_until_end(bt!(for World: sequence<repeat<{ N }, success>, end: running>).shape())
    }
    assert_eq!(generic::<5>(), Some(1));
    let tree = bt!(for World: limit<from(count), repeat<from(count), lap: success>>);
    let fiftieth_lap = |laps: &mut u32, tick: &Tick| {
        *laps += u32::from(tick.started("lap"));
        *laps == 50
    };
    let unproved = Runs::new(tree.shape()).never_with(0, fiftieth_lap).unwrap_err();
    assert_eq!(unproved.counterexample().unwrap().ticks(), 50);
}

#[test]
fn only_a_switch_that_rustc_has_checked_always_finds_a_case() {
    let fails = |tick: &Tick| tick.status() == Failure;
    let checked = bt!(for World: switch<from(ask), case<true, running>, case<false, success>>);
    assert_eq!(ticks_until(&Runs::new(checked.shape()), fails), None);
    let built = DynTree::new(build::switch(|&index: &usize| index, [build::running()])).unwrap();
    assert_eq!(ticks_until(&Runs::new(built.shape()), fails), Some(1));
}

async fn fetch() -> Option<u32> {
    None
}

#[test]
fn a_future_runs_as_a_task_does_and_an_awaited_value_comes_before_its_child() {
    let tree = bt!(for (): selector<
        got: with_some<_value: u32, future(|_| fetch()), end: running>,
        other: future(|_| async { true }),
    >);
    let runs = Runs::new(tree.shape());
    assert_eq!(
        ticks_until(&runs, |tick| tick.is_running("got") && !tick.is_running("end")),
        Some(1)
    );
    assert_eq!(ticks_until(&runs, |tick| tick.halted("other") && tick.started("end")), Some(2));
    assert_eq!(runs.max_leaf_calls().unwrap(), 2);
    let unproved = runs.never(|tick| tick.answer("other") == Some(Failure)).unwrap_err();
    let run = unproved.counterexample().unwrap();
    assert_eq!(run.to_string(), "  tick 1: the future of got fails, other fails");
    assert!(run.to_html().contains("with_some"));
    let runs = runs.assume("got", &[Running]);
    let unreachable: Vec<_> =
        runs.unreachable_nodes().unwrap().iter().map(|it| it.label()).collect();
    assert_eq!(unreachable, [Some("end"), Some("other")]);
}

#[test]
fn a_counterexample_tells_what_decided_and_what_was_assumed() {
    let tree = bt!(for World: selector<
        timeout<1s, memory_sequence<repeat<4, act(work)>, task(Job)>>,
        random<end: running, success>,
    >);
    let runs = Runs::new(tree.shape()).assume("Job", &[Running]);
    assert_eq!(
        runs.never(|tick| tick.halted("Job")).unwrap_err().to_string(),
        "it happens in tick 5 of this run:
  ticks 1 to 3: work succeeds
  tick 4: work succeeds, Job runs
  tick 5: timeout<1s> runs out, Job is halted, random picks end, end runs
assuming that `Job` only runs"
    );
}

#[test]
fn a_proof_tells_of_a_name_that_no_run_ticks() {
    let tree = bt!(for World: sequence<cond(ask), task(Job)>);
    let runs = Runs::new(tree.shape()).assume("ask", &[Failure]).allow_halts();
    let proof = runs.never(|tick| tick.is_running("Job")).unwrap();
    assert_eq!(
        proof.to_string(),
        "it never happens, assuming that `ask` only fails; no run ticks `Job`"
    );
}

#[test]
fn a_mistake_in_a_test_is_never_a_proof() {
    let tree = bt!(for World: both: sequence<cond(ask), task(Job)>);
    let runs = || Runs::new(tree.shape());
    let error = |runs: Runs<'_>| {
        let unproved = runs.never(|tick| tick.started("Jbo")).unwrap_err();
        assert!(unproved.counterexample().is_none());
        unproved.to_string()
    };
    assert_eq!(error(runs()), "the tree has no node named `Jbo`: the nearest is `Job`");
    assert!(error(runs().assume("aks", &[Success])).ends_with("the nearest is `ask`"));
    assert_eq!(error(runs().assume("ask", &[])), "`cond(ask)` cannot answer any of []");
    assert!(error(runs().assume("both", &[Success])).contains("which is not a leaf"));
    assert!(
        error(runs().assume("ask", &[Success]).assume("ask", &[Failure])).contains("no answer")
    );
    assert!(error(runs().control("Job", TakeTurns(0))).ends_with("which is not a `custom`"));
}

#[test]
fn halts_are_tried_only_when_allowed() {
    let tree = bt!(for World: memory_sequence<once<act(work)>, end: running>);
    let is_bad = |tick: &Tick| tick.started("end") && tick.answer("work").is_none();
    assert_eq!(ticks_until(&Runs::new(tree.shape()), is_bad), None);
    assert_eq!(ticks_until(&Runs::new(tree.shape()).allow_halts(), is_bad), Some(2));
}

#[test]
fn a_custom_node_does_anything_until_its_control_is_supplied() {
    let tree = bt!(for World: custom<TakeTurns, act(work), end: task(Job)>);
    let (runs, both) =
        (Runs::new(tree.shape()), |it: &Tick| it.started("work") && it.started("end"));
    assert_eq!(ticks_until(&runs, both), Some(1));
    assert!(runs.max_leaf_calls().unwrap_err().to_string().contains("any number of times"));
    let runs = runs.control("TakeTurns", TakeTurns::default());
    assert_eq!(ticks_until(&runs, both), None);
    assert_eq!(ticks_until(&runs, |tick| tick.started("end")), Some(2));
    assert_eq!(runs.max_leaf_calls().unwrap(), 1);
}

#[test]
fn a_branch_can_be_tested_alone() {
    let tree = bt!(for World: selector<cond(ask), random<weight<0, lap: running>, end: running>>);
    let branch = tree.shape().children().last().unwrap();
    assert_eq!(ticks_until_end(branch), Some(1));
    assert_eq!(Runs::new(branch).unreachable_nodes().unwrap()[0].label(), Some("lap"));
}

#[test]
fn a_search_past_its_limit_gives_up() {
    let tree = bt!(for World: sequence<repeat<1_000_000_000, success>, end: running>);
    let runs = Runs::new(tree.shape()).max_states(500);
    let unproved = runs.never(|tick| tick.is_running("end")).unwrap_err();
    assert!(unproved.counterexample().is_none());
    assert!(unproved.to_string().starts_with("the search gave up at its limit of 500 states"));
    assert!(runs.unreachable_nodes().is_err() && runs.max_leaf_calls().is_err());
}

/// Each check doubles the ways through a tick, in the root's lane or in that of a `race`.
#[test]
fn ticks_that_differ_only_in_what_was_not_asked_are_tried_once() {
    for is_in_race in [false, true] {
        let check = |index| {
            let (is_fine, mend) = (build::cond(ask), build::act(work));
            build::selector([
                is_fine.label(format!("is_fine_{index}")),
                mend.label(format!("mend_{index}")),
            ])
        };
        let list = build::sequence((0..30).map(check));
        let tree = DynTree::new(if is_in_race { build::race([list]) } else { list }).unwrap();
        let runs = Runs::new(tree.shape());
        let is_needless =
            |it: &Tick| it.is_running("mend_20") && it.answer("is_fine_20") != Some(Failure);
        assert_eq!(ticks_until(&runs, is_needless), None);
        assert_eq!(runs.max_leaf_calls().unwrap(), 60);
        let unproved = runs.never(|tick| tick.started("mend_15") && tick.status() == Success);
        let run = unproved.unwrap_err().to_string();
        assert!(run.contains("..., mend_15 succeeds, ...") && run.len() < 400, "{run}");
    }
}
