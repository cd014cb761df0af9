//! The controls that a test supplies, with each of their values as a number.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;
use core::cell::{Cell, RefCell};
use core::hash::Hash;

use bt_kinds::Behavior;

use super::Set;
use super::model::Model;
use crate::engine::Lanes;
use crate::{Control, Status};

#[derive(Default)]
pub struct Controls(Vec<Supplied>);

/// The control of one `custom` node.
pub struct Supplied {
    id: u32,
    values: Box<dyn Values>,
    /// The number of its present value. That of a new one is 0.
    pub value: Cell<usize>,
}

impl Supplied {
    pub fn tick(&self, lanes: &mut Lanes<'_, '_, ()>) -> Status {
        self.values.tick(&self.value, lanes)
    }

    pub fn halt(&self) {
        self.values.halt(&self.value);
    }
}

impl Controls {
    pub fn supply<T>(&mut self, model: &Model, name: &str, control: &T) -> Result<(), String>
    where
        T: Control<()> + Clone + Eq + Hash + 'static,
    {
        for id in model.find_all(name, "a `custom`", |id| model.behavior(id) == Behavior::Custom)? {
            let values = Box::new(RefCell::new(Set::from_iter([control.clone()])));
            self.0.retain(|other| other.id != id);
            self.0.push(Supplied { id, values, value: Cell::new(0) });
        }
        Ok(())
    }

    pub fn get(&self, id: u32) -> Option<&Supplied> {
        self.0.iter().find(|it| it.id == id)
    }

    /// Makes each as good as new.
    pub fn reset(&self) {
        self.0.iter().for_each(|control| control.value.set(0));
    }

    pub fn write(&self, key: &mut Vec<u8>) {
        key.extend(self.0.iter().flat_map(|it| it.value.get().to_le_bytes()));
    }

    /// Takes back what [`Self::write`] wrote, and gives the bytes after it.
    pub fn read<'k>(&self, mut key: &'k [u8]) -> &'k [u8] {
        for control in &self.0 {
            let (value, rest) = key.split_first_chunk().expect("a key has each control");
            control.value.set(usize::from_le_bytes(*value));
            key = rest;
        }
        key
    }
}

trait Values {
    fn tick(&self, value: &Cell<usize>, lanes: &mut Lanes<'_, '_, ()>) -> Status;
    fn halt(&self, value: &Cell<usize>);
}

impl<T: Control<()> + Clone + Eq + Hash> Values for RefCell<Set<T>> {
    fn tick(&self, value: &Cell<usize>, lanes: &mut Lanes<'_, '_, ()>) -> Status {
        change(self, value, |control| control.tick(lanes, &mut ()))
    }

    fn halt(&self, value: &Cell<usize>) {
        change(self, value, |control| control.halt(&mut ()));
    }
}

fn change<T: Clone + Eq + Hash, R>(
    values: &RefCell<Set<T>>,
    value: &Cell<usize>,
    call: impl FnOnce(&mut T) -> R,
) -> R {
    let mut control = values.borrow()[value.get()].clone();
    let returned = call(&mut control);
    value.set(values.borrow_mut().insert_full(control).0);
    returned
}
