//! A guard patrols, chases a player who comes near, attacks, and loses them again.
//!
//! The tree and its leaves are in `ai.rs`. Run it with `cargo run --example guard`, and add
//! `-- --help` to learn of its replay and diagrams.

mod ai;
#[path = "../common/plane.rs"]
mod plane;
#[cfg(test)]
mod tests;

use ai::{Behaviour, Guard, GuardTree, WAYPOINTS};
use bt_runtime::inspect::{Inspect, Observe};
use bt_runtime::{prelude::*, replay::Recorder};
use lexopt::prelude::*;
use plane::Point;
use std::{fs, path::PathBuf, process::ExitCode, time::Duration};

const FRAME: Duration = Duration::from_millis(100);
const FRAMES: u32 = 200;
const GUARD_SPEED: f32 = 2.0;

const HELP: &str = "\
Plays a short scene with a guard.

Usage: guard [--replay FILE | --diagram FORMAT]

  --replay FILE     Also write the scene as a web page that plays it back
  --diagram FORMAT  Print the guard's tree instead: mermaid, dot or text
  -h, --help        Print this";

enum Command {
    Play { replay: Option<PathBuf> },
    Draw(Diagram),
    Help,
}

enum Diagram {
    Mermaid,
    Dot,
    Text,
}

impl Command {
    fn parse(mut arguments: lexopt::Parser) -> Result<Self, lexopt::Error> {
        let (mut replay, mut diagram) = (None, None);
        while let Some(argument) = arguments.next()? {
            match argument {
                Long("replay") => replay = Some(arguments.value()?.into()),
                Long("diagram") => diagram = Some(arguments.value()?.parse_with(Diagram::named)?),
                Short('h') | Long("help") => return Ok(Self::Help),
                _ => return Err(argument.unexpected()),
            }
        }
        match (replay, diagram) {
            (replay, None) => Ok(Self::Play { replay }),
            (None, Some(diagram)) => Ok(Self::Draw(diagram)),
            (Some(_), Some(_)) => Err("give either --replay or --diagram".into()),
        }
    }
}

impl Diagram {
    fn named(name: &str) -> Result<Self, &'static str> {
        match name {
            "mermaid" => Ok(Self::Mermaid),
            "dot" => Ok(Self::Dot),
            "text" => Ok(Self::Text),
            _ => Err("the formats are mermaid, dot and text"),
        }
    }
}

struct Scene {
    tree: GuardTree,
    guard: Guard,
    recorder: Option<Recorder>,
}

/// The moment at which the guard took up a behaviour.
struct Change {
    time: Duration,
    behaviour: Behaviour,
    distance: f32,
}

impl Scene {
    fn new(waypoints: &[Point]) -> Self {
        Self {
            tree: GuardTree::new(),
            guard: Guard::new(Point::new(0.0, 0.0), waypoints),
            recorder: None,
        }
    }

    /// Plays one frame. With no player the tree is not ticked, so there is no status.
    fn advance(&mut self, player: Option<Point>) -> Option<Status> {
        let guard = &mut self.guard;
        guard.now += FRAME;
        guard.player = player?;
        let status = match &mut self.recorder {
            Some(recorder) => self.tree.tick_observed(guard, recorder),
            None => self.tree.tick(guard),
        };
        if let Some(destination) = guard.destination {
            let stride = GUARD_SPEED * FRAME.as_secs_f32();
            guard.position = guard.position.towards(destination, stride);
        }
        Some(status)
    }

    /// Plays the whole script.
    fn play(&mut self) -> Vec<Change> {
        let mut changes = Vec::new();
        for frame in 0..FRAMES {
            let (before, position) = (self.guard.behaviour, self.guard.position);
            self.advance(scripted_player(FRAME * frame));
            if let Some(behaviour) = self.guard.behaviour.filter(|&now| Some(now) != before) {
                changes.push(Change {
                    time: self.guard.now,
                    behaviour,
                    distance: position.distance(self.guard.player),
                });
            }
        }
        changes
    }
}

/// The player appears after a second, walks up, stands, and then outruns the guard.
fn scripted_player(time: Duration) -> Option<Point> {
    let (gate, yard) = (Point::new(20.0, 0.0), Point::new(8.0, 0.0));
    match time.as_secs_f32() {
        ..1.0 => None,
        seconds @ ..12.0 => Some(gate.towards(yard, 3.0 * (seconds - 1.0))),
        seconds => Some(yard.towards(Point::new(60.0, 0.0), 5.0 * (seconds - 12.0))),
    }
}

fn narrate(scene: &mut Scene) {
    for change in scene.play() {
        println!(
            "{:5.1} s  player {:4.1} away  {:?}",
            change.time.as_secs_f32(),
            change.distance,
            change.behaviour
        );
    }
    println!(
        "The guard landed {} blows. Its tree takes {} byte.",
        scene.guard.blows,
        size_of::<GuardTree>()
    );
}

fn play(replay: Option<PathBuf>) -> ExitCode {
    let mut scene = Scene::new(&WAYPOINTS);
    if replay.is_some() {
        scene.recorder = Some(Recorder::new(scene.tree.shape(), FRAMES as usize));
    }
    narrate(&mut scene);
    if let (Some(file), Some(recorder)) = (replay, scene.recorder) {
        if let Err(error) = fs::write(&file, recorder.to_html()) {
            eprintln!("error: cannot write {}: {error}", file.display());
            return ExitCode::FAILURE;
        }
        println!("Open {} in a browser to see why.", file.display());
    }
    ExitCode::SUCCESS
}

fn main() -> ExitCode {
    let tree = GuardTree::new();
    let shape = tree.shape();
    match Command::parse(lexopt::Parser::from_env()) {
        Ok(Command::Play { replay }) => return play(replay),
        Ok(Command::Draw(Diagram::Mermaid)) => print!("{}", shape.mermaid()),
        Ok(Command::Draw(Diagram::Dot)) => print!("{}", shape.dot()),
        Ok(Command::Draw(Diagram::Text)) => print!("{}", shape.text()),
        Ok(Command::Help) => println!("{HELP}"),
        Err(error) => {
            eprintln!("error: {error}\n\n{HELP}");
            return ExitCode::from(2);
        }
    }
    ExitCode::SUCCESS
}
