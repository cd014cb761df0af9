//! What a node stores: a task, a timer, a counter, a result.

use super::PlaceId;
use crate::tree::{NodeId, Value, VariableId};

pub struct Field<'t> {
    pub node: NodeId,
    pub value_type: FieldType,
    /// The place whose data it is. Without one it is in a memory, and outlasts a run.
    pub place: Option<PlaceId>,
    /// Whether it is forgotten when a variable around its node ends.
    pub is_scoped: bool,
    /// The variant of the runtime's `Record` as which it is saved.
    pub record: &'static str,
    /// What holds of it between ticks, which a save must not break.
    pub check: Option<Check<'t>>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum FieldType {
    Timer,
    /// A timer with the duration that was drawn for it.
    DrawnTimer,
    Counter(Width),
    /// A `usize` that needs no alignment.
    Index,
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
}

#[derive(Clone, Copy)]
pub enum Check<'t> {
    /// The counter is less than this, unless that is read from the context.
    Below(&'t Value),
    /// The counter is an index among this many.
    Index(usize),
    /// The field is absent while the node runs.
    AbsentWhileRunning,
    /// No tick ends at the scope's own place.
    ChildRuns,
    /// Each lane runs or has a result.
    AllLanesTicked,
    /// The results so far decide nothing, if this many or else all must succeed.
    Undecided(Option<&'t Value>),
}

impl FieldType {
    /// Whether it holds a value of the user's, which may be large and have a destructor.
    pub fn is_users(&self) -> bool {
        matches!(self.innermost(), Self::User | Self::Variable(_) | Self::Clones(_))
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
