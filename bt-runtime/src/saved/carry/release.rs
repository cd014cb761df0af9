//! Which nodes of the new tree can stand in for those of a dropped run, so that a halt of a second
//! tree calls their hooks.
//!
//! A halt calls the hooks of all nodes above a running one, and lends them their variables. So a
//! *holder* stands in only below the stand-in of the holder above it. Holders are tasks, controls,
//! clean-ups, variables and subtrees with parameters.

use alloc::collections::{BTreeMap, VecDeque};
use alloc::vec;
use alloc::vec::Vec;

use bt_kinds::Behavior;

use crate::identity::{Entry, Member, Outline, Tag, ancestors, is_same_holder};
use crate::shape::Node;

/// How many of the nodes that fit are compared, which keeps the search linear.
const MAX_CHOICES: usize = 16;

fn has_hook(behavior: Behavior) -> bool {
    matches!(behavior, Behavior::Task | Behavior::Custom | Behavior::Finally)
}

/// An old holder that ran, while the nodes below it are dealt with.
#[derive(Clone, Copy, Default)]
struct Open {
    end: u32,
    /// The innermost stand-in at or above it.
    stand_in: Option<u32>,
    /// Whether a variable is missing, so that a name could mean another one.
    lacks_variable: bool,
}

struct Search<'t> {
    tree: Outline<'t>,
    /// The holders that are still free, by the holder above them, their `own` hash, and what they
    /// hold if they have a hook.
    free: BTreeMap<(Option<u32>, u32, u32), VecDeque<Node<'t>>>,
    /// For each node above a stand-in, the child that leads there.
    ways: BTreeMap<u32, u32>,
}

impl<'t> Search<'t> {
    fn new(tree: Outline<'t>) -> Self {
        let (mut free, mut holders) = (BTreeMap::<_, VecDeque<_>>::new(), Vec::<Node<'_>>::new());
        for node in tree.root.walk() {
            let (hashes, behavior) = ((tree.hashes)(node.id()), node.kind().behavior());
            if hashes.holds != 0
                && !matches!(behavior, Behavior::Rounds { .. } | Behavior::Parallel)
            {
                holders.truncate(holders.partition_point(|above| above.contains(node.id())));
                let holds = if has_hook(behavior) { hashes.holds } else { 0 };
                let key = (holders.last().map(|above| above.id()), hashes.own, holds);
                free.entry(key).or_default().push_back(node);
                holders.push(node);
            }
        }
        Self { tree, free, ways: BTreeMap::new() }
    }

    fn take(&mut self, old: &Member, above: Open) -> Option<Node<'t>> {
        let way = |node| ancestors(node).zip([node].into_iter().chain(ancestors(node)));
        let can_run_too = |node| {
            way(node).all(|(parent, child): (Node<'_>, Node<'_>)| {
                parent.kind().behavior().is_concurrent()
                    || self.ways.get(&parent.id()).is_none_or(|&way| way == child.id())
            })
        };
        let mut keys =
            [old.hashes.holds, 0].map(|holds| (above.stand_in, old.hashes.own, holds)).into_iter();
        let free = self.free.get_mut(&keys.find(|key| self.free.contains_key(key))?)?;
        let fitting = free.iter().enumerate().filter_map(|(at, &node)| {
            let (new, behavior) = ((self.tree.hashes)(node.id()), node.kind().behavior());
            let is_same = is_same_holder(behavior, old.hashes, new);
            let is_supplied = !above.lacks_variable || !node.describe().parameter.contains('&');
            let distance = (
                old.hashes.exact != new.exact,
                old.hashes.holds != new.holds,
                old.hashes.work != new.work,
            );
            (is_same && is_supplied && can_run_too(node)).then_some((distance, at))
        });
        let (_, at) = fitting.take(MAX_CHOICES).min()?;
        let node = free.remove(at)?;
        self.ways.extend(way(node).map(|(parent, child)| (parent.id(), child.id())));
        Some(node)
    }
}

/// For each record, the node of the second tree that gets it. `is_left` says whether a record's data
/// is there for that, and `is_clean_up` whether its node is a `finally`.
pub fn stand_ins(
    tree: Outline<'_>,
    old: &[Member],
    records: &[Entry],
    is_left: &dyn Fn(usize) -> bool,
    is_clean_up: &dyn Fn(usize) -> bool,
) -> Vec<Option<u32>> {
    let (mut search, mut open) = (Search::new(tree), Vec::<Open>::new());
    let (mut nodes, mut with_hooks) = (vec![None; records.len()], Vec::new());
    for member in old.iter().filter(|member| member.hashes.holds != 0) {
        let end = member.node.saturating_add(member.size);
        let [first, below, last] = [member.node, member.node.saturating_add(1), end]
            .map(|node| records.partition_point(|it| it.node < node));
        let Some(inside) = records.get(first..last) else { continue };
        let is_progress = |it: &Entry| {
            it.tag.is_about_a_run() && (it.tag != Tag::Ended || it.node != member.node)
        };
        if !inside.iter().any(is_progress) {
            continue;
        }
        open.truncate(open.partition_point(|above| member.node < above.end));
        let above = open.last().copied().unwrap_or_default();
        let own = (first..below)
            .filter(|&at| records[at].tag.has_data() || records[at].tag == Tag::Running);
        let stand_in = own.clone().all(is_left).then(|| search.take(member, above)).flatten();
        if let Some(node) = stand_in {
            own.for_each(|at| nodes[at] = Some(node.id()));
            with_hooks.extend(has_hook(node.kind().behavior()).then_some(node.id()));
            open.push(Open { end, stand_in: Some(node.id()), ..above });
        } else {
            // A subtree has no record, and nor has a `repeat` in its first round.
            let is_variable = |at: usize| records[at].tag == Tag::Variable && !is_clean_up(at);
            let lends =
                own.clone().any(is_variable) || member.hashes.holds >> 16 != 0 && own.count() == 0;
            open.push(Open { end, lacks_variable: above.lacks_variable || lends, ..above });
        }
    }
    // A variable that no hook needs may not even have the type that it had.
    with_hooks.sort_unstable();
    let is_needed = |&id: &u32| {
        let next = with_hooks.get(with_hooks.partition_point(|&hook| hook < id));
        next.is_some_and(|&hook| tree.root.with_id(id).contains(hook))
    };
    nodes.into_iter().map(|node| node.filter(is_needed)).collect()
}
