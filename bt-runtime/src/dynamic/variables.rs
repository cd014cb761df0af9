//! Where a tree declares and uses variables, and the check that they agree.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::any::{TypeId, type_name};
use core::iter;

use super::BuildErrorKind::{
    CleanUpArgumentMutated, LatestVariableMutated, UnknownVariable, VariableBorrowedTwice,
    WrongVariableType,
};
use super::error::VariableFault;
use super::{BuildError, Variable};
use crate::inspect::Kind;
use crate::shape::owned::Text;

/// What a function does with a variable.
#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    /// Reads it to make a value, which is done before any argument is borrowed.
    Read,
    Borrow,
    BorrowMut,
}

/// One use or declaration of a variable, before its name is looked up.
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

struct Declared {
    variable: Mention,
    slot: usize,
    /// It has a fixed first value, and no node so far passes it as mutable.
    is_constant: bool,
    is_latest: bool,
}

/// What the nodes above the current one do with variables, outermost first.
#[derive(Default)]
pub(super) struct InScope {
    declared: Vec<Declared>,
    /// The slots that a `finally` has cloned.
    cloned: Vec<usize>,
}

/// The lengths of the lists of [`InScope`] before a node, to go back to after it.
#[derive(Clone, Copy)]
pub(super) struct Outer(usize, usize);

impl InScope {
    /// Goes below a node that clones the variables in these slots.
    pub fn enter(&mut self, cloned: &[usize]) -> Outer {
        let outer = Outer(self.declared.len(), self.cloned.len());
        self.cloned.extend(cloned);
        outer
    }

    pub fn declare(&mut self, node: Kind, variable: Mention, slot: usize, is_fixed: bool) {
        let is_latest = node == Kind::WithLatest;
        self.declared.push(Declared { variable, slot, is_constant: is_fixed, is_latest });
    }

    /// Goes back above a node, and says whether it declared a variable that is the same in every
    /// run.
    pub fn leave(&mut self, Outer(declared, cloned): Outer) -> bool {
        self.cloned.truncate(cloned);
        self.declared.drain(declared..).any(|own| own.is_constant)
    }

    /// The slot of each variable that one function of a node mentions.
    pub fn resolve(&mut self, node: Kind, all: &[Mention]) -> Result<Box<[usize]>, BuildError> {
        all.iter().map(|used| self.find(node, used, all)).collect()
    }

    fn find(&mut self, node: Kind, used: &Mention, all: &[Mention]) -> Result<usize, BuildError> {
        let fault = |kind, declared_as, nearest| {
            let (name, used_as) = (used.name.clone(), used.type_name);
            let variable = VariableFault { name, used_as, declared_as, nearest };
            Err(BuildError::of_variable(kind, node, variable))
        };
        let is_mutable = used.access == Access::BorrowMut;
        let borrows = all.iter().filter(|it| it.name == used.name && it.access != Access::Read);
        if is_mutable && borrows.count() > 1 {
            return fault(VariableBorrowedTwice, "", None);
        }
        let Some(found) = self.declared.iter_mut().rfind(|it| it.variable.name == used.name) else {
            return fault(UnknownVariable, "", self.nearest(&used.name).cloned());
        };
        if is_mutable && self.cloned.contains(&found.slot) {
            return fault(CleanUpArgumentMutated, "", None);
        }
        if is_mutable && found.is_latest {
            return fault(LatestVariableMutated, "", None);
        }
        if found.variable.type_id != used.type_id {
            return fault(WrongVariableType, found.variable.type_name, None);
        }
        found.is_constant &= !is_mutable;
        Ok(found.slot)
    }

    fn nearest(&self, name: &str) -> Option<&Text> {
        // Two letters may be swapped, but a short name must keep some of its own.
        let most = name.chars().count().saturating_sub(1).min(2);
        (self.declared.iter().rev())
            .map(|it| (differing_length(&it.variable.name, name), &it.variable.name))
            .filter(|&(length, _)| length <= most)
            .min_by_key(|&(length, _)| length)
            .map(|(_, nearest)| nearest)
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
