//! Loading each record at its new node, or reporting it.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::{IntoIter, Vec};
use core::fmt;
use core::iter::{self, Zip};
use core::marker::PhantomData;

use bt_kinds::Operand;
use serde::de::value::SeqDeserializer;
use serde::de::{DeserializeSeed, Error, IgnoredAny, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::plan::Mark;
use super::salvage::{AsVariant, Interest};
use super::{Dropped, DroppedKind};
use crate::saved::Record;
use crate::saved::checksum::{Checksum, Entry, Tag};
use crate::saved::mark::Name;
use crate::saved::read::{Source, half_a_pair};
use crate::saved::subject::Reads;
use crate::shape::Node;

pub enum Placing {
    ByMarks(Zip<IntoIter<Mark>, IntoIter<Option<u32>>>),
    /// Format 1 is carried over whole or not at all.
    Unmarked {
        is_same_tree: bool,
    },
}

pub(super) struct Records<M, D> {
    pub placing: Placing,
    pub storage: M,
    /// Of the marks and records as they are in the save.
    pub saved: Checksum,
    /// Of the records that went into the tree.
    pub loaded: Checksum,
    pub restarted: bool,
    pub dropped: Vec<Dropped<D>>,
    is_human_readable: bool,
}

impl<M, D> Records<M, D> {
    pub fn new(storage: M, is_human_readable: bool) -> Self {
        Self {
            placing: Placing::Unmarked { is_same_tree: false },
            storage,
            saved: Checksum::default(),
            loaded: Checksum::default(),
            restarted: false,
            dropped: Vec::new(),
            is_human_readable,
        }
    }
}

fn out_of_step<E: Error>() -> E {
    E::custom("damaged save: its marks do not match its records")
}

impl<'de, M: Reads<'de>, D: Deserialize<'de>> Records<M, D> {
    fn load<A: SeqAccess<'de>>(&mut self, node: u32, pair: A) -> Result<Entry, A::Error> {
        let mut source = Source::new(pair, node);
        match (source.apply(&mut self.storage)?, source.entry) {
            (None, Some(entry)) => self.loaded += entry.checksum(),
            (Some(_), Some(entry)) if entry.tag == Tag::Rounds => {
                self.load_last_round::<A::Error>(entry)?;
            }
            (misfit, _) => {
                return Err(
                    misfit.map_or_else(half_a_pair, |misfit| misfit.error(self.storage.root()))
                );
            }
        }
        source.entry.ok_or_else(half_a_pair)
    }

    /// The count was lowered past the rounds that are over, so the round under way is the last, as
    /// with a count from the context. Only the tree knows its count, so this searches for it.
    fn load_last_round<E: Error>(&mut self, entry: Entry) -> Result<(), E> {
        let (mut taken, mut refused) = (0, u32::try_from(entry.number).unwrap_or(u32::MAX));
        while refused - taken > 1 {
            let (rounds, nothing) = (taken.midpoint(refused), iter::empty::<()>());
            let mut source = Source::new(SeqDeserializer::<_, E>::new(nothing), entry.node);
            source.rounds = Some(rounds);
            match source.apply(&mut self.storage)? {
                None => taken = rounds,
                Some(_) => refused = rounds,
            }
        }
        if taken > 0 {
            self.loaded += Entry { number: taken.into(), ..entry }.checksum();
        }
        Ok(())
    }

    /// Reads a record that has no place. Its variant is known if it has a mark.
    fn salvage<A: SeqAccess<'de>>(
        &self,
        (node, tag, name): (u32, Option<Tag>, &str),
        mut pair: A,
    ) -> Result<(Entry, Option<D>), A::Error> {
        let has_data =
            tag.is_none_or(|tag| matches!(tag, Tag::Task | Tag::Variable | Tag::Control));
        let interest = if has_data { Interest::of::<D>(name) } else { Interest::None };
        if interest == Interest::AsVariant && tag.is_some() {
            let read = pair.next_element_seed(AsVariant(name, PhantomData))?;
            let (tag, data) = read.ok_or_else(half_a_pair)?;
            return Ok((Entry { node, tag, number: 0 }, Some(data)));
        }
        if interest == Interest::AsItIs {
            let record: Record<D> = pair.next_element()?.ok_or_else(half_a_pair)?;
            return Ok((Entry::new(node, &record), record.into_data()));
        }
        // A binary format may be unable to pass over data without its type.
        let needs_type = tag.filter(|_| has_data && !self.is_human_readable);
        if let Some(namesake) = needs_type.and_then(|tag| namesake(self.storage.root(), tag, name))
        {
            let (mut source, mut spare) = (Source::new(pair, namesake.id()), self.storage.blank());
            source.apply(&mut spare)?;
            return Ok((Entry { node, ..source.entry.ok_or_else(half_a_pair)? }, None));
        }
        let record: Record<IgnoredAny> = pair.next_element()?.ok_or_else(half_a_pair)?;
        Ok((Entry::new(node, &record), None))
    }

    fn report(&mut self, tag: Tag, name: String, data: Option<D>) {
        self.restarted |= tag.is_about_a_run();
        let kind = match (tag, tag.is_about_a_run()) {
            _ if name.starts_with("finally(") => DroppedKind::CleanUp,
            (Tag::Task, _) => DroppedKind::Task,
            (Tag::Variable, _) => DroppedKind::Variable,
            (Tag::Control, _) => DroppedKind::Control,
            (_, true) => return,
            (_, false) => DroppedKind::Memory,
        };
        self.dropped.push(Dropped { kind, name, data });
    }
}

/// A node whose data is written as that of the same name.
fn namesake<'a>(root: Node<'a>, tag: Tag, name: &str) -> Option<Node<'a>> {
    let holds_data = |node: &Node<'_>| {
        matches!(
            (node.kind().facts().operand, tag),
            (Operand::Task, Tag::Task)
                | (Operand::Control, Tag::Control)
                | (Operand::Variable(_) | Operand::CleanUp, Tag::Variable)
        )
    };
    (root.walk().filter(holds_data)).find(|&node| Name::of(node, tag).to_string() == name)
}

impl<'de, M: Reads<'de>, D: Deserialize<'de>> DeserializeSeed<'de> for &mut Records<M, D> {
    type Value = ();

    fn deserialize<R: Deserializer<'de>>(self, deserializer: R) -> Result<(), R::Error> {
        deserializer.deserialize_seq(self)
    }
}

impl<'de, M: Reads<'de>, D: Deserialize<'de>> Visitor<'de> for &mut Records<M, D> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of nodes and their records")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut pairs: A) -> Result<(), A::Error> {
        while pairs.next_element_seed(Pair(self))?.is_some() {}
        Ok(())
    }
}

struct Pair<'a, M, D>(&'a mut Records<M, D>);

impl<'de, M: Reads<'de>, D: Deserialize<'de>> DeserializeSeed<'de> for Pair<'_, M, D> {
    type Value = ();

    fn deserialize<R: Deserializer<'de>>(self, deserializer: R) -> Result<(), R::Error> {
        deserializer.deserialize_tuple(2, self)
    }
}

impl<'de, M: Reads<'de>, D: Deserialize<'de>> Visitor<'de> for Pair<'_, M, D> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a node and its record")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut pair: A) -> Result<(), A::Error> {
        let (records, node) = (self.0, pair.next_element()?.ok_or_else(half_a_pair)?);
        let (target, tag, name) = match &mut records.placing {
            Placing::Unmarked { is_same_tree } => {
                (is_same_tree.then_some(node), None, format!("node {node}"))
            }
            Placing::ByMarks(marks) => {
                let next = marks.next().filter(|(mark, _)| mark.node == node);
                let (mark, target) = next.ok_or_else(out_of_step)?;
                (target, Some(mark.tag().ok_or_else(out_of_step)?), mark.name)
            }
        };
        let entry = if let Some(target) = target {
            records.load(target, pair)?
        } else {
            let (entry, data) = records.salvage((node, tag, &name), pair)?;
            records.report(entry.tag, name, data);
            entry
        };
        if tag.is_some_and(|tag| tag != entry.tag) {
            return Err(out_of_step());
        }
        records.saved += Entry { node, ..entry }.checksum();
        Ok(())
    }
}
