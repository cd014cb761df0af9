//! What a loaded node calls, and with what. All of it is numbers from a registry.
#![cfg_attr(not(feature = "serde"), allow(dead_code))] // Only saves need to know a value's type.
#![allow(missing_docs, clippy::must_use_candidate)]

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::ops::RangeInclusive;

use bt_compiler::files::Literal;

use super::Serves;
use super::probe::Scalar;

#[derive(Default)]
pub enum Call {
    #[default]
    None,
    /// A `cond`, an `act`, a task, a control or a guest. The first two have no use for a slot.
    Entry {
        entry: u32,
        slot: u32,
        arguments: Vec<Operand>,
    },
    /// With `is_item`, the variable gets what is inside an `Option`.
    Variable {
        slot: u32,
        own_type: usize,
        value: Operand,
        is_item: bool,
    },
    /// Its arguments are the slots of the clones.
    CleanUp {
        entry: u32,
        arguments: Vec<Operand>,
        clones: Vec<Cloned>,
    },
    Number(Operand),
    /// Gives the index of the first case that has a matching pattern.
    Switch {
        value: Operand,
        cases: Vec<Vec<Pattern>>,
    },
}

impl Call {
    pub fn clones(&self) -> &[Cloned] {
        if let Self::CleanUp { clones, .. } = self { clones } else { &[] }
    }
}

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

pub enum Operand {
    /// By its slot. As a value it is copied.
    Variable(u32),
    Literal(usize, Box<Literal>),
    Default(usize),
    Read(u32, Vec<Operand>),
}

impl Operand {
    #[inline]
    pub fn slot(&self) -> Option<u32> {
        if let Self::Variable(slot) = self { Some(*slot) } else { None }
    }

    pub fn text(&self) -> Option<&str> {
        let Self::Literal(_, literal) = self else {
            return None;
        };
        if let Literal::Text(text) = &**literal { Some(text) } else { None }
    }

    #[inline]
    pub fn value<R: Serves<C>, C: ?Sized>(
        &self,
        data: &mut [R::__Data],
        ctx: &C,
    ) -> Option<R::__Data> {
        match self {
            Self::Variable(slot) => R::__clone(data.get(*slot as usize)?),
            Self::Literal(number, literal) => R::__literal(*number, literal),
            Self::Default(number) => R::__default(*number),
            Self::Read(entry, arguments) => R::__read(*entry, None, arguments, data, ctx),
        }
    }
}

impl Pattern {
    pub(super) fn matches<R: super::Registry>(&self, value: &R::__Data) -> bool {
        match self {
            Self::Any => true,
            Self::Range(range) => {
                matches!(R::__scalar(value), Some(Scalar::Integer(whole)) if range.contains(&whole))
            }
            Self::Entry(entry) => R::__matches(*entry, value),
        }
    }
}
