//! serde's derives pass nothing down to a field, so a loaded tree finds its definition here.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::any::{TypeId, type_name};
use core::cell::RefCell;
use core::marker::PhantomData;

use serde::de::Error;
use serde::{Deserialize, Deserializer};

use super::Restores;
use crate::CarriedOver;
use crate::files::instance::Instance;
use crate::files::link::Linked;
use crate::files::{Definition, FileTree, Loaded, Registry};

std::thread_local! {
    /// Each with the type of its trees, the newest last.
    static ENTERED: RefCell<Vec<(TypeId, Arc<Linked>)>> = const { RefCell::new(Vec::new()) };
}

/// What [`Definition::enter`] gives.
#[must_use = "the definition is left as soon as this is dropped"]
pub struct Entered(Option<Arc<Linked>>, PhantomData<*const ()>);

impl<T: FileTree + 'static> Definition<T> {
    /// Until the result is dropped, each `T` or `CarriedOver<T>` that this thread deserializes is a
    /// tree of this definition. So trees can be fields of a save that derives `Deserialize`.
    pub fn enter(&self) -> Entered {
        let linked = T::__linked(&self.0).cloned();
        ENTERED.with_borrow_mut(|all| all.extend(linked.clone().map(|it| (TypeId::of::<T>(), it))));
        Entered(linked, PhantomData)
    }
}

impl Drop for Entered {
    fn drop(&mut self) {
        let Some(linked) = &self.0 else { return };
        ENTERED.with_borrow_mut(|all| {
            all.iter().rposition(|(_, it)| Arc::ptr_eq(it, linked)).map(|index| all.remove(index))
        });
    }
}

impl<R: Registry + 'static, K: 'static> Loaded<R, K> {
    fn of_entered<E: Error>() -> Result<Self, E> {
        let tree = ENTERED.with_borrow(|all| {
            let (_, linked) = all.iter().rfind(|(own, _)| *own == TypeId::of::<Self>())?;
            Some(linked.clone())
        });
        tree.map(|linked| Self::of(Instance::new(&linked))).ok_or_else(|| {
            E::custom(format_args!(
                "no definition for `{}`: write `let _entered = definition.enter();` before the save is read",
                type_name::<K>()
            ))
        })
    }
}

/// It needs [`Definition::enter`].
impl<'de, R: Registry + 'static, K: 'static> Deserialize<'de> for Loaded<R, K> {
    fn deserialize<S: Deserializer<'de>>(save: S) -> Result<Self, S::Error> {
        Self::of_entered()?.__restore(save)
    }
}

/// It needs [`Definition::enter`].
impl<'de, R: Registry + 'static, K: 'static, D: Deserialize<'de>> Deserialize<'de>
    for CarriedOver<Loaded<R, K>, D>
{
    fn deserialize<S: Deserializer<'de>>(save: S) -> Result<Self, S::Error> {
        Loaded::of_entered()?.__carry_over(save)
    }
}
