//! The part of a tree's outline that a save holds: the groups on the way to each record.

use core::fmt;

use fnv::FnvHasher;
use serde::de::{SeqAccess, Visitor};
use serde::ser::SerializeSeq;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::checksum::Checksum;
use crate::identity::{Entry, Hashes, Member, Outline, has_memory};

/// A member as a list of numbers. Those that are most often 0 come last, and are then left out.
#[derive(Clone, Copy, Default)]
pub struct Written([u32; 14]);

impl Written {
    fn new(member: &Member) -> Self {
        let Member {
            node,
            size,
            is_open,
            hashes,
            label,
            child,
            child_work,
            guards,
            guard_size,
            past,
            setting,
        } = *member;
        let Hashes { own, holds, work, names, exact } = hashes;
        let (child, holds) = (child << 1 | u32::from(is_open), if is_open { holds } else { 0 });
        // They are equal in a leaf without arguments.
        let exact = exact ^ own;
        Self([
            node, size, child, own, exact, work, names, holds, guards, guard_size, label, past,
            child_work, setting,
        ])
    }

    pub fn member(self) -> Member {
        let [
            node,
            size,
            child,
            own,
            exact,
            work,
            names,
            holds,
            guards,
            guard_size,
            label,
            past,
            child_work,
            setting,
        ] = self.0;
        let (hashes, is_open) =
            (Hashes { own, holds, work, names, exact: exact ^ own }, child & 1 == 1);
        Member {
            node,
            size,
            is_open,
            hashes,
            label,
            child: child >> 1,
            child_work,
            guards,
            guard_size,
            past,
            setting,
        }
    }

    pub fn checksum(self) -> Checksum {
        // FNV-1a, a number at a time.
        let add = |sum: u64, number| (sum ^ u64::from(number)).wrapping_mul(0x100_0000_01B3);
        Checksum::of_numbers(FnvHasher::with_key(self.0.into_iter().fold(0, add)), [])
    }
}

impl Serialize for Written {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let last = self.0.iter().rposition(|&number| number != 0).unwrap_or(0);
        self.0[..=last].serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Written {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Self::default())
    }
}

impl<'de> Visitor<'de> for Written {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the numbers of a member")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut numbers: A) -> Result<Self, A::Error> {
        for number in &mut self.0 {
            let Some(next) = numbers.next_element()? else { break };
            *number = next;
        }
        Ok(self)
    }
}

/// A set of numbers that needs no allocator. It takes those that differ by 1,024 for the same.
#[derive(Default)]
struct Filter([u64; 16]);

impl Filter {
    fn add(&mut self, number: u32) {
        self.0[number as usize / 64 % 16] |= 1 << (number % 64);
    }

    fn may_have(&self, number: u32) -> bool {
        self.0[number as usize / 64 % 16] >> (number % 64) & 1 == 1
    }
}

/// The members to write for the records that it has been given.
pub struct Members<'a> {
    outline: Outline<'a>,
    with_records: Filter,
    /// The `exact` hashes of the nodes with memory. A twin of one must be listed too, or it would
    /// seem that the memory had moved there.
    remembering: Option<Filter>,
}

impl<'a> Members<'a> {
    pub fn new(outline: Outline<'a>) -> Self {
        Self { outline, with_records: Filter::default(), remembering: None }
    }

    pub fn add(&mut self, record: Entry) {
        self.with_records.add(record.node);
        if !record.tag.is_about_a_run() {
            self.remembering.get_or_insert_default().add((self.outline.hashes)(record.node).exact);
        }
    }

    fn is_wanted(&self, id: u32) -> bool {
        let is_twin = |remembering: &Filter| {
            remembering.may_have((self.outline.hashes)(id).exact)
                && has_memory(self.outline.root.with_id(id).kind().behavior())
        };
        self.with_records.may_have(id) || self.remembering.as_ref().is_some_and(is_twin)
    }

    fn visit(&self, mut visit: impl FnMut(Written)) {
        let mut wanted =
            (0..self.outline.root.describe().size).filter(|&id| self.is_wanted(id)).peekable();
        if wanted.peek().is_some() {
            self.outline.visit(&mut |member, _| {
                while wanted.next_if(|&id| id < member.node).is_some() {}
                let is_open = wanted.peek().is_some_and(|id| id - member.node < member.size);
                visit(Written::new(&Member { is_open, ..member }));
                is_open
            });
        }
    }

    /// Gives what writes them, and what they add to the checksum.
    pub fn listed(&self) -> (impl Serialize, Checksum) {
        let (mut count, mut sum) = (0, Checksum::default());
        self.visit(|written| {
            count += 1;
            sum += written.checksum();
        });
        (Listed(self, count), sum)
    }
}

struct Listed<'m, 'a>(&'m Members<'a>, usize);

impl Serialize for Listed<'_, '_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (mut list, mut result) = (serializer.serialize_seq(Some(self.1))?, Ok(()));
        self.0.visit(|written| {
            if result.is_ok() {
                result = list.serialize_element(&written);
            }
        });
        result.and_then(|()| list.end())
    }
}
