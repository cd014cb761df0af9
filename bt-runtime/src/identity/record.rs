//! A tree's state as a list of records, which does not depend on how any form lays it out.

use crate::Status;

/// A `u64` that a text format writes as a string of digits if it is large.
#[derive(Clone, Copy, PartialEq)]
pub struct Number(pub u64);

/// One thing that is so of one node. The names and the order of the variants are format.
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
pub enum Record<T> {
    Running,
    Task(T),
    Since(Number),
    Rounds(u32),
    Child(u32, Status),
    Cooling(Number),
    Once(Status),
    Control(T),
    Variable(T),
    Item(Number),
    Tried(Number),
    /// No tick makes it, but an old save may hold it.
    Held(Status),
    Drawn(Number, Number),
    CoolingDrawn(Number, Number),
    Position(u32),
    Runs(u32),
    /// A protected child has ended, and its parent goes on at the next tick.
    Ended,
    /// The rounds of a `resume_repeat`, or the index of a `resume_for_each`.
    Reached(Number),
}

#[cfg(feature = "files")]
impl<T> Record<T> {
    pub(crate) fn data(&mut self) -> Option<&mut T> {
        let (Self::Task(data) | Self::Control(data) | Self::Variable(data)) = self else {
            return None;
        };
        Some(data)
    }
}

#[cfg(all(feature = "files", feature = "serde"))]
impl Record<()> {
    pub(crate) fn with_data<T>(self, data: T) -> Record<T> {
        match self {
            Self::Task(()) => Record::Task(data),
            Self::Control(()) => Record::Control(data),
            Self::Variable(()) => Record::Variable(data),
            Self::Running => Record::Running,
            Self::Since(start) => Record::Since(start),
            Self::Rounds(rounds) => Record::Rounds(rounds),
            Self::Child(index, result) => Record::Child(index, result),
            Self::Cooling(start) => Record::Cooling(start),
            Self::Once(result) => Record::Once(result),
            Self::Item(index) => Record::Item(index),
            Self::Tried(children) => Record::Tried(children),
            Self::Held(result) => Record::Held(result),
            Self::Drawn(start, length) => Record::Drawn(start, length),
            Self::CoolingDrawn(start, length) => Record::CoolingDrawn(start, length),
            Self::Position(child) => Record::Position(child),
            Self::Runs(runs) => Record::Runs(runs),
            Self::Ended => Record::Ended,
            Self::Reached(number) => Record::Reached(number),
        }
    }
}

/// The variants of [`Record`], in their order.
#[derive(Clone, Copy, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Deserialize),
    serde(variant_identifier, rename_all = "snake_case")
)]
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
    Reached,
}

impl Tag {
    /// Whether it lasts only as long as the variables around its node.
    pub fn is_position(self) -> bool {
        matches!(self, Self::Position | Self::Reached)
    }

    #[cfg(all(feature = "alloc", feature = "serde"))]
    pub fn has_data(self) -> bool {
        matches!(self, Self::Task | Self::Control | Self::Variable)
    }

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
                | Self::Reached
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
            Record::Reached(number) => (Tag::Reached, number.0),
        };
        Self { node, tag, number }
    }
}
