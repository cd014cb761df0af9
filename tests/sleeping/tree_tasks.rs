//! A `TreeTask` sleeps when the tree in it can.

use std::time::Duration;

use bt_runtime::NextTick::{At, Now};
use bt_runtime::dynamic::{self as node, DynTree};
use bt_runtime::files::{Definition, Loaded};
use bt_runtime::{ResumableClock, TickScheduled, TreeTask, bt_dyn, bt_registry, prelude::*};

type Time = ResumableClock;

bt!(
    type Nap: Tree<Time> = wait<25us>;
);

fn plan(_: &Time) -> TreeTask<DynTree<'static, Time>> {
    TreeTask::new(DynTree::new(node::wait(Duration::from_micros(25))).unwrap())
}

bt_registry!(
    type Leaves: Registry<Time> {
        task(TreeTask<Nap>);
    }
);

/// A tree that cannot tell when it is due.
#[derive(Default)]
struct ByHand(Nap);

impl Tree<Time> for ByHand {
    fn tick(&mut self, time: &mut Time) -> Status {
        self.0.tick(time)
    }

    fn halt(&mut self, _: &mut Time) {}

    fn reset(&mut self, _: &mut Time) {}
}

fn answers(tree: &mut dyn TickScheduled<Time>) -> [(Status, bt_runtime::NextTick); 5] {
    let mut time = Time::new();
    [0, 10, 25, 30, 40].map(|now| {
        time.update(now);
        tree.tick_scheduled(&mut time)
    })
}

#[test]
fn in_every_form() {
    let text = "bt!(type Main: Tree<Time> = task(TreeTask<Nap>););";
    let forms: [&mut dyn TickScheduled<Time>; 5] = [
        &mut bt!(for Time: task(TreeTask<Nap>)),
        &mut bt!(for Time: task(TreeTask<_>, plan)),
        &mut bt_dyn!(for Time: task(TreeTask<Nap>)),
        &mut DynTree::new(node::task(plan)).unwrap(),
        &mut Definition::<Loaded<Leaves>>::load("main.bt", text, "Main").unwrap().tree(),
    ];
    let (runs, ends) = (Status::Running, Status::Success);
    for tree in forms {
        let expected = [(runs, Now), (runs, At(25)), (ends, Now), (runs, Now), (runs, At(55))];
        assert_eq!(answers(tree), expected);
    }
}

#[test]
fn a_tree_of_the_users_stays_awake() {
    let answers = answers(&mut bt!(for Time: task(TreeTask<ByHand>)));
    assert_eq!((answers.map(|it| it.1), answers[2].0), ([Now; 5], Status::Success));
}
