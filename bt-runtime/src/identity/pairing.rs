//! Which members of a group are the same before and after an edit.

use alloc::collections::BTreeMap;
use alloc::vec;
use alloc::vec::Vec;

use super::Member;

/// The index of the key that has all that is written in a member and on the way to it.
const ALL_THAT_IS_WRITTEN: usize = 1;

/// Members go by their positions in two lists.
pub struct Pairs<'m> {
    old: &'m [Member],
    new: &'m [Member],
    /// For each old member.
    pub targets: Vec<Option<usize>>,
    /// For each new member.
    pub sources: Vec<Option<usize>>,
    /// For each old member, whether a twin could as well have been taken for it.
    pub doubts: Vec<bool>,
}

impl<'m> Pairs<'m> {
    fn none(old: &'m [Member], new: &'m [Member]) -> Self {
        let (targets, sources) = (vec![None; old.len()], vec![None; new.len()]);
        Self { old, new, targets, sources, doubts: vec![false; old.len()] }
    }

    /// Key by key, the members that are left over and share it are the same in order, if they are
    /// equally many before and after.
    pub fn of_group(old: &'m [Member], new: &'m [Member]) -> Self {
        let mut pairs = Self::none(old, new);
        for key in 0..Member::default().keys().len() {
            pairs.pair_by(usize::MAX, |member| member.keys()[key]);
            if key == ALL_THAT_IS_WRITTEN {
                pairs.pair_twins();
            }
        }
        pairs
    }

    /// For members from all over the tree, whose order says nothing.
    pub fn of_moved(old: &'m [Member], new: &'m [Member]) -> Self {
        let mut pairs = Self::none(old, new);
        for key in 0..=ALL_THAT_IS_WRITTEN + 1 {
            pairs.pair_by(1, |it| Some((it.keys()[key]?, it.hashes.work, it.setting)));
        }
        pairs
    }

    fn pair(&mut self, old: usize, new: usize) {
        (self.targets[old], self.sources[new]) = (Some(new), Some(old));
    }

    /// Pairs those with the same key, unless more than `most` have it.
    fn pair_by<K: Ord>(&mut self, most: usize, key: impl Fn(&Member) -> Option<K>) {
        let mut sharing = BTreeMap::<K, [Vec<usize>; 2]>::new();
        let sides = [(self.old, &self.targets), (self.new, &self.sources)];
        for (side, (members, partners)) in sides.into_iter().enumerate() {
            for at in (0..members.len()).filter(|&at| partners[at].is_none()) {
                if let Some(key) = key(&members[at]) {
                    sharing.entry(key).or_default()[side].push(at);
                }
            }
        }
        for [old, new] in sharing.into_values() {
            if old.len() == new.len() && old.len() <= most {
                old.into_iter().zip(new).for_each(|(old, new)| self.pair(old, new));
            }
        }
    }

    /// Where twins have been added, deleted or tuned, those that are left have kept their distance
    /// from one end of the group.
    fn pair_twins(&mut self) {
        let (old, new) = (self.old, self.new);
        let key = |all: &[Member], at: usize| Some(all.get(at)?.keys()[ALL_THAT_IS_WRITTEN]);
        let shift = |at: usize, from: usize, to: usize| (at + to).wrapping_sub(from);
        for at in 0..old.len() {
            let from_end = shift(at, old.len(), new.len());
            let is_free = |&to: &usize| key(new, to) == key(old, at) && self.sources[to].is_none();
            let target = [at, from_end].into_iter().find(is_free);
            if let (None, Some(to)) = (self.targets[at], target) {
                let (other, rival) =
                    if to == at { (from_end, shift(at, new.len(), old.len())) } else { (at, to) };
                self.doubts[at] = from_end != at
                    && (key(new, other) == key(old, at) || key(old, rival) == key(old, at));
                self.pair(at, to);
            }
        }
    }
}
