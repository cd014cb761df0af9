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

/// The variables that one function mentions.
pub struct Variables<'v> {
    pub(super) slots: &'v mut [Slot],
    /// The slot of each mention.
    pub(super) indices: &'v [usize],
}

pub(super) const CHECKED: &str = "the variables of a tree are checked when it is built";

impl Variables<'_> {
    /// Those of a value among the arguments, whose mentions begin with this one.
    pub(super) fn from(&mut self, mention: usize) -> Variables<'_> {
        Variables { slots: self.slots, indices: &self.indices[mention..] }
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
    /// It takes its variables as two thin pointers, which are passed in registers.
    #[allow(clippy::borrowed_box, clippy::ptr_arg)]
    fn poll(&mut self, slots: &mut Vec<Slot>, indices: &Box<[usize]>, ctx: &mut C) -> Status {
        Failure
    }

    fn tick(&mut self, variables: Variables<'_>, ctx: &mut C) -> Option<Status> {
        None
    }

    fn read(&mut self, variables: Variables<'_>, ctx: &C) -> Number {
        Number::Whole(0)
    }

    fn request(&mut self, request: Request<'_>, variables: Variables<'_>, ctx: &mut C) -> Status {
        Failure
    }

    fn tick_inside(
        &mut self,
        lanes: Lanes<'_, '_, C>,
        variables: Variables<'_>,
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

/// For a node that has none, and in place of one that is taken out.
impl<C: ?Sized> Part<C> for () {}

/// A part, and where its variables are.
pub(super) struct Resolved<'a, C: ?Sized> {
    pub part: Box<dyn Part<C> + 'a>,
    pub indices: Box<[usize]>,
    pub lent: Option<Box<Lent>>,
}

/// Room for the variables of a guest while it runs, and where in that each mention finds its own.
#[derive(Default)]
pub(super) struct Lent {
    pub slots: Box<[Slot]>,
    pub indices: Box<[usize]>,
}

impl<C: ?Sized> Default for Resolved<'_, C> {
    fn default() -> Self {
        Self { part: Box::new(()), indices: Box::default(), lent: None }
    }
}

/// The context's `Clock` and `Random`, if a node needs them.
pub(super) struct Sources<C: ?Sized> {
    pub now: Option<fn(&C) -> u64>,
    pub draw: Option<fn(&mut C) -> u32>,
}

impl<C: ?Sized> Sources<C> {
    pub const NONE: Self = Self { now: None, draw: None };
}

pub(super) struct Parts<'a, C: ?Sized> {
    pub nodes: Vec<Resolved<'a, C>>,
    pub operands: Vec<Resolved<'a, C>>,
    pub slots: Vec<Slot>,
    pub sources: Sources<C>,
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
        part.tick(Variables { slots: &mut self.slots, indices }, ctx)
    }

    fn read(&mut self, operand: u32, ctx: &C) -> Number {
        let Resolved { part, indices, .. } = &mut self.operands[operand as usize];
        part.read(Variables { slots: &mut self.slots, indices }, ctx)
    }

    #[inline]
    fn request(&mut self, id: u32, request: Request<'_>, ctx: &mut C) -> Status {
        let Resolved { part, indices, .. } = &mut self.nodes[id as usize];
        part.request(request, Variables { slots: &mut self.slots, indices }, ctx)
    }

    fn tick_inside(&mut self, id: u32, inside: Inside<'_, C>, ctx: &mut C) -> Status {
        let swap = |all: &mut Self, own: &mut _| mem::swap(&mut all.nodes[id as usize], own);
        with_taken(self, Resolved::default(), swap, |all, Resolved { part, indices, lent }| {
            let mut none = Lent::default();
            let swap = |all: &mut Self, (lent,): &mut (&mut Lent,)| {
                for (mention, &index) in
                    lent.indices.iter().enumerate().filter(|(it, first)| it == *first)
                {
                    mem::swap(&mut all.slots[indices[index]], &mut lent.slots[mention]);
                }
            };
            with_taken(all, (lent.as_deref_mut().unwrap_or(&mut none),), swap, |rest, (lent,)| {
                let variables = Variables { slots: &mut lent.slots, indices: &lent.indices };
                part.tick_inside(inside.lanes(rest), variables, ctx)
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
        self.sources.now.map_or(0, |now| now(ctx))
    }

    fn draw(&mut self, ctx: &mut C) -> u32 {
        self.sources.draw.map_or(0, |draw| draw(ctx))
    }
}

/// A `cond` or an `act`.
pub(super) fn polled<'a, C: ?Sized>(
    poll: impl FnMut(Variables<'_>, &mut C) -> Status + Send + Sync + 'a,
) -> Box<dyn Part<C> + 'a> {
    struct Polled<F>(F);

    impl<C: ?Sized, F: FnMut(Variables<'_>, &mut C) -> Status + Send + Sync> Part<C> for Polled<F> {
        fn poll(&mut self, slots: &mut Vec<Slot>, indices: &Box<[usize]>, ctx: &mut C) -> Status {
            (self.0)(Variables { slots, indices }, ctx)
        }
    }

    Box::new(Polled(poll))
}

/// An operand.
pub(super) fn reading<'a, C: ?Sized>(
    read: impl FnMut(Variables<'_>, &C) -> Number + Send + Sync + 'a,
) -> Box<dyn Part<C> + 'a> {
    struct Reads<F>(F);

    impl<C: ?Sized, F: FnMut(Variables<'_>, &C) -> Number + Send + Sync> Part<C> for Reads<F> {
        fn read(&mut self, variables: Variables<'_>, ctx: &C) -> Number {
            (self.0)(variables, ctx)
        }
    }

    Box::new(Reads(read))
}

/// A task or a clean-up, whose value the closure holds.
pub(super) fn answering<'a, C: ?Sized>(
    answer: impl FnMut(Request<'_>, Variables<'_>, &mut C) -> Status + Send + Sync + 'a,
) -> Box<dyn Part<C> + 'a> {
    struct Answers<F>(F);

    impl<C: ?Sized, F> Part<C> for Answers<F>
    where
        F: FnMut(Request<'_>, Variables<'_>, &mut C) -> Status + Send + Sync,
    {
        fn tick(&mut self, variables: Variables<'_>, ctx: &mut C) -> Option<Status> {
            Some((self.0)(Request::Tick, variables, ctx))
        }

        fn request(
            &mut self,
            request: Request<'_>,
            variables: Variables<'_>,
            ctx: &mut C,
        ) -> Status {
            (self.0)(request, variables, ctx)
        }
    }

    Box::new(Answers(answer))
}
