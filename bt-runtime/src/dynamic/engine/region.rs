//! The tick of a region, which jumps from step to step.

use super::program::SUCCEEDED;
use super::{Host, NONE, Program, Reporter, State, Store, Variables};
use crate::Status::{self, Failure, Running, Success};
use crate::inspect::Kind;
use crate::inspect::tracker::Event;
use crate::schedule::Schedule;

/// What a tick or a halt carries down the tree, besides the state and the context.
pub struct Tick<'t, C: ?Sized, H: Store> {
    pub(crate) program: &'t Program<H::Call>,
    /// That of the root.
    pub(crate) reporter: Option<&'t Reporter<'t>>,
    pub(crate) variables: &'t Variables<'t>,
    /// Halts what a task displaces around the tree, if that is a guest.
    pub(crate) make_way_above: Option<&'t dyn Fn(&mut C)>,
}

impl<'t, C: ?Sized, H: Host<C>> Tick<'t, C, H> {
    #[inline]
    pub(crate) fn new(program: &'t Program<H::Call>, reporter: Option<&'t Reporter<'t>>) -> Self {
        Self {
            program,
            reporter,
            variables: Variables::NONE,
            make_way_above: None,
        }
    }

    /// Ticks the region that begins at `top`.
    #[inline(never)]
    pub(crate) fn region(&self, state: &mut State<H>, top: u32, ctx: &mut C) -> Status {
        self.run(state, top, self.program.node(top).place, ctx)
    }

    /// The calls out of the loop get a copy of `self`, so that the usual tick never has to store it.
    #[allow(clippy::inline_always)] // At the root of a plain tick, all that is for observers goes.
    #[inline(always)]
    pub(super) fn run(&self, state: &mut State<H>, top: u32, place: u32, ctx: &mut C) -> Status {
        let (program, steps) = (self.program, &*self.program.steps);
        // It stays in its place while earlier steps are tried.
        let mut old = state.place(place);
        let mut at = match steps.get(old as usize) {
            None => program.node(top).entry,
            Some(step) if step.resume != NONE => step.resume,
            Some(_) => Self::resume_unless_protected(program, state, old),
        };
        // The innermost node that an observer has heard entered, and not yet answered.
        let mut open = NONE;
        while let Some(step) = steps.get(at as usize) {
            if self.reporter.is_some() {
                self.report_entries(open, at);
                open = at;
            }
            let call = move || &program.node(at).call;
            let status = match state.host.poll(step.function, call, self.variables, ctx) {
                Some(status) => status,
                None if program.node(at).has_memory() => {
                    let is_running = program.contains(at, old);
                    at = if is_running {
                        program.resume(at, old)
                    } else {
                        program.node(at + 1).entry
                    };
                    continue;
                }
                None => {
                    let status = Self { ..*self }.step(state, at, old == at, ctx);
                    old = state.place(place);
                    status
                }
            };
            let next = match status {
                Success => step.on_success,
                Failure => step.on_failure,
                Running => NONE,
            };
            if self.reporter.is_some() {
                open = self.report_results(state, at, status, next, ctx);
                old = state.place(place);
            }
            if status == Running {
                if old != at {
                    Self { ..*self }.take_over(state, at, ctx);
                }
                return Running;
            }
            if next > old {
                if old == at {
                    state.set_place(place, NONE);
                } else {
                    Self { ..*self }.displace(state, at, ctx);
                }
                old = NONE;
            }
            at = next;
        }
        if at == SUCCEEDED { Success } else { Failure }
    }

    /// Asks the `cond` of an `if_else`, and leaves the place that it shares with the branches alone.
    pub(super) fn condition(&self, state: &mut State<H>, id: u32, ctx: &mut C) -> bool {
        let (step, call) = (self.program.steps[id as usize], || {
            &self.program.node(id).call
        });
        self.report(id, Event::Enter);
        let status = state
            .host
            .poll(step.function, call, self.variables, ctx)
            .unwrap_or(Failure);
        self.report(id, Event::Result(status));
        status == Success
    }

    #[inline(never)]
    fn resume_unless_protected(program: &Program<H::Call>, state: &State<H>, old: u32) -> u32 {
        if state.is_protected(program, old) {
            old
        } else {
            program.resume(program.node(old).top, old)
        }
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
    fn report_entries(&self, open: u32, id: u32) {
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
    fn report_results(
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
