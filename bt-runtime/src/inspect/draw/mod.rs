//! Drawings of a shape, written through `Display` without an allocator.

mod dot;
mod mermaid;
mod text;

use core::fmt::{self, Write};

use super::{Kind, Node};
pub(super) use text::Text;

impl<'a> Node<'a> {
    /// Draws this node and all below it as an indented tree, one node a line.
    /// [`LastTick::text`](super::LastTick::text) adds results.
    #[must_use]
    pub fn text(self) -> impl fmt::Display + use<'a> {
        Text { top: self, marks: None }
    }

    /// Draws this node and all below it as a Mermaid flowchart.
    #[must_use]
    pub fn mermaid(self) -> impl fmt::Display + use<'a> {
        mermaid::Mermaid(self)
    }

    /// Draws this node and all below it in Graphviz's DOT language.
    #[must_use]
    pub fn dot(self) -> impl fmt::Display + use<'a> {
        dot::Dot(self)
    }
}

/// Decides which shape a node has in a diagram.
enum Role {
    Question,
    Work,
    Control,
}

impl Role {
    fn of(node: Node<'_>) -> Self {
        match node.children().next() {
            None if node.kind() == Kind::Cond => Self::Question,
            None => Self::Work,
            Some(_) => Self::Control,
        }
    }
}

/// The parent of `node`, unless that is outside a drawing of `top`.
fn parent_within<'a>(top: Node<'_>, node: Node<'a>) -> Option<Node<'a>> {
    node.parent().filter(|_| node.index() != top.index())
}

/// Hands each character of `text` to `put`. A control character comes as its Rust escape, so that
/// it can break neither a line nor a terminal.
fn spell(text: impl fmt::Display, put: impl FnMut(char) -> fmt::Result) -> fmt::Result {
    struct Speller<F>(F);

    impl<F: FnMut(char) -> fmt::Result> Write for Speller<F> {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            text.chars().try_for_each(|c| {
                if c.is_control() {
                    c.escape_default().try_for_each(&mut self.0)
                } else {
                    self.0(c)
                }
            })
        }
    }

    write!(Speller(put), "{text}")
}
