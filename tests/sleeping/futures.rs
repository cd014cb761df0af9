//! `future` leaves under the runner.

use std::pin::pin;
use std::sync::Arc;
use std::task::Poll::{Pending, Ready};
use std::time::Duration;

use bt_runtime::Status::{Failure, Running, Success};
use bt_runtime::inspect::{Inspect, Node, Observer};
use bt_runtime::{Runner, bt_dyn, prelude::*};

use crate::executor::{Executor, STEP, World, never, short_sleep};

#[derive(Default)]
struct Siren;

impl Task<World> for Siren {
    fn start(&mut self, world: &mut World) {
        world.say("start siren");
    }

    fn tick(&mut self, _: &mut World) -> Status {
        Running
    }

    fn halt(&mut self, world: &mut World) {
        world.say("halt siren");
    }

    fn next_tick_due(&self, _: &World) -> bt_runtime::NextTick {
        bt_runtime::NextTick::OnEvent
    }
}

bt!(
    #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
    type Ask: Tree<World, name = &String> = future(World::request, &name);

    type Guarded: Tree<World> = selector<
        sequence<cond(|world| world.is_alarmed.get()), task(Siren)>,
        parallel<subtree(Ask, from(|_| "left".into())), subtree(Ask, from(|_| "right".into()))>,
    >;
);

#[test]
fn a_displaced_future_is_dropped_before_the_next_task_starts() {
    let (world, executor, mut tree) =
        (World::default(), Arc::<Executor>::default(), Guarded::new());
    let mut ctx = world.clone();
    let mut run = Box::pin(Runner::new(&mut tree, &mut ctx, STEP, short_sleep).run());
    assert_eq!(executor.settle(run.as_mut()), Pending);
    assert_eq!(world.said(), "make left, make right");

    world.is_alarmed.set(true);
    assert_eq!(executor.settle(run.as_mut()), Pending);
    assert_eq!(world.said(), "drop left, drop right, start siren");
    drop(run);
    assert_eq!((world.said(), tree.running().to_string()), ("halt siren".into(), String::new()));
}

#[test]
fn dropping_the_runner_halts_what_runs_in_order_and_is_observed() {
    struct Halts(Vec<String>);

    impl Observer for Halts {
        fn halt(&mut self, node: Node<'_>) {
            self.0.push(node.to_string());
        }
    }

    let (mut world, mut halts, name) = (World::default(), Halts(Vec::new()), String::from("call"));
    let mut tree = bt!(for World: race<future(move |world| world.request(&name)), task(Siren)>);
    for _ in 0..2 {
        let runner = Runner::new(&mut tree, &mut world, STEP, short_sleep).observer(&mut halts);
        assert_eq!(Arc::<Executor>::default().settle(pin!(runner.run())), Pending);
        assert_eq!(world.said(), "make call, start siren, drop call, halt siren");
    }
    assert_eq!(halts.0[..3], ["future(move |world| world.request(&name))", "task(Siren)", "race"]);
}

#[test]
fn the_output_is_any_result_of_an_act() {
    fn result(tree: &mut impl bt_runtime::Runnable<World>) -> std::task::Poll<Status> {
        let mut world = World::default();
        Arc::<Executor>::default()
            .settle(pin!(Runner::new(tree, &mut world, STEP, short_sleep).run()))
    }

    assert_eq!(result(&mut bt!(for World: future(|_| async {}))), Ready(Success));
    assert_eq!(result(&mut bt!(for World: future(|_| async { false }))), Ready(Failure));
    assert_eq!(result(&mut bt!(for World: future(|_| async { None::<Status> }))), Ready(Failure));
    assert_eq!(result(&mut bt_dyn!(for World: repeat<3, success>)), Ready(Success));

    // After Running, the function is called again.
    let mut answers = [Running, Running, Failure].into_iter();
    let mut again = bt!(for World: with<unit: u8, 1, future(move |_, _| std::future::ready(answers.next()), &unit)>);
    assert_eq!(result(&mut again), Ready(Failure));
}

#[test]
fn a_spurious_wake_up_ticks_nothing_unless_a_future_runs() {
    let (world, executor) = (World::default(), Arc::<Executor>::default());
    let (mut tree, mut ctx) = (
        bt!(for World: sequence<cond(|world| { world.say("ask"); true }), running>),
        world.clone(),
    );
    let mut run = pin!(Runner::new(&mut tree, &mut ctx, STEP, short_sleep).run());
    for expected in ["ask, ask", "", ""] {
        assert_eq!(executor.settle(run.as_mut()), Pending);
        assert_eq!(world.said(), expected);
    }
}

#[test]
fn futures_need_no_heap() {
    struct Bare;

    impl bt_runtime::Clock for Bare {
        fn now_micros(&self) -> u64 {
            0
        }
    }

    #[allow(clippy::unused_async)] // It stands for any `async fn`.
    async fn is_even(number: u32) -> bool {
        number % 2 == 0
    }

    bt!(
        type Four: Tree<Bare> = memory_sequence<
            future(|_| is_even(2)),
            future(|_| is_even(4)),
            future(|_| is_even(6)),
            future(|_| is_even(8)),
        >;
        type Sixteen: Tree<Bare> = parallel<subtree(Four), subtree(Four), subtree(Four), subtree(Four)>;
    );

    fn sendable<F: Send>(future: F) -> F {
        future
    }

    let (executor, mut tree, mut bare) = (Arc::<Executor>::default(), Sixteen::new(), Bare);
    let counted = allocation_counter::measure(|| {
        let run = sendable(Runner::new(&mut tree, &mut bare, STEP, short_sleep).run());
        assert_eq!(executor.settle(pin!(run)), Ready(Success));
    });
    assert_eq!(counted.count_total, 0);
}

#[test]
fn a_future_does_not_set_the_pace_of_a_busy_tree() {
    let (world, executor) = (World::default(), Arc::<Executor>::default());
    let mut tree =
        bt!(for World: parallel<future(|_| never(STEP)), repeat<act(|world| world.say("step"))>>);
    let mut ctx = world.clone();
    let mut run = pin!(Runner::new(&mut tree, &mut ctx, STEP, never).run());
    for expected in ["step", "", ""] {
        assert_eq!(executor.settle(run.as_mut()), Pending);
        assert_eq!(world.said(), expected);
    }
}

#[test]
fn a_sleep_is_what_is_left_of_the_step_or_the_timer_and_at_most_the_limit() {
    struct Slow(u64);

    impl bt_runtime::Clock for Slow {
        fn now_micros(&self) -> u64 {
            self.0
        }
    }

    let sleeps = |max_sleep: u64| {
        let mut tree = bt!(for Slow: memory_sequence<act(|slow| slow.0 += 3000), wait<1s>>);
        let (mut all, mut slow) = (Vec::new(), Slow(0));
        let sleep = |duration: Duration| {
            all.push(duration.as_millis());
            short_sleep(duration)
        };
        let runner = Runner::new(&mut tree, &mut slow, STEP, sleep)
            .max_sleep(Duration::from_millis(max_sleep));
        assert_eq!(Arc::<Executor>::default().settle(pin!(runner.run())), Pending);
        all
    };
    assert_eq!((sleeps(5000), sleeps(400)), (vec![7, 1000], vec![7, 400]));
}

#[test]
fn subtrees_without_futures_do_not_count_towards_the_recursion_limit() {
    macro_rules! levels {
        ($inner:ident) => {};
        ($inner:ident $outer:ident $($rest:ident)*) => {
            bt!(type $outer: Tree<World> = sequence<subtree($inner), subtree($inner)>;);
            levels!($outer $($rest)*);
        };
    }
    bt!(
        type L0: Tree<World> = success;
        type Host: Tree<World> = memory_sequence<subtree(L7), subtree(Guarded), subtree(L7)>;
    );
    levels!(L0 L1 L2 L3 L4 L5 L6 L7);

    let (world, mut tree) = (World::default(), Host::new());
    let mut ctx = world.clone();
    let run = pin!(Runner::new(&mut tree, &mut ctx, STEP, short_sleep).run());
    assert_eq!(Arc::<Executor>::default().settle(run), Pending);
    assert_eq!(world.said(), "make left, make right");
}

fn ask(world: &World, name: &str) -> impl Future<Output = Option<String>> + use<> {
    let (request, answer) = (world.request(name), name.strip_prefix("ask ").map(String::from));
    async move {
        request.await;
        answer
    }
}

bt!(
    #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
    type Relay: Tree<World, question = &String> =
        with_some<answer: String, future(ask, &question), subtree(Ask, &answer)>;

    #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
    type Relays: Tree<World> = selector<
        sequence<cond(|world| world.is_alarmed.get()), running>,
        subtree(Relay, from(|_| "nobody".into())),
    >;
);

#[test]
fn an_awaited_value_becomes_the_variable_in_the_same_tick() {
    let (world, executor) = (World::default(), Arc::<Executor>::default());
    let mut tree = bt!(for World: with<
        question: String,
        future(|_| async { String::from("ask Ada") }),
        memory_sequence<subtree(Relay, &question), task(Siren)>,
    >);
    let mut ctx = world.clone();
    let mut run = pin!(Runner::new(&mut tree, &mut ctx, STEP, short_sleep).run());
    for expected in ["make ask Ada", "drop ask Ada, make Ada", "drop Ada, start siren"] {
        assert_eq!((executor.settle(run.as_mut()), world.said()), (Pending, expected.into()));
        world.signal.set();
    }
}

#[test]
fn a_value_that_is_awaited_can_be_halted_saved_or_none() {
    struct Heard<'a>(&'a mut Vec<String>);

    impl Observer for Heard<'_> {
        fn result(&mut self, node: Node<'_>, status: Status) {
            self.0
                .extend(node.parameter().filter(|it| it.contains(':')).map(|_| status.to_string()));
        }

        fn halt(&mut self, node: Node<'_>) {
            self.0.extend(node.parameter().filter(|it| it.contains(':')).map(|_| "halt".into()));
        }
    }

    let (world, executor, mut heard) = (World::default(), Arc::<Executor>::default(), Vec::new());
    let (mut tree, mut ctx) = (Relays::new(), world.clone());
    let runner = Runner::new(&mut tree, &mut ctx, STEP, short_sleep).observer(Heard(&mut heard));
    let mut run = Box::pin(runner.run());
    for (is_alarmed, expected) in [(false, "make nobody"), (true, "drop nobody")] {
        world.is_alarmed.set(is_alarmed);
        assert_eq!((executor.settle(run.as_mut()), world.said()), (Pending, expected.into()));
    }
    drop(run);
    heard.dedup();
    assert_eq!(heard, ["Running", "halt"]);

    // A runner that is forgotten halts nothing, as when the power fails.
    world.is_alarmed.set(false);
    let mut run = Box::pin(Runner::new(&mut tree, &mut ctx, STEP, short_sleep).run());
    assert_eq!(executor.settle(run.as_mut()), Pending);
    std::mem::forget(run);
    let mut loaded: Relays = serde_json::from_str(&serde_json::to_string(&tree).unwrap()).unwrap();
    assert_eq!((&loaded, loaded.running().to_string()), (&tree, "Relay > with_some".into()));

    world.signal.set();
    let mut ctx = world.clone();
    let run = pin!(Runner::new(&mut loaded, &mut ctx, STEP, short_sleep).run());
    assert_eq!(executor.settle(run), Ready(Failure));
    assert_eq!(world.said(), "make nobody, make nobody, drop nobody");
}
