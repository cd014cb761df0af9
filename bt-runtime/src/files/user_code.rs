//! The user's code of a loaded tree: the numbers in its calls, handed to the registry.
#![allow(missing_docs)]

use alloc::vec::Vec;
use core::fmt::Debug;
use core::mem;

use bt_kinds::{Behavior, Filling};

use super::call::{Argument, Call, Operand, Pattern};
use super::link::Linked;
use super::probe::Scalar;
use super::slots::Slots;
use super::{Registry, Serves};
use crate::Status::{self, Failure, Running, Success};
use crate::engine::{Guest, Inside, Lanes, Number, Request, UserCode, with_taken};

/// One agent's slots, and the calls of its tree.
pub struct Caller<'c, R: Registry> {
    pub(super) linked: &'c Linked,
    pub(super) slots: &'c mut Slots<R>,
}

impl<R: Registry> Caller<'_, R> {
    /// Takes a control or a guest out of its slot, and its variables out of theirs, so that `run`
    /// can use them while it calls back. `run` gets the values, and the index among them for each
    /// of `slot_and_keys`.
    #[inline]
    pub fn apart<C: ?Sized, const N: usize>(
        &mut self,
        inside: Inside<'_, C>,
        slot_and_keys: [u32; N],
        run: impl FnOnce(Lanes<'_, '_, C>, &mut [R::__Data], [usize; N]) -> Option<Status>,
    ) -> Option<Status>
    where
        R: Serves<C>,
    {
        let mut slots = slot_and_keys.map(|key| self.slots.slot_of(key).unwrap_or(usize::MAX));
        slots[0] = slot_and_keys[0] as usize;
        let first = slots.map(|slot| slots.iter().take_while(|&&other| other != slot).count());
        let swap = |caller: &mut Self, taken: &mut [R::__Data; N]| {
            for at in (0..N).filter(|&at| first[at] == at) {
                if let Some(slot) = caller.slots.values.get_mut(slots[at]) {
                    mem::swap(slot, &mut taken[at]);
                }
            }
        };
        with_taken(self, slots.map(|_| R::__reserved()), swap, |rest, taken| {
            run(inside.lanes(rest), taken, first)
        })
    }

    /// Reads an operand that takes arguments, or matches a value.
    #[inline(never)]
    fn read_with_arguments<C: ?Sized>(&mut self, operand: &Operand, ctx: &C) -> Number
    where
        R: Serves<C>,
    {
        let (Operand::Read(value) | Operand::Case { value, .. }) = operand else {
            return Scalar::number(None);
        };
        let value = value.get(&mut self.slots.variables(), ctx);
        let Operand::Case { cases, .. } = operand else {
            return Scalar::number(value.as_ref().and_then(R::__scalar));
        };
        let fits = |case: &Vec<Pattern>, value| case.iter().any(|one| one.matches::<R>(value));
        let case = value.as_ref().and_then(|value| cases.iter().position(|case| fits(case, value)));
        case.unwrap_or(usize::MAX).into()
    }

    /// Fills a variable, or clones the arguments of a clean-up.
    #[inline]
    fn try_fill<C: ?Sized>(&mut self, call: &Call, index: usize, ctx: &mut C) -> Option<()>
    where
        R: Serves<C>,
    {
        let (slots, count) = (&mut *self.slots, self.linked.variable_slots);
        let (key, value) = match *call {
            Call::Variable {
                key, value: Argument::Read(entry, ref arguments), is_item, ..
            } => (
                key,
                R::__read(entry, is_item.then_some(index), arguments, &mut slots.variables(), ctx)?,
            ),
            Call::Variable { key, ref value, .. } => (key, value.get(&mut slots.variables(), ctx)?),
            Call::CleanUp { key, ref clones, .. } if clones.is_empty() => (key, R::__reserved()),
            Call::CleanUp { .. } | Call::Entry { .. } | Call::None => {
                return call.clones().iter().try_for_each(|cloned| {
                    let clone = R::__clone(slots.variable(cloned.from)?)?;
                    slots.fill(cloned.to, count, clone)
                });
            }
        };
        slots.fill(key, count, value)
    }

    /// What [`held::latest`](crate::engine::held::latest) does, with slots.
    #[inline(never)]
    fn latest<C: ?Sized>(&mut self, call: &Call, request: Request<'_>, ctx: &C) -> Option<Status>
    where
        R: Serves<C>,
    {
        let Call::Variable { key, value: Argument::Read(entry, ref arguments), .. } = *call else {
            return None;
        };
        let (slots, count) = (&mut *self.slots, self.linked.variable_slots);
        let next = slots.free(key + 1);
        if !matches!(request, Request::Compare) {
            slots.free(key);
            let next = next.filter(|_| matches!(request, Request::Start(_)))?;
            return slots.fill(key, count, next).map(|()| Running);
        }
        let read = R::__read(entry, Some(0), arguments, &mut slots.variables(), ctx)?;
        if slots.variable(key).is_some_and(|held| R::__eq(held, &read)) {
            return Some(Running);
        }
        slots.fill(key + 1, count, read).map(|()| Success)
    }

    #[inline(never)]
    fn clean_up<C: ?Sized>(&mut self, call: &Call, ctx: &mut C)
    where
        R: Serves<C>,
    {
        /// Frees the slots even if the clean-up panics, so that it is not called again.
        struct Clones<'c, R: Registry>(&'c mut Slots<R>, &'c Call);

        impl<R: Registry> Drop for Clones<'_, R> {
            fn drop(&mut self) {
                self.1.clones().iter().for_each(|cloned| drop(self.0.free(cloned.to)));
                if let Call::CleanUp { key, .. } = *self.1 {
                    self.0.free(key);
                }
            }
        }

        let clones = Clones(self.slots, call);
        if let Call::CleanUp { entry, key, ref arguments, .. } = *call {
            if clones.0.variable(key).is_some() {
                R::__poll(entry, || arguments, clones.0, ctx);
            }
        }
    }
}

impl<C: ?Sized, R: Serves<C>> UserCode<C> for Caller<'_, R> {
    #[allow(clippy::inline_always)] // The leaves become arms of the interpreter's loop.
    #[inline(always)]
    fn poll(&mut self, entry: u32, id: u32, ctx: &mut C) -> Option<Status> {
        let calls = &self.linked.calls;
        R::__poll(entry, || calls[id as usize].of_entry().1, self.slots, ctx)
    }

    #[allow(clippy::inline_always)]
    #[inline(always)]
    fn tick(&mut self, entry: u32, id: u32, ctx: &mut C) -> Option<Status> {
        let (slot, arguments) = self.linked.calls[id as usize].of_entry();
        R::__tick(entry, slot, arguments, self.slots, ctx)
    }

    #[inline]
    fn read(&mut self, operand: u32, ctx: &C) -> Number {
        match self.linked.operands[operand as usize] {
            Operand::Fixed(number) => number,
            Operand::Entry(entry) => R::__number(entry, ctx),
            ref other @ (Operand::Read(_) | Operand::Case { .. }) => {
                self.read_with_arguments(other, ctx)
            }
        }
    }

    #[inline(never)]
    fn fill(&mut self, id: u32, index: usize, ctx: &mut C) -> bool {
        self.try_fill(&self.linked.calls[id as usize], index, ctx).is_some()
    }

    fn request(&mut self, id: u32, request: Request<'_>, ctx: &mut C) -> Status {
        let call = &self.linked.calls[id as usize];
        match (call, request) {
            (&Call::Entry { entry, slot, ref arguments }, _) => {
                R::__request(entry, request, slot, arguments, self.slots, ctx);
            }
            _ if self.linked.steps[id as usize].behavior == Behavior::Variable(Filling::Latest) => {
                return self.latest(call, request, ctx).unwrap_or(Failure);
            }
            (_, Request::Start(index)) => _ = self.fill(id, index, ctx),
            (&Call::Variable { key, .. }, _) => drop(self.slots.free(key)),
            (Call::CleanUp { .. } | Call::None, _) => self.clean_up(call, ctx),
        }
        Running
    }

    fn tick_inside(&mut self, id: u32, inside: Inside<'_, C>, ctx: &mut C) -> Status {
        let Call::Entry { entry, slot, ref arguments } = self.linked.calls[id as usize] else {
            return Failure;
        };
        R::__tick_inside(entry, slot, arguments, self, inside, ctx).unwrap_or(Failure)
    }

    fn guest(&self, id: u32) -> Option<&dyn Guest> {
        R::__guest(self.slots.values.get(self.linked.guest_slot(id)?)?)
    }

    fn shown(&self, id: u32) -> Option<&dyn Debug> {
        let Call::Variable { key, .. } = self.linked.calls[id as usize] else {
            return None;
        };
        R::__shown(self.slots.variable(key)?)
    }

    #[inline]
    fn now(&mut self, ctx: &C) -> u64 {
        R::__now(ctx).unwrap_or(0)
    }

    fn draw(&mut self, ctx: &mut C) -> u32 {
        R::__draw(ctx).unwrap_or(0)
    }
}
