#![deny(deprecated)]
use bt_runtime::prelude::*;

struct Goal;

fn goal(_: &()) -> Option<Goal> {
    None
}

async fn plan() -> u32 {
    3
}

bt!(
    type Unequal: Tree<()> = with_latest<_goal: Goal, from(goal), running>;
    type NoOption: Tree<()> = with_some<_path: u32, future(|_| plan()), running>;
    type Forgetful: Tree<()> = fresh<once<success>>;
);

fn main() {
    let _ = bt!(for (): with_latest<_goal: Goal, from(goal), running>);
    let _ = bt!(for (): with<_path: String, future(|_| plan()), running>);
}
