//! The variables in scope, which their nodes lend down the tick.

use core::any::Any;
use core::cell::{Ref, RefCell, RefMut};

/// A list on the stack, from the innermost variable outwards.
///
/// The tree was checked when it was built, so a lookup panics only if that check was wrong.
pub struct Variables<'s>(Option<Entry<'s>>);

struct Entry<'s> {
    name: &'s str,
    value: &'s dyn AnyCell,
    outer: &'s Variables<'s>,
}

#[allow(clippy::missing_panics_doc)] // The type says when.
impl Variables<'_> {
    pub(crate) const NONE: &'static Variables<'static> = &Variables(None);

    /// Runs `run` with one more variable in scope.
    pub(crate) fn with<T: Any, R>(
        &self,
        name: &str,
        value: &mut T,
        run: impl FnOnce(&Variables<'_>) -> R,
    ) -> R {
        let value = &RefCell::new(value);
        run(&Variables(Some(Entry { name, value, outer: self })))
    }

    pub fn get<T: Any>(&self, name: &str) -> Ref<'_, T> {
        Ref::map(self.find(name).read(), |value| value.downcast_ref().expect(CHECKED))
    }

    pub fn get_mut<T: Any>(&self, name: &str) -> RefMut<'_, T> {
        RefMut::map(self.find(name).write(), |value| value.downcast_mut().expect(CHECKED))
    }

    fn find(&self, name: &str) -> &dyn AnyCell {
        let mut entry = self.0.as_ref().expect(CHECKED);
        while entry.name != name {
            entry = entry.outer.0.as_ref().expect(CHECKED);
        }
        entry.value
    }
}

const CHECKED: &str = "the names and types of variables are checked when a tree is built";

/// Hides the type of a lent value, and the lifetime of its borrow.
trait AnyCell {
    fn read(&self) -> Ref<'_, dyn Any>;
    fn write(&self) -> RefMut<'_, dyn Any>;
}

impl<T: Any> AnyCell for RefCell<&mut T> {
    fn read(&self) -> Ref<'_, dyn Any> {
        Ref::map(self.borrow(), |value| &**value as &dyn Any)
    }

    fn write(&self) -> RefMut<'_, dyn Any> {
        RefMut::map(self.borrow_mut(), |value| &mut **value as &mut dyn Any)
    }
}
