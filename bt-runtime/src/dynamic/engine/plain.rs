//! The usual tick, which nobody observes and which starts and halts nothing.
//!
//! It is the loop of [`Tick::run`] for the root's region, with so little at hand that all of it
//! stays in registers. At the first step that needs more, it hands over to that loop.

use super::program::{FAILED, SUCCEEDED};
use super::{Hook, Host, NONE, Program, State, Store, Tick, Variables};
use crate::Status::{self, Failure, Running, Success};
use crate::inspect::Kind;

impl<H: Store> State<H> {
    #[inline]
    pub(crate) fn tick<C: ?Sized>(&mut self, program: &Program<H::Call>, ctx: &mut C) -> Status
    where
        H: Host<C>,
    {
        let (steps, mut old) = (&*program.steps, self.place(0));
        let mut at = match steps.get(old as usize) {
            Some(running) => running.resume,
            None => program.node(0).entry,
        };
        while let Some(step) = steps.get(at as usize) {
            let call = move || &program.node(at).call;
            let Some(status) = self.host.poll(step.function, call, Variables::NONE, ctx) else {
                return self.tick_unpolled(program, at, ctx);
            };
            let next = match status {
                Success => step.on_success,
                Failure => step.on_failure,
                Running if at == old => return Running,
                Running => NONE,
            };
            if next >= old {
                // An `act` needs no halt, and any other step does.
                if next > old && steps[old as usize].function == NONE {
                    return self.hand_over(program, at, Some(status), ctx);
                }
                if status == Running {
                    self.set_place(0, at);
                    return Running;
                }
                if next > old {
                    self.set_place(0, NONE);
                    old = NONE;
                }
            }
            at = next;
        }
        match at {
            SUCCEEDED => Success,
            FAILED => Failure,
            _ => self.hand_over(program, NONE, None, ctx),
        }
    }

    /// Spares a task that merely goes on the cost of the whole loop.
    #[inline(never)]
    fn tick_unpolled<C: ?Sized>(
        &mut self,
        program: &Program<H::Call>,
        at: u32,
        ctx: &mut C,
    ) -> Status
    where
        H: Host<C>,
    {
        let node = program.node(at);
        if node.kind != Kind::Task || at != self.place(0) {
            return self.hand_over(program, at, None, ctx);
        }
        let status = self.host.hook(&node.call, Hook::Tick, Variables::NONE, ctx);
        if status == Running {
            return Running;
        }
        self.noting_panic(|state| state.host.hook(&node.call, Hook::Clear, Variables::NONE, ctx));
        self.hand_over(program, at, Some(status), ctx)
    }

    /// `at` is `NONE` if the running step may be protected, which decides where to begin.
    #[inline(never)]
    fn hand_over<C: ?Sized>(
        &mut self,
        program: &Program<H::Call>,
        at: u32,
        answer: Option<Status>,
        ctx: &mut C,
    ) -> Status
    where
        H: Host<C>,
    {
        let tick = Tick::new(program, None);
        self.noting_panic(|state| match at {
            NONE => tick.region_with_protection(state, state.place(0), ctx),
            _ => tick.run::<false>(state, 0, at, answer, ctx),
        })
    }
}
