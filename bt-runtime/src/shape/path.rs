//! The way to a node, in words.

use core::fmt;

use super::{Kind, Node};

/// The way from the root to a node, from [`Node::path`].
///
/// It displays the labels and subtrees on the way and then the node's name, as in
/// `chase > Chase`. A node with neither a label nor a name gives its keyword.
#[derive(Clone, Copy, Debug)]
pub struct Path<'a>(pub(super) Node<'a>);

impl Path<'_> {
    /// Visits the words of the path in order.
    pub(crate) fn for_each(self, visit: &mut dyn FnMut(&str)) {
        let end = self.0;
        visit_landmarks(end.parent(), visit);
        match (end.label(), end.name()) {
            (None, None) => visit(end.kind().keyword()),
            (label, name) => label.into_iter().chain(name).for_each(visit),
        }
    }
}

fn visit_landmarks(node: Option<Node<'_>>, visit: &mut dyn FnMut(&str)) {
    let Some(node) = node else { return };
    visit_landmarks(node.parent(), visit);
    let subtree = node.name().filter(|_| node.kind() == Kind::Subtree);
    if let Some(word) = node.label().or(subtree) {
        visit(word);
    }
}

impl fmt::Display for Path<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (mut written, mut separator) = (Ok(()), "");
        self.for_each(&mut |word| {
            written = written.and_then(|()| write!(f, "{separator}{word}"));
            separator = " > ";
        });
        written
    }
}
