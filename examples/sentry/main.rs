//! A sentry leaves its post for the wounded one of two intruders, fights, and walks home.
//!
//! The tree and its leaves are in `ai.rs`. Run it with `cargo run --example sentry`.

mod ai;
#[path = "../common/plane.rs"]
mod plane;
#[cfg(test)]
mod tests;

use ai::{Behaviour, Intruder, Sentry, SentryTree};
use bt_runtime::prelude::*;
use plane::Point;
use std::time::Duration;

const FRAME: Duration = Duration::from_millis(100);
const FRAMES: u32 = 160;
const SENTRY_SPEED: f32 = 2.0;
const HOME: Point = Point::new(0.0, 0.0);

struct Scene {
    tree: SentryTree,
    sentry: Sentry,
}

/// The moment at which the sentry took up a behaviour.
struct Change {
    time: Duration,
    behaviour: Behaviour,
    target: Option<u32>,
    /// To the target, or home if there is none.
    distance: f32,
}

impl Scene {
    fn new() -> Self {
        Self { tree: SentryTree::new(), sentry: Sentry::new(HOME) }
    }

    /// Plays one frame.
    fn advance(&mut self, intruders: &[Intruder]) -> Status {
        let sentry = &mut self.sentry;
        sentry.now += FRAME;
        intruders.clone_into(&mut sentry.intruders);
        let status = self.tree.tick(sentry);
        if let Some(destination) = sentry.destination {
            let stride = SENTRY_SPEED * FRAME.as_secs_f32();
            sentry.position = sentry.position.towards(destination, stride);
        }
        status
    }

    /// Plays the whole script.
    fn play(&mut self) -> Vec<Change> {
        let mut changes: Vec<Change> = Vec::new();
        for frame in 0..FRAMES {
            let position = self.sentry.position;
            self.advance(&scripted_intruders(FRAME * frame));
            let (behaviour, target) = (self.sentry.behaviour, self.sentry.target());
            if changes.last().map(|last| last.behaviour) != Some(behaviour) {
                changes.push(Change {
                    time: self.sentry.now,
                    behaviour,
                    target: target.map(|target| target.id),
                    distance: position.distance(target.map_or(HOME, |target| target.position)),
                });
            }
        }
        changes
    }
}

/// Two intruders appear. The farther one is wounded, and charges once shot at. Then both are gone.
fn scripted_intruders(time: Duration) -> Vec<Intruder> {
    let seconds = time.as_secs_f32();
    if !(1.0..10.0).contains(&seconds) {
        return Vec::new();
    }
    let charged = 2.0 * (seconds - 6.0).max(0.0);
    vec![
        Intruder { id: 1, position: Point::new(0.0, 8.0), wounded: false },
        Intruder {
            id: 2,
            position: Point::new(11.0, 0.0).towards(Point::new(7.0, 0.0), charged),
            wounded: true,
        },
    ]
}

fn main() {
    let mut scene = Scene::new();
    for change in scene.play() {
        let goal = (change.target).map_or("home".into(), |id| format!("intruder {id}"));
        println!(
            "{:5.1} s  {goal:>10} {:4.1} away  {:?}",
            change.time.as_secs_f32(),
            change.distance,
            change.behaviour
        );
    }
    println!("The sentry struck {} times.", scene.sentry.strikes);
}
