//! Trees that cover every node between them. The leaves of one tree have different numbers.

use bt_runtime::bt;

use super::{Carry, Job, World, a, c, show};

// A call each, or they would be written into each other.
bt!(
    #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
    pub type Errand: Tree<World> =
        sequence<cond(c(900)), memory_sequence<task(Job<901>), retry<2, act(a(902))>>>;
);

bt!(
    #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
    pub type Remembers: Tree<World> =
        selector<cooldown<3ms, task(Job<910>)>, once<act(a(911))>, timeout<2ms, task(Job<912>)>>;
);

bt!(
    #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
    pub type Nested: Tree<World> = invert<race<inner: subtree(Remembers), subtree(Errand)>>;
);

bt!(
    // Several levels of guests, with timers and counters of their own.
    #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
    pub type Tower: Tree<World> =
        memory_selector<retry<2, cond(c(920))>, timeout<4ms, retry<2, subtree(Storey)>>>;
);

bt!(
    #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
    pub type Storey: Tree<World> = repeat<2, subtree(Nested)>;
);

bt!(
    #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
    pub type Haul: Tree<World, load = &u32, pile = &mut u32> =
        resume_sequence<act(show(930), &pile), task(Carry<931>, &load, &mut pile)>;
);

bt!(
    #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
    pub type Ritual: Tree<World> = resume_sequence<act(a(940)), uninterruptible<task(Job<941>)>>;
);

/// Calls `$each! { name: tree }` for each tree. The caller imports `scripted::*` and `Duration`.
///
/// Some of them raise the macro's warnings, since they restart tasks on purpose.
macro_rules! for_each_tree {
    ($each:ident) => {
        $each! { lone_task: task(Job<0>) }
        $each! { guard: selector<
            attack: sequence<cond(c(0)), task(Job<1>)>,
            chase: sequence<cond(c(2)), act(a(3))>,
            patrol: task(Job, job(4)),
        > }
        $each! { restarts: sequence<
            selector<cond(c(0)), task(Job<1>), act(a(2))>,
            task(Job<3>),
            selector<act(a(4)), sequence<act(a(5)), task(Job<6>)>>,
        > }
        $each! { memory: memory_sequence<
            act(a(0)),
            memory_selector<
                sequence<cond(c(1)), task(Job<2>)>,
                memory_sequence<cond(c(3)), task(Job<4>), act(a(5))>,
                task(Job<6>),
            >,
            task(Job<7>),
        > }
        $each! { preempted_memory: selector<
            memory_sequence<cond(c(0)), act(a(1)), task(Job<2>)>,
            memory_selector<act(a(3)), invert<memory_sequence<task(Job<4>), act(a(5))>>>,
            running,
        > }
        // Long enough to resume through a jump table, which has rows for its neighbours too.
        $each! { long_memory: selector<
            sequence<cond(c(0)), task(Job<1>)>,
            memory_sequence<act(a(2)), task(Job<3>), act(a(4)), act(a(5)), task(Job<6>)>,
            task(Job<7>),
        > }
        $each! { constants: memory_selector<
            sequence<cond(c(0)), success, force_failure<act(a(1))>>,
            sequence<cond(c(2)), running>,
            sequence<force_success<task(Job<3>)>, invert<cond(c(4))>, failure>,
            invert<invert<force_success<invert<act(a(5))>>>>,
        > }
        $each! { rounds: selector<
            repeat<3, retry<2, task(Job<0>)>>,
            retry<from(count::<0>), repeat<from(count::<1>), act(a(1))>>,
            sequence<cond(c(2)), retry<{ 1 + 1 }, cond(c(3))>, repeat<1, act(a(4))>>,
        > }
        $each! { endless_rounds: sequence<
            repeat<{ 0 }, failure>,
            selector<repeat<act(a(0))>, retry<memory_sequence<cond(c(1)), task(Job<2>)>>>,
        > }
        $each! { timers: selector<
            sequence<cond(c(0)), timeout<3ms, memory_sequence<wait<1ms>, task(Job<1>)>>>,
            timeout<from(span::<0>), timeout<{ Duration::from_nanos(2_000_001) }, act(a(2))>>,
            wait<from(span::<1>)>,
        > }
        $each! { remembering: selector<
            cooldown<4ms, task(Job<0>)>,
            sequence<once<task(Job<1>)>, cooldown<from(span::<2>), retry<2, act(a(2))>>>,
            once<cooldown<0.002s, cond(c(3))>>,
            task(Job<4>),
        > }
        $each! { parallels: selector<
            parallel<cond(c(0)), task(Job<1>), act(a(2))>,
            parallel<2, task(Job<3>), repeat<2, act(a(4))>, timeout<2ms, task(Job<5>)>>,
            parallel<{ 2 - 1 }, act(a(6)), once<task(Job<7>)>>,
            task(Job<8>),
        > }
        $each! { races: memory_sequence<
            race<task(Job<0>), wait<3ms>, act(a(1))>,
            selector<race<act(a(2)), parallel<task(Job<3>), race<task(Job<4>)>>>, task(Job<5>)>,
        > }
        $each! { branches: selector<
            if_else<near: cond(c(0)), task(Job<1>), if_else<cond(c(2)), act(a(3)), task(Job<4>)>>,
            switch<
                from(count::<0>),
                case<0, failure>,
                case<1 | 2, memory_sequence<task(Job<5>), act(a(6))>>,
                case<_, retry<2, task(Job<7>)>>,
            >,
            task(Job<8>),
        > }
        $each! { scores: selector<
            utility<score<from(worth::<0>), task(Job<0>)>, score<from(worth::<1>), act(a(1))>>,
            utility<
                score<from(worth::<2>), parallel<task(Job<2>), act(a(3))>>,
                score<0.0, task(Job<4>)>,
                score<from(worth::<3>), utility<score<{ 0.5 + 0.5 }, wait<2ms>>>>,
            >,
        > }
        $each! { lotteries: selector<
            random<weight<from(share::<0>), task(Job<0>)>, weight<from(share::<1>), act(a(1))>>,
            random<task(Job<2>), weight<3, repeat<2, act(a(3))>>, weight<{ 1 + 1 }, cond(c(4))>>,
        > }
        $each! { pipeline: selector<
            custom<Pipeline, act(a(0)), cooldown<2ms, task(Job<1>)>, retry<2, task(Job<2>)>>,
            task(Job<3>),
        > }
        $each! { juggling: selector<
            sequence<cond(c(0)), custom<Juggler, task(Job<1>), once<task(Job<2>)>>>,
            custom<
                Juggler,
                selector<act(a(3)), timeout<2ms, task(Job<4>)>>,
                custom<Juggler, repeat<3, act(a(5))>>,
                subtree(Remembers),
            >,
        > }
        $each! { tall_subtrees: selector<sequence<cond(c(0)), subtree(Tower)>, subtree(Tower)> }
        $each! { subtrees: selector<
            first: subtree(Errand),
            sequence<cond(c(0)), repeat<2, subtree(Remembers)>>,
            memory_sequence<act(a(1)), subtree(Nested)>,
            task(Job<2>),
        > }
        $each! { variables: selector<
            with_some<spot: u32, from(maybe::<0>), finally<
                with<pile: u32, memory_sequence<task(Carry<0>, &spot, &mut pile), repeat<&pile, act(a(1))>>>,
                act(tidy(2), &spot),
            >>,
            for_each<load: u32, from(item::<1>), with<pile: u32, from(count::<2>), selector<
                sequence<cond(c(3)), subtree(Haul, &load, &mut pile)>,
                act(bump(4), &mut pile),
            >>>,
            subtree(Haul, 2, from(count::<3>)),
        > }
        $each! { staged_lanes: selector<
            with<pile: u32, parallel<selector<act(a(0)), task(Job<1>)>, act(bump(2), &mut pile)>>,
            task(Job<3>),
        > }
        $each! { interruptions: selector<
            sequence<cond(c(0)), limit<2, task(Job<1>)>>,
            interruptible<timeout<between<1ms, from(span::<0>)>, selector<act(a(2)), subtree(Ritual)>>>,
            if_else<cond(c(3)), uninterruptible<act(a(4))>, fresh<resume_sequence<once<act(a(5))>, task(Job<6>)>>>,
            custom<control(Juggler, juggler, 7), act(a(7))>,
        > }
        $each! { by_score: selector<
            utility_selector<
                score<from(worth::<0>), sequence<cond(c(0)), task(Job<1>)>>,
                score<from(worth::<1>), selector<act(a(2)), subtree(Ritual)>>,
                score<from(worth::<2>), with<pile: u32, parallel<act(bump(3), &mut pile), uninterruptible<task(Job<4>)>>>>,
            >,
            utility_selector<score<0.0, wait<2ms>>, score<from(worth::<3>), invert<act(a(5))>>>,
        > }
        $each! { resuming: selector<
            with_latest<spot: u32, from(maybe::<0>), resume_repeat<2, selector<
                sequence<cond(c(0)), subtree(Haul, &spot, 1)>,
                uninterruptible<act(show(1), &spot)>,
            >>>,
            resume_for_each<load: u32, from(item::<1>), resume_sequence<act(show(2), &load), task(Job<3>)>>,
            with_latest<_spot: u32, from(maybe::<2>), resume_repeat<from(count::<3>), task(Job<4>)>>,
        > }
        $each! { choices: invert<random_selector<
            weight<2, memory_if_else<cond(c(0)), task(Job<1>), wait<between<1ms, 3ms>>>>,
            memory_switch<from(count::<0>), case<0 | 1, act(a(2))>, case<_, cooldown<between<1ms, 4ms>, task(Job<3>)>>>,
            weight<from(share::<1>), random_sequence<
                memory_utility<score<from(worth::<2>), task(Job<4>)>, score<0.0, act(a(5))>>,
                limit<from(count::<3>), act(a(6))>,
            >>,
        >> }
    };
}

/// The same for trees that the generator must split: over 255 leaves that can run, or 100 levels.
macro_rules! for_each_large_tree {
    ($each:ident) => {
        large_trees!($each [0 1 2 3 4 5 6 7 8 9 10 11 12 13 14] [0 1 2 3 4 5]);
    };
}

macro_rules! large_trees {
    ($each:ident [$($row:tt)*] $columns:tt) => {
        large_trees!(@grids $each $([$row $columns])*);
        large_trees!(@deep $each [$($row)*] task(Job<999>));
    };
    (@grids $each:ident $([$row:tt [$($column:tt)*]])*) => {
        $each! { wide: memory_sequence<$($(
            act(a(1000 + 10 * $row + $column)),
            task(Job, job(2000 + 10 * $row + $column)),
            timeout<2ms, retry<2, act(a(3000 + 10 * $row + $column))>>,
        )*)*> }
        $each! { bushy: selector<$(
            sequence<cond(|world| world.turn(15) == $row), memory_sequence<$(
                selector<
                    task(Job, job(1000 + 10 * $row + $column)),
                    repeat<2, act(a(2000 + 10 * $row + $column))>,
                    wait<1ms>,
                >,
            )*>>,
        )*> }
        // The large region is a lane, and holds lanes and subtrees.
        $each! { crowded: parallel<force_success<act(a(0))>, selector<$(
            sequence<cond(|world| world.turn(15) == $row), memory_sequence<
                force_success<race<task(Job, job(100 + $row)), wait<2ms>>>,
                force_success<subtree(Errand)>,
                $(
                    act(a(1000 + 10 * $row + $column)),
                    act(a(2000 + 10 * $row + $column)),
                    act(a(3000 + 10 * $row + $column)),
                )*
            >>,
        )*>> }
    };
    (@deep $each:ident [$level:tt $($levels:tt)*] $($inner:tt)*) => {
        large_trees!(@deep $each [$($levels)*] selector<
            sequence<cond(c(100 + $level)), invert<task(Job, job(200 + $level))>>,
            timeout<40ms, retry<2, memory_sequence<
                force_success<act(a(300 + $level))>,
                invert<memory_selector<
                    force_failure<task(Job, job(400 + $level))>,
                    invert<$($inner)*>,
                >>,
            >>>,
        >);
    };
    (@deep $each:ident [] $($tree:tt)*) => {
        $each! { deep: $($tree)* }
    };
}
