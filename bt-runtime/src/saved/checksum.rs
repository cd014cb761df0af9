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
