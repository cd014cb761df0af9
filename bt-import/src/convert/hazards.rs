//! Warns of the ways to use one entry that BehaviorTree.CPP treats unlike a typed field.

use std::collections::HashSet;

use super::Converter;
use crate::types::Type;

#[derive(PartialEq, Eq, Hash)]
pub enum Access {
    /// By a script.
    Assigned,
    /// By the `..` of a script.
    Joined,
    /// By a script, under a name that could be an enumerator.
    ReadAsConstant(String),
    /// By a `SetBlackboard` of format 4.
    Set,
    /// By a `SetBlackboard`.
    Copied,
    Unset,
    /// By an output port.
    Written,
    /// As the variable of a `Switch`.
    Switched,
    /// By a `<SubTree>` of format 4, with a literal that is no number.
    GivenText,
    /// By a `<SubTree>` of format 4, with a number that C++ spells in another way.
    GivenRespelledNumber,
}

impl Access {
    pub fn by_subtree(literal: &str) -> Option<Self> {
        if literal.starts_with('+') || literal.parse::<f64>().is_err() {
            return Some(Self::GivenText);
        }
        let is_kept = literal.parse::<i64>().is_ok_and(|number| number.to_string() == literal);
        (!is_kept).then_some(Self::GivenRespelledNumber)
    }
}

impl Converter<'_> {
    /// After the types are known.
    pub(super) fn report_hazards(&mut self) {
        let types = &self.module.types;
        let all: HashSet<_> =
            self.accesses.iter().map(|(id, access, _)| (types.entry_number(*id), access)).collect();
        for (id, access, at) in &self.accesses {
            let is_also = |other| all.contains(&(types.entry_number(*id), &other));
            let message = match (access, types.known(*id)) {
                (Access::ReadAsConstant(key), _) if !is_also(Access::Assigned) => {
                    let message = format!(
                        "`{key}` is an entry: if it is an enumerator, set it in the context"
                    );
                    self.messages.note(at, message);
                    continue;
                }
                (Access::Unset, _) if is_also(Access::Copied) || is_also(Access::Assigned) => {
                    "this empties the entry; BehaviorTree.CPP removes it with its type, and throws \
                     when it is then copied or assigned to"
                }
                (Access::Set, Some(Type::Scalar)) if is_also(Access::Assigned) => {
                    "a script writes this entry too, which no model types; BehaviorTree.CPP may \
                     then throw or store nothing"
                }
                (Access::Switched, Some(Type::Bool | Type::Integer(_) | Type::Float(_)))
                    if is_also(Access::Written) =>
                {
                    "this `Switch` reads an entry of another type than text; BehaviorTree.CPP throws \
                     when a port writes to it"
                }
                (Access::Copied, Some(Type::Queue(_))) => {
                    "this copies the queue; in BehaviorTree.CPP both entries share it"
                }
                (Access::Joined, Some(Type::Bool | Type::Integer(_) | Type::Float(_)))
                    if is_also(Access::Assigned) =>
                {
                    "`..` spells a number by its entry's type; BehaviorTree.CPP does by the first \
                     value that a script gave it, as `2` or as `2.000000`"
                }
                (Access::Set, _) if is_also(Access::GivenText) => {
                    "a <SubTree> gives this entry a text too; BehaviorTree.CPP may then throw here"
                }
                (Access::GivenRespelledNumber, Some(Type::Text)) => {
                    "a literal here stays text; BehaviorTree.CPP stores it as a number, which a \
                     string port reads in another spelling"
                }
                _ => continue,
            };
            self.messages.warn(at, message);
        }
    }
}
