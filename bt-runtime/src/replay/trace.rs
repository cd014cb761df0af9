//! What happened in one step (a tick, or a halt between ticks), in order, and its form as bytes.
//!
//! A trace names no tick, so that ticks that went alike have the same one. It holds all that the
//! reasons of its step depend on.

use alloc::vec::Vec;
use core::cmp::Ordering;
use core::iter;

use crate::Status;

/// An answer that a node gave.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Fact {
    pub(super) node: u32,
    pub(super) status: Status,
    /// If it is from an earlier tick, the key under which `Part::decisions` has that tick.
    pub(super) earlier: Option<u32>,
}

impl Fact {
    pub(super) fn now(node: u32, status: Status) -> Self {
        Self { node, status, earlier: None }
    }
}

impl Ord for Fact {
    fn cmp(&self, other: &Self) -> Ordering {
        let key = |fact: &Self| (fact.node, code(fact.status), fact.earlier);
        key(self).cmp(&key(other))
    }
}

impl PartialOrd for Fact {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

#[derive(Clone, Copy)]
pub(super) enum Event {
    Answer(u32, Status),
    /// `during` is the innermost node that was being ticked.
    Halt {
        node: u32,
        during: u32,
    },
    /// Comes just before the answer of the parent of `node`, and tells what that parent remembers.
    /// Either it left `node` out, whose last result began at `origin`; or, if the status is
    /// Running, `origin` made it go straight to `node`. Just before the answer of `node` itself, it
    /// says that this answer is the one that `node` ended with before its parent waited.
    Recall {
        node: u32,
        status: Status,
        origin: Fact,
    },
}

pub(super) const HALT: u8 = 4;

pub(super) fn code(status: Status) -> u8 {
    match status {
        Status::Success => 1,
        Status::Failure => 2,
        Status::Running => 3,
    }
}

fn status(code: u64) -> Status {
    match code & 3 {
        1 => Status::Success,
        2 => Status::Failure,
        _ => Status::Running,
    }
}

/// Writes each event's node as its distance from the one before, which mostly fits in a byte.
#[derive(Clone, Default)]
pub(super) struct Writer {
    pub(super) bytes: Vec<u8>,
    last: u32,
}

impl Writer {
    pub(super) fn clear(&mut self) {
        self.bytes.clear();
        self.last = 0;
    }

    pub(super) fn push(&mut self, event: Event) {
        match event {
            Event::Answer(node, status) => self.node(node, code(status)),
            Event::Halt { node, during } => {
                self.node(node, HALT);
                self.number(during.into());
            }
            Event::Recall { node, status, origin } => {
                self.node(node, HALT + code(status));
                self.node(origin.node, code(origin.status));
                self.number(origin.earlier.map_or(0, |key| u64::from(key) + 1));
            }
        }
    }

    fn node(&mut self, node: u32, code: u8) {
        let distance = u64::from(node.abs_diff(self.last)) << 1 | u64::from(node < self.last);
        self.number(distance << 3 | u64::from(code));
        self.last = node;
    }

    fn number(&mut self, mut number: u64) {
        while number >= 0x80 {
            self.bytes.push(number.to_le_bytes()[0] | 0x80);
            number >>= 7;
        }
        self.bytes.push(number.to_le_bytes()[0]);
    }
}

struct Reader<'a> {
    bytes: core::slice::Iter<'a, u8>,
    last: u32,
}

impl Reader<'_> {
    fn event(&mut self) -> Option<Event> {
        let (node, code) = self.node()?;
        Some(match code.cmp(&HALT.into()) {
            Ordering::Less => Event::Answer(node, status(code)),
            Ordering::Equal => Event::Halt { node, during: self.number()?.try_into().ok()? },
            Ordering::Greater => {
                let (origin, origin_code) = self.node()?;
                Event::Recall {
                    node,
                    status: status(code),
                    origin: Fact {
                        node: origin,
                        status: status(origin_code),
                        earlier: u32::try_from(self.number()?).ok()?.checked_sub(1),
                    },
                }
            }
        })
    }

    fn node(&mut self) -> Option<(u32, u64)> {
        let number = self.number()?;
        let distance = u32::try_from(number >> 4).ok()?;
        self.last = match number & 8 {
            0 => self.last + distance,
            _ => self.last - distance,
        };
        Some((self.last, number & 7))
    }

    fn number(&mut self) -> Option<u64> {
        let mut number = 0;
        for (index, byte) in self.bytes.by_ref().enumerate() {
            number |= u64::from(byte & 0x7f) << (7 * index);
            if byte & 0x80 == 0 {
                return Some(number);
            }
        }
        None
    }
}

pub(super) fn events(trace: &[u8]) -> impl Iterator<Item = Event> {
    let mut reader = Reader { bytes: trace.iter(), last: 0 };
    iter::from_fn(move || reader.event())
}
