//! The user's code of a loaded tree: the numbers in its calls, handed to the registry.
#![allow(missing_docs)]

use core::fmt::Debug;
use core::mem;

use super::call::{Call, Argument, Operand};
use super::link::Linked;
use super::probe::Scalar;
use super::slots::Slots;
use super::{Registry, Serves};
use crate::Status::{self, Failure, Running};
use crate::engine::{
    Guest, Inside, Lanes, NONE, Number, Request, Step, UserCode, plain, with_taken,
};

/// One agent's slots, and the calls of its tree.
pub struct Caller<'c, R: Registry> {
    pub(super) linked: &'c Linked,
    pub(super) slots: Slots<'c, R>,
}

impl<R: Registry> Caller<'_, R> {
    /// Takes the values of some keys out of their slots, so that `run` can use them while it calls
    /// back. It gets those values, and where among them each key's is.
    #[inline]
    pub fn apart<C: ?Sized, const N: usize>(
        &mut self,
        inside: Inside<'_, C>,
        keys: [u32; N],
        run: impl FnOnce(Lanes<'_, '_, C>, &mut [R::__Data], [usize; N]) -> Option<Status>,
    ) -> Option<Status>
    where
        R: Serves<C>,
    {
        let first = keys.map(|key| keys.iter().take_while(|&&other| other != key).count());
        let swap = |caller: &mut Self, taken: &mut [R::__Data; N]| {
            for at in (0..N).filter(|&at| first[at] == at) {
                if let Some(slot) = caller.slots.get_mut(keys[at]) {
                    mem::swap(slot, &mut taken[at]);
                }
            }
        };
        with_taken(self, keys.map(|_| R::__reserved()), swap, |rest, taken| {
            run(inside.lanes(rest), taken, first)
        })
    }

    /// Fails if there is no value.
    fn fill(&mut self, key: u32, value: Option<R::__Data>) -> Status {
        value.map(|value| self.slots.insert(key, value)).map_or(Failure, |()| Running)
    }

    fn start<C: ?Sized>(&mut self, call: &Call, index: usize, ctx: &mut C) -> Status
    where
        R: Serves<C>,
    {
        let slots = &mut self.slots;
        match *call {
            Call::Entry { entry, key, ref arguments } => {
                let made = R::__read(entry, None, arguments, slots, ctx);
                self.fill(key, made);
                R::__request(entry, Request::Start(0), key, arguments, &mut self.slots, ctx);
                Running
            }
            Call::Variable { key, value: Argument::Read(entry, ref arguments), is_item: true, .. } => {
                let item = R::__read(entry, Some(index), arguments, slots, ctx);
                self.fill(key, item)
            }
            Call::Variable { key, ref value, .. } => {
                let value = value.get(slots, ctx);
                self.fill(key, value)
            }
            Call::CleanUp { key, ref clones, .. } => {
                for cloned in clones {
                    self.fill(cloned.to, self.slots.get(cloned.from).and_then(R::__clone));
                }
                if clones.is_empty() { self.fill(key, Some(R::__reserved())) } else { Running }
            }
            Call::None => Failure,
        }
    }

    fn clean_up<C: ?Sized>(&mut self, call: &Call, ctx: &mut C)
    where
        R: Serves<C>,
    {
        /// Frees the slots even if the clean-up panics, so that it is not called again.
        struct Clones<'c, 's, R: Registry>(&'c mut Slots<'s, R>, &'c Call);

        impl<R: Registry> Drop for Clones<'_, '_, R> {
            fn drop(&mut self) {
                let keys = self.1.clones().iter().map(|cloned| cloned.to).chain(self.1.key());
                keys.for_each(|key| drop(self.0.remove(key)));
            }
        }

        let clones = Clones(&mut self.slots, call);
        if let Call::CleanUp { entry, key, ref arguments, .. } = *call {
            if clones.0.get(key).is_some() {
                R::__poll(entry, || arguments, clones.0, ctx);
            }
        }
    }
}

impl<C: ?Sized, R: Serves<C>> UserCode<C> for Caller<'_, R> {
    #[inline]
    fn tick(&mut self, steps: &[Step], bytes: &mut [u8], ctx: &mut C) -> Status {
        plain::tick(self, steps, bytes, ctx)
    }

    #[allow(clippy::inline_always)] // The leaves become arms of the interpreter's loop.
    #[inline(always)]
    fn poll(&mut self, entry: u32, id: u32, ctx: &mut C) -> Option<Status> {
        let linked = self.linked;
        R::__poll(entry, || linked.calls[id as usize].arguments(), &mut self.slots, ctx)
    }

    fn read(&mut self, operand: u32, ctx: &C) -> Number {
        let whole = match &self.linked.operands[operand as usize] {
            Operand::Fixed(number) => return *number,
            Operand::Read(value) => {
                match value.get(&mut self.slots, ctx).and_then(|value| R::__scalar(&value)) {
                    Some(Scalar::Integer(whole)) => whole.try_into().ok(),
                    Some(Scalar::Score(score)) => return Number::Score(score),
                    Some(Scalar::Duration(duration)) => return Number::Duration(duration),
                    None => None,
                }
            }
            Operand::Case { value, cases } => value.get(&mut self.slots, ctx).and_then(|value| {
                let mut cases = (0..).zip(cases);
                Some(cases.find(|(_, case)| case.iter().any(|one| one.matches::<R>(&value)))?.0)
            }),
        };
        Number::Whole(whole.unwrap_or(NONE))
    }

    #[inline]
    fn request(&mut self, id: u32, request: Request<'_>, ctx: &mut C) -> Status {
        let call = &self.linked.calls[id as usize];
        match (call, request) {
            (_, Request::Start(index)) => return self.start(call, index, ctx),
            (&Call::Entry { entry, key, ref arguments }, _) => {
                return R::__request(entry, request, key, arguments, &mut self.slots, ctx)
                    .unwrap_or(Failure);
            }
            (&Call::Variable { key, .. }, _) => drop(self.slots.remove(key)),
            (Call::CleanUp { .. } | Call::None, _) => self.clean_up(call, ctx),
        }
        Running
    }

    fn tick_inside(&mut self, id: u32, inside: Inside<'_, C>, ctx: &mut C) -> Status {
        let Call::Entry { entry, key, ref arguments } = self.linked.calls[id as usize] else {
            return Failure;
        };
        R::__tick_inside(entry, key, arguments, self, inside, ctx).unwrap_or(Failure)
    }

    fn guest(&self, id: u32) -> Option<&dyn Guest> {
        R::__guest(self.slots.get(self.linked.guest_key(id)?)?)
    }

    fn shown(&self, id: u32) -> Option<&dyn Debug> {
        let Call::Variable { key, .. } = self.linked.calls[id as usize] else {
            return None;
        };
        R::__shown(self.slots.get(key)?)
    }

    fn now(&mut self, ctx: &C) -> u64 {
        R::__now(ctx).unwrap_or(0)
    }

    fn draw(&mut self, ctx: &mut C) -> u32 {
        R::__draw(ctx).unwrap_or(0)
    }
}
