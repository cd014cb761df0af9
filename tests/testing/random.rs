//! The search against generated code, which shares no logic with the interpreter under it.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};

use bt_runtime::Status;
use bt_runtime::inspect::{Kind, Node, Observer};
use bt_runtime::testing::{Counterexample, Runs, Tick};

use crate::trees::{exact_trees, open_trees};
use crate::world::{AnyTree, World};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Event {
    Start,
    Enter,
    Result(Status),
    Halt,
}

#[derive(Clone, Default)]
struct Events {
    heard: Vec<(usize, Event)>,
    running: HashSet<usize>,
}

impl Observer for Events {
    fn enter(&mut self, node: Node<'_>) {
        self.heard.push((node.index(), Event::Enter));
        if !self.running.contains(&node.index()) {
            self.heard.push((node.index(), Event::Start));
        }
    }

    fn result(&mut self, node: Node<'_>, status: Status) {
        self.heard.push((node.index(), Event::Result(status)));
        self.running.remove(&node.index());
        self.running.extend((status == Status::Running).then_some(node.index()));
    }

    fn halt(&mut self, node: Node<'_>) {
        self.heard.push((node.index(), Event::Halt));
        self.running.remove(&node.index());
    }
}

/// A label, and which of the four things that a `Tick` tells is asked of it.
type Question<'a> = (&'a str, u8);

fn number(answer: Option<Status>) -> u8 {
    answer.map_or(0, |status| status as u8 + 1)
}

fn ask_model(tick: &Tick, questions: &[Question<'_>]) -> Vec<u8> {
    let ask = |&(name, sort): &Question<'_>| match sort {
        0 => number(tick.answer(name)),
        1 => tick.is_running(name).into(),
        2 => tick.halted(name).into(),
        _ => tick.started(name).into(),
    };
    questions.iter().map(ask).collect()
}

fn ask_real(root: Node<'_>, events: &Events, questions: &[Question<'_>]) -> Vec<u8> {
    let ask = |&(name, sort): &Question<'_>| {
        let named: Vec<_> =
            root.walk().filter(|it| it.label() == Some(name)).map(Node::index).collect();
        let mut own = events.heard.iter().filter(|it| named.contains(&it.0)).map(|it| it.1);
        let result = |event| if let Event::Result(status) = event { Some(status) } else { None };
        match sort {
            0 => number(own.rev().find_map(result)),
            1 => named.iter().any(|it| events.running.contains(it)).into(),
            2 => own.any(|it| it == Event::Halt).into(),
            _ => own.any(|it| it == Event::Start).into(),
        }
    };
    questions.iter().map(ask).collect()
}

fn some_questions<'a>(root: Node<'a>, rng: &mut fastrand::Rng, count: usize) -> Vec<Question<'a>> {
    let labels: Vec<_> = root.walk().filter_map(Node::label).collect();
    let question = |_| {
        let label = labels[rng.usize(..labels.len())];
        // An observer hears a protected child once more after it has ended, which is no start.
        let mut below = root.walk().filter(|it| it.label() == Some(label)).flat_map(Node::walk);
        (label, rng.u8(..if below.any(|it| it.kind() == Kind::Uninterruptible) { 3 } else { 4 }))
    };
    (0..count).map(question).collect()
}

/// The answers to the questions in each tick of a real run, and how many leaves answered in it.
fn real_run(
    tree: &dyn AnyTree,
    questions: &[Question<'_>],
    (seed, halts): (u64, bool),
    entered: &mut HashSet<usize>,
) -> Vec<(Vec<u8>, usize)> {
    let (mut copy, mut events, root) = (tree.copy(), Events::default(), tree.shape());
    let mut rng = fastrand::Rng::with_seed(seed);
    let world = &mut World { chance: Some(RefCell::new(rng.fork())), ..World::default() };
    let is_leaf = |it: &Node<'_>| matches!(it.kind(), Kind::Cond | Kind::Act | Kind::Task);
    let leaves: Vec<_> = root.walk().filter(is_leaf).map(Node::index).collect();
    let tick = |_| {
        events.heard.clear();
        if halts && rng.u8(..5) == 0 {
            copy.halt_observed(world, &mut events);
        }
        copy.tick_observed(world, &mut events);
        let entries = events.heard.iter().filter(|it| it.1 == Event::Enter).map(|it| it.0);
        entered.extend(entries.clone());
        (ask_real(root, &events, questions), entries.filter(|it| leaves.contains(it)).count())
    };
    (0..12).map(tick).collect()
}

#[test]
fn the_search_finds_every_real_pair_of_ticks_in_a_row() {
    let mut rng = fastrand::Rng::with_seed(1);
    for (index, tree) in exact_trees().iter().chain(&open_trees()).enumerate() {
        for (count, halts) in [(2, false), (3, true), (4, false)] {
            let (root, found) = (tree.shape(), RefCell::new(HashSet::new()));
            let questions = some_questions(root, &mut rng, count);
            let runs = if halts { Runs::new(root).allow_halts() } else { Runs::new(root) };
            let note = |last: &mut Vec<u8>, tick: &Tick| {
                let answers = ask_model(tick, &questions);
                found.borrow_mut().insert((last.clone(), answers.clone()));
                *last = answers[..1].to_vec();
                false
            };
            runs.never_with(Vec::new(), note).unwrap();
            let (most, mut entered) = (runs.max_leaf_calls().ok(), HashSet::new());
            assert!(most.is_some() || root.walk().any(|it| it.kind() == Kind::Custom));
            for seed in 0..20 {
                let mut last = Vec::new();
                for (answers, calls) in real_run(&**tree, &questions, (seed, halts), &mut entered) {
                    let pair = (std::mem::replace(&mut last, answers[..1].to_vec()), answers);
                    assert!(found.borrow().contains(&pair), "tree {index}: {questions:?} {pair:?}");
                    assert!(most.is_none_or(|most| calls <= most), "tree {index}");
                }
            }
            for node in runs.unreachable_nodes().unwrap() {
                assert!(!entered.contains(&node.index()), "tree {index}: {node:?}");
            }
        }
    }
}

/// Makes the real tree's next tick go as `wanted`, by trying clocks and draws in order.
fn replay_tick(
    tree: &mut Box<dyn AnyTree>,
    events: &mut Events,
    wanted: &[(usize, Event)],
) -> bool {
    let is_leaf = |it: &Node<'_>| matches!(it.kind(), Kind::Cond | Kind::Act | Kind::Task);
    let leaves: Vec<_> = tree.shape().walk().filter(is_leaf).map(Node::index).collect();
    let answers = wanted.iter().filter(|it| leaves.contains(&it.0));
    let answers =
        answers.filter_map(|it| if let Event::Result(it) = it.1 { Some(it) } else { None });
    let mut plan = Vec::new();
    loop {
        let (mut copy, mut heard) = (tree.copy(), Events { heard: Vec::new(), ..events.clone() });
        let mut world =
            World { answers: RefCell::new(answers.clone().collect()), plan, ..World::default() };
        copy.tick_observed(&mut world, &mut heard);
        if heard.heard == wanted {
            (*tree, *events) = (copy, heard);
            return true;
        }
        let ways = world.ways.into_inner();
        plan = world.plan;
        plan.resize(ways.len(), 0);
        let Some(last) = plan.iter().zip(ways).rposition(|(taken, ways)| taken + 1 < ways) else {
            return false;
        };
        plan.truncate(last + 1);
        plan[last] += 1;
    }
}

fn replay(tree: &dyn AnyTree, run: &Counterexample) -> Option<Events> {
    let (mut wanted, mut events, mut tree) = (Events::default(), Events::default(), tree.copy());
    run.replay(&mut wanted);
    let mut ticks = wanted.heard.split_inclusive(|it| matches!(it, (0, Event::Result(_))));
    assert_eq!(ticks.clone().count(), run.ticks());
    ticks.all(|tick| replay_tick(&mut tree, &mut events, tick)).then_some(events)
}

#[test]
fn each_counterexample_replays_on_the_real_tree_and_no_real_run_is_shorter() {
    let (mut rng, mut longest) = (fastrand::Rng::with_seed(2), 0);
    let trees = exact_trees();
    for (index, tree) in trees.iter().enumerate().cycle().take(4 * trees.len()) {
        let (root, all) = (tree.shape(), RefCell::new(HashSet::new()));
        let (runs, questions) = (Runs::new(root), some_questions(root, &mut rng, 5));
        let note = |tick: &Tick| {
            all.borrow_mut().insert(ask_model(tick, &questions));
            false
        };
        runs.never(note).unwrap();
        let mut shortest = HashMap::new();
        for answers in all.into_inner() {
            let unproved = runs.never(|tick| ask_model(tick, &questions) == answers).unwrap_err();
            let run = unproved.counterexample().unwrap();
            let events = replay(&**tree, run).unwrap_or_else(|| panic!("tree {index}:\n{run}"));
            assert_eq!(ask_real(root, &events, &questions), answers, "tree {index}:\n{run}");
            assert!(run.to_html().contains("\"parts\""));
            longest = longest.max(run.ticks());
            shortest.insert(answers, run.ticks());
        }
        for seed in 0..20 {
            let run = real_run(&**tree, &questions, (seed, false), &mut HashSet::new());
            for (ticks, (answers, _)) in (1..).zip(run) {
                assert!(shortest[&answers] <= ticks, "tree {index}: {questions:?} {answers:?}");
            }
        }
    }
    assert!(longest >= 3);
}

#[test]
fn the_trees_have_every_kind_of_node() {
    let trees: Vec<_> = exact_trees().into_iter().chain(open_trees()).collect();
    let kinds: HashSet<_> = trees.iter().flat_map(|it| it.shape().walk().map(Node::kind)).collect();
    // Only a runner can tick a future, so `proofs.rs` has those.
    for kind in Kind::ALL.iter().filter(|&&kind| kind != Kind::Future) {
        assert!(kinds.contains(kind), "no tree has a `{kind}`");
    }
}
