//! What a node stores: a task, a timer, a counter, a result.

use crate::tree::{NodeId, Value, VariableId};

pub struct Field<'t> {
    pub node: NodeId,
    pub value_type: FieldType,
    pub storage: Storage,
    /// The variant of the runtime's `Record` as which it is saved.
    pub record: &'static str,
    /// Whether that record also says that the place of its node runs.
    pub marks_place: bool,
    /// What holds of it between ticks, which a save must not break.
    pub check: Option<Check<'t>>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum FieldType {
    Timer,
    /// A timer with the duration that was drawn for it.
    DrawnTimer,
    Micros,
    Flag,
    Counter(Width),
    Status,
    /// The type that the node names.
    User,
    Variable(VariableId),
    /// A tuple of the values that these had.
    Clones(Vec<VariableId>),
    /// Absent until it is set.
    Optional(Box<FieldType>),
    /// The same, but while it is absent it equals its default.
    Lazy(Box<FieldType>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Width {
    U8,
    U16,
    U32,
    U64,
    Usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Storage {
    /// In every place at or below the node. A tick works on its copy, the slot with this index.
    Slot(usize),
    /// In that slot only.
    Local(usize),
    /// In the node's place. A tick works on a plain value in a slot.
    Place { copy: Option<usize> },
    /// In the state of the group that the node is.
    Group,
    /// In the memory of the node's region.
    Memory,
    /// In the memory of the group that the node is.
    GroupMemory,
}

/// A plain value that a tick works on, which the nodes at one depth of a region share.
pub struct Slot {
    pub value_type: FieldType,
    /// How many slots of its sort are above it.
    pub depth: usize,
}

#[derive(Clone, Copy)]
pub enum Check<'t> {
    /// The counter is less than this, unless that is read from the context.
    Below(&'t Value),
    /// The counter is an index among this many.
    Index(usize),
    /// The field is absent while the node runs.
    AbsentWhileRunning,
    /// Only a load passes through the node's own place.
    ChildRuns,
    /// Each lane runs or has a result.
    AllLanesTicked,
    /// The results so far decide nothing, if this many or else all must succeed.
    Undecided(Option<&'t Value>),
}

impl FieldType {
    /// Types of one sort can share a slot.
    pub fn sort(&self) -> &'static str {
        match self {
            Self::Timer => "timer",
            Self::DrawnTimer => "drawn",
            Self::Micros => "micros",
            Self::Flag => "flag",
            Self::Counter(_) => "counter",
            Self::Status => "result",
            Self::User | Self::Variable(_) | Self::Clones(_) => "value",
            Self::Optional(inner) | Self::Lazy(inner) => inner.sort(),
        }
    }

    /// Whether it holds a value of the user's, which may be large and have a destructor.
    pub fn is_users(&self) -> bool {
        match self {
            Self::Timer
            | Self::DrawnTimer
            | Self::Micros
            | Self::Flag
            | Self::Counter(_)
            | Self::Status => false,
            Self::User | Self::Variable(_) | Self::Clones(_) => true,
            Self::Optional(inner) | Self::Lazy(inner) => inner.is_users(),
        }
    }

    /// What it holds when it is not absent.
    pub fn innermost(&self) -> &Self {
        if let Self::Optional(inner) | Self::Lazy(inner) = self { inner } else { self }
    }

    pub fn optional(self) -> Self {
        Self::Optional(Box::new(self))
    }
}

impl Width {
    /// The narrowest that has this many bits.
    pub fn with_bits(bits: usize) -> Self {
        match bits {
            ..=8 => Self::U8,
            9..=16 => Self::U16,
            17..=32 => Self::U32,
            _ => Self::U64,
        }
    }

    /// The narrowest that holds `most`, where that is known.
    pub fn holding(most: Option<u32>) -> Self {
        match most {
            Some(..=0xFF) => Self::U8,
            Some(..=0xFFFF) => Self::U16,
            _ => Self::U32,
        }
    }
}
