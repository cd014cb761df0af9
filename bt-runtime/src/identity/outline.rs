//! A tree as the list of its members.
//!
//! A *wrapper* keeps nothing and decides anew at each tick, so an edit may add or remove one above
//! a running node: a `sequence`, a `selector`, a node that maps results, or a plain `subtree`. A
//! *guard* is a branch of only wrappers and `cond`s. Every other node is a *member*, and so is a
//! guard that is not in a wrapper. The members that have the same member above them are a *group*.

use core::iter;

use bt_kinds::{Behavior, Chooser, Resumes};

use super::hashes::hash_text;
use super::{Hashes, Tag, mix};
use crate::shape::{Kind, Node};

/// A tree's shape, with what each of its nodes is known by.
#[derive(Clone, Copy)]
pub struct Outline<'a> {
    pub root: Node<'a>,
    pub hashes: &'a dyn Fn(u32) -> Hashes,
}

/// A node, and the way to it from the member above. A hash of nothing is 0.
#[derive(Clone, Copy, Default)]
pub struct Member {
    pub node: u32,
    /// How many nodes its branch has.
    pub size: u32,
    /// Whether the members below it are listed too.
    pub is_open: bool,
    /// Its `names` also has those of its wrappers, and of the guards and steps before it in them.
    pub hashes: Hashes,
    /// Its own, or that of a wrapper around it alone.
    pub label: u32,
    /// The index of the child, of the member above, that it is in.
    pub child: u32,
    /// The work of that child, if that is a wrapper and its index matters.
    pub child_work: u32,
    /// All that is written in its arm, and in the guards and steps before it in its wrappers.
    pub guards: u32,
    /// How many nodes those guards have that are in a `sequence`.
    pub guard_size: u32,
    /// The work of the steps before it in those of its wrappers that are a `sequence`.
    pub past: u32,
    /// For a node with memory, the `fresh` nodes and the values passed to subtrees above it.
    pub setting: u32,
}

impl Member {
    /// What it is known by, from the surest to the loosest. It has no key for a label that it lacks.
    pub fn keys(&self) -> [Option<[u32; 3]>; 7] {
        let Hashes { own, work, names, exact, .. } = self.hashes;
        [
            (self.label != 0).then_some([own, self.label, 0]),
            Some([exact, names, self.guards]),
            Some([exact, names, 0]),
            Some([exact, 0, 0]),
            Some([own, work, names]),
            Some([own, work, 0]),
            Some([own, 0, 0]),
        ]
    }
}

pub fn ancestors(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    iter::successors(node.parent(), |node| node.parent())
}

pub(super) fn is_wrapper(node: Node<'_>) -> bool {
    let text = node.describe();
    let behavior = text.kind.behavior();
    matches!(behavior, Behavior::Chain { resumes: Resumes::AtFirst, .. } | Behavior::Map { .. })
        || behavior == Behavior::Subtree && text.parameter.is_empty() && !text.name.contains('<')
}

fn is_guard(branch: Node<'_>) -> bool {
    branch.walk().all(|node| node.kind() == Kind::Cond || is_wrapper(node))
}

/// Whether a run below the node depends on the index of the child that it is in.
pub(super) fn is_indexed(behavior: Behavior) -> bool {
    behavior.is_concurrent()
        || matches!(
            behavior,
            Behavior::Chain { .. }
                | Behavior::RandomOrder { .. }
                | Behavior::Choice { by: Chooser::Condition, .. }
        )
}

pub fn has_memory(behavior: Behavior) -> bool {
    behavior.has_position()
        || matches!(
            behavior,
            Behavior::Cooldown | Behavior::Once | Behavior::Limit | Behavior::Custom
        )
}

/// Whether two nodes of this behavior declare the same variables, if they declare any.
pub fn is_same_holder(behavior: Behavior, old: Hashes, new: Hashes) -> bool {
    let differing = old.holds ^ new.holds;
    let declares = matches!(behavior, Behavior::Variable(_) | Behavior::Subtree);
    !declares || differing >> 16 == 0 || differing.trailing_zeros() >= 16
}

/// The nearest node above it whose end erases this sort of memory.
pub fn scope_of(node: Node<'_>, tag: Tag) -> Option<Node<'_>> {
    ancestors(node).find(|above| {
        let above = above.describe();
        let is_variable = matches!(above.kind.behavior(), Behavior::Variable(_));
        above.kind == Kind::Fresh || tag.is_position() && is_variable && !above.is_constant
    })
}

/// Whether its parent may go on to another child, and would keep its result meanwhile.
#[cfg(feature = "alloc")]
pub fn is_waited_after(node: Node<'_>) -> bool {
    let Some(parent) = node.parent() else { return false };
    if let Behavior::Chain { resumes, .. } = parent.kind().behavior() {
        return resumes != Resumes::AtPosition && parent.contains(node.id() + node.describe().size);
    }
    matches!(parent.kind().behavior(), Behavior::RandomOrder { .. } | Behavior::ScoredOrder)
        && parent.children().nth(1).is_some()
}

/// What a child that has ended is found again by, since it may be a wrapper. Which result it gave
/// follows from the kind of its parent.
pub fn ending_key(outline: Outline<'_>, node: Node<'_>) -> u64 {
    let parent = node.parent().map_or(0, |parent| (outline.hashes)(parent.id()).own);
    mix(parent, (outline.hashes)(node.id()).all_work()).into()
}

/// Gets a member and the node above its group, and says whether to list the members below it.
type Visit<'v> = &'v mut dyn FnMut(Member, Option<u32>) -> bool;

impl Outline<'_> {
    /// Lists the members in pre-order.
    pub fn visit(self, visit: Visit<'_>) {
        self.visit_branch(self.root, Member::default(), None, visit);
    }

    #[cfg(feature = "alloc")]
    pub fn members(self) -> alloc::vec::Vec<Member> {
        let mut all = alloc::vec::Vec::new();
        self.visit(&mut |member, _| {
            all.push(Member { is_open: true, ..member });
            true
        });
        all
    }

    /// `way` has what the nodes above have added so far.
    fn visit_branch(self, node: Node<'_>, mut way: Member, above: Option<u32>, visit: Visit<'_>) {
        let (text, mut hashes) = (node.describe(), (self.hashes)(node.id()));
        let (behavior, label) = (text.kind.behavior(), hash_text(text.label));
        way.label = if label == 0 { way.label } else { label };
        way.guards = mix(way.guards, hash_text(text.arm));
        if is_wrapper(node) && !is_guard(node) {
            let names = mix(label, hash_text(text.name));
            way.hashes.names = mix(way.hashes.names, names);
            return self.visit_wrapped(node, way, above, visit);
        }
        let is_argument = text.kind == Kind::With && !text.parameter.contains(':');
        let added = if is_argument { hashes.holds } else { (text.kind == Kind::Fresh).into() };
        hashes.names = mix(hashes.names, way.hashes.names);
        let setting = if has_memory(behavior) { way.setting } else { 0 };
        if !visit(Member { node: node.id(), size: text.size, hashes, setting, ..way }, above) {
            return;
        }
        for (child, below) in (0..).zip(node.children()) {
            let is_wrapped = is_indexed(behavior) && is_wrapper(below);
            let child_work = if is_wrapped { (self.hashes)(below.id()).all_work() } else { 0 };
            let setting = mix(way.setting, added);
            let way = Member { child, child_work, setting, ..Member::default() };
            self.visit_branch(below, way, Some(node.id()), visit);
        }
    }

    fn visit_wrapped(
        self,
        wrapper: Node<'_>,
        mut way: Member,
        above: Option<u32>,
        visit: Visit<'_>,
    ) {
        let is_sequence = wrapper.kind() == Kind::Sequence;
        let has_one_branch = wrapper.children().filter(|&child| !is_guard(child)).nth(1).is_none();
        way.label = if has_one_branch { way.label } else { 0 };
        for child in wrapper.children() {
            let (hashes, is_guard) = ((self.hashes)(child.id()), is_guard(child));
            if !is_guard {
                self.visit_branch(child, way, above, visit);
            }
            // The branches of a selector come and go without a bearing on each other.
            if is_sequence || has_one_branch {
                way.guards = mix(way.guards, hashes.exact);
                way.hashes.names = mix(way.hashes.names, mix(hashes.all_work(), hashes.names));
            }
            if is_sequence && is_guard {
                way.guard_size += child.describe().size;
            } else if is_sequence {
                way.past = mix(way.past, hashes.all_work());
            }
        }
    }
}
