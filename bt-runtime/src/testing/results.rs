//! What a search gives.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use super::Counterexample;

/// No run has a bad tick. It displays with what it assumed, and with any name that the test asked
/// about but no run ticks, which may make the proof an empty one.
#[derive(Clone, Debug)]
pub struct Proof {
    pub(super) states: usize,
    pub(super) assumptions: Vec<String>,
    pub(super) unticked: Vec<String>,
}

impl Proof {
    /// How many states the search met, which is what [`Runs::max_states`](super::Runs::max_states) bounds.
    #[must_use]
    pub fn states(&self) -> usize {
        self.states
    }
}

impl fmt::Display for Proof {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("it never happens")?;
        write_assumptions(f, ", ", &self.assumptions)?;
        self.unticked.iter().try_for_each(|name| write!(f, "; no run ticks `{name}`"))
    }
}

/// Why there is no proof: a run with a bad tick, a limit, or a mistake in the test.
///
/// Its `Debug` is its `Display`, so that `unwrap` prints readable lines.
pub struct Unproved {
    pub(super) cause: Cause,
    pub(super) assumptions: Vec<String>,
}

pub(super) enum Cause {
    Found(Counterexample),
    Other(String),
}

impl Unproved {
    /// A shortest run with a bad tick. `None` if the search gave up, or the test has a mistake such
    /// as a name that the tree lacks.
    #[must_use]
    pub fn counterexample(&self) -> Option<&Counterexample> {
        if let Cause::Found(found) = &self.cause { Some(found) } else { None }
    }
}

impl fmt::Display for Unproved {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.cause {
            Cause::Found(found) => {
                write!(f, "it happens in tick {} of this run:\n{found}", found.ticks())?;
                write_assumptions(f, "\n", &self.assumptions)
            }
            Cause::Other(message) => f.write_str(message),
        }
    }
}

impl fmt::Debug for Unproved {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl core::error::Error for Unproved {}

fn write_assumptions(f: &mut fmt::Formatter<'_>, before: &str, all: &[String]) -> fmt::Result {
    if all.is_empty() { Ok(()) } else { write!(f, "{before}assuming that {}", all.join(", and ")) }
}
