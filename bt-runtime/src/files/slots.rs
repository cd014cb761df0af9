//! Where one agent of a loaded tree keeps its tasks, controls, guests and variables.
//!
//! A slot is as large as the registry's largest type, so an agent has only as many as it can use at
//! once. Whatever may hold a value has a *key*, and two bytes that say which slot it has now.
#![allow(missing_docs)]

use alloc::boxed::Box;
use core::mem;

use super::Registry;
use crate::engine::{Lent, lend};

pub struct Slots<'s, R: Registry> {
    pub(super) values: &'s mut Box<[R::__Data]>,
    /// For each key, one more than the index of its slot, or 0 if it has none.
    pub(super) indices: &'s mut [u8],
}

/// The index of the key's slot. Without one, it is past all slots.
#[inline]
pub(super) fn index_of(indices: &[u8], key: u32) -> usize {
    let at = 2 * key as usize;
    let Some(&[low, high]) = indices.get(at..at + 2) else {
        return usize::MAX;
    };
    usize::from(u16::from_le_bytes([low, high])).wrapping_sub(1)
}

impl<R: Registry> Slots<'_, R> {
    #[inline]
    pub fn get(&self, key: u32) -> Option<&R::__Data> {
        self.values.get(index_of(self.indices, key))
    }

    #[inline]
    pub fn get_mut(&mut self, key: u32) -> Option<&mut R::__Data> {
        self.values.get_mut(index_of(self.indices, key))
    }

    /// One that is mutable is not among the keys twice.
    #[inline]
    pub fn lend<const N: usize>(
        &mut self,
        keys: [u32; N],
        is_mutable: [bool; N],
    ) -> [Lent<'_, R::__Data>; N] {
        lend(self.values, keys.map(|key| index_of(self.indices, key)), is_mutable)
    }

    /// Takes the key's value, and frees its slot.
    #[inline]
    pub fn remove(&mut self, key: u32) -> Option<R::__Data> {
        let value = mem::take(self.get_mut(key)?);
        self.indices[2 * key as usize..][..2].fill(0);
        Some(value)
    }

    pub(super) fn insert(&mut self, key: u32, value: R::__Data) {
        if let Some(own) = self.get_mut(key) {
            *own = value;
            return;
        }
        let index = self.values.iter().position(R::__is_free).unwrap_or_else(|| self.add_slot());
        self.values[index] = value;
        let index = u16::try_from(index + 1).unwrap_or(0);
        self.indices[2 * key as usize..][..2].copy_from_slice(&index.to_le_bytes());
    }

    /// No tick needs one. A save whose records contradict each other may, before it is refused.
    #[cold]
    fn add_slot(&mut self) -> usize {
        let mut values = mem::take(self.values).into_vec();
        values.push(R::__Data::default());
        *self.values = values.into();
        self.values.len() - 1
    }
}
