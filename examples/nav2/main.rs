//! A robot that plans twice a second as it drives, and recovers when it is stuck, with the control
//! nodes of Nav2. Copy `controls.rs` to use them in trees from `bt-import`.

mod controls;
#[cfg(test)]
mod tests;

use bt_runtime::{Clock, prelude::*};
use controls::{PipelineSequence, RateController, RecoveryNode, RoundRobin};

const GOAL: u32 = 12;
const KERB: u32 = 7;

#[derive(Default)]
struct Robot {
    millis: u64,
    position: u32,
    has_run_up: bool,
    log: Vec<String>,
}

impl Clock for Robot {
    fn now_micros(&self) -> u64 {
        self.millis * 1000
    }
}

fn note(robot: &mut Robot, what: &str) {
    robot.log.push(format!("{} ms, at {}: {what}", robot.millis, robot.position));
}

fn follow_path(robot: &mut Robot) -> Status {
    if robot.position == KERB && !robot.has_run_up {
        note(robot, "stuck");
        return Status::Failure;
    }
    robot.position += 1;
    if robot.position == GOAL { Status::Success } else { Status::Running }
}

fn back_up(robot: &mut Robot) {
    note(robot, "back up");
    robot.position -= 2;
    robot.has_run_up = true;
}

bt!(
    type Navigate: Tree<Robot> = custom<
        control<RecoveryNode, RecoveryNode::new, 3>,
        custom<
            PipelineSequence,
            custom<control<RateController, RateController::new, 2.0>, act<note, "plan">>,
            act(follow_path),
        >,
        custom<
            control<RoundRobin, RoundRobin::new, true>,
            act<note, "clear the map">,
            act(back_up),
        >,
    >;
);

fn drive() -> (Status, Vec<String>) {
    let (mut tree, mut robot) = (Navigate::new(), Robot::default());
    loop {
        match tree.tick(&mut robot) {
            Status::Running => robot.millis += 100,
            status => return (status, robot.log),
        }
    }
}

fn main() {
    let (status, log) = drive();
    println!("{}\n{status}", log.join("\n"));
}
