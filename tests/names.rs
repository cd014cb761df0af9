//! What the user's names mean inside a tree, and that they mean nothing to the code around it.

use bt_runtime::Status::{Failure, Running, Success};
use bt_runtime::prelude::*;

#[test]
fn self_is_the_named_tree() {
    bt!(
        type Door: Tree<u32> = sequence<
            cond(Self::ok),
            parallel<act(|level| *level += Self::STEP), repeat<{ Self::STEP }, success>>,
        >;
    );
    impl Door {
        const STEP: u32 = 2;

        fn ok(level: &u32) -> bool {
            *level < 5
        }
    }
    let (mut door, mut level) = (Door::new(), 0);
    assert_eq!([(); 2].map(|()| door.tick(&mut level)), [Running, Success]);
    assert_eq!((level, door.tick(&mut 5)), (2, Failure));
}

#[test]
fn self_has_the_generic_arguments() {
    bt!(
        type Below<T: Default + Into<u32>, const N: u32>: Tree<u32> =
            sequence<cond(Self::ok), task(Keep<T>, Self::keep)>;
    );
    impl<T: Default + Into<u32>, const N: u32> Below<T, N> {
        fn ok(level: &u32) -> bool {
            *level < N + T::default().into()
        }

        fn keep(_: &u32) -> Keep<T> {
            Keep(T::default())
        }
    }
    struct Keep<T>(T);
    impl<T> Task<u32> for Keep<T> {
        fn tick(&mut self, _: &mut u32) -> Status {
            Running
        }
    }
    assert_eq!(Below::<u8, 3>::new().tick(&mut 3), Failure);
    assert_eq!(Below::<u8, 4>::new().tick(&mut 3), Running);
}

#[test]
fn self_in_an_item_inside_a_closure_is_that_item() {
    bt!(
        type Local: Tree<u32> = act(|level| {
            struct Step;
            impl Step {
                const SIZE: u32 = 1;
                const TWICE: u32 = 2 * Self::SIZE;
            }
            *level = Step::TWICE + Self::SIZE;
        });
    );
    impl Local {
        const SIZE: u32 = 10;
    }
    let mut level = 0;
    Local::new().tick(&mut level);
    assert_eq!(level, 12);
}

#[test]
fn self_in_an_inline_tree_is_the_type_around_it() {
    struct Door;
    impl Door {
        fn ok(level: &u32) -> bool {
            *level < 5
        }

        fn tree() -> impl Tree<u32> {
            bt!(cond(Self::ok))
        }
    }
    assert_eq!(Door::tree().tick(&mut 4), Success);
}

mod work {
    use bt_runtime::{Children, Clock, Control, Status, Task};
    use serde::{Deserialize, Serialize};

    #[derive(Default)]
    pub struct Halts(pub u32);

    impl Clock for Halts {
        fn now_micros(&self) -> u64 {
            0
        }
    }

    #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
    pub struct Job;

    impl Task<Halts> for Job {
        fn tick(&mut self, _: &mut Halts) -> Status {
            Status::Running
        }

        fn halt(&mut self, halts: &mut Halts) {
            halts.0 += 1;
        }
    }

    #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
    pub struct First;

    impl Control<Halts> for First {
        fn tick(&mut self, children: &mut impl Children<Halts>, halts: &mut Halts) -> Status {
            children.tick(0, halts)
        }
    }

    /// The tree has three jobs.
    pub fn runs_and_halts(tree: &mut dyn bt_runtime::Tree<Halts>) {
        let halts = &mut Halts::default();
        assert_eq!(tree.tick(halts), Status::Running);
        tree.halt(halts);
        assert_eq!(tree.tick(halts), Status::Running);
        tree.reset(halts);
        assert_eq!(halts.0, 6);
    }
}

macro_rules! everything {
    ($form:ident!($($head:tt)*) $($end:tt)?) => {
        bt_runtime::$form! { $($head)* selector<
            cooldown<1s, once<cond(|halts| halts.0 > 99)>>,
            timeout<1s, retry<2, parallel<
                task(Job),
                race<subtree(Inner), wait<1s>>,
                custom<First, memory_sequence<act(|_| ()), task(Job)>>,
            >>>,
        > $($end)? }
    };
}

/// A method call in generated code would find these, or be ambiguous.
macro_rules! beside_a_blanket_trait {
    ($module:ident: $receiver:ty) => {
        mod $module {
            use serde::{Deserialize, Serialize};

            use crate::work::{First, Halts, Job, runs_and_halts};

            #[allow(dead_code)]
            trait Blanket: Sized {
                fn halt(self: $receiver) {}
                fn reset(self: $receiver) {}
                fn tick(self: $receiver) {}
                fn place(self: $receiver) {}
                fn state(self: $receiver) {}
                fn row(self: $receiver) {}
                fn read(self: $receiver) {}
            }

            impl<T> Blanket for T {}

            bt_runtime::bt!(
                #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
                type Inner: Tree<Halts> = once<task(Job)>;
            );

            #[test]
            fn named() {
                everything!(bt!(type Named: Tree<Halts> =););
                runs_and_halts(&mut Named::new());
            }

            #[test]
            fn inline() {
                runs_and_halts(&mut everything!(bt!(for Halts:)));
            }

            #[test]
            fn dynamic() {
                runs_and_halts(&mut everything!(bt_dyn!(for Halts:)));
            }

            #[test]
            fn saved() {
                everything!(bt!(
                    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
                    type Saved: Tree<Halts> =
                ););
                let mut tree = Saved::new();
                bt_runtime::Tree::tick(&mut tree, &mut Halts::default());
                let save = serde_json::to_string(&tree).unwrap();
                assert_eq!(serde_json::from_str::<Saved>(&save).unwrap(), tree);
            }
        }
    };
}

beside_a_blanket_trait!(by_value: Self);
beside_a_blanket_trait!(by_reference: &Self);
beside_a_blanket_trait!(by_mutable_reference: &mut Self);
