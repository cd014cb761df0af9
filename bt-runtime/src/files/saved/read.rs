//! Applying one record of a save to a loaded tree.

use alloc::vec::Vec;
use core::fmt;
use core::marker::PhantomData;

use bt_kinds::{Behavior, Filling, Resumes};
use serde::Deserializer;
use serde::de::{
    DeserializeSeed, EnumAccess, Error, IgnoredAny, SeqAccess, VariantAccess, Visitor,
};

use crate::Status::Running;
use crate::engine::{NONE, Place};
use crate::files::call::{Call, Operand};
use crate::files::{Loaded, Registry};
use crate::saved::checksum::Tag;
use crate::saved::outline::is_waited_after;
use crate::saved::subject::Reads;
use crate::saved::{Record, Source};

/// Values, each with its fixed slot or its key.
type Values<R> = Vec<(u32, <R as Registry>::__Data)>;

impl<'de, R: Registry> Reads<'de> for Loaded<R> {
    fn blank(&self) -> Self {
        Self::new(&self.linked)
    }

    fn read<A: SeqAccess<'de>>(&mut self, source: &mut Source<A>) -> Result<(), A::Error> {
        let (linked, index) = (self.linked.clone(), self.step_holding(source.node));
        let (id, step) = (u32::try_from(index).map_err(Error::custom)?, &linked.steps[index]);
        let fits = if step.number < source.node {
            let guest = linked.guest_slot(id).map(|slot| &mut self.slots.values[slot]);
            guest.map(|it| R::__read_guest(it, step.number + 1, source)).transpose()?.is_some()
        } else if let Behavior::Task
        | Behavior::Custom
        | Behavior::Variable(_)
        | Behavior::Finally = step.behavior
        {
            let record = source.read_seed(DataRecord::<R>(&linked.calls[index], PhantomData))?;
            self.apply_data(id, record)
        } else {
            self.apply(id, &source.read()?)
        };
        // A node of any kind can have this record.
        if source.entry.is_some_and(|entry| entry.tag == Tag::Ended && entry.node == step.number) {
            if step.may_protect && is_waited_after(linked.root().with_id(step.number)) {
                self.claim(id, Place::ended(id));
            } else {
                source.refuse();
            }
        } else if !fits {
            source.refuse();
        } else if source.is_about_a_run() {
            self.claim(id, Place(id));
        }
        Ok(())
    }
}

impl<R: Registry> Loaded<R> {
    /// Makes the node run, unless one below it does already, and so the nodes above its lane.
    fn claim(&mut self, id: u32, place: Place) {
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

    /// The node's count, if that is a literal.
    pub(super) fn fixed_count(&self, id: u32) -> Option<u32> {
        let step = &self.linked.steps[id as usize];
        let operands =
            &self.linked.operands[step.first_operand as usize..][..step.operands as usize];
        if let [Operand::Fixed(count)] = operands { Some(count.whole()) } else { None }
    }

    /// Says whether the node can have the record.
    fn apply(&mut self, id: u32, record: &Record<IgnoredAny>) -> bool {
        let (count, mut state) = (self.fixed_count(id), self.split().0);
        let step = state.step(id);
        let child = |index| state.children(id).nth(index as usize);
        match (step.behavior, record) {
            (Behavior::Rounds { .. }, Record::Running) => return count != Some(1),
            (
                Behavior::Act
                | Behavior::Running
                | Behavior::Fresh
                | Behavior::Parallel
                | Behavior::Race
                | Behavior::RandomOrder { .. }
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

    /// As [`Self::apply`], for a node that holds data of the user's.
    fn apply_data(&mut self, id: u32, record: Record<Values<R>>) -> bool {
        let (mut state, caller) = self.split();
        let (step, call) = (state.step(id), &caller.linked.calls[id as usize]);
        let room = caller.linked.variable_slots;
        let mut fill = |(key, value)| {
            caller.slots.free(key);
            caller.slots.fill(key, room, value).is_some()
        };
        match (step.behavior, record, call) {
            (Behavior::Task, Record::Task(values), _)
            | (Behavior::Custom, Record::Control(values), _) => {
                if step.behavior == Behavior::Custom {
                    state.set(step.has_control(), 1);
                }
                for (slot, value) in values {
                    caller.slots.values[slot as usize] = value;
                }
            }
            (Behavior::Custom, Record::Running, _) => state.set(step.control_runs(), 1),
            (Behavior::Variable(_) | Behavior::Finally, Record::Variable(values), _) => {
                return values.into_iter().all(fill);
            }
            (_, Record::Running, Call::CleanUp { key, clones, .. }) if clones.is_empty() => {
                return fill((*key, R::__reserved()));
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

/// Reads a record of a node whose data has types that only the registry knows.
struct DataRecord<'a, R>(&'a Call, PhantomData<R>);

impl<'de, R: Registry> DeserializeSeed<'de> for DataRecord<'_, R> {
    type Value = Record<Values<R>>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        deserializer.deserialize_enum(
            "Record",
            &["running", "task", "control", "variable", "item", "ended"],
            self,
        )
    }
}

impl<'de, R: Registry> Visitor<'de> for DataRecord<'_, R> {
    type Value = Record<Values<R>>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a record")
    }

    #[allow(clippy::wildcard_enum_match_arm)] // No later record holds data either.
    fn visit_enum<A: EnumAccess<'de>>(self, record: A) -> Result<Self::Value, A::Error> {
        let ((tag, inside), data) = (record.variant()?, Data::<R>(self.0, PhantomData));
        match tag {
            Tag::Running => inside.unit_variant().map(|()| Record::Running),
            Tag::Ended => inside.unit_variant().map(|()| Record::Ended),
            Tag::Item => inside.newtype_variant().map(Record::Item),
            Tag::Task => inside.newtype_variant_seed(data).map(Record::Task),
            Tag::Control => inside.newtype_variant_seed(data).map(Record::Control),
            Tag::Variable => inside.newtype_variant_seed(data).map(Record::Variable),
            _ => {
                Err(Error::custom("impossible state: a node has a record of another kind of node"))
            }
        }
    }
}

struct Data<'a, R>(&'a Call, PhantomData<R>);

impl<'de, R: Registry> DeserializeSeed<'de> for Data<'_, R> {
    type Value = Values<R>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Values<R>, D::Error> {
        let (key, own_type) = match *self.0 {
            Call::Entry { entry, slot, .. } => (slot, R::__ENTRIES[entry as usize].own_type),
            Call::Variable { key, own_type, .. } => (key, own_type),
            Call::CleanUp { .. } | Call::None => {
                return deserializer.deserialize_tuple(self.0.clones().len(), self);
            }
        };
        Ok(alloc::vec![(key, R::__read_value(own_type, deserializer)?)])
    }
}

impl<'de, R: Registry> Visitor<'de> for Data<'_, R> {
    type Value = Values<R>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the variables of a clean-up")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut tuple: A) -> Result<Values<R>, A::Error> {
        let values = self.0.clones().iter().enumerate().map(|(index, cloned)| {
            let value = tuple.next_element_seed(One::<R>(cloned.own_type, PhantomData))?;
            Ok((cloned.to, value.ok_or_else(|| Error::invalid_length(index, &self))?))
        });
        values.collect()
    }
}

/// Reads a value of the type with this number.
struct One<R>(usize, PhantomData<R>);

impl<'de, R: Registry> DeserializeSeed<'de> for One<R> {
    type Value = R::__Data;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<R::__Data, D::Error> {
        R::__read_value(self.0, deserializer)
    }
}
