//! The tick of a region, which jumps from step to step.

use super::program::SUCCEEDED;
use super::{Host, NONE, Program, Reporter, State, Store, Variables};
use crate::Status::{self, Failure, Running, Success};
use crate::inspect::tracker::Event;
use crate::inspect::{Kind, Reading};
use crate::schedule::Schedule;

/// What a tick or a halt carries down the tree, besides the state and the context.
pub struct Tick<'t, C: ?Sized, H: Store> {
    pub(crate) program: &'t Program<H::Call>,
    /// That of the root.
    pub(crate) reporter: Option<&'t Reporter<'t>>,
    pub(crate) variables: &'t Variables<'t>,
    /// Halts what a task displaces around the tree, if that is a guest.
    pub(crate) make_way_above: Option<&'t dyn Fn(&mut C)>,
    /// A node that an `uninterruptible` here would protect has skipped its guards in this tick.
    pub(crate) is_unasked: bool,
}

impl<'t, C: ?Sized, H: Host<C>> Tick<'t, C, H> {
    #[inline]
    pub(crate) fn new(program: &'t Program<H::Call>, reporter: Option<&'t Reporter<'t>>) -> Self {
        Self {
            program,
            reporter,
            variables: Variables::NONE,
            make_way_above: None,
            is_unasked: false,
        }
    }

    /// Ticks the region that begins at `top`.
    #[inline]
    pub(crate) fn region(&self, state: &mut State<H>, top: u32, ctx: &mut C) -> Status {
        let place = self.program.node(top).place;
        let old = state.place(place);
        let at = match self.program.steps.get(old as usize) {
            None => self.program.node(top).entry,
            Some(step) if step.resume != NONE => step.resume,
            Some(_) => return self.region_with_protection(state, old, ctx),
        };
        if self.reporter.is_some() {
            self.run::<true>(state, place, at, None, ctx)
        } else {
            self.run::<false>(state, place, at, None, ctx)
        }
    }

    /// Goes on from the step `at`, whose `answer` may be known already.
    ///
    /// Only the thorough copy can report to an observer, or begin while a parent waits.
    #[inline(never)]
    pub(super) fn run<const IS_THOROUGH: bool>(
        &self,
        state: &mut State<H>,
        place: u32,
        mut at: u32,
        mut answer: Option<Status>,
        ctx: &mut C,
    ) -> Status {
        let (program, steps) = (self.program, &*self.program.steps);
        let is_heard = IS_THOROUGH && self.reporter.is_some();
        // It stays in its place while earlier steps are tried.
        let mut old = state.place(place);
        // The innermost node that an observer has heard entered, and not yet answered.
        let mut open = NONE;
        while let Some(step) = steps.get(at as usize) {
            if IS_THOROUGH && self.has_ended(state, old, at) {
                self.take_as_given(state, open, old);
                let ended = program.node(old);
                (open, at, old) = (ended.parent, program.node(ended.end).entry, NONE);
                continue;
            }
            if is_heard {
                self.report_entries(open, at);
                open = at;
            }
            let call = move || &program.node(at).call;
            let status = match answer
                .take()
                .or_else(|| state.host.poll(step.function, call, self.variables, ctx))
            {
                Some(status) => status,
                None if program.node(at).has_memory() => {
                    at = program.enter(at, old);
                    continue;
                }
                None => {
                    let status = self.step(state, at, old == at, ctx);
                    old = state.place(place);
                    status
                }
            };
            let next = step.next(status);
            if is_heard {
                open = self.report_results(state, at, status, next, ctx);
                old = state.place(place);
            }
            if status == Running {
                if old != at {
                    self.take_over(state, at, ctx);
                }
                return Running;
            }
            if next > old && !(IS_THOROUGH && self.has_ended(state, old, next)) {
                if old == at {
                    state.set_place(place, NONE);
                } else {
                    self.displace(state, at, ctx);
                }
                old = NONE;
            }
            at = next;
        }
        if at == SUCCEEDED { Success } else { Failure }
    }

    /// Asks the `cond` of an `if_else`, and leaves the place that it shares with the branches alone.
    pub(super) fn condition(&self, state: &mut State<H>, id: u32, ctx: &mut C) -> bool {
        let (step, call) = (self.program.steps[id as usize], || &self.program.node(id).call);
        self.report(id, Event::Enter);
        let status = state.host.poll(step.function, call, self.variables, ctx).unwrap_or(Failure);
        self.report(id, Event::Result(status));
        status == Success
    }

    #[inline(never)]
    fn take_over(&self, state: &mut State<H>, id: u32, ctx: &mut C) {
        self.displace(state, id, ctx);
        state.set_place(self.program.node(id).place, id);
    }

    /// Halts the step that runs in the region of `id`, unless that is `id`.
    pub(super) fn displace(&self, state: &mut State<H>, id: u32, ctx: &mut C) {
        if let Some(old) = state.running(self.program, id).filter(|&old| old != id) {
            self.halt_step(state, old, id, ctx);
        }
    }

    /// Halts whatever a task that starts at `id` displaces, outermost first.
    pub(super) fn make_way(&self, state: &mut State<H>, id: u32, ctx: &mut C) {
        match (self.program.owner(id), self.make_way_above) {
            (Some(owner), _) => self.make_way(state, owner, ctx),
            (None, Some(make_way)) => make_way(ctx),
            (None, None) => {}
        }
        self.displace(state, id, ctx);
    }

    /// Reports the nodes below `open`, down to `id`.
    pub(super) fn report_entries(&self, open: u32, id: u32) {
        let node = self.program.node(id);
        if id != node.top && node.parent != open {
            self.report_entries(open, node.parent);
        }
        self.report(id, Event::Enter);
        if node.kind == Kind::Act {
            self.note_effect();
        }
    }

    /// Reports the answer of the step `id` and of the nodes that the jump to `next` leaves, each
    /// after it has halted its other child. Gives the innermost node that the jump stays in.
    pub(super) fn report_results(
        &self,
        state: &mut State<H>,
        id: u32,
        mut status: Status,
        next: u32,
        ctx: &mut C,
    ) -> u32 {
        let program = self.program;
        self.report(id, Event::Result(status));
        for above in program.above(id) {
            if program.contains(above, next) {
                return above;
            }
            if program.contains(above, state.place(program.node(id).place)) {
                self.displace(state, id, ctx);
            }
            status = program.node(above).result(status);
            self.report(above, Event::Result(status));
        }
        NONE
    }

    pub(super) fn report(&self, id: u32, event: Event) {
        if let Some(root) = self.reporter {
            root.below(self.program.node(id).number).report(event);
        }
    }

    pub(super) fn tell(&self, id: u32, reading: Reading<'_>) {
        self.report(id, Event::Reading(reading));
    }

    /// The reporter for the root of the guest at `id`.
    pub(super) fn guest_reporter(&self, id: u32) -> Option<Reporter<'t>> {
        Some(self.reporter?.below(self.program.node(id).number + 1))
    }

    pub(super) fn schedule(&self) -> Option<&'t Schedule> {
        self.reporter?.schedule
    }

    pub(super) fn note_effect(&self) {
        if let Some(schedule) = self.schedule() {
            schedule.note_effect();
        }
    }
}
