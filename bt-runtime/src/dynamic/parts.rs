//! The user's code of a tree from the builders: a box for each function, and a slot for each
//! variable.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::any::Any;
use core::fmt::Debug;
use core::mem;

use crate::Status::{self, Failure};
use crate::engine::{Guest, Inside, Lanes, Number, Request, UserCode, with_taken};

/// An `Option` of the variable's type.
pub type Slot = Box<dyn Any + Send + Sync>;

/// The variables that one function of the user takes. A *mention* is one use of a variable among
/// its arguments, and mentions are numbered from 0.
pub struct Mentioned<'v> {
    pub(super) slots: &'v mut [Slot],
    /// The slot of each mention.
    pub(super) indices: &'v [usize],
}

pub(super) const CHECKED: &str = "the variables of a tree are checked when it is built";

impl Mentioned<'_> {
    /// Leaves out the mentions before this one, for a nested value that numbers its own from 0.
    pub(super) fn skip(&mut self, mention: usize) -> Mentioned<'_> {
        Mentioned { slots: self.slots, indices: &self.indices[mention..] }
    }

    pub(super) fn get<T: Any>(&self, mention: usize) -> &T {
        value_in(&self.slots[self.indices[mention]]).expect(CHECKED)
    }

    /// The variable that the node declares, which is its last mention.
    pub(super) fn own<T: Any>(&mut self) -> &mut Option<T> {
        self.slots[self.indices[self.indices.len() - 1]].downcast_mut().expect(CHECKED)
    }
}

pub(super) fn value_in<T: Any>(slot: &Slot) -> Option<&T> {
    slot.downcast_ref::<Option<T>>()?.as_ref()
}

/// One of the user's functions or values. It has those methods of [`UserCode`] that its node uses.
#[allow(unused_variables)]
pub trait Part<C: ?Sized>: Send + Sync {
    /// Calls a `cond` or an `act`. Unlike a [`Mentioned`], the two thin pointers fit in registers.
    #[allow(clippy::borrowed_box, clippy::ptr_arg)]
    fn poll(&mut self, slots: &mut Vec<Slot>, indices: &Box<[usize]>, ctx: &mut C) -> Status {
        Failure
    }

    fn tick(&mut self, variables: Mentioned<'_>, ctx: &mut C) -> Option<Status> {
        None
    }

    fn read(&mut self, variables: Mentioned<'_>, ctx: &C) -> Number {
        Number::Whole(0)
    }

    fn request(&mut self, request: Request<'_>, variables: Mentioned<'_>, ctx: &mut C) -> Status {
        Failure
    }

    fn tick_inside(
        &mut self,
        lanes: Lanes<'_, '_, C>,
        variables: Mentioned<'_>,
        ctx: &mut C,
    ) -> Status {
        Failure
    }

    fn guest(&self) -> Option<&dyn Guest> {
        None
    }

    fn shown<'s>(&self, slot: &'s Slot) -> Option<&'s dyn Debug> {
        None
    }
}

/// The part of a node without user's code, and the stand-in for a part that is taken out.
impl<C: ?Sized> Part<C> for () {}

/// A part, and where its variables are.
pub(super) struct Resolved<'a, C: ?Sized> {
    pub part: Box<dyn Part<C> + 'a>,
    pub indices: Box<[usize]>,
    pub guest_slots: Option<Box<GuestSlots>>,
}

/// Holds a guest's variables during its tick, when the rest of the tree is borrowed too.
#[derive(Default)]
pub(super) struct GuestSlots {
    pub slots: Box<[Slot]>,
    /// For each mention, the first mention of the same variable, whose slot here holds it.
    pub indices: Box<[usize]>,
}

impl<C: ?Sized> Default for Resolved<'_, C> {
    fn default() -> Self {
        Self { part: Box::new(()), indices: Box::default(), guest_slots: None }
    }
}

/// The context's `Clock` and `Random`, if a node needs them.
pub(super) struct ClockAndRandom<C: ?Sized> {
    pub now: Option<fn(&C) -> u64>,
    pub draw: Option<fn(&mut C) -> u32>,
}

impl<C: ?Sized> ClockAndRandom<C> {
    pub const NONE: Self = Self { now: None, draw: None };
}

pub(super) struct Parts<'a, C: ?Sized> {
    pub nodes: Vec<Resolved<'a, C>>,
    pub operands: Vec<Resolved<'a, C>>,
    pub slots: Vec<Slot>,
    pub clock_and_random: ClockAndRandom<C>,
}

impl<C: ?Sized> UserCode<C> for Parts<'_, C> {
    #[inline]
    fn poll(&mut self, function: u32, _: u32, ctx: &mut C) -> Option<Status> {
        let Resolved { part, indices, .. } = self.nodes.get_mut(function as usize)?;
        Some(part.poll(&mut self.slots, indices, ctx))
    }

    #[inline]
    fn tick(&mut self, _: u32, id: u32, ctx: &mut C) -> Option<Status> {
        let Resolved { part, indices, .. } = &mut self.nodes[id as usize];
        part.tick(Mentioned { slots: &mut self.slots, indices }, ctx)
    }

    fn read(&mut self, operand: u32, ctx: &C) -> Number {
        let Resolved { part, indices, .. } = &mut self.operands[operand as usize];
        part.read(Mentioned { slots: &mut self.slots, indices }, ctx)
    }

    #[inline]
    fn request(&mut self, id: u32, request: Request<'_>, ctx: &mut C) -> Status {
        let Resolved { part, indices, .. } = &mut self.nodes[id as usize];
        part.request(request, Mentioned { slots: &mut self.slots, indices }, ctx)
    }

    fn tick_inside(&mut self, id: u32, inside: Inside<'_, C>, ctx: &mut C) -> Status {
        let swap = |all: &mut Self, own: &mut _| mem::swap(&mut all.nodes[id as usize], own);
        with_taken(self, Resolved::default(), swap, |all, own| {
            let (Resolved { part, indices, guest_slots }, mut none) = (own, GuestSlots::default());
            let taken = guest_slots.as_deref_mut().unwrap_or(&mut none);
            let firsts = &taken.indices;
            #[allow(clippy::mut_mut)] // `with_taken` holds the slots by reference.
            let swap = |all: &mut Self, slots: &mut &mut [Slot]| {
                for mention in (0..firsts.len()).filter(|&it| firsts[it] == it) {
                    mem::swap(&mut all.slots[indices[mention]], &mut slots[mention]);
                }
            };
            with_taken(all, &mut *taken.slots, swap, |rest, slots| {
                part.tick_inside(inside.lanes(rest), Mentioned { slots, indices: firsts }, ctx)
            })
        })
    }

    fn guest(&self, id: u32) -> Option<&dyn Guest> {
        self.nodes[id as usize].part.guest()
    }

    fn shown(&self, id: u32) -> Option<&dyn Debug> {
        let own = &self.nodes[id as usize];
        own.part.shown(&self.slots[*own.indices.last()?])
    }

    fn now(&mut self, ctx: &C) -> u64 {
        self.clock_and_random.now.map_or(0, |now| now(ctx))
    }

    fn draw(&mut self, ctx: &mut C) -> u32 {
        self.clock_and_random.draw.map_or(0, |draw| draw(ctx))
    }
}

/// The part of a `cond` or an `act`.
pub(super) fn on_poll<'a, C: ?Sized>(
    poll: impl FnMut(Mentioned<'_>, &mut C) -> Status + Send + Sync + 'a,
) -> Box<dyn Part<C> + 'a> {
    struct Polled<F>(F);

    impl<C: ?Sized, F: FnMut(Mentioned<'_>, &mut C) -> Status + Send + Sync> Part<C> for Polled<F> {
        fn poll(&mut self, slots: &mut Vec<Slot>, indices: &Box<[usize]>, ctx: &mut C) -> Status {
            (self.0)(Mentioned { slots, indices }, ctx)
        }
    }

    Box::new(Polled(poll))
}

/// The part that gives an operand.
pub(super) fn on_read<'a, C: ?Sized>(
    read: impl FnMut(Mentioned<'_>, &C) -> Number + Send + Sync + 'a,
) -> Box<dyn Part<C> + 'a> {
    struct Reads<F>(F);

    impl<C: ?Sized, F: FnMut(Mentioned<'_>, &C) -> Number + Send + Sync> Part<C> for Reads<F> {
        fn read(&mut self, variables: Mentioned<'_>, ctx: &C) -> Number {
            (self.0)(variables, ctx)
        }
    }

    Box::new(Reads(read))
}

/// The part of a task or a `finally`. The closure holds the task or the clones.
pub(super) fn on_request<'a, C: ?Sized>(
    answer: impl FnMut(Request<'_>, Mentioned<'_>, &mut C) -> Status + Send + Sync + 'a,
) -> Box<dyn Part<C> + 'a> {
    struct Answers<F>(F);

    impl<C: ?Sized, F> Part<C> for Answers<F>
    where
        F: FnMut(Request<'_>, Mentioned<'_>, &mut C) -> Status + Send + Sync,
    {
        fn tick(&mut self, variables: Mentioned<'_>, ctx: &mut C) -> Option<Status> {
            Some((self.0)(Request::Tick, variables, ctx))
        }

        fn request(
            &mut self,
            request: Request<'_>,
            variables: Mentioned<'_>,
            ctx: &mut C,
        ) -> Status {
            (self.0)(request, variables, ctx)
        }
    }

    Box::new(Answers(answer))
}
