//! Code that is copied into the output where it is needed. The tests compile it there.

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Support {
    SetEntry,
    UnsetEntry,
    CaseOf,
    Number,
    Rounds,
    Pause,
    TimeLimit,
    Reactive,
    IfThenElse,
    WhileDoElse,
    Parallel,
    ParallelAll,
    OnHalted,
}

pub const PORT: &str = include_str!("port.rs");

/// What the output imports, defines or takes from the prelude, and words of `bt!` that a function
/// could be mistaken for.
pub const TAKEN: &str = "Children Clock Clone Context Control Copy Debug Default Duration Err Fn \
    IfThenElse None Ok OnHalted Option P Parallel ParallelAll PhantomData Port Reactive Some Status \
    String Task ToString Tree WhileDoElse bt case_of context control from number pause rounds \
    set_entry time_limit unset_entry";

impl Support {
    pub fn source(self) -> &'static str {
        match self {
            Self::SetEntry => include_str!("set_entry.rs"),
            Self::UnsetEntry => include_str!("unset_entry.rs"),
            Self::CaseOf => include_str!("case_of.rs"),
            Self::Number => include_str!("number.rs"),
            Self::Rounds => include_str!("rounds.rs"),
            Self::Pause => include_str!("pause.rs"),
            Self::TimeLimit => include_str!("time_limit.rs"),
            Self::Reactive => include_str!("reactive.rs"),
            Self::IfThenElse => include_str!("if_then_else.rs"),
            Self::WhileDoElse => include_str!("while_do_else.rs"),
            Self::Parallel => include_str!("parallel.rs"),
            Self::ParallelAll => include_str!("parallel_all.rs"),
            Self::OnHalted => include_str!("on_halted.rs"),
        }
    }
}
