//! Stores what nodes read, for as long as it holds.

use alloc::collections::BTreeMap;
use alloc::string::String;
use core::fmt::{self, Write};

use super::listener::{Listener, Time};
use super::part::Part;
use super::series::Stored;
use crate::inspect::{Node, Reading};

const CLOCK: &str = "clock";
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

/// Turns values into text. It allocates only for one that has changed.
#[derive(Clone, Default)]
pub(super) struct Texts(String);

impl Texts {
    pub(super) fn store(
        &mut self,
        part: &mut Part,
        node: Option<u32>,
        name: &str,
        value: &dyn fmt::Debug,
    ) {
        self.0.clear();
        if write!(Bounded(&mut self.0), "{value:?}").is_err() {
            self.0.push('…');
        }
        match part.value(node, name).and_then(|series| series.last()?.as_ref()) {
            Some(Stored::Text(last)) if **last == *self.0 => {}
            _ => part.set_value(node, name, Some(Stored::Text(self.0.as_str().into()))),
        }
    }
}

/// The readings that still hold, by node and name.
///
/// A time holds only in the step in which it was read. Any other value holds until the step in
/// which the run of the node that read it ends.
#[derive(Clone, Default)]
pub(super) struct Readings {
    holding: BTreeMap<(Option<u32>, &'static str), Origin>,
    texts: Texts,
}

#[derive(Clone)]
struct Origin {
    reader: u32,
    time: Time,
    /// It does not hold in this step, unless it is read again.
    is_over: bool,
}

impl Readings {
    pub(super) fn store(&mut self, listener: &mut Listener, node: Node<'_>, reading: Reading<'_>) {
        let (own, part) = (Some(node.id()), &mut listener.recording.current);
        let mut set = |node, name, value| {
            part.set_value(node, name, Some(value));
            (node, name)
        };
        let key = match reading {
            Reading::Clock(micros) => set(None, CLOCK, Stored::Micros(micros)),
            Reading::Elapsed(micros) => set(own, ELAPSED, Stored::Micros(micros)),
            Reading::Period(micros) => set(own, PERIOD, Stored::Micros(micros)),
            Reading::Count(count) => set(own, COUNT, Stored::Count(count)),
            Reading::Score(score) => set(own, SCORE, Stored::Score(score.to_bits())),
            Reading::Weight(weight) => set(own, WEIGHT, Stored::Count(weight.into())),
            Reading::Variable(value) => {
                self.texts.store(part, own, VARIABLE, value);
                (own, VARIABLE)
            }
        };
        let is_arm = matches!(reading, Reading::Score(_) | Reading::Weight(_));
        let reader = is_arm.then(|| node.parent()).flatten().unwrap_or(node).id();
        self.holding.insert(key, Origin { reader, time: listener.now, is_over: false });
    }

    /// Takes out of the step that is ending the values that do not hold in it.
    pub(super) fn end_step(&mut self, listener: &mut Listener) {
        self.holding.retain(|&(node, name), origin| {
            let (began, is_running) = listener.run_of(origin.reader);
            let holds = !origin.is_over && origin.time >= began;
            if !holds {
                listener.recording.current.set_value(node, name, None);
            }
            origin.is_over = !is_running || matches!(name, CLOCK | ELAPSED);
            holds
        });
    }

    /// No run goes on, so none of the values holds in the step that comes.
    pub(super) fn begin_run(&mut self) {
        self.holding.values_mut().for_each(|origin| origin.is_over = true);
    }
}
