//! Applying one record of a save to a loaded tree.

use alloc::vec::Vec;
use core::fmt;
use core::marker::PhantomData;

use serde::Deserializer;
use serde::de::{
    DeserializeSeed, EnumAccess, Error, IgnoredAny, SeqAccess, VariantAccess, Visitor,
};

use crate::Status::Running;
use crate::dynamic::engine::Value;
use crate::files::operand::Call;
use crate::files::{Loaded, Registry};
use crate::inspect::Kind;
use crate::saved::checksum::Tag;
use crate::saved::outline::is_waited_after;
use crate::saved::subject::Reads;
use crate::saved::{Number, Record, Source};

/// Values, each with its slot.
type Values<R> = Vec<(u32, <R as Registry>::__Data)>;

impl<'de, R: Registry> Reads<'de> for Loaded<R> {
    fn blank(&self) -> Self {
        Self::new(&self.linked)
    }

    fn read<A: SeqAccess<'de>>(&mut self, source: &mut Source<A>) -> Result<(), A::Error> {
        let linked = self.linked.clone();
        let index = linked.program.nodes.partition_point(|node| node.number <= source.node) - 1;
        let (id, node) =
            (u32::try_from(index).map_err(Error::custom)?, &linked.program.nodes[index]);
        let fits = match (node.kind, &node.call) {
            (Kind::Subtree, Call::Entry { slot, .. }) if node.number < source.node => {
                R::__read_guest(&mut self.state.host.0[*slot as usize], node.number + 1, source)?;
                true
            }
            (
                Kind::Task
                | Kind::Custom
                | Kind::With
                | Kind::WithSome
                | Kind::ForEach
                | Kind::Finally,
                call,
            ) => {
                let record = source.read_seed(DataRecord::<R>(call, PhantomData))?;
                self.apply_data(id, record)
            }
            _ => self.apply(id, &source.read()?),
        };
        if source.entry.is_some_and(|entry| entry.tag == Tag::Ended && entry.node == node.number) {
            self.apply_ended(id, source);
        } else if !fits {
            source.refuse();
        } else if source.is_about_a_run() {
            self.state.claim(&linked.program, id);
        }
        Ok(())
    }
}

impl<R: Registry> Loaded<R> {
    /// A node of any kind can have this record.
    fn apply_ended<'de, A: SeqAccess<'de>>(&mut self, id: u32, source: &mut Source<A>) {
        let (program, node) = (&self.linked.program, self.linked.program.node(id));
        if node.may_protect && is_waited_after(self.linked.root().with_id(node.number)) {
            self.state.claim(program, id);
            self.state.wait_after(program, id);
        } else {
            source.refuse();
        }
    }

    /// Says whether the node can have the record.
    fn apply(&mut self, id: u32, record: &Record<IgnoredAny>) -> bool {
        let (program, state) = (&self.linked.program, &mut self.state);
        let node = program.node(id);
        let (is_drawn, child) =
            (node.high().is_some(), |index| program.children(id).nth(index as usize));
        let count = node
            .value()
            .map(|count| if let Value::Fixed(fixed) = count { fixed.whole() } else { u32::MAX });
        let words: &[u64] = match (node.kind, record) {
            (Kind::Repeat | Kind::Retry, Record::Running) => return count != Some(1),
            (
                Kind::Act
                | Kind::Running
                | Kind::Fresh
                | Kind::Parallel
                | Kind::Race
                | Kind::RandomSelector
                | Kind::RandomSequence
                | Kind::ResumeSequence
                | Kind::Uninterruptible,
                Record::Running,
            ) => return true,
            (Kind::Parallel, &Record::Child(index, result)) if result != Running => {
                return child(index)
                    .map(|child| state.keep_result(program, child, result))
                    .is_some();
            }
            (Kind::Wait | Kind::Timeout, Record::Since(start)) if !is_drawn => &[start.0],
            (Kind::Wait | Kind::Timeout, Record::Drawn(start, length)) if is_drawn => {
                &[start.0, length.0]
            }
            (Kind::Cooldown, Record::Cooling(start)) if !is_drawn => &[1, start.0],
            (Kind::Cooldown, Record::CoolingDrawn(start, length)) if is_drawn => {
                &[1, start.0, length.0]
            }
            (Kind::Repeat | Kind::Retry, &Record::Rounds(rounds)) if Some(rounds) < count => {
                &[rounds.into()]
            }
            (Kind::Limit, &Record::Runs(runs)) => &[runs.into()],
            (Kind::ResumeSequence, &Record::Position(index)) if child(index).is_some() => {
                &[index.into()]
            }
            (Kind::Once, &Record::Once(result)) if result != Running => &[result.to_word()],
            (Kind::Uninterruptible, &Record::Held(result)) if result != Running => {
                state.keep_result(program, id + 1, result);
                return true;
            }
            (Kind::RandomSelector | Kind::RandomSequence, Record::Tried(tried)) => &[tried.0],
            _ => return false,
        };
        state.words[node.words as usize..][..words.len()].copy_from_slice(words);
        true
    }

    /// The same for a node that holds data of the user's.
    fn apply_data(&mut self, id: u32, record: Record<Values<R>>) -> bool {
        let (node, state) = (self.linked.program.node(id), &mut self.state);
        let (word, values) = match (node.kind, record) {
            (Kind::Task, Record::Task(values)) => (None, values),
            (Kind::Custom, Record::Control(values)) => (Some(node.words + 1), values),
            (Kind::Custom | Kind::Finally, Record::Running) if node.call.clones().is_empty() => {
                (Some(node.words), Vec::new())
            }
            (
                Kind::With | Kind::WithSome | Kind::ForEach | Kind::Finally,
                Record::Variable(values),
            ) => (Some(node.words), values),
            (Kind::ForEach, Record::Item(Number(index))) if *state.word(node.words) != 0 => {
                *state.word(node.words) = index.saturating_add(1);
                return true;
            }
            _ => return false,
        };
        if let Some(word) = word {
            *state.word(word) = 1;
        }
        for (slot, value) in values {
            state.host.0[slot as usize] = value;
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
        let (slot, own_type) = match *self.0 {
            Call::Entry { entry, slot, .. } => (slot, R::__ENTRIES[entry as usize].own_type),
            Call::Variable { slot, own_type, .. } => (slot, own_type),
            _ => return deserializer.deserialize_tuple(self.0.clones().len(), self),
        };
        Ok(alloc::vec![(slot, R::__read_value(own_type, deserializer)?)])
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
