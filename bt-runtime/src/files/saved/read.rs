//! Applying one record of a save to a loaded tree.

use core::marker::PhantomData;
use core::{fmt, mem};

use serde::Deserializer;
use serde::de::{
    DeserializeSeed, EnumAccess, Error, IgnoredAny, SeqAccess, VariantAccess, Visitor,
};

use crate::engine::Place;
use crate::files::Registry;
use crate::files::call::Call;
use crate::files::instance::Instance;
use crate::files::records::{Values, has_data};
use crate::identity::Tag;
use crate::saved::subject::Reads;
use crate::saved::{Record, Source};

impl<'de, R: Registry> Reads<'de> for Instance<R> {
    fn blank(&self) -> Self {
        Self::new(&self.linked)
    }

    fn read<A: SeqAccess<'de>>(&mut self, source: &mut Source<A>) -> Result<(), A::Error> {
        let (linked, index) = (self.linked.clone(), self.linked.step_holding(source.node));
        let (id, step) = (u32::try_from(index).map_err(Error::custom)?, &linked.steps[index]);
        let fits = if step.number < source.node {
            let guest = linked.guest_slot(id).map(|slot| &mut self.slots.values[slot]);
            let read = guest.map(|it| R::__read_guest(it, step.number + 1, source)).transpose()?;
            if source.is_about_a_run() {
                self.claim(id, Place(id));
            }
            read.is_some()
        } else if has_data(step.behavior) {
            let mut record =
                source.read_seed(DataRecord::<R>(&linked.calls[index], PhantomData))?;
            let values = record.data().map(mem::take).unwrap_or_default();
            self.apply(id, &record, values)
        } else {
            self.apply(id, &source.read::<IgnoredAny>()?, Values::<R>::new())
        };
        if !fits {
            source.refuse();
        }
        Ok(())
    }
}

/// Reads a record of a node whose data has types that only the registry knows.
struct DataRecord<'a, R>(&'a Call, PhantomData<R>);

impl<'de, R: Registry> DeserializeSeed<'de> for DataRecord<'_, R> {
    type Value = Record<Values<R>>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        deserializer.deserialize_enum(
            "Record",
            &["running", "task", "control", "variable", "item", "ended", "reached"],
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
            Tag::Reached => inside.newtype_variant().map(Record::Reached),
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
