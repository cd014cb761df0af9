//! Loading each record at its new node, or reporting it.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::marker::PhantomData;
use core::{iter, mem};

use bt_kinds::Operand;
use serde::de::value::{self, SeqDeserializer};
use serde::de::{Error, IgnoredAny, IntoDeserializer, SeqAccess};
use serde::{Deserialize, Deserializer};

use super::release::stand_ins;
use super::salvage::{AsVariant, Interest};
use super::{CarriedOver, Dropped, DroppedKind};
use crate::identity::{Entry, Matching, Member, Placed, Record, Tag, place};
use crate::saved::checksum::Checksum;
use crate::saved::mark::{Mark, Name};
use crate::saved::open::{Field, Header, Loading, check_state, open};
use crate::saved::read::{Source, half_a_pair};
use crate::saved::subject::Reads;
use crate::shape::Node;

/// Reads a save into a new tree.
pub(crate) fn carry_over<'de, M: Reads<'de>, D: Deserialize<'de>, R: Deserializer<'de>>(
    new: M,
    save: R,
) -> Result<CarriedOver<M, D>, R::Error> {
    let carrying = Carrying {
        members: Vec::new(),
        marks: Vec::new(),
        entries: Vec::new(),
        placed: Placed { nodes: Vec::new(), restarted: false },
        stand_ins: Vec::new(),
        is_tuned: false,
        next: 0,
        loaded: Checksum::default(),
        dropped: Vec::new(),
        abandoned: None,
        namesakes: None,
        is_human_readable: save.is_human_readable(),
    };
    open(new, carrying, save)
}

struct Carrying<M, D> {
    members: Vec<Member>,
    /// These four have an item for each record, or none in a save without marks.
    marks: Vec<Mark<String>>,
    entries: Vec<Entry>,
    placed: Placed,
    stand_ins: Vec<Option<u32>>,
    /// Whether the strict load would take the tree for the saved one.
    is_tuned: bool,
    /// The index of the next record.
    next: usize,
    /// Of the records that went into the tree.
    loaded: Checksum,
    dropped: Vec<Dropped<D>>,
    abandoned: Option<Box<M>>,
    /// A tree to read unwanted data into.
    namesakes: Option<(Box<M>, Namesakes)>,
    is_human_readable: bool,
}

fn out_of_step<E: Error>() -> E {
    E::custom("damaged save: its index does not match its records")
}

impl<'de, M: Reads<'de>, D: Deserialize<'de>> Loading<'de, M> for Carrying<M, D> {
    type Text = String;
    type Loaded = CarriedOver<M, D>;

    fn keep_member(&mut self, member: Member) {
        self.members.push(member);
    }

    fn keep_mark(&mut self, mark: Mark<String>) {
        self.marks.push(mark);
    }

    fn begin<E: Error>(&mut self, tree: &M, header: &Header) -> Result<(), E> {
        if !header.can_tell()
            || header.format > 1 && !header.has(Field::Index) && !header.has(Field::Marks)
        {
            return Err(E::custom(
                "damaged save: to be carried over it needs `nodes` after its other lists, `bt_format` and `fingerprint`",
            ));
        }
        let entries = self.marks.iter().map(|&Mark(node, tag, number, ..)| {
            let tag: Result<_, value::Error> = Tag::deserialize(tag.into_deserializer());
            Some(Entry { node, tag: tag.ok()?, number: number.0 })
        });
        self.entries = entries.collect::<Option<_>>().ok_or_else(out_of_step)?;
        self.is_tuned = header.difference(tree).is_none();
        tree.with_outline(|outline| {
            let matching = (!self.is_tuned).then(|| Matching::new(self.members.clone(), outline));
            // Format 2 did not list its records in pre-order.
            let mut order: Vec<_> = (0..self.entries.len()).collect();
            order
                .sort_by_key(|&at| (self.entries[at].node, !self.entries[at].tag.is_about_a_run()));
            let sorted: Vec<_> = order.iter().map(|&at| self.entries[at]).collect();
            self.placed = place(matching.as_ref(), outline, &sorted);
            let nodes = self.placed.nodes.clone();
            order.into_iter().zip(nodes).for_each(|(at, node)| self.placed.nodes[at] = node);
            if self.placed.restarted {
                let is_left = |at: usize| {
                    !self.entries[at].tag.has_data()
                        || Interest::of::<D>(&self.marks[at].3) == Interest::None
                };
                let is_clean_up = |at: usize| is_clean_up(&self.marks[at].3);
                self.stand_ins =
                    stand_ins(outline, &self.members, &self.entries, &is_left, &is_clean_up);
            }
        });
        Ok(())
    }

    fn record<A: SeqAccess<'de>>(
        &mut self,
        tree: &mut M,
        node: u32,
        pair: A,
    ) -> Result<Option<Entry>, A::Error> {
        let at = self.next;
        self.next += 1;
        let (target, tag) = match self.entries.get(at) {
            Some(entry) if entry.node == node => (self.placed.nodes[at], Some(entry.tag)),
            None if self.entries.is_empty() => (self.is_tuned.then_some(node), None),
            _ => return Err(out_of_step()),
        };
        let entry = if let Some(target) = target {
            self.load(tree, target, pair)?
        } else {
            let (name, arguments) = match self.marks.get_mut(at) {
                Some(Mark(.., name, arguments)) => (mem::take(name), mem::take(arguments)),
                None => (format!("node {node}"), String::new()),
            };
            let stand_in = self.stand_ins.get(at).copied().flatten();
            let (entry, data) = match stand_in {
                Some(stand_in) => (
                    load_aside(
                        self.abandoned.get_or_insert_with(|| Box::new(tree.blank())),
                        stand_in,
                        pair,
                    )?,
                    None,
                ),
                None => self.salvage(tree, (node, tag, &name), pair)?,
            };
            self.placed.restarted |= tag.is_none() && entry.tag.is_about_a_run();
            self.dropped.extend(report(entry.tag, name, arguments, data, stand_in.is_some()));
            entry
        };
        if tag.is_some_and(|tag| tag != entry.tag) {
            return Err(out_of_step());
        }
        Ok(Some(Entry { node, ..entry }))
    }

    fn finish<E: Error>(
        mut self,
        mut tree: M,
        header: &Header,
        is_whole: Result<(), E>,
    ) -> Result<Self::Loaded, E> {
        is_whole?;
        // Format 2 tells only after its records that nodes have traded places.
        if self.is_tuned && header.difference(&tree).is_some() {
            let loaded = self.marks.into_iter().zip(&self.entries).zip(&self.placed.nodes);
            for ((Mark(.., name, arguments), entry), _) in loaded.filter(|(_, node)| node.is_some())
            {
                self.placed.restarted |= entry.tag.is_about_a_run();
                self.dropped.extend(report(entry.tag, name, arguments, None, false));
            }
            (tree, self.loaded) = (tree.blank(), Checksum::default());
        }
        check_state(&tree, self.loaded)?;
        let Self { placed: Placed { restarted, .. }, dropped, abandoned, .. } = self;
        Ok(CarriedOver { tree, restarted, dropped, abandoned })
    }
}

impl<'de, M: Reads<'de>, D: Deserialize<'de>> Carrying<M, D> {
    fn load<A: SeqAccess<'de>>(
        &mut self,
        tree: &mut M,
        node: u32,
        pair: A,
    ) -> Result<Entry, A::Error> {
        let mut source = Source::new(pair, node);
        match (source.apply(tree)?, source.entry) {
            (None, Some(entry)) => self.loaded += Checksum::of_record(entry),
            (Some(_), Some(entry))
                if matches!(entry.tag, Tag::Rounds | Tag::Runs | Tag::Reached) =>
            {
                self.load_highest_count::<A::Error>(tree, entry)?;
            }
            (misfit, _) => return Err(misfit.map_or_else(half_a_pair, |it| it.error(tree.root()))),
        }
        source.entry.ok_or_else(half_a_pair)
    }

    /// The count was lowered past the rounds or runs that are over. The highest that the node can
    /// hold has the same effect. Only the tree knows which that is, so this searches for it.
    fn load_highest_count<E: Error>(&mut self, tree: &mut M, entry: Entry) -> Result<(), E> {
        let (mut taken, mut refused) = (0, u32::try_from(entry.number).unwrap_or(u32::MAX));
        while refused - taken > 1 {
            let (rounds, nothing) = (taken.midpoint(refused), iter::empty::<()>());
            let mut source = Source::new(SeqDeserializer::<_, E>::new(nothing), entry.node);
            source.count = Some((entry.tag, rounds));
            match source.apply(tree)? {
                None => taken = rounds,
                Some(_) => refused = rounds,
            }
        }
        if taken > 0 {
            self.loaded += Checksum::of_record(Entry { number: taken.into(), ..entry });
        }
        Ok(())
    }

    /// Reads a record that has no place. Its variant is known if it has a mark.
    fn salvage<A: SeqAccess<'de>>(
        &mut self,
        tree: &M,
        (node, tag, name): (u32, Option<Tag>, &str),
        mut pair: A,
    ) -> Result<(Entry, Option<D>), A::Error> {
        let has_data = tag.is_none_or(Tag::has_data);
        let interest = if has_data { Interest::of::<D>(name) } else { Interest::None };
        if interest == Interest::AsVariant && tag.is_some() {
            let read = pair.next_element_seed(AsVariant(name, PhantomData))?;
            let (tag, data) = read.ok_or_else(half_a_pair)?;
            return Ok((Entry { node, tag, number: 0 }, Some(data)));
        }
        if interest == Interest::AsItIs {
            let record: Record<D> = pair.next_element()?.ok_or_else(half_a_pair)?;
            let entry = Entry::new(node, &record);
            let (Record::Task(data) | Record::Control(data) | Record::Variable(data)) = record
            else {
                return Ok((entry, None));
            };
            return Ok((entry, Some(data)));
        }
        // A binary format may be unable to pass over data without its type.
        if let Some(tag) = tag.filter(|_| has_data && !self.is_human_readable) {
            let (spare, nodes) = self
                .namesakes
                .get_or_insert_with(|| (Box::new(tree.blank()), namesakes(tree.root())));
            if let Some(&namesake) = nodes.get(&(tag as u8, name.into())) {
                return Ok((load_aside(spare, namesake, pair)?, None));
            }
        }
        let record: Record<IgnoredAny> = pair.next_element()?.ok_or_else(half_a_pair)?;
        Ok((Entry::new(node, &record), None))
    }
}

/// Loads a record into a tree that is never ticked.
fn load_aside<'de, M: Reads<'de>, A: SeqAccess<'de>>(
    tree: &mut Box<M>,
    node: u32,
    pair: A,
) -> Result<Entry, A::Error> {
    let mut source = Source::new(pair, node);
    source.apply(&mut **tree)?;
    source.entry.ok_or_else(out_of_step)
}

fn is_clean_up(name: &str) -> bool {
    name.starts_with("finally(")
}

/// Mere progress is not reported.
fn report<D>(
    tag: Tag,
    name: String,
    arguments: String,
    data: Option<D>,
    has_stand_in: bool,
) -> Option<Dropped<D>> {
    let kind = match (tag, tag.is_about_a_run()) {
        _ if is_clean_up(&name) => DroppedKind::CleanUp,
        (Tag::Task, _) => DroppedKind::Task,
        (Tag::Variable, _) => DroppedKind::Variable,
        (Tag::Control, _) => DroppedKind::Control,
        (_, true) => return None,
        (_, false) => DroppedKind::Memory,
    };
    let can_be_released = has_stand_in && kind != DroppedKind::Variable;
    Some(Dropped { kind, name, arguments, data, can_be_released })
}

/// A node for each variant and name under which the tree writes data.
type Namesakes = BTreeMap<(u8, String), u32>;

fn namesakes(root: Node<'_>) -> Namesakes {
    let named = root.walk().filter_map(|node| {
        let tag = match (node.kind().facts().operand, node.describe().parameter.contains('&')) {
            (Operand::Task, _) => Tag::Task,
            (Operand::Control, _) => Tag::Control,
            (Operand::Variable(_), _) | (Operand::CleanUp, true) => Tag::Variable,
            _ => return None,
        };
        Some(((tag as u8, Name::of(node, tag).to_string()), node.id()))
    });
    named.collect()
}
