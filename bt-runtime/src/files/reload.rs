//! Moving an agent into an edited tree. Its records are placed as those of a save are.

use alloc::sync::{Arc, Weak};
use alloc::vec::Vec;
use core::mem;
use std::sync::{Mutex, PoisonError};

use bt_kinds::Behavior;

use super::call::Call;
use super::instance::Instance;
use super::link::Linked;
use super::records::Values;
use super::{Loaded, Registry};
use crate::Status;
use crate::engine::Place;
use crate::identity::{
    Entry, Matching, Member, Record, Tag, ending_key, has_memory, place, scope_of,
};
use crate::shape::Node;

/// How to get to a tree from each earlier one that still has agents.
#[derive(Default)]
pub struct Reloads(Mutex<Vec<(Weak<Linked>, Arc<Reload>)>>);

/// All that is the same for every agent.
struct Reload {
    matching: Matching,
    /// The old steps that can have records while they are idle.
    remembering: Vec<u32>,
    /// In the order of their old steps.
    guests: Vec<GuestMove>,
}

/// A compiled subtree that is still there. It moves as a whole, since no edit can reach into it.
struct GuestMove {
    from: u32,
    to: u32,
    /// Its first member, which speaks for all, if its run could go on.
    member: Option<u32>,
    keeps_memory: bool,
}

/// A record, and the old step that has it.
type Listed = (u32, Record<()>);

/// The records, and the new node of each.
type Placed = (Vec<Listed>, Vec<Option<u32>>);

impl Reload {
    fn between(old: &Arc<Linked>, new: &Linked) -> Arc<Self> {
        let mut known = new.reloads.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, reload)) = known.iter().find(|(from, _)| from.as_ptr() == Arc::as_ptr(old))
        {
            return reload.clone();
        }
        let matching =
            old.with_outline(|old| new.with_outline(|new| Matching::new(old.members(), new)));
        let steps = (0..).zip(&old.steps).filter(|(_, step)| has_memory(step.behavior));
        let guests =
            old.guests.iter().filter_map(|&guest| GuestMove::find(guest, old, new, &matching));
        let reload = Arc::new(Self {
            remembering: steps.map(|(id, _)| id).collect(),
            guests: guests.collect(),
            matching,
        });
        known.retain(|(from, _)| from.strong_count() > 0);
        known.push((Arc::downgrade(old), reload.clone()));
        reload
    }

    fn guest(&self, from: u32) -> Option<&GuestMove> {
        self.guests.get(self.guests.binary_search_by_key(&from, |guest| guest.from).ok()?)
    }
}

impl GuestMove {
    fn find(
        (from, own_type): (usize, usize),
        old: &Linked,
        new: &Linked,
        matching: &Matching,
    ) -> Option<Self> {
        let was = old.root().with_id(old.steps[from].number);
        let first = matching.index_from(was.id() + 1);
        let inside = matching.old[first..].iter().zip(&matching.fates[first..]);
        let inside: Vec<_> = inside.take_while(|(member, _)| was.contains(member.node)).collect();
        // The guest in which a member has become the same node again.
        let guest_of = |member: &Member, node: u32| {
            let to = new.step_holding(node);
            let is_same = new.guests.binary_search(&(to, own_type)).is_ok();
            (is_same && node - new.steps[to].number == member.node - was.id()).then_some(to)
        };
        let (first, fate) = inside.first()?;
        let runs_in = fate.run.and_then(|is| guest_of(first, is.node));
        let remembering =
            inside.iter().filter(|(it, _)| has_memory(was.with_id(it.node).kind().behavior()));
        let mut homes = remembering.map(|(member, fate)| guest_of(member, fate.memory?.node));
        let to = runs_in.or(homes.clone().next().flatten())?;
        // Whatever ends its memory now must have done so before.
        let has_same_scope = |tag| {
            let Some(scope) = scope_of(new.root().with_id(new.steps[to].number), tag) else {
                return true;
            };
            let before = scope_of(was, tag).map(|it| &matching.fates[matching.index_from(it.id())]);
            before.and_then(|fate| fate.run).is_some_and(|it| it.node == scope.id())
        };
        let has_position = was.walk().map(Node::kind).any(|kind| kind.behavior().has_position());
        let keeps_memory = homes.all(|home| home == Some(to))
            && has_same_scope(if has_position { Tag::Position } else { Tag::Runs });
        Some(Self {
            from: from.try_into().ok()?,
            to: to.try_into().ok()?,
            member: runs_in.map(|_| first.node),
            keeps_memory,
        })
    }
}

impl<R: Registry, K> Loaded<R, K> {
    /// Says whether any node has changed.
    #[inline(never)]
    pub(super) fn reload(&mut self, linked: &Arc<Linked>, halt: impl FnOnce(&mut Self)) -> bool {
        if self.0.linked.has_the_nodes_of(linked) && self.0.state().place(0) != Place::PANICKED {
            self.0.linked = linked.clone();
            return false;
        }
        let reload = Reload::between(&self.0.linked, linked);
        let placed = self.0.place_records(&reload, linked).or_else(|| {
            let mut running = Vec::new();
            self.0.list_run(0, &mut Vec::new(), &mut running);
            halt(self);
            self.0.drop_controls(&running);
            self.0.place_records(&reload, linked)
        });
        self.0.move_to(linked, &reload, placed.unwrap_or_default());
        true
    }
}

impl<R: Registry> Instance<R> {
    /// A save could not keep a control whose run is dropped, so a reload does not either.
    fn drop_controls(&mut self, steps: &[u32]) {
        for &id in steps {
            if let (Behavior::Custom, Call::Entry { slot, .. }) =
                (self.state().step(id).behavior, &self.linked.calls[id as usize])
            {
                self.slots.values[*slot as usize] = R::__Data::default();
            }
        }
    }

    fn move_to(&mut self, linked: &Arc<Linked>, reload: &Reload, (records, nodes): Placed) {
        let mut new = Self::new(linked);
        let mut running_guests = Vec::new();
        for ((from, mut record), node) in records.into_iter().zip(nodes) {
            let Some(to) = node.and_then(|node| u32::try_from(linked.step_holding(node)).ok())
            else {
                continue;
            };
            if self.linked.guest_slot(from).is_some() && !matches!(record, Record::Ended) {
                new.claim(to, Place(to));
                running_guests.push(from);
                continue;
            }
            // If the count is already reached, the round under way is the last.
            if let (Record::Rounds(rounds), Some(count)) = (&mut record, linked.fixed_count(to)) {
                *rounds = count.saturating_sub(1).min(*rounds);
            }
            let values = record.data().map(|()| self.take_values(from, &linked.calls[to as usize]));
            let values = values.unwrap_or_default();
            new.apply(to, &record, values);
        }
        for guest in
            reload.guests.iter().filter(|it| it.keeps_memory || running_guests.contains(&it.from))
        {
            if let (Some(from), Some(to)) =
                (self.linked.guest_slot(guest.from), linked.guest_slot(guest.to))
            {
                mem::swap(&mut self.slots.values[from], &mut new.slots.values[to]);
            }
        }
        *self = new;
    }

    /// `None` if its run does not fit.
    fn place_records(&self, reload: &Reload, new: &Linked) -> Option<Placed> {
        let (mut records, mut running) = (Vec::with_capacity(16), Vec::with_capacity(16));
        (self.state().place(0) != Place::PANICKED).then_some(())?;
        self.list_run(0, &mut records, &mut running);
        running.sort_unstable();
        for &id in reload.remembering.iter().filter(|id| running.binary_search(id).is_err()) {
            self.list_own(id, false, false, |record| records.push((id, record)));
        }
        records.sort_by_key(|(id, _)| *id);
        let mut entries = Vec::with_capacity(records.len());
        for (id, record) in &records {
            let mut entry = Entry::new(self.linked.steps[*id as usize].number, record);
            if entry.tag == Tag::Ended {
                entry.number =
                    self.linked.with_outline(|old| ending_key(old, old.root.with_id(entry.node)));
            } else if self.linked.guest_slot(*id).is_some() {
                entry.node = reload.guest(*id)?.member?;
            }
            entries.push(entry);
        }
        let placed = new.with_outline(|tree| place(Some(&reload.matching), tree, &entries));
        // The hashes do not tell the `k` of a `parallel` that is a constant.
        let is_decided = |(&(id, ref record), node): (&Listed, &Option<u32>)| {
            let step = node.and_then(|node| u32::try_from(new.step_holding(node)).ok());
            matches!(record, Record::Running)
                && self.state().step(id).behavior == Behavior::Parallel
                && self.state().is_decided(id, step.and_then(|step| new.fixed_count(step)))
        };
        let fits = !placed.restarted && !records.iter().zip(&placed.nodes).any(is_decided);
        fits.then_some((records, placed.nodes))
    }

    /// Lists the nodes that run in the lane which begins at `top`, and their records. A guest gets
    /// the record that is placed by the same rules as its run.
    fn list_run(&self, top: u32, records: &mut Vec<Listed>, running: &mut Vec<u32>) {
        let (state, place) = (self.state(), self.state().place(top));
        if !place.is_running() {
            return;
        }
        let mut id = place.node();
        if place.has_ended() {
            records.push((id, Record::Ended));
            id = state.step(id).parent;
        }
        loop {
            let step = state.step(id);
            if let Some(guest) =
                self.linked.guest_slot(id).and_then(|slot| R::__guest(&self.slots.values[slot]))
            {
                let held = Record::Held(Status::Success);
                records.push((id, if guest.is_protected() { held } else { Record::Task(()) }));
            }
            running.push(id);
            self.list_own(id, true, id != place.node(), |record| records.push((id, record)));
            if step.has_lanes() {
                state.children(id).for_each(|lane| self.list_run(lane, records, running));
            }
            if id == top {
                return;
            }
            id = step.parent;
        }
    }

    /// Takes the data of a step, for the slots or keys of the call `to`.
    fn take_values(&mut self, from: u32, to: &Call) -> Values<R> {
        match (&self.linked.calls[from as usize], to) {
            (&Call::Entry { slot: from, .. }, &Call::Entry { slot, .. }) => {
                Vec::from([(slot, mem::take(&mut self.slots.values[from as usize]))])
            }
            (&Call::Variable { key: from, .. }, &Call::Variable { key, .. }) => {
                Vec::from_iter(self.slots.free(from).map(|value| (key, value)))
            }
            (from, _) => {
                let clones = from.clones().iter().zip(to.clones());
                clones.filter_map(|(from, to)| Some((to.to, self.slots.free(from.to)?))).collect()
            }
        }
    }
}
