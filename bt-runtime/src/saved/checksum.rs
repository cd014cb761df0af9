//! The checksum of a save. It is format: FNV-1a of fixed bytes.

use core::hash::Hasher;
use core::ops::AddAssign;

use fnv::FnvHasher;

use crate::identity::Entry;

/// A sum, so that it does not depend on the order of its parts.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Checksum(pub u64);

impl Checksum {
    pub fn of_record(entry: Entry) -> Self {
        let mut hasher = FnvHasher::default();
        hasher.write(&entry.node.to_le_bytes());
        hasher.write(&[entry.tag as u8]);
        Self::of_numbers(hasher, [entry.number])
    }

    /// Of what `hasher` has been given, and then of the numbers.
    pub fn of_numbers(mut hasher: FnvHasher, numbers: impl IntoIterator<Item = u64>) -> Self {
        numbers.into_iter().for_each(|number| hasher.write(&number.to_le_bytes()));
        // FNV alone would let one number rise and another fall by as much.
        hasher.write(&hasher.finish().to_le_bytes());
        Self(hasher.finish())
    }
}

impl AddAssign for Checksum {
    fn add_assign(&mut self, other: Self) {
        self.0 = self.0.wrapping_add(other.0);
    }
}
