//! What has become of each member of an old tree. It is the same for all agents.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec;
use alloc::vec::Vec;
use core::ops::Range;

use bt_kinds::{Behavior, Resumes};

use super::outline::{is_indexed, is_wrapper};
use super::pairing::Pairs;
use super::{Member, Outline, Tag, ancestors, has_memory, is_same_holder, scope_of};
use crate::shape::{Kind, Node};

/// The node of the new tree that an old one has become.
#[derive(Clone, Copy)]
pub struct Counterpart {
    pub node: u32,
    pub(super) end: u32,
    pub(super) behavior: Behavior,
    pub(super) children: u32,
    /// That of a `repeat`, `retry` or `parallel`, or 0 if it is unknown.
    pub(super) count: u32,
    /// The node that must run for its memory to last.
    pub(super) scope: Option<u32>,
    /// How many of its first children are the same steps as before.
    pub(super) same_steps: u32,
    /// Whether a run gets here past the same steps as before.
    pub(super) is_reached: bool,
    /// Whether there are as many guards before it, all the way up.
    pub(super) has_same_guards: bool,
}

impl Counterpart {
    /// That of a node which nothing has happened to.
    pub(super) fn unchanged(tree: Outline<'_>, id: u32) -> Self {
        let node = tree.root.with_id(id);
        let behavior = node.kind().behavior();
        let tag = if behavior.has_position() { Tag::Position } else { Tag::Runs };
        Self {
            node: id,
            end: id + node.describe().size,
            behavior,
            children: node.children().map(|_| 1).sum(),
            count: (tree.hashes)(id).holds,
            scope: has_memory(behavior).then(|| scope_of(node, tag)).flatten().map(Node::id),
            same_steps: u32::MAX,
            is_reached: true,
            has_same_guards: true,
        }
    }

    /// A new guard above a protected node would not be asked.
    pub(super) fn can_run(self) -> bool {
        self.is_reached && (self.has_same_guards || self.behavior != Behavior::Uninterruptible)
    }
}

#[derive(Clone, Default)]
pub struct Fate {
    /// Where its run could go on.
    pub run: Option<Counterpart>,
    /// Where its memory goes if it is idle.
    pub memory: Option<Counterpart>,
    is_in_doubt: bool,
    /// The index and the old nodes of each child that is not the same step as before.
    pub(super) changed_children: Vec<(u32, Range<u32>)>,
}

pub struct Matching {
    /// In pre-order.
    pub old: Vec<Member>,
    pub fates: Vec<Fate>,
}

/// The indices of the members in each group: first in that of the root, and then in that below each
/// member.
fn groups(members: &[Member]) -> Vec<Vec<usize>> {
    let (mut groups, mut open) = (vec![Vec::new(); members.len() + 1], Vec::<usize>::new());
    for (index, member) in members.iter().enumerate() {
        let is_left = |above: &Member| member.node.wrapping_sub(above.node) >= above.size;
        while open.last().is_some_and(|&above| is_left(&members[above])) {
            open.pop();
        }
        groups[open.last().map_or(0, |above| above + 1)].push(index);
        open.push(index);
    }
    groups
}

fn pick(members: &[Member], indices: &[usize]) -> Vec<Member> {
    indices.iter().map(|&index| members[index]).collect()
}

impl Matching {
    /// `old` may leave out the members below any that is not open.
    pub fn new(old: Vec<Member>, tree: Outline<'_>) -> Self {
        let new = tree.members();
        let mut matcher = Matcher {
            groups: [groups(&old), groups(&new)],
            labels: new.iter().filter_map(|member| member.keys()[0]).collect(),
            matching: Self { fates: vec![Fate::default(); old.len()], old },
            new,
            tree,
        };
        matcher.match_group([0, 0]);
        matcher.match_moved();
        matcher.drop_positions_of_other_items();
        matcher.matching
    }

    /// The index of the first old member at or after the node.
    pub fn index_from(&self, node: u32) -> usize {
        self.old.partition_point(|member| member.node < node)
    }
}

struct Matcher<'t> {
    matching: Matching,
    tree: Outline<'t>,
    new: Vec<Member>,
    /// Those of the old tree and of the new.
    groups: [Vec<Vec<usize>>; 2],
    labels: BTreeSet<[u32; 3]>,
}

impl Matcher<'_> {
    /// Matches an old group and a new one, whose members above have been paired.
    fn match_group(&mut self, group: [usize; 2]) {
        let [old_indices, new_indices] = [0, 1].map(|side| self.groups[side][group[side]].clone());
        let (old, new) = (pick(&self.matching.old, &old_indices), pick(&self.new, &new_indices));
        let pairs = Pairs::of_group(&old, &new, &self.labels);
        let above = group[0].checked_sub(1).map(|index| &mut self.matching.fates[index]);
        let (above, is_in_doubt) = above.map_or((None, false), |fate| {
            fate.note_changed_children(&old, &new, &pairs);
            (fate.run, fate.is_in_doubt)
        });
        for (at, to) in (0..).zip(&pairs.targets).filter_map(|(at, to)| Some((at, (*to)?))) {
            let (was, is) = (old[at], new[to]);
            let mut counterpart = Counterpart::unchanged(self.tree, is.node);
            counterpart.has_same_guards =
                was.guard_size == is.guard_size && above.is_none_or(|it| it.has_same_guards);
            counterpart.is_reached = above.is_none_or(|above| is_led_to(above, &was, &is))
                && is_same_holder(counterpart.behavior, was.hashes, is.hashes)
                && was.past == is.past
                && (is.past == 0 || self.has_only_earlier_steps(&new[..=to], &pairs, at));
            let fate = &mut self.matching.fates[old_indices[at]];
            (fate.run, fate.is_in_doubt) = (Some(counterpart), is_in_doubt || pairs.doubts[at]);
            if was.is_open && was.size > 1 {
                self.match_group([old_indices[at] + 1, new_indices[to] + 1]);
            }
            let fate = &mut self.matching.fates[old_indices[at]];
            fate.memory = fate.run.filter(|&it| !fate.is_in_doubt && is_earned(it, &was, &is));
        }
    }

    /// Whether all steps before the last of `new`, in the sequences around it, came before the old
    /// member at `at` too.
    fn has_only_earlier_steps(&self, new: &[Member], pairs: &Pairs<'_>, at: usize) -> bool {
        let node = self.tree.root.with_id(new[new.len() - 1].node);
        let wrappers = ancestors(node).take_while(|&above| is_wrapper(above));
        let from = |node: Node<'_>| new.partition_point(|member| member.node < node.id());
        let sequences = wrappers.zip([node].into_iter().chain(ancestors(node)));
        sequences.filter(|(wrapper, _)| wrapper.kind() == Kind::Sequence).all(|(sequence, step)| {
            let earlier = &pairs.sources[from(sequence)..from(step)];
            earlier.iter().all(|source| source.is_some_and(|source| source < at))
        })
    }

    /// A position inside a `resume_for_each` is of its current item, so it is kept only with the
    /// index of that.
    fn drop_positions_of_other_items(&mut self) {
        let Matching { old, fates } = &mut self.matching;
        // The old nodes of each loop that has kept its index, by its new node.
        let mut loops = BTreeMap::<u32, Range<u32>>::new();
        for (was, fate) in old.iter().zip(fates) {
            let Some(is) = fate.memory.filter(|is| is.behavior.has_position()) else { continue };
            let node = self.tree.root.with_id(is.node);
            let around = ancestors(node).find(|above| above.kind() == Kind::ResumeForEach);
            let has_its_item = |above: Node<'_>| {
                loops.get(&above.id()).is_some_and(|nodes| nodes.contains(&was.node))
            };
            if !around.is_none_or(has_its_item) {
                fate.memory = None;
            } else if node.kind() == Kind::ResumeForEach {
                loops.insert(is.node, was.node..was.node.saturating_add(was.size));
            }
        }
    }

    /// Memory follows its label or its unchanged branch to anywhere in the tree, rather than go to an
    /// edited node in its old place.
    fn match_moved(&mut self) {
        let Matching { old, fates } = &mut self.matching;
        let is_in_place = |(was, fate): (&Member, &Fate)| {
            fate.run.is_some_and(|is| (is.node, is.end - is.node) == (was.node, was.size))
        };
        let is_only_tuned = self.groups[0][0].len() == self.groups[1][0].len()
            && old.iter().zip(&*fates).all(is_in_place);
        let settled = |at: usize| {
            let node = fates[at].memory?.node;
            let (was, is) = (&old[at], &self.new[self.new.partition_point(|it| it.node < node)]);
            let is_known =
                was.hashes.exact == is.hashes.exact || was.label != 0 && was.label == is.label;
            (is_known || is_only_tuned).then_some(node)
        };
        let mut taken: BTreeSet<_> = (0..old.len()).filter_map(settled).collect();
        let unsettled: Vec<_> = (0..old.len()).filter(|&at| settled(at).is_none()).collect();
        let remembers = |it: &Member| has_memory(self.tree.root.with_id(it.node).kind().behavior());
        let free: Vec<_> = self
            .new
            .iter()
            .copied()
            .filter(|it| remembers(it) && !taken.contains(&it.node))
            .collect();
        if free.is_empty() {
            return;
        }
        let targets = Pairs::of_moved(&pick(old, &unsettled), &free).targets;
        taken.extend(targets.iter().flatten().map(|&to| free[to].node));
        for (at, target) in unsettled.into_iter().zip(targets) {
            let moved = target.map(|to| Counterpart::unchanged(self.tree, free[to].node));
            fates[at].memory = moved.or(fates[at].memory.filter(|it| !taken.contains(&it.node)));
        }
    }
}

impl Fate {
    fn note_changed_children(&mut self, old: &[Member], new: &[Member], pairs: &Pairs<'_>) {
        let step = |it: &Member| (it.child, it.child_work, it.hashes.all_work());
        for (is, source) in new.iter().zip(&pairs.sources) {
            let is_noted = self.changed_children.last().is_some_and(|last| last.0 == is.child);
            if !is_noted && source.is_none_or(|source| step(&old[source]) != step(is)) {
                let first_node = |child| {
                    let first = old.get(old.partition_point(|was| was.child < child));
                    first.map_or(u32::MAX, |first| first.node)
                };
                self.changed_children
                    .push((is.child, first_node(is.child)..first_node(is.child + 1)));
            }
        }
        if let (Some(run), Some(&(first, _))) = (&mut self.run, self.changed_children.first()) {
            run.same_steps = first;
        }
    }
}

/// Whether the member above still leads to this one past the same steps.
fn is_led_to(above: Counterpart, was: &Member, is: &Member) -> bool {
    let is_chain = matches!(above.behavior, Behavior::Chain { .. });
    above.can_run()
        && (!is_indexed(above.behavior) || was.child == is.child)
        && (!is_chain || is.child <= above.same_steps)
}

/// Whether what the old node remembers while it is idle holds for the new one.
fn is_earned(counterpart: Counterpart, was: &Member, is: &Member) -> bool {
    let has_same_work = was.hashes.work == is.hashes.work;
    if counterpart.behavior == Behavior::Custom {
        return has_same_work && counterpart.same_steps == u32::MAX;
    }
    // A position is checked against the steps before it.
    let has_position =
        matches!(counterpart.behavior, Behavior::Chain { resumes: Resumes::AtPosition, .. });
    let has_same_label = was.label != 0 && was.label == is.label;
    has_memory(counterpart.behavior) && (has_same_work || has_same_label || has_position)
}
