use core::fmt::{self, Write};

use super::{parent_within, spell};
use crate::inspect::Node;
use crate::inspect::last_tick::Mark;

pub(crate) struct Text<'a> {
    pub(crate) top: Node<'a>,
    pub(crate) marks: Option<&'a [u8]>,
}

impl Text<'_> {
    /// Writes a column for each level above `node`, and then one of `ends` for its own.
    fn indent(&self, f: &mut fmt::Formatter<'_>, node: Node<'_>, ends: [&str; 2]) -> fmt::Result {
        let Some(parent) = parent_within(self.top, node) else {
            return Ok(());
        };
        self.indent(f, parent, ["│   ", "    "])?;
        let is_last = !parent.contains(node.id() + node.describe().size);
        f.write_str(ends[usize::from(is_last)])
    }
}

fn write_mark(f: &mut fmt::Formatter<'_>, mark: Option<Mark>) -> fmt::Result {
    match mark.map(|mark| (mark.status(), mark.halted())) {
        Some((None, false)) => Ok(()),
        Some((None, true)) => f.write_str(" [halted]"),
        Some((Some(status), false)) => write!(f, " [{status}]"),
        Some((Some(status), true)) => write!(f, " [{status}, halted]"),
        None => f.write_str(" [?]"),
    }
}

impl fmt::Display for Text<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for node in self.top.walk() {
            self.indent(f, node, ["├── ", "└── "])?;
            if let Some(arm) = node.arm() {
                spell(format_args!("{arm} => "), |c| f.write_char(c))?;
            }
            spell(node, |c| f.write_char(c))?;
            if let Some(marks) = self.marks {
                write_mark(f, marks.get(node.index()).copied().map(Mark))?;
            }
            writeln!(f)?;
        }
        let needed = self.top.index() + self.top.walk().len();
        match self.marks.map(<[u8]>::len) {
            Some(room) if room < needed => {
                writeln!(f, "[?]: `LastTick` has {room} bytes and needs {needed}")
            }
            _ => Ok(()),
        }
    }
}
