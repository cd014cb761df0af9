//! Which members of a group are the same before and after an edit.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec;
use alloc::vec::Vec;

use super::Member;

/// The index of the key that has all that is written in a member and on the way to it.
const ALL_THAT_IS_WRITTEN: usize = 1;
/// That of the first key which holds through an edit of the member itself, without a label.
const FIRST_LOOSE: usize = 4;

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
    /// equally many before and after. `labels` has the first key of each member of the new tree.
    pub fn of_group(old: &'m [Member], new: &'m [Member], labels: &BTreeSet<[u32; 3]>) -> Self {
        let mut pairs = Self::none(old, new);
        for key in 0..FIRST_LOOSE {
            pairs.pair_by(usize::MAX, |_, member| member.keys()[key]);
            if key == ALL_THAT_IS_WRITTEN {
                pairs.pair_twins();
            }
        }
        let sure = pairs.targets.clone();
        let has_moved_away = |was: &Member| was.keys()[0].is_some_and(|it| labels.contains(&it));
        for key in FIRST_LOOSE..Member::default().keys().len() {
            pairs.pair_by(usize::MAX, |is_old, it| {
                it.keys()[key].filter(|_| !is_old || !has_moved_away(it))
            });
        }
        pairs.unpair_crossings(&sure);
        pairs
    }

    /// A member that was edited and has also passed one with the same work may as well be a new one.
    fn unpair_crossings(&mut self, sure: &[Option<usize>]) {
        let mut known = BTreeMap::<_, [Vec<usize>; 2]>::new();
        for (at, to) in sure.iter().enumerate().filter_map(|(at, to)| Some((at, (*to)?))) {
            let [before, after] = known.entry(self.old[at].hashes.all_work()).or_default();
            before.push(at);
            after.insert(after.partition_point(|&other| other < to), to);
        }
        for at in (0..sure.len()).filter(|&at| sure[at].is_none()) {
            if let (Some(to), Some([before, after])) =
                (self.targets[at], known.get(&self.old[at].hashes.all_work()))
            {
                if before.partition_point(|&it| it < at) != after.partition_point(|&it| it < to) {
                    (self.targets[at], self.sources[to]) = (None, None);
                }
            }
        }
    }

    /// For members from all over the tree, whose order says nothing.
    pub fn of_moved(old: &'m [Member], new: &'m [Member]) -> Self {
        let mut pairs = Self::none(old, new);
        for key in 0..FIRST_LOOSE {
            pairs.pair_by(1, |_, it| Some((it.keys()[key]?, it.hashes.work, it.setting)));
        }
        pairs
    }

    fn pair(&mut self, old: usize, new: usize) {
        (self.targets[old], self.sources[new]) = (Some(new), Some(old));
    }

    /// Pairs those with the same key, unless more than `most` have it. `key` is told whether the
    /// member is an old one.
    fn pair_by<K: Ord>(&mut self, most: usize, key: impl Fn(bool, &Member) -> Option<K>) {
        let mut sharing = BTreeMap::<K, [Vec<usize>; 2]>::new();
        let sides = [(self.old, &self.targets), (self.new, &self.sources)];
        for (side, (members, partners)) in sides.into_iter().enumerate() {
            for at in (0..members.len()).filter(|&at| partners[at].is_none()) {
                if let Some(key) = key(side == 0, &members[at]) {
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
