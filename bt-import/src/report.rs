//! Errors and warnings, each at a place in the user's files.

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

#[derive(Default)]
pub struct Warnings(pub IndexSet<String>);

impl Warnings {
    pub fn add(&mut self, at: &Place, message: impl Display) {
        self.0.insert(printable(&format!("{at}: warning: {message}")));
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
