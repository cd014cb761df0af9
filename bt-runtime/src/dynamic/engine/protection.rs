//! `uninterruptible`, and the wait after a protected child has ended.
//!
//! A sequence or selector that waits leaves that child in its region's place, marked as ended. So
//! whatever would have halted the child clears the mark.

use core::iter;

use super::program::{FAILED, SUCCEEDED};
use super::{Guest, Host, NONE, Program, State, Store, Tick};
use crate::Status::{self, Failure, Running, Success};
use crate::inspect::Kind;
use crate::inspect::tracker::Event;

impl<H: Store> State<H> {
    /// Whether the running step `id` holds the nodes above it.
    pub(super) fn is_protected(&self, program: &Program<H::Call>, id: u32) -> bool {
        let node = program.node(id);
        match node.kind {
            _ if !node.may_protect => false,
            Kind::Subtree => self.host.guest(&node.call).is_some_and(Guest::is_protected),
            Kind::Uninterruptible => self.running(program, id + 1).is_some(),
            _ if node.is_concurrent() => {
                (program.children(id)).any(|child| self.is_region_protected(program, child))
            }
            _ => self.is_region_protected(program, id + 1),
        }
    }

    /// Whether such a step runs in the region of the node `id`.
    #[inline]
    pub(crate) fn is_region_protected(&self, program: &Program<H::Call>, id: u32) -> bool {
        let step = self.running(program, id);
        step.is_some_and(|step| !self.waits(program, id) && self.is_protected(program, step))
    }
}

impl<C: ?Sized, H: Host<C>> Tick<'_, C, H> {
    pub(super) fn unasked(&self, is_unasked: bool) -> Self {
        Self { is_unasked, ..*self }
    }

    pub(super) fn uninterruptible(&self, state: &mut State<H>, id: u32, ctx: &mut C) -> Status {
        if let Some(held) = state.result(self.program, id + 1) {
            return held;
        }
        if self.is_unasked && state.running(self.program, id + 1).is_none() {
            return Running;
        }
        self.unasked(false).region(state, id + 1, ctx)
    }

    /// Ticks a region whose place holds `old`: a step that may be protected, or an ended child.
    #[inline(never)]
    pub(super) fn region_with_protection(
        &self,
        state: &mut State<H>,
        old: u32,
        ctx: &mut C,
    ) -> Status {
        let (program, node) = (self.program, self.program.node(old));
        let waits = state.waits(program, old);
        if !waits && state.is_protected(program, old) {
            return self.protected_step(state, old, ctx);
        }
        let first = program.resume(node.top, old);
        if waits || self.reporter.is_some() {
            self.run::<true>(state, node.place, first, None, ctx)
        } else {
            self.run::<false>(state, node.place, first, None, ctx)
        }
    }

    /// Ticks no other step of the region, neither before it nor after it.
    #[inline]
    fn protected_step(&self, state: &mut State<H>, id: u32, ctx: &mut C) -> Status {
        let (program, node) = (self.program, self.program.node(id));
        if self.reporter.is_some() {
            self.report_entries(NONE, id);
        }
        // The usual case. Its child runs, so it has nothing to decide and nothing to clear.
        let status = if node.kind == Kind::Uninterruptible {
            self.unasked(false).region(state, id + 1, ctx)
        } else {
            let is_unasked = self.is_unasked || program.resume(node.top, id) != id;
            self.unasked(is_unasked).step(state, id, true, ctx)
        };
        let next = program.steps[id as usize].next(status);
        if status != Running {
            state.set_place(node.place, NONE);
        }
        if self.reporter.is_some() {
            let waiting = self.report_results(state, id, status, next, ctx);
            if waiting != NONE {
                self.report_results(state, waiting, Running, NONE, ctx);
            }
        }
        match next {
            NONE => Running,
            SUCCEEDED => Success,
            FAILED => Failure,
            _ => {
                let way = iter::once(id).chain(program.above(id));
                let left = way.take_while(|&above| !program.contains(above, next));
                state.wait_after(program, left.last().unwrap_or(id));
                Running
            }
        }
    }

    /// Whether `old`, which is in its region's place, is an ended child that holds the node `at`.
    pub(super) fn has_ended(&self, state: &State<H>, old: u32, at: u32) -> bool {
        old < FAILED && state.waits(self.program, old) && self.program.contains(old, at)
    }

    /// Ends the wait after `child`. An observer has heard the nodes down to `open` entered.
    pub(super) fn take_as_given(&self, state: &mut State<H>, open: u32, child: u32) {
        let node = self.program.node(child);
        state.set_place(node.place, NONE);
        if self.reporter.is_some() {
            let status = match self.program.node(node.parent).kind {
                Kind::Sequence | Kind::MemorySequence | Kind::RandomSequence => Success,
                _ => Failure,
            };
            self.report_entries(open, child);
            self.report(child, Event::Result(status));
        }
    }
}
