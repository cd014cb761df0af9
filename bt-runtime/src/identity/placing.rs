//! Which node of the new tree gets each record of one agent.

use alloc::vec::Vec;
use core::ops::Range;

use bt_kinds::Behavior;

use super::matching::{Counterpart, Fate};
use super::outline::{ending_key, is_waited_after};
use super::{Entry, Matching, Outline, Tag, ancestors};

pub struct Placed {
    /// For each record.
    pub nodes: Vec<Option<u32>>,
    /// Whether there was a run, and it is not kept.
    pub restarted: bool,
}

/// `records` are in pre-order, and that of an ended child has its `ending_key` as its number.
/// Without a `matching`, the tree has only been tuned.
///
/// The run is kept whole or not at all, since a tree has no state for a node that runs without its
/// child.
pub fn place(matching: Option<&Matching>, tree: Outline<'_>, records: &[Entry]) -> Placed {
    let placing = Placing { matching, tree, records };
    let mut nodes = Vec::with_capacity(records.len());
    let restarted = placing.place_run(&mut nodes).is_none();
    if restarted {
        nodes.clear();
        nodes.resize(records.len(), None);
    }
    if records.iter().all(|record| record.tag.is_about_a_run()) {
        return Placed { nodes, restarted };
    }
    // A node that has ended does not run, so it counts as its parent, which does.
    let run = records.iter().zip(&nodes).filter_map(|(record, &node)| {
        let node = tree.root.with_id(node?);
        Some(if record.tag == Tag::Ended { node.parent()?.id() } else { node.id() })
    });
    let mut running: Vec<_> = run.collect();
    running.sort_unstable();
    for (at, record) in records.iter().enumerate().filter(|(_, it)| !it.tag.is_about_a_run()) {
        nodes[at] = placing.place_memory(at, record, &running, restarted);
    }
    Placed { nodes, restarted }
}

struct Placing<'p> {
    matching: Option<&'p Matching>,
    tree: Outline<'p>,
    records: &'p [Entry],
}

impl Placing<'_> {
    /// That of the node if it is a member, and otherwise of the first member in it.
    fn fate(&self, node: u32) -> Option<&Fate> {
        self.matching?.fates.get(self.matching?.index_from(node))
    }

    fn counterpart(&self, node: u32, of: fn(&Fate) -> Option<Counterpart>) -> Option<Counterpart> {
        match self.matching {
            Some(_) => of(self.fate(node)?),
            None => self.tree.root.contains(node).then(|| Counterpart::unchanged(self.tree, node)),
        }
    }

    /// Adds the node of each record that is about the run.
    fn place_run(&self, nodes: &mut Vec<Option<u32>>) -> Option<()> {
        for own in self.records.chunk_by(|first, next| first.node == next.node) {
            let target = if own[0].tag == Tag::Ended {
                Some(self.ended_child(own[0])?)
            } else if own.iter().any(|record| record.tag.is_about_a_run()) {
                let is = self.counterpart(own[0].node, |fate| fate.run)?;
                let has_no_rounds = matches!(is.behavior, Behavior::Rounds { .. }) && is.count == 1;
                (is.is_reached && self.holds(own, is, has_no_rounds)).then_some(())?;
                (!has_no_rounds).then_some(is.node)
            } else {
                None
            };
            nodes.extend(own.iter().map(|record| target.filter(|_| record.tag.is_about_a_run())));
        }
        Some(())
    }

    fn ended_child(&self, record: Entry) -> Option<u32> {
        let first = self.counterpart(record.node, |fate| fate.run).filter(|it| it.is_reached)?;
        if self.matching.is_none() {
            return Some(first.node);
        }
        let first = self.tree.root.with_id(first.node);
        let mut around = [first].into_iter().chain(ancestors(first));
        let child = around.find(|&node| ending_key(self.tree, node) == record.number)?;
        is_waited_after(child).then_some(child.id())
    }

    /// Whether all that the records of a running node say of its children is still so.
    fn holds(&self, own: &[Entry], is: Counterpart, has_no_rounds: bool) -> bool {
        let changed = self.fate(own[0].node).map_or(&[][..], |fate| &fate.changed_children);
        // A child that has finished or is idle must be the same. One that runs answers for itself.
        let only_running_changed = |matters: &dyn Fn(u32) -> bool| {
            changed.iter().all(|(index, nodes)| !matters(*index) || self.is_running(nodes))
        };
        let results = |result| {
            let finished = own.iter().filter(|it| it.tag == Tag::Child && it.number % 4 == result);
            finished.map(|_| 1).sum::<u32>()
        };
        let is_decided = is.behavior == Behavior::Parallel
            && is.count > 0
            && (results(0) >= is.count || is.children.saturating_sub(results(1)) < is.count);
        let is_true = |record: &Entry| match record.tag {
            Tag::Running if is.behavior.is_concurrent() => only_running_changed(&|_| true),
            Tag::Running => !has_no_rounds && is.can_run(),
            Tag::Tried => only_running_changed(&|index| record.number >> (index % 64) & 1 == 1),
            Tag::Position => has_position(is, record.number),
            Tag::Held => is.has_same_guards,
            Tag::Task
            | Tag::Since
            | Tag::Rounds
            | Tag::Child
            | Tag::Cooling
            | Tag::Once
            | Tag::Control
            | Tag::Variable
            | Tag::Item
            | Tag::Drawn
            | Tag::CoolingDrawn
            | Tag::Runs
            | Tag::Reached
            | Tag::Ended => true,
        };
        !is_decided && own.iter().all(is_true)
    }

    /// Whether one of these old members runs or has ended.
    fn is_running(&self, members: &Range<u32>) -> bool {
        let member = |record: &Entry| match self.matching {
            Some(all) => all.old.get(all.index_from(record.node)).map_or(u32::MAX, |it| it.node),
            None => record.node,
        };
        let later = &self.records[self.records.partition_point(|it| member(it) < members.start)..];
        let mut inside = later.iter().take_while(|record| member(record) < members.end);
        inside.any(|record| record.tag.is_about_a_run())
    }

    /// `running` has the new nodes that have records of the run.
    fn place_memory(
        &self,
        at: usize,
        record: &Entry,
        running: &[u32],
        restarted: bool,
    ) -> Option<u32> {
        let runs = |is: Counterpart| {
            let first = running.get(running.partition_point(|&node| node < is.node));
            first.is_some_and(|&node| node < is.end)
        };
        if let Some(is) = self.counterpart(record.node, |fate| fate.run).filter(|&is| runs(is)) {
            return Some(is.node);
        }
        // A control would never hear that its run is over.
        let before = at.checked_sub(1).map(|before| self.records[before]);
        if restarted
            && record.tag == Tag::Control
            && before.is_some_and(|it| it.node == record.node && it.tag == Tag::Running)
        {
            return None;
        }
        let is = self.counterpart(record.node, |fate| fate.memory).filter(|&is| !runs(is))?;
        let lasts = is.scope.is_none_or(|scope| running.binary_search(&scope).is_ok());
        (lasts && (record.tag != Tag::Position || has_position(is, record.number)))
            .then_some(is.node)
    }
}

fn has_position(is: Counterpart, position: u64) -> bool {
    position <= is.same_steps.into() && position < is.children.into()
}
