//! The checksum of a save. It is format: FNV-1a of fixed bytes.

use core::hash::Hasher;
use core::ops::AddAssign;

use fnv::FnvHasher;
use serde::Deserialize;

use super::Record;
use crate::Status;

/// The variants of [`Record`], in their order.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(variant_identifier, rename_all = "snake_case")]
pub enum Tag {
    Running,
    Task,
    Since,
    Rounds,
    Child,
    Cooling,
    Once,
    Control,
    Variable,
    Item,
    Tried,
    Held,
    Drawn,
    CoolingDrawn,
    Position,
    Runs,
    Ended,
}

impl Tag {
    /// Whether only a running tree has it.
    pub fn is_about_a_run(self) -> bool {
        !matches!(
            self,
            Self::Cooling
                | Self::Once
                | Self::Control
                | Self::CoolingDrawn
                | Self::Position
                | Self::Runs
        )
    }
}

/// A record without the user's own data, which need not serialize to the same bytes twice.
#[derive(Clone, Copy)]
pub struct Entry {
    pub node: u32,
    pub tag: Tag,
    pub number: u64,
}

impl Entry {
    pub fn new<T>(node: u32, record: &Record<T>) -> Self {
        let status = |status: &Status| match status {
            Status::Success => 0,
            Status::Failure => 1,
            Status::Running => 2,
        };
        let (tag, number) = match record {
            Record::Running => (Tag::Running, 0),
            Record::Task(_) => (Tag::Task, 0),
            Record::Since(start) => (Tag::Since, start.0),
            Record::Rounds(rounds) => (Tag::Rounds, u64::from(*rounds)),
            Record::Child(index, result) => (Tag::Child, u64::from(*index) * 4 + status(result)),
            Record::Cooling(start) => (Tag::Cooling, start.0),
            Record::Once(result) => (Tag::Once, status(result)),
            Record::Control(_) => (Tag::Control, 0),
            Record::Variable(_) => (Tag::Variable, 0),
            Record::Item(index) => (Tag::Item, index.0),
            Record::Tried(children) => (Tag::Tried, children.0),
            Record::Held(result) => (Tag::Held, status(result)),
            Record::Drawn(start, duration) => (Tag::Drawn, start.0 ^ duration.0.rotate_left(32)),
            Record::CoolingDrawn(start, duration) => {
                (Tag::CoolingDrawn, start.0 ^ duration.0.rotate_left(32))
            }
            Record::Position(child) => (Tag::Position, u64::from(*child)),
            Record::Runs(runs) => (Tag::Runs, u64::from(*runs)),
            Record::Ended => (Tag::Ended, 0),
        };
        Self { node, tag, number }
    }

    pub fn checksum(self) -> Checksum {
        let mut hasher = FnvHasher::default();
        hasher.write(&self.node.to_le_bytes());
        hasher.write(&[self.tag as u8]);
        hasher.write(&self.number.to_le_bytes());
        // FNV alone would let one number rise and another fall by as much.
        hasher.write(&hasher.finish().to_le_bytes());
        Checksum(hasher.finish())
    }
}

/// A sum, so that it does not depend on the order of the records.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Checksum(pub u64);

impl AddAssign for Checksum {
    fn add_assign(&mut self, other: Self) {
        self.0 = self.0.wrapping_add(other.0);
    }
}
