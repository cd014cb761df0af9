use bt_runtime::{bt_dyn, prelude::*};

struct Robot(u32);

async fn borrows(robot: &Robot) -> bool {
    robot.0 > 0
}

async fn counts(_: u32) -> u32 {
    1
}

fn is_ready(_: &Robot) -> bool {
    true
}

bt!(
    type Borrows: Tree<Robot> = future(borrows);
    type Counts: Tree<Robot> = future(|robot| counts(robot.0));
    type IsNone: Tree<Robot> = future(is_ready);
);

fn main() {
    bt_dyn!(for Robot: future(|_| async {}));
}
