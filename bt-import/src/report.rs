//! Errors, warnings and notes, each at a place in the user's files.

use std::fmt::{self, Display};
use std::path::Path;
use std::rc::Rc;

use indexmap::IndexSet;

#[derive(Clone)]
pub struct Place {
    pub file: Rc<Path>,
    pub line: usize,
}

impl Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file.display(), self.line)
    }
}

/// The error is the whole line to show.
pub type Result<T> = std::result::Result<T, String>;

pub fn error(at: impl Display, message: impl Display) -> String {
    printable(&format!("{at}: error: {message}"))
}

pub struct Messages {
    pub lines: IndexSet<String>,
    /// Whether a warning is an error.
    is_strict: bool,
    has_warned: bool,
}

impl Messages {
    pub fn new(is_strict: bool) -> Self {
        Self { lines: IndexSet::new(), is_strict, has_warned: false }
    }

    /// The imported tree may behave differently.
    pub fn warn(&mut self, at: &Place, message: impl Display) {
        let level = if self.is_strict { "error" } else { "warning" };
        self.lines.insert(printable(&format!("{at}: {level}: {message}")));
        self.has_warned = true;
    }

    /// There is something to do or to know, but the meaning is kept.
    pub fn note(&mut self, at: impl Display, message: impl Display) {
        self.lines.insert(printable(&format!("{at}: note: {message}")));
    }

    pub fn check_strict(&self) -> Result<()> {
        if self.is_strict && self.has_warned {
            return Err(error("--strict", "the meaning would change, so nothing is written"));
        }
        Ok(())
    }
}

/// One line that can neither end a comment nor steer a terminal or the direction of text.
pub fn printable(text: &str) -> String {
    let mut line = String::new();
    for c in text.chars() {
        if matches!(c, '\'' | '"' | '\\') {
            line.push(c);
        } else {
            line.extend(c.escape_debug());
        }
    }
    line
}
