//! Where one agent of a loaded tree keeps its variables, tasks, controls and guests.
//!
//! A slot is as large as the registry's largest type, so an agent has only as many as it can use at
//! once. The first slots are for variables, which take any that is free: each variable has a *key*,
//! under which the agent notes the slot that it has now. Each task, control and guest has a fixed
//! one.
#![allow(missing_docs)]

use alloc::boxed::Box;
use alloc::vec;
use core::{iter, mem};

use super::Registry;
use crate::engine::{Lent, lend};

const NO_SLOT: u16 = u16::MAX;

pub struct Slots<R: Registry> {
    pub(super) values: Box<[R::__Data]>,
    /// The slot of each key. The second box keeps an agent without variables small.
    #[allow(clippy::redundant_allocation)]
    by_key: Option<Box<Box<[u16]>>>,
}

/// An agent's variables, borrowed for one call.
pub struct Variables<'v, R: Registry> {
    values: &'v mut [R::__Data],
    by_key: &'v [u16],
}

#[inline]
fn slot_of(by_key: &[u16], key: u32) -> usize {
    by_key.get(key as usize).map_or(usize::MAX, |&slot| slot.into())
}

impl<R: Registry> Slots<R> {
    pub(super) fn new(slots: usize, keys: usize) -> Self {
        Self {
            values: iter::repeat_with(R::__Data::default).take(slots).collect(),
            by_key: (keys > 0).then(|| Box::new(vec![NO_SLOT; keys].into())),
        }
    }

    /// # Panics
    ///
    /// If a value is not `Clone`.
    pub(super) fn cloned(&self) -> Self {
        let clone = |value| R::__clone(value).expect("the loader has checked the derives");
        Self { values: self.values.iter().map(clone).collect(), by_key: self.by_key.clone() }
    }

    #[inline]
    pub fn variables(&mut self) -> Variables<'_, R> {
        let by_key = self.by_key.as_deref().map_or(&[][..], |all| all);
        Variables { values: &mut self.values, by_key }
    }

    /// The value in a fixed slot, and the variables.
    #[inline]
    pub fn split(&mut self, slot: u32) -> Option<(&mut R::__Data, Variables<'_, R>)> {
        let Variables { values, by_key } = self.variables();
        let (values, rest) = values.split_at_mut_checked(slot as usize)?;
        Some((rest.first_mut()?, Variables { values, by_key }))
    }

    #[inline]
    pub(super) fn slot_of(&self, key: u32) -> Option<usize> {
        let slot = *self.by_key.as_deref()?.get(key as usize)?;
        (slot != NO_SLOT).then_some(slot.into())
    }

    #[inline]
    pub(super) fn variable(&self, key: u32) -> Option<&R::__Data> {
        self.values.get(self.slot_of(key)?)
    }

    /// Takes the variable's value, if it has one.
    #[inline]
    pub(super) fn free(&mut self, key: u32) -> Option<R::__Data> {
        let slot = mem::replace(self.by_key.as_deref_mut()?.get_mut(key as usize)?, NO_SLOT);
        self.values.get_mut(usize::from(slot)).filter(|_| slot != NO_SLOT).map(mem::take)
    }

    /// Puts the value of an empty variable into a free slot among the first `variable_slots`. Only
    /// a save whose records contradict each other can find none free.
    #[inline]
    pub(super) fn fill(&mut self, key: u32, variable_slots: u16, value: R::__Data) -> Option<()> {
        let (slot, free) =
            (0..variable_slots).zip(&mut self.values).find(|(_, it)| R::__is_free(it))?;
        *free = value;
        *self.by_key.as_deref_mut()?.get_mut(key as usize)? = slot;
        Some(())
    }
}

impl<R: Registry> Variables<'_, R> {
    #[inline]
    pub(super) fn get(&self, key: u32) -> Option<&R::__Data> {
        self.values.get(slot_of(self.by_key, key))
    }

    /// Borrows the variables with these keys. One that is borrowed as mutable must occur only once.
    #[allow(clippy::inline_always)] // `is_mutable` is a constant.
    #[inline(always)]
    pub fn lend<const N: usize>(
        &mut self,
        keys: [u32; N],
        is_mutable: [bool; N],
    ) -> [Lent<'_, R::__Data>; N] {
        let mut slots = [0; N];
        for (slot, &key) in slots.iter_mut().zip(&keys) {
            *slot = slot_of(self.by_key, key);
        }
        lend(self.values, slots, is_mutable)
    }
}
