//! What a test can ask of one tick.

use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::cell::RefCell;
use core::fmt;

use super::counterexample::describe;
use super::host::Heard;
use super::model::Model;
use crate::Status::{self, Failure, Running, Success};

/// What happened in one tick. It displays as a line of a counterexample does.
///
/// A name that several nodes have stands for them all. One that the tree lacks ends a proof with an
/// error, and panics in a [`Script`](super::Script).
pub struct Tick {
    model: Arc<Model>,
    pub(super) heard: Vec<(u32, Heard)>,
    /// Running steps, among them all that have no running child.
    places: Vec<u32>,
    status: Status,
    /// In a proof, what it has been asked.
    pub(super) asked: Option<RefCell<Vec<Result<Question, String>>>>,
}

/// Something that a test asks of a tick. What the state after the tick does not tell of it is kept
/// in a byte.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Question {
    /// These four hold the index of a name.
    IsRunning(usize),
    Started(usize),
    Halted(usize),
    Answer(usize),
    Status,
}

const ANSWERS: [Option<Status>; 4] = [None, Some(Success), Some(Failure), Some(Running)];

impl Question {
    /// Brings the answer, which begins as 0, up to date.
    pub fn hear(self, model: &Model, id: u32, heard: Heard, answer: &mut u8) {
        let has = |name| model.named(name).binary_search(&id).is_ok();
        let byte = |status| (0..).zip(ANSWERS).find(|it| it.1 == Some(status)).map_or(0, |it| it.0);
        match (self, heard) {
            (Self::Started(name), Heard::Start) | (Self::Halted(name), Heard::Halt)
                if has(name) =>
            {
                *answer = 1;
            }
            (Self::Answer(name), Heard::Result(status)) if has(name) => *answer = byte(status),
            (Self::Status, Heard::Result(status)) if id == 0 => *answer = byte(status),
            _ => {}
        }
    }

    pub fn name(self) -> Option<usize> {
        match self {
            Self::IsRunning(name)
            | Self::Started(name)
            | Self::Halted(name)
            | Self::Answer(name) => Some(name),
            Self::Status => None,
        }
    }

    /// The steps that it is about.
    pub fn steps(self, model: &Model) -> &[u32] {
        self.name().map_or(&[], |name| model.named(name))
    }

    /// Whether it could tell that the tick began with `place` running.
    pub fn is_about_start_of(self, model: &Model, place: u32) -> bool {
        matches!(self, Self::Started(_) | Self::Halted(_))
            && self.steps(model).iter().any(|&id| model.contains(id, place))
    }
}

impl Tick {
    pub(super) fn new(
        model: &Arc<Model>,
        heard: Vec<(u32, Heard)>,
        bytes: &[u8],
        status: Status,
    ) -> Self {
        let mut places = Vec::new();
        model.state(bytes).visit_running(0, &|_| None, &mut |place| places.push(place));
        Self { model: Arc::clone(model), heard, places, status, asked: None }
    }

    /// Whether the node runs at the end of the tick. One that started and finished in it does not,
    /// so for "does it at all" ask for its [`answer`](Self::answer).
    #[must_use]
    #[track_caller]
    pub fn is_running(&self, name: &str) -> bool {
        let runs = |&id: &u32| self.places.iter().any(|&place| self.model.contains(id, place));
        let Some(name) = self.find(name) else { return false };
        self.note(Ok(Question::IsRunning(name)));
        self.model.named(name).iter().any(runs)
    }

    /// Whether the node was ticked while idle, even if it finished at once.
    #[must_use]
    #[track_caller]
    pub fn started(&self, name: &str) -> bool {
        self.find(name).is_some_and(|name| self.ask(Question::Started(name)) != 0)
    }

    /// Whether the node was halted.
    #[must_use]
    #[track_caller]
    pub fn halted(&self, name: &str) -> bool {
        self.find(name).is_some_and(|name| self.ask(Question::Halted(name)) != 0)
    }

    /// The node's last result in this tick, or `None` if it was not ticked.
    #[must_use]
    #[track_caller]
    pub fn answer(&self, name: &str) -> Option<Status> {
        ANSWERS[usize::from(self.ask(Question::Answer(self.find(name)?)))]
    }

    /// The result of the whole tree.
    #[must_use]
    pub fn status(&self) -> Status {
        self.note(Ok(Question::Status));
        self.status
    }

    fn note(&self, question: Result<Question, String>) {
        if let Some(asked) = &self.asked {
            asked.borrow_mut().push(question);
        }
    }

    #[track_caller]
    fn find(&self, name: &str) -> Option<usize> {
        match self.model.find(name) {
            Ok(index) => return Some(index),
            Err(error) if self.asked.is_none() => panic!("{error}"),
            Err(error) => self.note(Err(error)),
        }
        None
    }

    fn ask(&self, question: Question) -> u8 {
        self.note(Ok(question));
        let mut answer = 0;
        for &(id, heard) in &self.heard {
            question.hear(&self.model, id, heard, &mut answer);
        }
        answer
    }
}

impl fmt::Display for Tick {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&describe(&self.model, &self.heard, &[]))
    }
}

impl fmt::Debug for Tick {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Tick({self})")
    }
}
