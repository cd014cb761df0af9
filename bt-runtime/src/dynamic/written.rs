//! What the shape and the checks need to know of a node's values and arguments.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::{Display, Write};

use super::variables::{Access, Mention};

#[derive(Default)]
pub struct Written {
    /// The values and arguments as they would be written in `bt!`.
    pub(super) text: String,
    pub(super) mentions: Vec<Mention>,
}

impl Written {
    /// Adds one argument, and gives the index of the first of its `mentions`.
    pub(super) fn push(
        &mut self,
        text: impl Display,
        mentions: impl IntoIterator<Item = Mention>,
    ) -> usize {
        let first = self.mentions.len();
        let separator = if self.text.is_empty() { "" } else { ", " };
        // Writing to a `String` cannot fail.
        _ = write!(self.text, "{separator}{text}");
        self.mentions.extend(mentions);
        first
    }

    /// Turns these arguments into the value `from(name, arguments..)`. A closure has an empty name.
    pub(super) fn read_by(mut self, name: &str) -> Self {
        let name = if name.is_empty() { ".." } else { name };
        let separator = if self.text.is_empty() { "" } else { ", " };
        self.text = format!("from({name}{separator}{})", self.text);
        for mention in &mut self.mentions {
            mention.access = Access::Read;
        }
        self
    }
}
