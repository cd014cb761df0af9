//! Every node, in a crate that is as unkind to generated code as a user's can be.
#![no_std]
#![no_implicit_prelude]
#![forbid(unsafe_code)]
#![deny(warnings, missing_docs, clippy::pedantic, clippy::nursery, rust_2018_idioms)]
#![deny(
    unreachable_pub,
    unnameable_types,
    unused_qualifications,
    unused_results,
    trivial_numeric_casts
)]
#![deny(missing_copy_implementations, missing_debug_implementations)]

pub use ::behave::{Status, Task, Tree, bt, bt_dyn};

/// A context with a clock and dice.
#[derive(Clone, Copy, Debug, Default)]
pub struct Robot {
    /// How many jobs have been ticked.
    pub work: u32,
    /// How many have been halted.
    pub halts: u32,
}

impl ::behave::Clock for Robot {
    fn now_micros(&self) -> u64 {
        0
    }
}

impl ::behave::Random for Robot {
    fn next_u32(&mut self) -> u32 {
        0
    }
}

/// Private, as are the control and the subtree: the public tree must not expose them.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, ::serde::Serialize, ::serde::Deserialize,
)]
struct Job;

impl Task<Robot> for Job {
    fn tick(&mut self, robot: &mut Robot) -> Status {
        robot.work += 1;
        Status::Running
    }

    fn halt(&mut self, robot: &mut Robot) {
        robot.halts += 1;
    }
}

impl ::behave::TaskWith<Robot, (&u32, ::core::time::Duration)> for Job {
    fn tick(&mut self, _: &mut Robot, _: (&u32, ::core::time::Duration)) -> Status {
        Status::Running
    }
}

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, ::serde::Serialize, ::serde::Deserialize,
)]
struct First;

impl<C> ::behave::Control<C> for First {
    fn tick(&mut self, children: &mut impl ::behave::Children<C>, ctx: &mut C) -> Status {
        children.tick(0, ctx)
    }
}

macro_rules! every_node {
    ($($macro:ident)::+ !($($before:tt)*) $($after:tt)*) => {
        $($macro)::+! { $($before)* selector<
            sequence<cond(|robot| robot.work > 100), act(|robot| robot.work = 0), success>,
            force_failure<memory_sequence<once<success>, cooldown<1s, force_success<invert<failure>>>>>,
            if_else<cond<{ |robot| robot.halts > 100 }>, running, retry<{ 2 - 1 }, failure>>,
            switch<from(|robot| robot.work), case<0..=100, failure>, case<_, wait<1.5s>>>,
            memory_selector<
                repeat<from(|robot| robot.work + 1), failure>,
                utility<score<0.5, parallel<{ 1 }, task($crate::Job), race<repeat<3, subtree($crate::Inner)>>>>>,
                random<weight<2, custom<$crate::First, timeout<2min, task($crate::Job, |_| $crate::Job)>>>, retry<running>>,
                for_each<item: ::core::primitive::u32, from(|robot, _| ::core::option::Option::Some(robot.work)), with<
                    total: ::core::primitive::u32,
                    finally<
                        resume_sequence<subtree($crate::Add, &item, &mut total), task($crate::Job, &item, 2ms), subtree($crate::Add, 1, { 1 + 1 })>,
                        act(|robot, given| robot.work = *given, &item),
                    >,
                >>,
                with_some<_unused: (), from(|_| ::core::option::Option::None), random_selector<
                    limit<2, fresh<interruptible<uninterruptible<wait<between<1ms, 1s>>>>>>,
                    memory_if_else<cond(|robot, most| robot.work > most, 3), running, custom<control($crate::First, |_| $crate::First), running>>,
                >>,
                parallel<running>,
            >,
        > $($after)* }
    };
}

bt!(
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, ::serde::Serialize, ::serde::Deserialize)]
    type Inner: Tree<Robot> = task(Job);

    /// Adds to a variable of its host, and reports the sum as work.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, ::serde::Serialize, ::serde::Deserialize)]
    pub type Add: Tree<Robot, more = &u32, sum = &mut u32> = act(
        |robot, more, sum| {
            *sum += more;
            robot.work = *sum;
        },
        &more,
        &mut sum,
    );
);

/// The user's own items have the names that generated code is likely to want.
#[allow(dead_code, non_camel_case_types, non_upper_case_globals, non_snake_case)]
pub mod crowded {
    use crate::Robot;

    struct Status;
    struct Option;
    struct Result;
    struct Some;
    struct None;
    struct Ok;
    struct Tree;
    struct Task;
    struct State;
    struct Default;
    struct Sized;
    struct u8;
    struct u16;
    struct u32;
    struct usize;
    struct bool;
    struct ctx;
    struct state;
    struct leaves;
    const home: () = ();
    static status: () = ();
    mod core {}
    mod bt_runtime {}

    every_node!(crate::bt!(
        /// Runs two jobs at once.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, ::serde::Serialize, ::serde::Deserialize)]
        pub type Everything: Tree<Robot> =
    ););

    /// Methods of the user's own collide with nothing.
    impl Everything {
        const fn tick() {}
        const fn halt() {}
        const fn shape() {}
    }

    /// The same as an expression.
    #[must_use]
    pub fn inline() -> impl crate::Tree<Robot> {
        every_node!(crate::bt!(for Robot:))
    }

    /// The same from boxed nodes.
    #[must_use]
    pub fn dynamic() -> impl crate::Tree<Robot> {
        every_node!(crate::bt_dyn!(for Robot:))
    }
}
