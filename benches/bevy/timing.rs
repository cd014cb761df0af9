//! What both programs share.

use std::time::{Duration, Instant};

pub const AGENTS: u32 = 100_000;
pub const FRAME: Duration = Duration::from_micros(16_667);

/// In frames, from a half to one and a half seconds, so that the agents drift out of step.
pub fn length_of_walk(agent: u32) -> u32 {
    30 + agent.wrapping_mul(2_654_435_761) % 61
}

/// The mean of 20 seconds of the game, after 10 in which the agents spread out.
pub fn frame_time(mut frame: impl FnMut()) -> Duration {
    (0..600).for_each(|_| frame());
    let start = Instant::now();
    (0..1_200).for_each(|_| frame());
    start.elapsed() / 1_200
}

/// `game` is the source that a user would write.
pub fn report(name: &str, game: &str, time: Duration, harvests: u32) {
    let is_code = |line: &&str| !line.is_empty() && !line.starts_with("//");
    let lines = game.lines().map(str::trim).filter(is_code).count();
    println!("{name}: {lines} lines, {time:.2?} a frame, {harvests} harvests");
}
