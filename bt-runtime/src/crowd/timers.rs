//! The deadlines of a crowd, at most one for each agent.
//!
//! Cache misses are the main cost, so nothing is ever looked up to be cancelled. An agent has a
//! version, which each new answer moves on, and an entry with another version counts for nothing.
#![allow(clippy::cast_possible_truncation)] // `Scheduler` has checked that every index fits.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::mem;

/// Deadlines this close share a bucket. Its number is `deadline / BUCKET_MICROS`.
const BUCKET_MICROS: u64 = 4096;

/// Limits the near buckets, so that the empty ones take little room beside the crowd.
const AGENTS_PER_NEAR_BUCKET: usize = 64;

/// How many entries the buckets may have room for, before the cancelled ones are swept out.
const MOST_ROOM_PER_AGENT: usize = 3;

#[derive(Clone, Copy)]
struct Entry {
    index: u32,
    version: u16,
    /// Of the deadline. The bucket's number gives the others.
    low_bits: u16,
}

impl Entry {
    fn is_current(self, versions: &[u16]) -> bool {
        versions[self.index as usize] == self.version
    }
}

#[derive(Clone, Default)]
struct NearBucket {
    /// Valid only while `entries` has an allocation.
    number: u64,
    entries: Vec<Entry>,
}

#[derive(Clone, Default)]
pub(super) struct Timers {
    versions: Vec<u16>,
    /// A ring of the buckets from the number `first` on. Its length is 0 or a power of two.
    near: Vec<NearBucket>,
    first: u64,
    /// The buckets that were too early or too late for `near`, by their numbers.
    others: BTreeMap<u64, Vec<Entry>>,
    /// The last bucket that has run out, whose allocation the next new one takes over.
    spare: Vec<Entry>,
    /// The capacity of all buckets but `spare`. A clone has less than this says.
    room: usize,
}

impl Timers {
    pub const fn new() -> Self {
        Self {
            versions: Vec::new(),
            near: Vec::new(),
            first: 0,
            others: BTreeMap::new(),
            spare: Vec::new(),
            room: 0,
        }
    }

    pub fn grow(&mut self, agents: usize) {
        self.versions.resize(agents, 0);
        let buckets = (agents / AGENTS_PER_NEAR_BUCKET).next_power_of_two();
        if buckets > self.near.len() {
            self.empty_the_ring();
            self.near.resize_with(buckets, NearBucket::default);
        }
    }

    /// How many agents have a deadline.
    pub fn count(&self) -> usize {
        let entries = self.near.iter().map(|it| &it.entries).chain(self.others.values()).flatten();
        entries.filter(|entry| entry.is_current(&self.versions)).count()
    }

    /// Replaces the agent's deadline.
    #[inline]
    pub fn set(&mut self, index: usize, deadline: u64) {
        let (version, number) = (self.cancel(index), deadline / BUCKET_MICROS);
        let entry = Entry { index: index as u32, version, low_bits: deadline as u16 };
        let position = number as usize & self.near.len().wrapping_sub(1);
        match self.near.get_mut(position) {
            Some(NearBucket { number: own, entries })
                if *own == number && entries.len() < entries.capacity() =>
            {
                entries.push(entry);
            }
            _ => self.add_slowly(number, entry),
        }
    }

    /// Adds an entry to a bucket that is full or not near.
    #[inline(never)]
    fn add_slowly(&mut self, number: u64, entry: Entry) {
        let bucket = near_bucket(&mut self.near, self.first, number)
            .unwrap_or_else(|| self.others.entry(number).or_default());
        let before = bucket.capacity();
        if before == 0 {
            mem::swap(bucket, &mut self.spare);
        }
        bucket.push(entry);
        self.room += bucket.capacity() - before;
        if self.room / MOST_ROOM_PER_AGENT > self.versions.len() {
            self.sweep();
        }
    }

    /// Ends the agent's deadline, and gives its new version.
    #[inline]
    pub fn cancel(&mut self, index: usize) -> u16 {
        let version = self.versions[index].wrapping_add(1);
        self.versions[index] = version;
        if version == 0 { self.begin_versions_again(index) } else { version }
    }

    /// For an agent whose version has wrapped, so that an old entry could pass for a current one.
    #[cold]
    fn begin_versions_again(&mut self, index: usize) -> u16 {
        // The sweep may keep such an entry, but gives it the version 0.
        self.sweep();
        self.versions[index] = 1;
        1
    }

    /// Drops the cancelled entries and all spare room, and begins the versions again.
    #[cold]
    fn sweep(&mut self) {
        self.room = 0;
        for bucket in self.near.iter_mut().map(|it| &mut it.entries).chain(self.others.values_mut())
        {
            bucket.retain_mut(|entry| {
                mem::take(&mut entry.version) == self.versions[entry.index as usize]
            });
            bucket.shrink_to_fit();
            self.room += bucket.capacity();
        }
        self.others.retain(|_, bucket| !bucket.is_empty());
        self.versions.fill(0);
    }

    /// Moves the near buckets to the others, so that the ring can be resized or begin earlier.
    #[cold]
    fn empty_the_ring(&mut self) {
        for number in (self.first..).take(self.near.len()) {
            let Some(near) = near_bucket(&mut self.near, self.first, number) else { break };
            if near.capacity() > 0 {
                let other = self.others.entry(number).or_default();
                self.room -= near.capacity() + other.capacity();
                other.append(&mut mem::take(near));
                self.room += other.capacity();
            }
        }
    }

    /// Sets the bit in `awake` of each agent whose deadline is `now` or earlier.
    pub fn expire(&mut self, now: u64, awake: &mut [u64]) {
        let current = now / BUCKET_MICROS;
        if current < self.first {
            self.empty_the_ring();
        }
        // Gives whether the bucket is now empty.
        let mut expire = |number: u64, bucket: &mut Vec<Entry>| {
            let last_due = now.min(number * BUCKET_MICROS + (BUCKET_MICROS - 1));
            wake_due(bucket, last_due as u16, &self.versions, awake);
            if bucket.is_empty() && bucket.capacity() > 0 {
                self.room -= bucket.capacity();
                self.spare = mem::take(bucket);
            }
            bucket.is_empty()
        };
        for number in self.first..=current {
            let Some(bucket) = near_bucket(&mut self.near, self.first, number) else { break };
            expire(number, bucket);
        }
        self.first = current;
        while let Some(mut bucket) = self.others.first_entry().filter(|it| *it.key() <= current) {
            if !expire(*bucket.key(), bucket.get_mut()) {
                break;
            }
            bucket.remove();
        }
    }
}

/// The entries of the bucket with this number, if it is in the ring that begins at `first`.
fn near_bucket(near: &mut [NearBucket], first: u64, number: u64) -> Option<&mut Vec<Entry>> {
    let count = near.len();
    (number.wrapping_sub(first) < count as u64).then(|| {
        let bucket = &mut near[number as usize & (count - 1)];
        bucket.number = number;
        &mut bucket.entries
    })
}

/// Removes the entries whose low bits are at most `last_due`, and wakes the agents of the current
/// ones.
fn wake_due(bucket: &mut Vec<Entry>, last_due: u16, versions: &[u16], awake: &mut [u64]) {
    bucket.retain(move |entry| {
        if entry.low_bits > last_due {
            return true;
        }
        // Without a branch on the version, the loads of many entries overlap.
        let index = entry.index as usize;
        awake[index / 64] |= u64::from(entry.is_current(versions)) << (index % 64);
        false
    });
}
