//! The engine's host for a loaded tree: one agent's tasks, controls and variables.
#![allow(missing_docs)]

use alloc::boxed::Box;
use core::fmt::Debug;
use core::{array, iter, mem};

use super::operand::{Call, Operand};
use super::probe::Scalar;
use super::{Registry, Serves};
use crate::Status;
use crate::dynamic::engine::{
    Guest, Hook, Host, Inside, NONE, Number, Reporter, State, Store, SubtreeEnv, Variables,
    with_taken,
};

pub struct Slots<R: Registry>(pub(crate) Box<[R::__Data]>);

pub enum Lent<'d, D> {
    Absent,
    Shared(&'d D),
    Mutable(&'d mut D),
}

/// Borrows several slots at once. One that is mutable is not among them twice.
#[inline]
pub fn lend<D, const N: usize>(
    data: &mut [D],
    slots: [u32; N],
    is_mutable: [bool; N],
) -> [Lent<'_, D>; N] {
    let (mut lent, mut rest) = (array::from_fn(|_| Lent::Absent), data);
    while let Some(&last) = slots.iter().filter(|&&slot| (slot as usize) < rest.len()).max() {
        let (before, from_last) = rest.split_at_mut(last as usize);
        let (value, mut takers) = (&mut from_last[0], (0..N).filter(|&index| slots[index] == last));
        rest = before;
        if let Some(index) = takers.clone().find(|&index| is_mutable[index]) {
            lent[index] = Lent::Mutable(value);
        } else {
            let value = &*value;
            takers.by_ref().for_each(|index| lent[index] = Lent::Shared(value));
        }
    }
    lent
}

impl<R: Registry> Slots<R> {
    pub(super) fn new(count: u32) -> Self {
        Self(iter::repeat_with(R::__Data::default).take(count as usize).collect())
    }

    /// Takes some slots out, so that `run` can use them while it calls back into the engine. It
    /// gets their values, and where among those each slot is.
    pub fn apart<C: ?Sized, I: Inside<C, Self>, const N: usize>(
        inside: &mut I,
        reporter: Option<Reporter<'_>>,
        slots: [u32; N],
        run: impl FnOnce(SubtreeEnv<'_, C>, &mut [R::__Data], [u32; N]) -> Option<Status>,
    ) -> Option<Status> {
        let first = slots
            .map(|slot| (0..).zip(slots).find(|&(_, other)| other == slot).map_or(0, |(at, _)| at));
        let taken = slots.map(|slot| mem::take(&mut inside.host().0[slot as usize]));
        // Backwards, so that the value of a slot that is there twice comes last.
        let put_back = |inside: &mut I, taken: &mut [R::__Data; N]| {
            for (slot, value) in slots.iter().zip(taken).rev() {
                inside.host().0[*slot as usize] = mem::take(value);
            }
        };
        with_taken(inside, taken, put_back, |above, taken| {
            let env = SubtreeEnv { is_unasked: above.is_unasked(), above, reporter };
            run(env, taken, first)
        })
    }

    fn set(&mut self, slot: u32, value: Option<R::__Data>) -> bool {
        value.map(|value| self.0[slot as usize] = value).is_some()
    }
}

impl<R: Registry> Store for Slots<R> {
    type Call = Call;

    fn guest(&self, call: &Call) -> Option<&dyn Guest> {
        if let Call::Entry { slot, .. } = call { R::__guest(&self.0[*slot as usize]) } else { None }
    }

    fn shown(&self, call: &Call) -> Option<&dyn Debug> {
        if let Call::Variable { slot, .. } = call {
            R::__shown(&self.0[*slot as usize])
        } else {
            None
        }
    }
}

impl<C: ?Sized, R: Serves<C>> Host<C> for Slots<R> {
    #[allow(clippy::inline_always)] // The leaves become arms of the engine's own loop.
    #[inline(always)]
    fn poll<'c>(
        &mut self,
        entry: u32,
        call: impl Fn() -> &'c Call,
        _: &Variables<'_>,
        ctx: &mut C,
    ) -> Option<Status> {
        let arguments = || {
            if let Call::Entry { arguments, .. } = call() { &arguments[..] } else { &[] }
        };
        R::__poll(entry, arguments, &mut self.0, ctx)
    }

    fn read(&mut self, call: &Call, _: &Variables<'_>, ctx: &C) -> Number {
        let number = match call {
            Call::Number(operand) => {
                match operand.value::<R, C>(&mut self.0, ctx).and_then(|value| R::__scalar(&value))
                {
                    Some(Scalar::Integer(whole)) => whole.try_into().ok(),
                    Some(Scalar::Score(score)) => return Number::Score(score),
                    Some(Scalar::Duration(duration)) => return Number::Duration(duration),
                    None => None,
                }
            }
            Call::Switch { value, cases } => {
                value.value::<R, C>(&mut self.0, ctx).and_then(|value| {
                    let mut cases = (0..).zip(cases);
                    Some(cases.find(|(_, case)| case.iter().any(|one| one.matches::<R>(&value)))?.0)
                })
            }
            _ => None,
        };
        Number::Whole(number.unwrap_or(NONE))
    }

    fn make(&mut self, call: &Call, index: usize, _: &Variables<'_>, ctx: &C) -> bool {
        let (slot, value) = match call {
            Call::Entry { entry, slot, arguments } => {
                (slot, R::__read(*entry, None, arguments, &mut self.0, ctx))
            }
            Call::Variable {
                slot, value: Operand::Read(entry, arguments), is_item: true, ..
            } => (slot, R::__read(*entry, Some(index), arguments, &mut self.0, ctx)),
            Call::Variable { slot, value, .. } => (slot, value.value::<R, C>(&mut self.0, ctx)),
            Call::CleanUp { clones, .. } => {
                return clones
                    .iter()
                    .all(|one| self.set(one.to, R::__clone(&self.0[one.from as usize])));
            }
            Call::None | Call::Number(_) | Call::Switch { .. } => return false,
        };
        self.set(*slot, value)
    }

    #[inline]
    fn hook(&mut self, call: &Call, hook: Hook<'_>, _: &Variables<'_>, ctx: &mut C) -> Status {
        match call {
            Call::Entry { entry, slot, arguments } => {
                return R::__hook(*entry, hook, *slot, arguments, &mut self.0, ctx)
                    .unwrap_or(Status::Failure);
            }
            Call::Variable { slot, .. } => self.0[*slot as usize] = R::__Data::default(),
            Call::CleanUp { entry, arguments, clones } => {
                R::__poll(*entry, || arguments, &mut self.0, ctx);
                for one in clones {
                    self.0[one.to as usize] = R::__Data::default();
                }
            }
            Call::None | Call::Number(_) | Call::Switch { .. } => {}
        }
        Status::Running
    }

    fn tick_inside(
        inside: &mut impl Inside<C, Self>,
        call: &Call,
        _: &Variables<'_>,
        reporter: Option<Reporter<'_>>,
        ctx: &mut C,
    ) -> Status {
        let Call::Entry { entry, slot, arguments } = call else {
            return Status::Failure;
        };
        R::__tick_inside(*entry, *slot, arguments, inside, reporter, ctx).unwrap_or(Status::Failure)
    }

    /// Leaves find a variable by its slot.
    fn lend(
        state: &mut State<Self>,
        _: &Call,
        variables: &Variables<'_>,
        mut run: impl FnMut(&mut State<Self>, &Variables<'_>) -> Status,
    ) -> Status {
        run(state, variables)
    }

    fn now(&self, ctx: &C) -> u64 {
        R::__now(ctx).unwrap_or(0)
    }

    fn draw(&self, ctx: &mut C) -> u32 {
        R::__draw(ctx).unwrap_or(0)
    }
}
