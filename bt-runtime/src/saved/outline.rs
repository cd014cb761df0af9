//! The keys by which a node is found again in an edited tree. They are format.
//!
//! A key hashes all that a record takes for granted: what the node does, which nodes around it
//! keep something for it, and which steps were taken on the way to it.

use core::hash::Hasher;
use core::iter;

use bt_kinds::{Behavior, Chooser, Facts, Finished, Results, Resumes, Start};
use fnv::FnvHasher;

use crate::shape::{Kind, Node};

/// The compiler's hashes of one node, its children aside.
#[derive(Clone, Copy)]
pub struct NodeHashes {
    /// Of what it does, without what gets tuned.
    pub work: u32,
    /// Of all that is written in it.
    pub wording: u32,
}

/// All that keys are made from.
#[derive(Clone, Copy)]
pub struct Outline<'a> {
    pub root: Node<'a>,
    /// A hash of the tree's generic arguments.
    pub arguments: u64,
    pub hashes: &'a dyn Fn(u32) -> NodeHashes,
}

/// What a record says of the node that its key is made from.
#[derive(Clone, Copy, PartialEq)]
pub enum Claim {
    /// It runs, and nothing below it has to.
    Runs,
    /// It is a lane that has finished.
    HasFinished,
    /// It is where a `resume_sequence` goes on.
    IsNext,
    Remembers,
    /// It has ended, and its parent waits.
    HasEnded,
}

/// A key is as loose as it can be and still tell its node from all others.
#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    Work,
    /// Also its tuning, and the guards on the way to it.
    Wording,
    /// Its position in exactly this tree.
    Position,
}

pub fn ancestors(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    iter::successors(node.parent(), |node| node.parent())
}

/// Whether the node keeps nothing and decides anew at each tick, so that it may come and go.
pub fn is_transparent(node: Node<'_>) -> bool {
    let Facts { start, results, .. } = node.kind().facts();
    let is_plain = || node.parameter().is_none() && !node.describe().name.contains('<');
    start == Start::FirstChildEachTick
        || matches!(results, Results::Mapped { .. })
        || node.kind() == Kind::Subtree && is_plain()
}

/// Whether what is claimed of a node below it holds only within this node.
fn is_scope(node: Node<'_>, claim: Claim) -> bool {
    node.kind() == Kind::Fresh || claim == Claim::IsNext && has_variable(node)
}

/// Whether the end of the node's run erases what is claimed of a node below it.
pub fn ends_memory(node: Node<'_>, claim: Claim) -> bool {
    is_scope(node, claim) && !node.describe().is_constant
}

/// Whether its parent may go on to another child, and would keep its result meanwhile.
pub fn is_waited_after(node: Node<'_>) -> bool {
    let Some(parent) = node.parent() else { return false };
    if let Behavior::Chain { resumes, .. } = parent.kind().behavior() {
        return resumes != Resumes::AtPosition && parent.contains(node.id() + node.describe().size);
    }
    matches!(parent.kind().behavior(), Behavior::RandomOrder { .. })
        && parent.children().nth(1).is_some()
}

pub fn has_variable(node: Node<'_>) -> bool {
    matches!(node.kind().behavior(), Behavior::Variable(_))
}

fn only_asks(branch: Node<'_>) -> bool {
    (branch.walk()).all(|node| node.kind() == Kind::Cond || is_transparent(node))
}

fn earlier<'a>(parent: Node<'a>, child: Node<'a>) -> impl Iterator<Item = Node<'a>> {
    (parent.children()).take_while(move |sibling| sibling.id() < child.id())
}

impl<'a> Outline<'a> {
    /// The nodes of which the claim could have been made with this key.
    pub fn find(self, key: u64, claim: Claim, detail: Detail) -> impl Iterator<Item = Node<'a>> {
        let nodes = self.root.walk();
        nodes.filter(move |&node| {
            self.may_have(key, node, claim) && self.key(node, claim, detail) == key
        })
    }

    /// The loosest key that no other node has.
    pub fn unique_key(self, node: Node<'_>, claim: Claim) -> u64 {
        let key = |detail| self.key(node, claim, detail);
        let mut loose =
            [Detail::Work, Detail::Wording].into_iter().map(|detail| (key(detail), detail));
        let unique = loose.find(|&(key, detail)| self.find(key, claim, detail).nth(1).is_none());
        unique.map_or_else(|| key(Detail::Position), |(key, _)| key)
    }

    /// A key ends in a byte of its node's own hash, so that a search passes over most nodes at once.
    fn last_byte(self, node: Node<'_>, claim: Claim) -> u64 {
        if claim == Claim::IsNext {
            return node.parent().is_some_and(|it| it.kind() == Kind::ResumeSequence).into();
        }
        u64::from((self.hashes)(node.id()).work & 0xFF)
    }

    fn may_have(self, key: u64, node: Node<'_>, claim: Claim) -> bool {
        key & 0xFF == self.last_byte(node, claim)
            && (claim != Claim::HasEnded || is_waited_after(node))
    }

    /// It has 49 bits: seven bytes in postcard, and a plain number in JSON.
    pub fn key(self, node: Node<'_>, claim: Claim, detail: Detail) -> u64 {
        let hasher = FnvHasher::with_key(self.arguments);
        let mut key = Key { outline: self, hasher };
        key.hasher.write(&[claim as u8, detail as u8]);
        if detail == Detail::Position {
            key.number(node.id());
            key.wording(self.root);
        } else {
            key.work(node, claim);
        }
        if detail == Detail::Wording {
            key.guards(node);
        }
        key.hasher.write(&key.hasher.finish().to_le_bytes());
        (key.hasher.finish() >> 23 << 8) | self.last_byte(node, claim)
    }
}

struct Key<'a> {
    outline: Outline<'a>,
    hasher: FnvHasher,
}

impl Key<'_> {
    fn number(&mut self, number: u32) {
        self.hasher.write(&number.to_le_bytes());
    }

    fn text(&mut self, text: Option<&str>) {
        if let Some(text) = text {
            (text.split_whitespace()).for_each(|word| self.hasher.write(word.as_bytes()));
            self.hasher.write(&[0xFF]);
        }
    }

    fn node(&mut self, node: Node<'_>) {
        self.number((self.outline.hashes)(node.id()).work);
    }

    fn branch(&mut self, branch: Node<'_>) {
        for node in branch.walk() {
            self.node(node);
            self.text(node.label());
            self.number(node.describe().size);
        }
    }

    fn wording(&mut self, branch: Node<'_>) {
        for node in branch.walk() {
            self.number((self.outline.hashes)(node.id()).wording);
            self.number(node.describe().size);
        }
    }

    fn work(&mut self, node: Node<'_>, claim: Claim) {
        match (claim, node.parent()) {
            (Claim::IsNext, Some(parent)) => {
                earlier(parent, node).for_each(|step| self.branch(step));
            }
            // Which result it gave follows from the kind of its parent.
            (Claim::HasEnded, Some(parent)) => {
                self.node(parent);
                self.branch(node);
            }
            // It waits between two steps. Its position says which it has done.
            (Claim::Runs, _) if node.kind() == Kind::ResumeSequence => {
                self.node(node);
                self.text(node.label());
            }
            _ => self.branch(node),
        }
        let (mut child, mut is_protected) = (node, false);
        for parent in ancestors(node) {
            self.text(parent.label());
            let has_ended = claim == Claim::HasEnded && child.id() == node.id();
            is_protected |= child.kind() == Kind::Uninterruptible && !has_ended;
            if matches!(claim, Claim::Runs | Claim::HasFinished | Claim::HasEnded) {
                self.way(parent, child, is_protected);
            } else if is_scope(parent, claim)
                || parent.kind() == Kind::Subtree && !is_transparent(parent)
            {
                self.node(parent);
            }
            child = parent;
        }
    }

    /// Hashes what must have happened in `parent` for `child` to be running.
    fn way(&mut self, parent: Node<'_>, child: Node<'_>, is_protected: bool) {
        if !is_transparent(parent) {
            self.node(parent);
        }
        let earlier = earlier(parent, child);
        match parent.kind().behavior() {
            // Its guards are asked again before the child's next tick.
            Behavior::Chain { goes_on: Finished::Success, resumes: Resumes::AtFirst } => {
                let steps = earlier.filter(|&step| is_protected || !only_asks(step));
                steps.for_each(|step| self.branch(step));
            }
            Behavior::Chain { resumes: Resumes::AtRunning | Resumes::AtPosition, .. } => {
                earlier.for_each(|step| self.branch(step));
            }
            Behavior::Parallel
            | Behavior::Race
            | Behavior::Choice { by: Chooser::Condition, .. } => {
                (parent.children())
                    .for_each(|other| self.number((other.id() == child.id()).into()));
            }
            Behavior::Choice { by: Chooser::Case, .. } => self.text(child.arm()),
            // These remember children by their index.
            Behavior::Custom | Behavior::RandomOrder { .. } => {
                self.branch(parent);
                self.number(child.id() - parent.id());
            }
            // Its value is the work of whatever may write to it.
            Behavior::Variable(_) => {
                let writers =
                    parent.walk().filter(|node| node.describe().parameter.contains("&mut"));
                writers.for_each(|writer| self.node(writer));
            }
            Behavior::Chain { goes_on: Finished::Failure, resumes: Resumes::AtFirst }
            | Behavior::Choice { by: Chooser::Score | Chooser::Weight, .. }
            | Behavior::Cond
            | Behavior::Act
            | Behavior::Task
            | Behavior::Future
            | Behavior::Subtree
            | Behavior::Answer(_)
            | Behavior::Running
            | Behavior::Wait
            | Behavior::Map { .. }
            | Behavior::Rounds { .. }
            | Behavior::Timeout
            | Behavior::Cooldown
            | Behavior::Once
            | Behavior::Limit
            | Behavior::Finally
            | Behavior::Fresh
            | Behavior::Uninterruptible
            | Behavior::Interruptible => {}
        }
    }

    fn guards(&mut self, node: Node<'_>) {
        self.wording(node);
        let mut child = node;
        for parent in ancestors(node) {
            self.number((self.outline.hashes)(parent.id()).wording);
            if !matches!(parent.kind(), Kind::Selector | Kind::Parallel | Kind::Race) {
                let guards = earlier(parent, child).filter(|&step| only_asks(step));
                guards.for_each(|guard| self.wording(guard));
            }
            child = parent;
        }
    }
}
