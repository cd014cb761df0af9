//! What a loaded node calls, and with what. An *entry* is a line of the registry, and a *key*
//! stands for a variable. Both are numbers, as are types.
#![cfg_attr(not(feature = "serde"), allow(dead_code))] // Only saves need to know a value's type.
#![allow(missing_docs, clippy::must_use_candidate)]

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::ops::RangeInclusive;

use bt_compiler::files::Literal;

use super::probe::Scalar;
use super::slots::Variables;
use super::{Registry, Serves};
use crate::engine::Number;

#[derive(Default)]
#[repr(u8)] // Here and below, a tag byte is quicker to test than a niche in a `Vec`.
pub enum Call {
    #[default]
    None,
    /// A `cond`, an `act`, a task, a control or a guest. The first two have no use for a slot.
    Entry { entry: u32, slot: u32, arguments: Vec<Argument> },
    /// A node that declares a variable. `is_item` says that its value comes in an `Option`. A
    /// `with_latest` also has the next key, for its next value.
    Variable { key: u32, own_type: usize, value: Argument, is_item: bool },
    /// A `finally`, whose arguments name the clones. `key` has a slot for as long as the call is
    /// owed. It is the key of the last clone, if there is one.
    CleanUp { entry: u32, key: u32, arguments: Vec<Argument>, clones: Vec<Cloned> },
}

/// A node's count, duration, score, weight or case.
#[repr(u8)]
pub enum Operand {
    Fixed(Number),
    /// A `from` without arguments, or a constant.
    Entry(u32),
    Read(Argument),
    /// Gives the index of the first case that has a matching pattern.
    Case {
        value: Argument,
        cases: Vec<Vec<Pattern>>,
    },
}

impl Call {
    /// The entry's slot and its arguments.
    #[inline]
    pub fn of_entry(&self) -> (u32, &[Argument]) {
        if let Self::Entry { slot, arguments, .. } = self { (*slot, arguments) } else { (0, &[]) }
    }

    pub fn clones(&self) -> &[Cloned] {
        if let Self::CleanUp { clones, .. } = self { clones } else { &[] }
    }
}

/// A variable that a `finally` clones when it starts, and the key of the clone.
pub struct Cloned {
    pub from: u32,
    pub to: u32,
    pub own_type: usize,
}

pub enum Pattern {
    Any,
    Range(RangeInclusive<i128>),
    Entry(u32),
}

#[repr(u8)]
pub enum Argument {
    /// A variable, by its key. It is copied if it is passed as a value.
    Variable(u32),
    Literal(usize, Box<Literal>),
    Default(usize),
    Read(u32, Vec<Argument>),
}

impl Argument {
    #[inline]
    pub fn key(&self) -> Option<u32> {
        if let Self::Variable(key) = self { Some(*key) } else { None }
    }

    #[inline]
    pub fn literal(&self) -> Option<&Literal> {
        if let Self::Literal(_, literal) = self { Some(literal) } else { None }
    }

    #[inline]
    pub fn text(&self) -> Option<&str> {
        if let Literal::Text(text) = self.literal()? { Some(text) } else { None }
    }

    #[inline]
    pub fn get<R: Serves<C>, C: ?Sized>(
        &self,
        variables: &mut Variables<'_, R>,
        ctx: &C,
    ) -> Option<R::__Data> {
        match self {
            Self::Variable(key) => R::__clone(variables.get(*key)?),
            Self::Literal(number, literal) => R::__literal(*number, literal),
            Self::Default(number) => R::__default(*number),
            Self::Read(entry, arguments) => R::__read(*entry, None, arguments, variables, ctx),
        }
    }
}

impl Pattern {
    pub(super) fn matches<R: Registry>(&self, value: &R::__Data) -> bool {
        match self {
            Self::Any => true,
            Self::Range(range) => {
                matches!(R::__scalar(value), Some(Scalar::Integer(whole)) if range.contains(&whole))
            }
            Self::Entry(entry) => R::__matches(*entry, value),
        }
    }
}
