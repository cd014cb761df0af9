//! Warns of the ways to use one entry that BehaviorTree.CPP treats unlike a typed field.

use std::collections::HashSet;
use std::mem::discriminant;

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
    /// By a `Switch` or a `BlackboardCheck` node, as this C++ type.
    ReadAs(String),
    /// By a port that takes any type, or by a `<SubTree>` with a literal that is no number.
    Untyped,
    /// By a `<SubTree>` of format 4, with a number that C++ spells in another way.
    GivenRespelledNumber,
    /// By a `<SubTree>` of format 4, with any other number.
    GivenInteger,
}

impl Access {
    pub fn by_subtree(literal: &str) -> Self {
        if literal.starts_with('+') || literal.parse::<f64>().is_err() {
            return Self::Untyped;
        }
        let is_kept = literal.parse::<i64>().is_ok_and(|number| number.to_string() == literal);
        if is_kept { Self::GivenInteger } else { Self::GivenRespelledNumber }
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
                (
                    Access::ReadAs(cpp),
                    Some(own @ (Type::Bool | Type::Integer(_) | Type::Float(_))),
                ) if Type::from_cpp(cpp)
                    .is_some_and(|read| discriminant(&read) != discriminant(own)) =>
                {
                    "this reads an entry as another type than its ports do; BehaviorTree.CPP may \
                     hold a text there, or throw when a port writes to it"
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
                (Access::Set, _) if is_also(Access::Untyped) || is_also(Access::Copied) => {
                    "this entry is also copied, or used where any type will do; BehaviorTree.CPP \
                     may then throw or store nothing when it is set to a text"
                }
                (Access::GivenInteger, Some(Type::Float(_)))
                    if is_also(Access::Written) || is_also(Access::Assigned) =>
                {
                    "a whole number here makes the entry an integer in BehaviorTree.CPP, which \
                     then throws at a fraction: write it with `.0`"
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
