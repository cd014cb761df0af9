//! Listing the records of a loaded tree, in pre-order.

use bt_kinds::{Behavior, Filling, Resumes};
use serde::ser::SerializeTuple;
use serde::{Serialize, Serializer};

use crate::engine::Place;
use crate::files::call::Call;
use crate::files::{Loaded, Registry};
use crate::saved::subject::Writes;
use crate::saved::{Count, Number, Record, SerializeSeq, Sink, Summary};

/// Who gets the records.
pub(super) trait Listing<R: Registry> {
    fn record(&mut self, node: u32, record: &Record<&Held<'_, R>>);
    fn guest(&mut self, tree: &R::__Data, base: u32);
    fn check(&mut self, _node: u32, _holds: bool) {}
}

impl<R: Registry> Listing<R> for Summary<'_> {
    fn record(&mut self, node: u32, record: &Record<&Held<'_, R>>) {
        self.put_at(node, record);
    }

    fn guest(&mut self, tree: &R::__Data, base: u32) {
        R::__summarize_guest(tree, base, self);
    }

    fn check(&mut self, node: u32, holds: bool) {
        self.require_at(node, holds);
    }
}

impl<R: Registry, S: SerializeSeq> Listing<R> for Sink<S> {
    fn record(&mut self, node: u32, record: &Record<&Held<'_, R>>) {
        self.put_at(node, record);
    }

    fn guest(&mut self, tree: &R::__Data, base: u32) {
        R::__write_guest(tree, base, self);
    }
}

impl<R: Registry> Writes for Loaded<R> {
    fn write<S: SerializeSeq>(&self, sink: &mut Sink<S>) {
        self.list(0, true, sink);
    }
}

/// The user's data in a node: one value, or the tuple that a clean-up has cloned.
pub(super) struct Held<'a, R: Registry>(&'a Call, &'a Loaded<R>);

struct One<'a, R: Registry>(Option<&'a R::__Data>);

impl<R: Registry> Serialize for One<'_, R> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        R::__write(self.0.unwrap_or(&R::__Data::default()), serializer)
    }
}

impl<R: Registry> Serialize for Held<'_, R> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Call::Entry { .. } | Call::Variable { .. } => {
                One::<R>(self.1.value_of(self.0)).serialize(serializer)
            }
            Call::CleanUp { clones, .. } => {
                let mut tuple = serializer.serialize_tuple(clones.len())?;
                for cloned in clones {
                    tuple.serialize_element(&One::<R>(self.1.slots.variable(cloned.to)))?;
                }
                tuple.end()
            }
            Call::None => serializer.serialize_unit(),
        }
    }
}

impl<R: Registry> Loaded<R> {
    /// The task, control or variable of a node.
    fn value_of(&self, call: &Call) -> Option<&R::__Data> {
        match *call {
            Call::Entry { slot, .. } => {
                self.slots.values.get(slot as usize).filter(|it| !R::__is_free(it))
            }
            Call::Variable { key, .. } => self.slots.variable(key),
            Call::CleanUp { .. } | Call::None => None,
        }
    }

    /// Lists the records at and below `id`. Its lane `is_live` if the node above that runs.
    pub(super) fn list(&self, id: u32, is_live: bool, to: &mut impl Listing<R>) {
        let (state, step) = (self.state(), &self.linked.steps[id as usize]);
        let place = if is_live { state.place(id) } else { Place::IDLE };
        if place == Place::ended(id) {
            to.record(step.number, &Record::Ended);
        }
        let child_runs = (id + 1..step.end).contains(&place.node());
        let runs = child_runs || place == Place(id);
        if let Some(guest) = self.linked.guest_slot(id).map(|slot| &self.slots.values[slot]) {
            to.guest(guest, step.number + 1);
        } else {
            let is_possible = self.list_own(id, runs, child_runs, to);
            to.check(step.number, is_possible);
        }
        for child in state.children(id) {
            self.list(child, if step.behavior.is_concurrent() { runs } else { is_live }, to);
        }
    }

    /// Says whether a tick can leave the node as it is.
    fn list_own(&self, id: u32, runs: bool, child_runs: bool, to: &mut impl Listing<R>) -> bool {
        let (state, step) = (self.state(), &self.linked.steps[id as usize]);
        let call = &self.linked.calls[id as usize];
        let (held, has_value) = (Held(call, self), self.value_of(call).is_some());
        let mut put = |record| to.record(step.number, &record);
        let count = || Some(u32::from_u64(state.get(step.count()))).filter(|&count| count > 0);
        let timer = |fixed: fn(_) -> _, drawn: fn(_, _) -> _| {
            let start = Number(state.get(step.start()));
            step.drawn().map_or_else(|| fixed(start), |it| drawn(start, Number(state.get(it))))
        };
        match step.behavior {
            Behavior::Cooldown if state.get(step.is_cooling()) != 0 => {
                put(timer(Record::Cooling, Record::CoolingDrawn));
                return !runs;
            }
            Behavior::Once if state.result(step).is_some() => {
                state.result(step).map(Record::Once).map(put);
                return !runs;
            }
            Behavior::Limit => _ = count().map(Record::Runs).map(put),
            Behavior::Chain { resumes: Resumes::AtPosition, .. } if count().is_some() => {
                let (position, waits) = (count().unwrap_or_default(), runs && !child_runs);
                waits.then(|| put(Record::Running));
                put(Record::Position(position));
                let ended = state.children(id).nth(position as usize - 1);
                return !waits || ended.is_some_and(|child| state.step(child).may_protect);
            }
            Behavior::Custom => {
                runs.then(|| put(Record::Running));
                has_value.then(|| put(Record::Control(&held)));
                return true;
            }
            _ if !runs => {}
            Behavior::Task => put(Record::Task(&held)),
            Behavior::Wait | Behavior::Timeout => put(timer(Record::Since, Record::Drawn)),
            Behavior::Rounds { .. } => {
                (!child_runs).then(|| put(Record::Running));
                (step.operands > 0).then(|| count().map(Record::Rounds).map(put));
                return true;
            }
            Behavior::Parallel | Behavior::Race => {
                put(Record::Running);
                let mut is_possible = !state.is_decided(id, self.fixed_count(id));
                for (index, child) in (0..).zip(state.children(id)) {
                    match state.place(child).result() {
                        Some(result) => put(Record::Child(index, result)),
                        None => is_possible &= state.place(child).is_running(),
                    }
                }
                return is_possible;
            }
            Behavior::Variable(filling) => {
                put(Record::Variable(&held));
                let is_loop = filling == Filling::Items;
                let item = if is_loop { state.get(step.item()) } else { 0 };
                (item > 0).then(|| put(Record::Item(Number(item))));
                return has_value && (child_runs || is_loop);
            }
            Behavior::Finally if !call.clones().is_empty() => put(Record::Variable(&held)),
            Behavior::Act | Behavior::Running | Behavior::Fresh | Behavior::Finally => {
                put(Record::Running);
            }
            Behavior::RandomOrder { .. } => {
                put(Record::Running);
                let tried = state.get(step.tried());
                (tried != 0).then(|| put(Record::Tried(Number(tried))));
            }
            Behavior::Uninterruptible if !child_runs => {
                put(state.result(step).map_or(Record::Running, Record::Held));
                return true;
            }
            Behavior::Cond
            | Behavior::Future
            | Behavior::Subtree
            | Behavior::Answer(_)
            | Behavior::Chain { .. }
            | Behavior::Choice { .. }
            | Behavior::Map { .. }
            | Behavior::Cooldown
            | Behavior::Once
            | Behavior::Uninterruptible
            | Behavior::Interruptible => {}
        }
        !runs || child_runs || step.end == id + 1
    }
}
