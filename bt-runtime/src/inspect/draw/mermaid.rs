use core::fmt::{self, Write};

use super::{Role, parent_within, spell};
use crate::inspect::Node;

pub(super) struct Mermaid<'a>(pub(super) Node<'a>);

impl fmt::Display for Mermaid<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "flowchart TD")?;
        for node in self.0.walk() {
            f.write_str("    ")?;
            if let Some(parent) = parent_within(self.0, node) {
                write!(f, "n{} -->", parent.index())?;
                if let Some(arm) = node.arm() {
                    write!(f, "|{}|", Quoted(arm))?;
                }
                f.write_char(' ')?;
            }
            let (open, close) = match Role::of(node) {
                Role::Question => ("{{", "}}"),
                Role::Work => ("([", "])"),
                Role::Control => ("[", "]"),
            };
            writeln!(f, "n{}{open}{}{close}", node.index(), Quoted(node))?;
        }
        Ok(())
    }
}

/// Words that Mermaid looks for in a whole line, between quotes or not.
const KEYWORDS: [&str; 3] = ["style", "classDef", "direction"];

/// Mermaid reads a label as Markdown, HTML, icons and formulas, so every character that is not
/// known to be harmless is written as its number.
struct Quoted<T>(T);

impl<T: fmt::Display> fmt::Display for Quoted<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut recent = [' '; 9];
        f.write_char('"')?;
        spell(&self.0, |c| {
            recent.rotate_right(1);
            recent[0] = c;
            let ends_keyword = |word: &str| word.chars().rev().zip(recent).all(|(a, b)| a == b);
            let harmless = match c {
                ' ' | '(' | ')' | ',' | ':' => true,
                // Inside a word it cannot open an emphasis.
                '_' => recent[1].is_alphanumeric(),
                _ => c.is_alphanumeric() && !KEYWORDS.into_iter().any(ends_keyword),
            };
            if harmless { f.write_char(c) } else { write!(f, "#{};", u32::from(c)) }
        })?;
        f.write_char('"')
    }
}
