//! Where a tree declares and uses variables, and the check that they agree.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::any::{TypeId, type_name};
use core::iter;

use super::BuildErrorKind::{
    CleanUpArgumentMutated, UnknownVariable, VariableBorrowedTwice, WrongVariableType,
};
use super::error::VariableFault;
use super::outline::Text;
use super::{BuildError, Variable};
use crate::inspect::{self, Kind};

/// What a node does with a variable.
#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    Declare,
    /// Reads it to make a value, which is done before any argument is borrowed.
    Read,
    Borrow,
    BorrowMut,
}

pub struct Mention {
    name: Text,
    type_id: TypeId,
    type_name: &'static str,
    pub(super) access: Access,
}

impl Mention {
    pub(super) fn new<T: 'static>(variable: &Variable<T>, access: Access) -> Self {
        Self {
            name: variable.name.clone(),
            type_id: TypeId::of::<T>(),
            type_name: type_name::<T>(),
            access,
        }
    }
}

/// The mentions in a tree, by the number of their node.
#[derive(Default)]
pub(super) struct Mentions(BTreeMap<u32, Vec<Mention>>);

impl Mentions {
    pub fn add_to_root(&mut self, mentions: Vec<Mention>) {
        for mention in mentions {
            self.0.entry(0).or_default().push(mention);
        }
    }

    /// Adds those of a child whose number is `offset`.
    pub fn append(&mut self, child: Self, offset: u32) {
        let renumber = |(id, mentions): (u32, _)| (id.saturating_add(offset), mentions);
        self.0.extend(child.0.into_iter().map(renumber));
    }

    /// Whether a node passes `name`, as it is declared above `root`, as mutable.
    pub fn writes_to(&self, root: inspect::Node<'_>, name: &str) -> bool {
        let is = |mention: &Mention, access| mention.name == name && mention.access == access;
        self.0.iter().any(|(&id, mentions)| {
            mentions.iter().any(|used| is(used, Access::BorrowMut))
                && !(self.above(root.with_id(id))).any(|(_, other)| is(other, Access::Declare))
        })
    }

    pub fn check(&self, root: inspect::Node<'_>) -> Result<(), BuildError> {
        for (&id, mentions) in &self.0 {
            for used in mentions.iter().filter(|used| used.access != Access::Declare) {
                self.check_use(root.with_id(id), used)?;
            }
        }
        Ok(())
    }

    fn check_use(&self, node: inspect::Node<'_>, used: &Mention) -> Result<(), BuildError> {
        let fault = |kind, details| {
            let variable =
                VariableFault { name: used.name.clone(), used_as: used.type_name, ..details };
            Err(BuildError::of_variable(kind, node, variable))
        };
        let is_mutable = used.access == Access::BorrowMut;
        let borrows = self.at(node).filter(|other| {
            other.name == used.name && matches!(other.access, Access::Borrow | Access::BorrowMut)
        });
        if is_mutable && borrows.count() > 1 {
            return fault(VariableBorrowedTwice, VariableFault::default());
        }
        for (kind, other) in self.above(node).filter(|(_, other)| other.name == used.name) {
            if other.access == Access::Declare {
                if other.type_id == used.type_id {
                    return Ok(());
                }
                let details =
                    VariableFault { declared_as: other.type_name, ..VariableFault::default() };
                return fault(WrongVariableType, details);
            }
            if is_mutable && kind == Kind::Finally {
                return fault(CleanUpArgumentMutated, VariableFault::default());
            }
        }
        let details = VariableFault {
            nearest: self.nearest_in_scope(node, &used.name).cloned(),
            ..VariableFault::default()
        };
        fault(UnknownVariable, details)
    }

    fn nearest_in_scope(&self, node: inspect::Node<'_>, name: &str) -> Option<&Text> {
        // Two letters may be swapped, but a short name must keep some of its own.
        let most = name.chars().count().saturating_sub(1).min(2);
        self.above(node)
            .filter(|(_, other)| other.access == Access::Declare)
            .map(|(_, declared)| (differing_length(&declared.name, name), &declared.name))
            .filter(|&(length, _)| length <= most)
            .min_by_key(|&(length, _)| length)
            .map(|(_, nearest)| nearest)
    }

    fn at(&self, node: inspect::Node<'_>) -> impl Iterator<Item = &Mention> {
        self.0.get(&node.id()).into_iter().flatten()
    }

    /// The mentions of the nodes above `node`, innermost first, each with the kind of its node.
    fn above(&self, node: inspect::Node<'_>) -> impl Iterator<Item = (Kind, &Mention)> {
        iter::successors(node.parent(), |above| above.parent())
            .flat_map(|above| self.at(above).map(move |mention| (above.kind(), mention)))
    }
}

/// How many letters of the longer name lie between the beginning and the end that both share.
/// Unlike an edit distance it takes linear time, and names may come from a file.
fn differing_length(a: &str, b: &str) -> usize {
    let is_same = |(a, b): &(char, char)| a == b;
    let beginning = iter::zip(a.chars(), b.chars()).take_while(is_same);
    let end = iter::zip(a.chars().rev(), b.chars().rev()).take_while(is_same);
    let (a, b) = (a.chars().count(), b.chars().count());
    a.max(b) - (beginning.count() + end.count()).min(a).min(b)
}
