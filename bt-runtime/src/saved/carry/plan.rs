//! Which node of the edited tree gets each record, decided from the marks alone.

use alloc::string::String;
use alloc::vec::Vec;

use serde::Deserialize;
use serde::de::IntoDeserializer;
use serde::de::value::Error;

use crate::saved::checksum::Tag;
use crate::saved::mark::{self, claim};
use crate::saved::outline::{Claim, Detail, Outline, ancestors, ends_memory, is_transparent};
use crate::shape::Node;

const DETAILS: [Detail; 3] = [Detail::Work, Detail::Wording, Detail::Position];

pub type Mark = mark::Mark<String>;

impl Mark {
    pub fn tag(&self) -> Option<Tag> {
        let tag: Result<_, Error> = Tag::deserialize(self.tag.into_deserializer());
        tag.ok()
    }

    fn claim(&self) -> Option<Claim> {
        self.tag().map(claim)
    }

    fn contains(&self, other: &Self) -> bool {
        (other.node.checked_sub(self.node)).is_some_and(|offset| offset < self.size)
    }

    /// The only node that has its key.
    fn find<'a>(&self, outline: Outline<'a>) -> Option<Node<'a>> {
        let claim = self.claim()?;
        let mut found =
            (DETAILS.into_iter()).flat_map(|detail| outline.find(self.key, claim, detail));
        found.next().filter(|_| found.next().is_none())
    }
}

/// The innermost running nodes and the ended children: their marks, and where they are now.
struct Run<'a, 'm>(Vec<(&'m Mark, Node<'a>)>);

impl<'a, 'm> Run<'a, 'm> {
    /// All of the run or none, since a tree has no state for a node that runs without its child.
    fn find(outline: Outline<'a>, marks: &'m [Mark]) -> Option<Self> {
        let is_innermost = |mark: &&Mark| {
            matches!(mark.claim(), Some(Claim::Runs | Claim::HasEnded)) && mark.key != 0
        };
        let found =
            (marks.iter().filter(is_innermost)).map(|mark| Some((mark, mark.find(outline)?)));
        let run = Self(found.collect::<Option<_>>()?);
        let fits = |mark: &Mark| match mark.claim() {
            Some(Claim::Runs) => run.node_of(mark).is_some(),
            Some(claim @ Claim::HasFinished) => run.node_of(mark).is_some_and(|node| {
                (node.children()).any(|lane| outline.key(lane, claim, Detail::Work) == mark.key)
            }),
            // Of a `resume_sequence` that waits, only this key covers the steps that are done.
            Some(claim @ Claim::IsNext) if run.waits_at(mark) => {
                let mut steps = run.node_of(mark).into_iter().flat_map(Node::children);
                steps.any(|step| {
                    (DETAILS.into_iter()).any(|detail| outline.key(step, claim, detail) == mark.key)
                })
            }
            _ => true,
        };
        marks.iter().all(fits).then_some(run)
    }

    /// Where a running node is now, if all that ran below it agree.
    fn node_of(&self, mark: &Mark) -> Option<Node<'a>> {
        let below = self.0.iter().filter(|(inner, _)| mark.contains(inner));
        let mut found = below.map(|&(inner, node)| {
            let above = ancestors(node).filter(|&above| !is_transparent(above));
            let steps = inner.level.checked_sub(mark.level)?;
            [node].into_iter().chain(above).nth(steps as usize)
        });
        let first = found.next()??;
        (found.all(|other| other.map(Node::id) == Some(first.id()))).then_some(first)
    }

    /// Whether the mark's node runs, and nothing below it does.
    fn waits_at(&self, mark: &Mark) -> bool {
        (self.0.iter()).any(|(own, _)| own.node == mark.node && own.claim() == Some(Claim::Runs))
    }

    fn includes(&self, node: Node<'_>) -> bool {
        self.0.iter().any(|(mark, inner)| {
            let has_ended = mark.claim() == Some(Claim::HasEnded) && node.id() == inner.id();
            node.contains(inner.id()) && !has_ended
        })
    }

    /// Where the memory of an idle node belongs.
    fn memory_of(&self, outline: Outline<'a>, mark: &Mark) -> Option<Node<'a>> {
        let (claim, found) = (mark.claim()?, mark.find(outline)?);
        let node = if claim == Claim::IsNext { found.parent()? } else { found };
        let mut scopes = ancestors(node).filter(|&above| ends_memory(above, claim));
        (!self.includes(node) && scopes.all(|scope| self.includes(scope))).then_some(node)
    }
}

/// For each mark, the node that gets its record.
pub fn plan(outline: Outline<'_>, marks: &[Mark]) -> Vec<Option<u32>> {
    let run = Run::find(outline, marks).unwrap_or(Run(Vec::new()));
    let was_running = |mark: &Mark| {
        (marks.iter()).any(|other| other.node == mark.node && other.claim() == Some(Claim::Runs))
    };
    let place = |mark: &Mark| match (run.node_of(mark), mark.tag()?) {
        (Some(node), _) => Some(node),
        // It would never hear that its run is over.
        (None, Tag::Control) if was_running(mark) => None,
        (None, tag) if tag.is_about_a_run() => None,
        (None, _) => run.memory_of(outline, mark),
    };
    marks.iter().map(|mark| place(mark).map(Node::id)).collect()
}
