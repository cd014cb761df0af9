//! A run with a bad tick, in words and as a replay.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;

use bt_kinds::{Behavior, Filling};

use super::host::{Heard, Outcome};
use super::model::Model;
use crate::Status::{self, Failure, Running, Success};
use crate::inspect::{Observer, Reading};
use crate::replay::Recorder;

/// Of a line with more parts, only these many at each end are shown, and those that the test asked
/// about.
const PARTS_AT_EACH_END: usize = 6;

/// A run from an idle tree whose last tick is bad. It displays as a line for each tick, and one
/// for ticks in a row that went alike.
pub struct Counterexample {
    pub(super) model: Arc<Model>,
    pub(super) ticks: Vec<Vec<(u32, Heard)>>,
    pub(super) asked_about: Vec<u32>,
}

impl Counterexample {
    /// How many ticks it has. No run with fewer has a bad one.
    #[must_use]
    pub fn ticks(&self) -> usize {
        self.ticks.len()
    }

    /// Has an observer hear the run. It hears no times, and no value that comes from your code.
    pub fn replay(&self, observer: &mut dyn Observer) {
        let own = |&&(id, _): &&(u32, Heard)| !self.model.nodes[id as usize].is_added;
        for &(id, heard) in self.ticks.iter().flatten().filter(own) {
            let node = self.model.node(id);
            match heard {
                Heard::Start if id == 0 => observer.begin_run(node),
                Heard::Enter => observer.enter(node),
                Heard::Result(status) => observer.result(node, status),
                Heard::Halt => observer.halt(node),
                Heard::Count(count) => observer.reading(node, Reading::Count(count)),
                Heard::Score(score) => observer.reading(node, Reading::Score(score)),
                Heard::Weight(weight) => observer.reading(node, Reading::Weight(weight)),
                Heard::Start | Heard::Chose(_) => {}
            }
        }
    }

    /// The run as a replay page, as [`Recorder::to_html`] writes it.
    #[must_use]
    pub fn to_html(&self) -> String {
        // A halt before a tick takes as much room as the tick.
        let mut recorder = Recorder::new(self.model.node(0), 2 * self.ticks());
        self.replay(&mut recorder);
        recorder.to_html()
    }
}

impl fmt::Display for Counterexample {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines: Vec<_> =
            self.ticks.iter().map(|it| describe(&self.model, it, &self.asked_about)).collect();
        let mut first = 1;
        for alike in lines.chunk_by(PartialEq::eq) {
            f.write_str(if first == 1 { "" } else { "\n" })?;
            match alike.len() {
                1 => write!(f, "  tick {first}: {}", alike[0])?,
                count => write!(f, "  ticks {first} to {}: {}", first + count - 1, alike[0])?,
            }
            first += alike.len();
        }
        Ok(())
    }
}

impl fmt::Debug for Counterexample {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// A tick in one line.
pub(super) fn describe(model: &Model, heard: &[(u32, Heard)], asked_about: &[u32]) -> String {
    let parts: Vec<_> =
        heard.iter().filter_map(|&(id, heard)| Some((id, part(model, id, heard)?))).collect();
    let middle = PARTS_AT_EACH_END..parts.len().saturating_sub(PARTS_AT_EACH_END);
    let shown = parts.iter().enumerate().map(|(index, (id, part))| {
        let is_left_out = middle.len() > 2 && middle.contains(&index) && !asked_about.contains(id);
        if is_left_out { "..." } else { part }
    });
    let mut shown: Vec<_> = shown.collect();
    shown.dedup_by(|one, other| one == other && *one == "...");
    if shown.is_empty() { "no leaf is ticked".into() } else { shown.join(", ") }
}

fn part(model: &Model, id: u32, heard: Heard) -> Option<String> {
    let (behavior, node) = (model.behavior(id), || word(model, id));
    let has_no_children = model.children(id).next().is_none();
    let child = |index: usize| model.children(id).nth(index).map(|child| word(model, child));
    let outcome = match heard {
        Heard::Result(status) if has_no_children => {
            return Some(format!("{} {}", node(), verb(status)));
        }
        Heard::Halt if has_no_children => return Some(format!("{} is halted", node())),
        Heard::Chose(outcome) if !has_no_children || id == 0 => outcome,
        Heard::Start
        | Heard::Enter
        | Heard::Result(_)
        | Heard::Halt
        | Heard::Count(_)
        | Heard::Score(_)
        | Heard::Weight(_)
        | Heard::Chose(_) => return None,
    };
    let deed = match outcome {
        Outcome::HaltsTree(halts) => return halts.then(|| "the tree is halted".into()),
        Outcome::Answer(_) | Outcome::RunsOut(_) if has_no_children => return None,
        Outcome::Answer(status) if behavior == Behavior::Custom => verb(status).into(),
        Outcome::Answer(Success) if behavior == Behavior::Variable(Filling::Latest) => {
            "finds a new value".into()
        }
        Outcome::Answer(Success) => "finds a value".into(),
        Outcome::Answer(Failure) => "finds no value".into(),
        Outcome::Answer(Running) => "keeps its value".into(),
        Outcome::Child(Some(index)) => format!("picks {}", child(index as usize)?),
        Outcome::Child(None) => "picks nothing".into(),
        Outcome::RunsOut(true) => "runs out".into(),
        Outcome::RunsOut(false) if behavior == Behavior::Cooldown => "is still cooling".into(),
        Outcome::Whole(u32::MAX) => "reads a high count".into(),
        Outcome::Whole(whole) => format!("reads {whole}"),
        Outcome::Reset(index) => format!("resets {}", child(index)?),
        Outcome::MakeWay => "makes way".into(),
        Outcome::RunsOut(false) | Outcome::Tick(_) | Outcome::Halt(_) => return None,
    };
    Some(format!("{} {deed}", node()))
}

fn word(model: &Model, id: u32) -> String {
    let node = model.node(id);
    let word = node.label().or(node.name()).map_or_else(|| node.to_string(), String::from);
    if model.nodes[id as usize].is_added { format!("the future of {word}") } else { word }
}

pub(super) fn verb(status: Status) -> &'static str {
    match status {
        Success => "succeeds",
        Failure => "fails",
        Running => "runs",
    }
}
