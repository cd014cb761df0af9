//! Between the state of a loaded tree and its records, for saves and for reloads.

use alloc::vec::Vec;

use bt_kinds::{Behavior, Filling, Resumes};

use super::Registry;
use super::call::Call;
use super::instance::Instance;
use crate::Status::Running;
use crate::engine::{NONE, Place};
use crate::identity::{Entry, Number, Record, is_waited_after};

/// Values, each with its fixed slot or its key.
pub type Values<R> = Vec<(u32, <R as Registry>::__Data)>;

/// Whether the node may hold data of the user's.
pub fn has_data(behavior: Behavior) -> bool {
    matches!(
        behavior,
        Behavior::Task | Behavior::Custom | Behavior::Variable(_) | Behavior::Finally
    )
}

impl<R: Registry> Instance<R> {
    /// The task, control or variable of a node.
    pub(super) fn value_of(&self, call: &Call) -> Option<&R::__Data> {
        match *call {
            Call::Entry { slot, .. } => {
                self.slots.values.get(slot as usize).filter(|it| !R::__is_free(it))
            }
            Call::Variable { key, .. } => self.slots.variable(key),
            Call::CleanUp { .. } | Call::None => None,
        }
    }

    /// Lists the node's own records. Says whether a tick can leave it as it is.
    pub(super) fn list_own(
        &self,
        id: u32,
        runs: bool,
        child_runs: bool,
        mut put: impl FnMut(Record<()>),
    ) -> bool {
        let (state, step) = (self.state(), &self.linked.steps[id as usize]);
        let call = &self.linked.calls[id as usize];
        let has_value = || self.value_of(call).is_some();
        let count = || u32::try_from(state.get(step.count())).ok().filter(|&count| count > 0);
        let timer = |fixed: fn(_) -> _, drawn: fn(_, _) -> _| {
            let start = Number(state.get(step.start()));
            step.drawn().map_or_else(|| fixed(start), |it| drawn(start, Number(state.get(it))))
        };
        let reached = |number| (number > 0).then_some(Record::Reached(Number(number)));
        match step.behavior {
            Behavior::ResumedRounds => {
                (runs && !child_runs).then(|| put(Record::Running));
                reached(state.get(step.count())).map(put);
                return true;
            }
            Behavior::Variable(Filling::ResumedItems) => {
                runs.then(|| put(Record::Variable(())));
                reached(state.get(step.item())).map(put);
                return !runs || has_value();
            }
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
                has_value().then(|| put(Record::Control(())));
                return true;
            }
            _ if !runs => {}
            Behavior::Task => put(Record::Task(())),
            Behavior::Wait | Behavior::Timeout => put(timer(Record::Since, Record::Drawn)),
            Behavior::Rounds { .. } => {
                (!child_runs).then(|| put(Record::Running));
                (step.operands > 0).then(|| count().map(Record::Rounds).map(put));
                return true;
            }
            Behavior::Parallel | Behavior::Race => {
                put(Record::Running);
                let mut is_possible = !state.is_decided(id, self.linked.fixed_count(id));
                for (index, child) in (0..).zip(state.children(id)) {
                    match state.place(child).result() {
                        Some(result) => put(Record::Child(index, result)),
                        None => is_possible &= state.place(child).is_running(),
                    }
                }
                return is_possible;
            }
            Behavior::ScoredOrder => {
                put(Record::Running);
                return state.children(id).filter(|&it| state.place(it).is_running()).count() == 1;
            }
            Behavior::Variable(filling) => {
                put(Record::Variable(()));
                let is_loop = filling == Filling::Items;
                let item = if is_loop { state.get(step.item()) } else { 0 };
                (item > 0).then(|| put(Record::Item(Number(item))));
                return has_value() && (child_runs || is_loop);
            }
            Behavior::Finally if !call.clones().is_empty() => put(Record::Variable(())),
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

impl<R: Registry> Instance<R> {
    /// Gives the node a record, whose data is `values`. Says whether the node can have it.
    pub(super) fn apply<T>(&mut self, id: u32, record: &Record<T>, values: Values<R>) -> bool {
        let step = self.linked.steps[id as usize];
        // A node of any kind can have this record.
        if let Record::Ended = record {
            self.claim(id, Place::ended(id));
            return step.may_protect && is_waited_after(self.linked.root().with_id(step.number));
        }
        let fits = if has_data(step.behavior) {
            self.apply_data(id, record, values)
        } else {
            self.apply_numbers(id, record)
        };
        if fits && Entry::new(id, record).tag.is_about_a_run() {
            self.claim(id, Place(id));
        }
        fits
    }

    /// Makes the node run, unless one below it does already, and so the nodes above its lane.
    pub(super) fn claim(&mut self, id: u32, place: Place) {
        let mut state = self.split().0;
        let step = state.step(id);
        if place.has_ended() || !(id + 1..step.end).contains(&state.place(id).node()) {
            state.set_place(id, place);
        }
        let group = state.step(step.top).parent;
        if group != NONE {
            self.claim(group, Place(group));
        }
    }

    fn apply_numbers<T>(&mut self, id: u32, record: &Record<T>) -> bool {
        let (count, (mut state, caller)) = (self.linked.fixed_count(id), self.split());
        let step = state.step(id);
        let child = |index| caller.linked.child(id, index);
        match (step.behavior, record) {
            (Behavior::Rounds { .. }, Record::Running) => return count != Some(1),
            (
                Behavior::Act
                | Behavior::Running
                | Behavior::Fresh
                | Behavior::Parallel
                | Behavior::Race
                | Behavior::RandomOrder { .. }
                | Behavior::ScoredOrder
                | Behavior::ResumedRounds
                | Behavior::Chain { resumes: Resumes::AtPosition, .. }
                | Behavior::Uninterruptible,
                Record::Running,
            ) => {}
            (Behavior::Parallel, &Record::Child(index, result)) if result != Running => {
                let Some(child) = child(index) else { return false };
                state.set_place(child, Place::finished(result));
            }
            (Behavior::Wait | Behavior::Timeout, Record::Since(start))
            | (Behavior::Cooldown, Record::Cooling(start))
                if step.drawn().is_none() =>
            {
                state.set(step.start(), start.0);
            }
            (Behavior::Wait | Behavior::Timeout, Record::Drawn(start, length))
            | (Behavior::Cooldown, Record::CoolingDrawn(start, length)) => {
                let Some(drawn) = step.drawn() else { return false };
                state.set(step.start(), start.0);
                state.set(drawn, length.0);
            }
            (Behavior::Rounds { .. }, &Record::Rounds(rounds))
                if step.operands > 0 && rounds < count.unwrap_or(u32::MAX) =>
            {
                state.set(step.count(), rounds.into());
            }
            (Behavior::ResumedRounds, Record::Reached(rounds))
                if u32::try_from(rounds.0).is_ok() =>
            {
                state.set(step.count(), rounds.0);
            }
            (Behavior::Limit, &Record::Runs(runs)) => state.set(step.count(), runs.into()),
            (Behavior::Chain { resumes: Resumes::AtPosition, .. }, &Record::Position(index))
                if child(index).is_some() =>
            {
                state.set(step.count(), index.into());
            }
            (Behavior::Once, &Record::Once(result))
            | (Behavior::Uninterruptible, &Record::Held(result))
                if result != Running =>
            {
                state.set_result(step, result);
            }
            (Behavior::RandomOrder { .. }, Record::Tried(tried)) => {
                state.set(step.tried(), tried.0);
            }
            _ => return false,
        }
        if step.behavior == Behavior::Cooldown {
            state.set(step.is_cooling(), 1);
        }
        true
    }

    fn apply_data<T>(&mut self, id: u32, record: &Record<T>, values: Values<R>) -> bool {
        let (mut state, caller) = self.split();
        let (step, call) = (state.step(id), &caller.linked.calls[id as usize]);
        let room = caller.linked.variable_slots;
        let mut fill = |(key, value)| {
            caller.slots.free(key);
            caller.slots.fill(key, room, value).is_some()
        };
        match (step.behavior, record, call) {
            (Behavior::Task, Record::Task(_), _) | (Behavior::Custom, Record::Control(_), _) => {
                if step.behavior == Behavior::Custom {
                    state.set(step.has_control(), 1);
                }
                for (slot, value) in values {
                    caller.slots.values[slot as usize] = value;
                }
            }
            (Behavior::Custom, Record::Running, _) => state.set(step.control_runs(), 1),
            (Behavior::Variable(_) | Behavior::Finally, Record::Variable(_), _) => {
                return values.into_iter().all(fill);
            }
            (_, Record::Running, Call::CleanUp { key, clones, .. }) if clones.is_empty() => {
                return fill((*key, R::__reserved()));
            }
            (Behavior::Variable(Filling::ResumedItems), Record::Reached(index), _) => {
                state.set(step.item(), index.0);
            }
            (
                Behavior::Variable(Filling::Items),
                Record::Item(index),
                &Call::Variable { key, .. },
            ) if caller.slots.variable(key).is_some() => {
                state.set(step.item(), index.0);
            }
            _ => return false,
        }
        true
    }
}
