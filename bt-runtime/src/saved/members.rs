//! The part of a tree's outline that a save holds: the groups on the way to each record.

use core::array;

use fnv::FnvHasher;
use serde::ser::SerializeSeq;
use serde::{Serialize, Serializer};

use super::checksum::Checksum;
use crate::identity::{Entry, Hashes, Member, Outline, has_memory};

/// A member as it is written. Most numbers are 0 in most members, and then take one byte.
pub type Written = [u32; 15];

pub fn write(member: &Member) -> Written {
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
    let (is_open, holds) = (is_open.into(), if is_open { holds } else { 0 });
    // They are equal in a leaf without arguments.
    let exact = exact ^ own;
    [
        node, size, is_open, child, own, work, exact, names, holds, label, guards, guard_size,
        past, child_work, setting,
    ]
}

pub fn read(written: Written) -> Member {
    let [
        node,
        size,
        is_open,
        child,
        own,
        work,
        exact,
        names,
        holds,
        label,
        guards,
        guard_size,
        past,
        child_work,
        setting,
    ] = written;
    let hashes = Hashes { own, holds, work, names, exact: exact ^ own };
    Member {
        node,
        size,
        is_open: is_open != 0,
        hashes,
        label,
        child,
        child_work,
        guards,
        guard_size,
        past,
        setting,
    }
}

pub fn checksum(written: Written) -> Checksum {
    let pairs: [u64; 8] = array::from_fn(|at| {
        u64::from(written[2 * at]) | u64::from(*written.get(2 * at + 1).unwrap_or(&0)) << 32
    });
    Checksum::of_numbers(FnvHasher::default(), pairs)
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
                visit(write(&Member { is_open, ..member }));
                is_open
            });
        }
    }

    /// Gives what writes them, and what they add to the checksum.
    pub fn listed(&self) -> (impl Serialize, Checksum) {
        let (mut count, mut sum) = (0, Checksum::default());
        self.visit(|written| {
            count += 1;
            sum += checksum(written);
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
