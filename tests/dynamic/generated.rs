//! The stories and spellings of variables and interruptions, on trees from the macros.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use bt_runtime::Status::{Failure, Running, Success};
use bt_runtime::prelude::*;
use bt_runtime::{Children, Control, TaskWith, bt_dyn};
use serde::{Deserialize, Serialize};

use crate::world::{Job, World, alarm, ms};

type AnyTree = Box<dyn Tree<World>>;

/// The tree in the named form. Those that follow `all` come in all three forms.
macro_rules! forms {
    (all $($tree:tt)*) => {{
        let [named] = forms!($($tree)*);
        let others: [(AnyTree, World); 2] = [
            (Box::new(bt!(for World: $($tree)*)), World::default()),
            (Box::new(bt_dyn!(for World: $($tree)*)), World::default()),
        ];
        [named].into_iter().chain(others)
    }};
    ($($tree:tt)*) => {{
        bt!(type Named: Tree<World> = $($tree)*;);
        [(Box::new(Named::new()) as AnyTree, World::default())]
    }};
}

fn job(_: &World, name: &'static str, ticks: u32) -> Job {
    Job { name, ticks }
}

fn step(world: &mut World, name: &str, succeeds: bool) -> bool {
    world.note(name);
    succeeds
}

fn show(world: &mut World, value: impl std::fmt::Debug) {
    world.note(format!("{value:?}"));
}

bt!(type Flee: Tree<World> = sequence<cond(alarm), task(Job, job, "flee", 9)>;);

#[test]
fn an_errand_carries_on_with_the_step_that_an_emergency_interrupted() {
    bt!(type Errand: Tree<World> =
        resume_sequence<act(step, "one", true), task(Job, job, "two", 2), act(step, "three", true)>;);
    for (mut tree, mut world) in forms!(all selector<subtree(Flee), subtree(Errand)>) {
        world.expect(&mut *tree, Running, "one +two two");
        world.alarm = true;
        world.expect(&mut *tree, Running, "-two +flee flee");
        world.alarm = false;
        world.expect(&mut *tree, Running, "-flee +two two");
        world.expect(&mut *tree, Success, "two three");
        world.expect(&mut *tree, Running, "one +two two");
    }
}

#[test]
fn a_random_selector_ends_on_the_attack_that_works_and_tries_each_first_equally_often() {
    let [(mut tree, mut world)] = forms!(
        random_selector<act(step, "kick", false), act(step, "bite", false), act(step, "claw", true)>
    );
    let runs = [(); 3000].map(|()| (tree.tick(&mut world), world.take_log()));
    assert!(runs.iter().all(|(status, log)| *status == Success && log.ends_with("claw")));
    for name in ["kick", "bite", "claw"] {
        let first = runs.iter().filter(|(_, log)| log.starts_with(name)).count();
        assert!((900..1100).contains(&first), "{name}: {first}");
    }
}

#[test]
fn a_random_order_reaches_each_of_64_children_once() {
    fn mark<const BIT: u32>(world: &mut World) -> bool {
        world.note(format!("{BIT:02}"));
        false
    }
    macro_rules! selector {
        ($([$row:tt $($column:tt)*])*) => {
            forms!(random_selector<$($(act(mark::<{ 8 * $row + $column }>),)*)*>)
        };
    }
    let [(mut tree, mut world)] = selector!(
        [0 0 1 2 3 4 5 6 7] [1 0 1 2 3 4 5 6 7] [2 0 1 2 3 4 5 6 7] [3 0 1 2 3 4 5 6 7]
        [4 0 1 2 3 4 5 6 7] [5 0 1 2 3 4 5 6 7] [6 0 1 2 3 4 5 6 7] [7 0 1 2 3 4 5 6 7]
    );
    assert_eq!(tree.tick(&mut world), Failure);
    world.log.sort();
    assert!(world.log.iter().map(|bit| bit.parse::<u32>().unwrap()).eq(0..64));
}

#[test]
fn a_wait_between_100ms_and_1s_averages_550ms() {
    let [(mut tree, mut world)] = forms!(wait<between<100ms, 1s>>);
    for _ in 0..2000 {
        while tree.tick(&mut world) == Running {
            world.now += ms(10);
        }
    }
    assert!((ms(535)..ms(575)).contains(&(world.now / 2000)));
}

#[test]
fn between_includes_both_ends_and_never_overflows() {
    let cases = [
        (ms(2), ms(4), 0, ms(2)),
        (ms(2), ms(4), u32::MAX, ms(4)),
        (ms(4), ms(2), u32::MAX, ms(4)),
        (ms(2), Duration::MAX, 0, ms(2)),
        (ms(0), Duration::from_micros(u64::MAX), 1 << 31, Duration::from_micros(1 << 63)),
    ];
    for (low, high, draw, lasts) in cases {
        let tree = &mut bt!(for World: wait<between<from(|_| low), from(|_| high)>>);
        let world = &mut World::default();
        world.draws = vec![draw];
        world.expect(tree, Running, "");
        assert_eq!(world.draws, [0; 0]);
        world.now = lasts.saturating_sub(Duration::from_micros(1));
        world.expect(tree, Running, "");
        world.now = lasts;
        world.expect(tree, Success, "");
    }
}

/// Walks a path from its end, one stop a tick.
#[derive(Default)]
struct Follow;

impl TaskWith<World, &mut Vec<u32>> for Follow {
    fn tick(&mut self, world: &mut World, path: &mut Vec<u32>) -> Status {
        path.pop().map_or(Success, |stop| {
            show(world, stop);
            Running
        })
    }
}

#[test]
fn one_subtree_runs_twice_side_by_side_and_each_has_its_own_path() {
    bt!(type GoTo: Tree<World, goal = &u32> =
        with<path = Vec<u32>, from(|_, goal| vec![*goal, goal - 1], &goal), task(Follow, &mut path)>;);
    for (mut tree, mut world) in forms!(all parallel<subtree(GoTo, 10), subtree<GoTo, { 2 * 10 }>>)
    {
        world.expect(&mut *tree, Running, "9 19");
        world.expect(&mut *tree, Running, "10 20");
        world.expect(&mut *tree, Success, "");
    }
}

#[test]
fn a_cover_spot_is_released_once_however_its_branch_ends() {
    type Ending = fn(&mut dyn Tree<World>, &mut World);
    let is_exposed = |world: &World| world.seed == 1;
    let endings: [(Ending, &str); 5] = [
        (|_, _| {}, "hide 4"),
        (|_, world| world.seed = 1, "-hide 4"),
        (|_, world| world.alarm = true, "-hide 4 +flee flee -flee"),
        (|_, world| world.now = ms(10), "-hide 4"),
        (|tree, world| tree.reset(world), "-hide 4 +hide hide -hide 4"),
    ];
    for (end, log) in endings {
        let tree = &mut bt!(for World: selector<subtree(Flee), timeout<10ms, with<spot: u32, 4, finally<
            sequence<invert<cond(is_exposed)>, task(Job, job, "hide", 2)>,
            act(show, &spot),
        >>>>);
        let world = &mut World::default();
        world.expect(tree, Running, "+hide hide");
        end(tree, world);
        tree.tick(world);
        tree.reset(world);
        assert_eq!(world.take_log(), log);
    }
}

#[test]
fn a_clean_up_that_panics_is_not_called_again() {
    fn release(world: &mut World) {
        world.note("release");
        std::panic::resume_unwind(Box::new(()));
    }
    for is_halted in [false, true] {
        for (mut tree, mut world) in forms!(all finally<task(Job, job, "hide", 2), act(release)>) {
            world.expect(&mut *tree, Running, "+hide hide");
            let end = || {
                if is_halted { tree.halt(&mut world) } else { _ = tree.tick(&mut world) }
            };
            assert!(catch_unwind(AssertUnwindSafe(end)).is_err());
            tree.reset(&mut world);
            assert_eq!(world.take_log().trim_start_matches('-'), "hide release");
        }
    }
}

bt!(type Attack: Tree<World> =
    memory_sequence<uninterruptible<task(Job, job, "swing", 2)>, task(Job, job, "taunt", 9)>;);

#[test]
fn an_attack_is_not_cut_short_and_guards_are_asked_before_anything_follows_it() {
    for (mut tree, mut world) in forms!(all selector<subtree(Flee), subtree(Attack)>) {
        world.expect(&mut *tree, Running, "+swing swing");
        world.alarm = true;
        world.expect(&mut *tree, Running, "swing");
        world.expect(&mut *tree, Running, "+flee flee");
    }
}

#[test]
fn an_emergency_stop_above_an_interruptible_cuts_an_attack_short() {
    let [(mut tree, mut world)] = forms!(selector<subtree(Flee), interruptible<subtree(Attack)>>);
    world.expect(&mut *tree, Running, "+swing swing");
    world.alarm = true;
    world.expect(&mut *tree, Running, "-swing +flee flee");
}

#[test]
fn a_motor_comes_to_rest_before_the_next_action_begins() {
    let [(mut tree, mut world)] = forms!(selector<subtree(Flee), uninterruptible<selector<
        sequence<invert<cond(alarm)>, task(Job, job, "drive", 9)>,
        task(Job, job, "slow", 2),
    >>>);
    world.expect(&mut *tree, Running, "+drive drive");
    world.alarm = true;
    world.expect(&mut *tree, Running, "-drive +slow slow");
    world.expect(&mut *tree, Success, "slow");
    world.expect(&mut *tree, Running, "+flee flee");
}

#[test]
fn a_task_that_fails_at_once_restarts_a_later_one_unless_it_is_held_back() {
    bt!(
        type Try: Tree<World> = sequence<cond(|world| !world.alarm), invert<task(Job, job, "try", 1)>>;
        type Move: Tree<World> = task(Job, job, "move", 9);
    );
    let second_tick = |[(mut tree, mut world)]: [(AnyTree, World); 1], log| {
        world.expect(&mut *tree, Running, "+try try +move move");
        world.now = ms(1);
        world.expect(&mut *tree, Running, log);
    };
    second_tick(forms!(selector<subtree(Try), subtree(Move)>), "-move +try try +move move");
    second_tick(
        forms!(selector<sequence<cond(|world| world.now.is_zero()), subtree(Try)>, subtree(Move)>),
        "move",
    );
    second_tick(forms!(selector<limit<1, subtree(Try)>, subtree(Move)>), "move");
    second_tick(
        forms!(selector<force_failure<cooldown<1s, force_success<subtree(Try)>>>, subtree(Move)>),
        "move",
    );
}

#[test]
fn arguments_are_spelled_in_many_ways() {
    const MORE: u32 = 2;
    fn sum(world: &mut World, all: &[u32], more: u32) {
        show(world, all.iter().sum::<u32>() + more);
    }
    bt!(type List: Tree<World, name = &str, all: &mut [u32]> =
        act(|world, name, all| { all[0] += 1; world.note(name) }, &name, &mut all););
    for (mut tree, mut world) in forms!(all with<all = Vec<u32>, from(|_| vec![1, 2]), with<n: u32, 3, memory_sequence<
        act(sum, &all, { MORE }),
        with<sum: u32, 0, act(sum, &all, from(|_, sum| *sum, &sum))>,
        act(show, &all),
        act<sum, &all, from<{ |_, n| n * 10 }, &n>>,
        with<n: String, from(|_, n| format!("<{n}>"), &n), subtree(List, &n, &mut all)>,
        subtree<List, "list", &mut all>,
        act<{ |world, all, time, sign| show(world, (all[0], time.as_millis(), sign)) }, &all, 2ms, -1>,
        repeat<&n, act(|world| world.draws.is_empty().then_some(Success))>,
    >>>) {
        world.expect(&mut *tree, Running, "5 3 [1, 2] 33 <3> list (3, 2, -1)");
        world.expect(&mut *tree, Running, "");
        world.expect(&mut *tree, Success, "");
    }
}

#[test]
fn commas_in_a_closure_and_a_borrowed_maker_are_no_arguments() {
    let make = |world: &World| job(world, "walk", 2);
    let tree = &mut bt!(for World: sequence<
        cond(|world| [1, 2].into_iter().fold(0, |sum, n| sum + 2 * n) > world.seed),
        act(|world: &mut World| -> Option<Status> { world.draws.is_empty().then_some(Success) }),
        cond(|_| Result::<u8, ()>::Ok(1).is_ok()),
        task(Job, { &make }),
    >);
    World::default().expect(tree, Running, "+walk walk");
}

#[test]
fn a_control_is_made_at_its_first_tick_and_after_a_reset() {
    struct Pick(usize);
    impl Control<World> for Pick {
        fn tick(&mut self, children: &mut impl Children<World>, world: &mut World) -> Status {
            children.tick(self.0, world)
        }
    }
    for (mut tree, mut world) in forms!(all custom<
        control(Pick, |world, first| Pick(first + usize::from(world.alarm)), 0_usize),
        success,
        failure,
    >) {
        world.expect(&mut *tree, Success, "");
        world.alarm = true;
        world.expect(&mut *tree, Success, "");
        tree.reset(&mut world);
        world.expect(&mut *tree, Failure, "");
    }
}

#[test]
fn generic_trees_and_borrowing_contexts_have_variables() {
    struct Frame<'a>(&'a mut Vec<String>);
    trait Notes {
        fn add(&mut self, note: String);
    }
    impl Notes for Frame<'_> {
        fn add(&mut self, note: String) {
            self.0.push(note);
        }
    }
    #[derive(Clone, Default, PartialEq)]
    struct Write;
    impl<C: Notes, T: ToString> TaskWith<C, (&T, u8)> for Write {
        fn tick(&mut self, notes: &mut C, (item, mark): (&T, u8)) -> Status {
            notes.add(format!("{}{mark}", item.to_string()));
            Success
        }
    }
    bt!(
        #[derive(Clone, PartialEq)]
        type Note<T: ToString + Clone>: Tree<impl Notes, item = &T> =
            finally<task(Write, &item, 7), act(|notes, item| notes.add(item.to_string()), &item)>;
        #[derive(Clone, PartialEq)]
        type Twice<T: ToString + Clone + Default, const N: u8>: Tree<Frame<'_>> =
            with<item: T, memory_sequence<subtree(Note<T>, &item), subtree(Note<u8>, { N })>>;
    );
    let mut notes = Vec::new();
    assert_eq!(Twice::<bool, 3>::new().tick(&mut Frame(&mut notes)), Success);
    assert_eq!(notes, ["false7", "false", "37", "3"]);
}

#[test]
fn variables_of_exclusive_branches_share_storage() {
    fn poll((): &mut ()) -> Status {
        Running
    }
    bt!(
        type One: Tree<()> = with<_a: [u8; 32], running>;
        type Three: Tree<()> =
            memory_selector<with<_a: [u8; 32], act(poll)>, with<_b: [u8; 20], act(poll)>, subtree(One)>;
    );
    assert!(size_of::<One>() <= 34 && size_of::<Three>() <= size_of::<One>() + 1);
}

#[test]
fn the_deepest_nest_of_variables_is_saved_and_compared() {
    macro_rules! nest {
        ([$level:tt $($levels:tt)*] $($inner:tt)*) => {
            nest!([$($levels)*] with<n: u32, from(|_, n| n + $level, &n), $($inner)*>);
        };
        ([] $($tree:tt)*) => {
            bt!(#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
            type Deep: Tree<u32> = with<n: u32, $($tree)*>;);
        };
    }
    nest!([1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1]
        act(|seen, n| { *seen = *n; Running }, &n));
    let (mut tree, mut seen) = (Deep::new(), 0);
    tree.tick(&mut seen);
    let loaded: Deep = serde_json::from_str(&serde_json::to_string(&tree).unwrap()).unwrap();
    assert_eq!((seen, loaded), (31, tree));
}
