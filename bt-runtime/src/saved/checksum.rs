//! The checksum of a save. It is format: FNV-1a of fixed bytes.

use core::hash::Hasher;

use fnv::FnvHasher;

use super::Record;
use crate::Status;

/// A sum, so that it does not depend on the order of the records.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Checksum(pub u64);

impl Checksum {
    /// The user's own data is left out: it need not serialize to the same bytes twice.
    pub fn add<T>(&mut self, node: u32, record: &Record<T>) {
        let status = |status: &Status| match status {
            Status::Success => 0,
            Status::Failure => 1,
            Status::Running => 2,
        };
        let (variant, number) = match record {
            Record::Running => (0, 0),
            Record::Task(_) => (1, 0),
            Record::Since(start) => (2, start.0),
            Record::Rounds(rounds) => (3, u64::from(*rounds)),
            Record::Child(index, result) => (4, u64::from(*index) * 4 + status(result)),
            Record::Cooling(start) => (5, start.0),
            Record::Once(result) => (6, status(result)),
            Record::Control(_) => (7, 0),
            Record::Variable(_) => (8, 0),
            Record::Item(index) => (9, index.0),
            Record::Tried(children) => (10, children.0),
            Record::Held(result) => (11, status(result)),
            Record::Drawn(start, duration) => (12, start.0 ^ duration.0.rotate_left(32)),
            Record::CoolingDrawn(start, duration) => (13, start.0 ^ duration.0.rotate_left(32)),
            Record::Position(child) => (14, u64::from(*child)),
            Record::Runs(runs) => (15, u64::from(*runs)),
        };
        let mut hasher = FnvHasher::default();
        hasher.write(&node.to_le_bytes());
        hasher.write(&[variant]);
        hasher.write(&number.to_le_bytes());
        // FNV alone would let one number rise and another fall by as much.
        hasher.write(&hasher.finish().to_le_bytes());
        self.0 = self.0.wrapping_add(hasher.finish());
    }
}
