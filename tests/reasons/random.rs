//! Every answer about random trees, against the model.

use std::collections::HashSet;

use bt_runtime::dynamic::DynTree;
use bt_runtime::inspect::{Inspect, LastTick, Node, Observe};
use bt_runtime::replay::{Reason, Recorder};
use fastrand::Rng;
use serde_json::Value;

use crate::model::{Grounds, Model, Truth};
use crate::plan::{World, build, node, random_tree};

const TREES: u64 = 1000;
const TICKS: u64 = 20;

/// The recorder drops the first ticks, to which reasons may still go back.
const KEPT: usize = 16;

/// Calls `check` with each tree, its recorder, and the truth about each tick from 1.
fn for_each_run(trees: u64, mut check: impl FnMut(Node<'_>, &Recorder, &[Vec<Truth>])) {
    for seed in 0..trees {
        let rng = &mut Rng::with_seed(seed);
        let (plans, mut world) = (random_tree(rng), World { seed: rng.u64(..), tick: 0 });
        let (mut tree, mut model) = (build(&plans, 0), Model::new(&plans, world));
        let (mut recorder, mut truths) = (Recorder::new(tree.shape(), KEPT), vec![Vec::new()]);
        for tick in 1..=TICKS {
            if rng.u8(..20) == 0 {
                tree.halt_observed(&mut world, &mut recorder);
                model.halt(0, &Vec::new());
            }
            world.tick = tick;
            tree.tick_observed(&mut world, &mut recorder);
            truths.push(model.tick_tree(world));
        }
        check(tree.shape(), &recorder, &truths);
    }
}

fn is_true(reason: &Reason<'_>, grounds: &Grounds, truths: &[Vec<Truth>]) -> bool {
    let (decider, tick) = (reason.decider().index(), reason.decided_in());
    let answers = &truths[usize::try_from(tick).unwrap()][decider].answers;
    answers.contains(&reason.decider_status()) && grounds.contains(&(decider, tick))
}

#[test]
fn the_decider_gave_that_answer_then_and_the_outcome_rests_on_it() {
    let (mut ticked, mut left_out_by, mut earlier) = (HashSet::new(), HashSet::new(), 0);
    let mut waited = HashSet::new();
    for_each_run(TREES, |root, recorder, truths| {
        let questions = recorder.ticks().flat_map(|tick| root.walk().map(move |it| (it, tick)));
        for (node, tick) in questions {
            let all = &truths[usize::try_from(tick).unwrap()];
            let (truth, why) = (&all[node.index()], recorder.why(node, tick).unwrap());
            let case = |reason| format!("{}{node:?} in tick {tick}: {reason:?}", root.text());
            let did = (truth.answers.last().copied(), truth.was_halted);
            assert_eq!((why.status(), why.was_halted()), did, "{}", case(&why));

            let (grounds, result_grounds) = match did {
                (Some(_), false) => (&truth.ticked, Some(&truth.answered)),
                (Some(_), true) => (&truth.ticked, Some(&truth.halted)),
                (None, was_halted) => (&truth.left_out, was_halted.then_some(&truth.halted)),
            };
            assert!(is_true(&why, grounds, truths), "{}", case(&why));
            let result = recorder.why_result(node, tick);
            assert_eq!(result.is_some(), result_grounds.is_some(), "{}", case(&why));
            if let Some((result, grounds)) = result.as_ref().zip(result_grounds) {
                assert!(is_true(result, grounds, truths), "{}", case(result));
            }

            earlier += usize::from(why.decided_in() < *recorder.ticks().start());
            let parent = node.parent().filter(|it| {
                let truth = &all[it.index()];
                !truth.answers.is_empty() && !truth.was_given
            });
            waited.extend(parent.filter(|_| truth.was_given).map(Node::kind));
            match did.0 {
                Some(_) => _ = ticked.insert(node.kind().to_string()),
                None => left_out_by.extend(parent.map(Node::kind)),
            }
        }
    });
    // Only a runner can tick a `future`, which `cases` does.
    ticked.insert("future".into());
    for kind in bt_kinds::Kind::ALL {
        assert!(ticked.contains(&kind.to_string()), "no `{kind}` was ticked");
    }
    // All 18 composites that can pass over a child, and 12 decorators.
    assert_eq!(left_out_by.len(), 30, "{left_out_by:?}");
    // Every sequence and selector but `resume_sequence`, which does not go back to the child.
    assert_eq!(waited.len(), 7, "{waited:?}");
    assert!(earlier > 100, "{earlier}");
}

fn index(number: &Value) -> usize {
    number.as_u64().unwrap().try_into().unwrap()
}

fn list(list: &Value) -> impl DoubleEndedIterator<Item = &Value> {
    list.as_array().unwrap().iter()
}

#[test]
fn the_page_gets_the_same_reasons() {
    for_each_run(TREES / 20, |root, recorder, _| {
        let page = recorder.to_html();
        let (_, rest) = page.split_once(r#"type="application/json">"#).unwrap();
        let data: Value = serde_json::from_str(rest.split_once("</script>").unwrap().0).unwrap();
        let data = &data["parts"][0];
        let joined = |key: &str, pattern: usize| -> Vec<_> {
            let pieces = list(&data[key][pattern]).map(|piece| &data["pieces"][index(piece)]);
            pieces.flat_map(list).collect()
        };
        let patterns = list(&data["runs"]).flat_map(|run| vec![index(&run[0]); index(&run[1])]);
        let is_tick = |pattern| index(joined("events", pattern).last().unwrap()) != 4;
        let steps = patterns.zip(index(&data["firstStep"])..);
        let ticks: Vec<_> = steps.filter(|&(pattern, _)| is_tick(pattern)).collect();
        assert_eq!(ticks.len(), recorder.ticks().count());

        for ((pattern, step), tick) in ticks.into_iter().zip(recorder.ticks()) {
            let compare = |number: &Value, expected: Option<Reason<'_>>| {
                let Some(expected) = expected else {
                    return assert_eq!(number, -1);
                };
                let reason = &data["reasons"][index(number)];
                let decided_in = reason["tick"].as_u64().map_or(tick, |_| {
                    let changes = &data["decisions"][index(&reason["tick"])];
                    let begun = list(&changes["steps"]).filter(|it| index(it) <= step);
                    changes["values"][begun.count() - 1].as_u64().unwrap()
                });
                let text = format!("{} (tick {decided_in}", reason["text"].as_str().unwrap());
                assert!(expected.to_string().starts_with(&text), "{text}");
                assert_eq!(reason["decider"], expected.decider().index());
            };
            let (why, outcomes) = (joined("why", pattern), joined("outcomes", pattern));
            for node in root.walk() {
                compare(why[node.index()], recorder.why(node, tick));
                compare(outcomes[node.index()], recorder.why_result(node, tick));
            }
        }
    });
}

/// Two trees that differ only in text run side by side. To hear one and then the other is like a
/// reload that keeps the run.
#[test]
fn a_reload_that_keeps_the_run_changes_no_reason() {
    let words = |reason: Reason<'_>| {
        let text = reason.to_string();
        (text[..text.rfind(" (tick").unwrap()].to_owned(), reason.decided_in())
    };
    for seed in 0..TREES / 6 {
        let rng = &mut Rng::with_seed(seed);
        let (plans, seed) = (random_tree(rng), rng.u64(..));
        let mut trees = ["", "edited"].map(|arm| DynTree::new(node(&plans, 0).arm(arm)).unwrap());
        let mut steady = build(&plans, 0);
        let [mut expected, mut recorder] = [(); 2].map(|()| Recorder::new(steady.shape(), KEPT));
        for tick in 1..=TICKS {
            let (world, heard) = (&mut World { seed, tick }, rng.usize(..2));
            steady.tick_observed(world, &mut expected);
            trees[heard].tick_observed(world, &mut recorder);
            bt_runtime::Tree::tick(&mut trees[1 - heard], world);
            for (node, why) in steady.shape().walk().flat_map(|it| [(it, true), (it, false)]) {
                let ask = if why { Recorder::why } else { Recorder::why_result };
                let [told, expected] =
                    [&recorder, &expected].map(|it| ask(it, node, tick).map(words));
                assert_eq!(told, expected, "{}{node:?} in tick {tick}", steady.shape().text());
            }
        }
    }
}

#[test]
fn a_recorder_that_hears_unrelated_trees_shows_each_as_it_ran() {
    let rng = &mut Rng::with_seed(0);
    let mut trees: Vec<_> = (0..20).map(|_| build(&random_tree(rng), 0)).collect();
    let mut recorder = Recorder::new(trees[0].shape(), KEPT);
    for tick in 1..=500 {
        let tree = &mut trees[rng.usize(..20)];
        let mut last = LastTick::new(vec![0; tree.shape().walk().len()]);
        tree.tick_observed(&mut World { seed: 0, tick }, &mut (&mut recorder, &mut last));
        for node in tree.shape().walk() {
            let why = recorder.why(node, tick).unwrap();
            assert_eq!(
                (why.status(), why.was_halted()),
                (last.status(node), last.was_halted(node))
            );
        }
    }
}
