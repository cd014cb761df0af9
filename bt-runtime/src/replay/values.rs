//! Stores readings and the user's values in a recording.

use alloc::string::String;
use core::fmt::{self, Write};

use super::Recorder;
use super::series::{Series, Stored};
use crate::inspect::{Node, Reading};

pub(super) const COUNT: &str = "count";
pub(super) const ELAPSED: &str = "elapsed";
pub(super) const PERIOD: &str = "period";
pub(super) const SCORE: &str = "score";
pub(super) const VARIABLE: &str = "variable";
pub(super) const WEIGHT: &str = "weight";

/// What to call a value: a variable goes by the name that its node declares.
pub(super) fn title<'a>(node: Node<'a>, name: &'a str) -> &'a str {
    let declaration = node.parameter().filter(|_| name == VARIABLE);
    let declared = declaration.and_then(|text| text.split([':', '=', ',']).next());
    declared.map_or(name, str::trim)
}

/// How much of a value's text is kept, so that a large one costs bounded time and memory.
const TEXT_BYTES: usize = 500;

/// Ends the formatting with an error once it is full.
struct Bounded<'a>(&'a mut String);

impl Write for Bounded<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        for character in text.chars() {
            if self.0.len() + character.len_utf8() > TEXT_BYTES {
                return Err(fmt::Error);
            }
            self.0.push(character);
        }
        Ok(())
    }
}

impl Recorder {
    pub(super) fn store(&mut self, node: u32, reading: Reading<'_>) {
        let own = Some(node);
        let (node, name, value) = match reading {
            Reading::Clock(micros) => (None, "clock", Stored::Micros(micros)),
            Reading::Elapsed(micros) => (own, ELAPSED, Stored::Micros(micros)),
            Reading::Period(micros) => (own, PERIOD, Stored::Micros(micros)),
            Reading::Count(count) => (own, COUNT, Stored::Count(count)),
            Reading::Score(score) => (own, SCORE, Stored::Score(score.to_bits())),
            Reading::Weight(weight) => (own, WEIGHT, Stored::Count(weight.into())),
            Reading::Variable(value) => return self.store_text(own, VARIABLE, value),
        };
        self.listener.recording.set_value(node, name, value);
    }

    pub(super) fn store_text(&mut self, node: Option<u32>, name: &str, value: &dyn fmt::Debug) {
        self.scratch.clear();
        if write!(Bounded(&mut self.scratch), "{value:?}").is_err() {
            self.scratch.push('…');
        }
        let (text, recording) = (self.scratch.as_str(), &mut self.listener.recording);
        match recording.value(node, name).and_then(Series::last) {
            Some(Stored::Text(last)) if **last == *text => {}
            _ => recording.set_value(node, name, Stored::Text(text.into())),
        }
    }
}
