//! An imported Nav2 tree on tokio: a robot plans twice a second as it drives to two goals, and
//! recovers when a kerb stops it.
//!
//! `navigate/nodes/` is written by hand, and the rest of `navigate/` by
//! `bt-import navigate.xml --out navigate --strict`.

mod navigate;

use std::time::Duration;

use bt_runtime::Runner;
use navigate::{Context, Navigate, halt_tree};
use tokio::time::sleep;

const STEP: Duration = Duration::from_millis(100);

async fn drive() -> Vec<String> {
    let (mut tree, mut context) = (Navigate::new(), Context::default());
    for goal in [8, 16] {
        context.goal = Some(goal);
        let status = Runner::new(&mut tree, &mut context, STEP, sleep).run().await;
        halt_tree(&mut tree, &mut context);
        context.world.note(&status.to_string());
    }
    context.world.log
}

/// The clock is paused, so it jumps over every wait.
fn simulate() -> Vec<String> {
    let mut builder = tokio::runtime::Builder::new_current_thread();
    builder.enable_time().start_paused(true).build().expect("tokio starts").block_on(drive())
}

fn main() {
    println!("{}", simulate().join("\n"));
}

#[test]
fn each_goal_begins_with_the_first_recovery() {
    let log = simulate();
    let deeds = log.iter().map(|line| line.split_once(": ").unwrap().1);
    assert_eq!(
        deeds.filter(|&deed| deed != "planned").collect::<Vec<_>>(),
        ["stuck", "Success", "stuck", "stuck", "back up", "Success"]
    );
}
