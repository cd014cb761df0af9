//! The steps whose children can run at the same time, and how a control reaches them.

use super::{Host, Inside, Program, State, Store, Tick, Value};
use crate::Children;
use crate::Status::{self, Failure, Running, Success};
use crate::control::Sealed;

impl<H: Store> State<H> {
    /// Whether the results that the `parallel` at `id` has kept end it.
    pub(crate) fn is_decided(&self, program: &Program<H::Call>, id: u32) -> bool {
        let (mut all, mut successes, mut failures) = (0, 0, 0);
        for result in program.children(id).map(|child| self.result(program, child)) {
            all += 1;
            successes += u32::from(result == Some(Success));
            failures += u32::from(result == Some(Failure));
        }
        let needed = match program.node(id).value() {
            Some(Value::Fixed(k)) => k.whole(),
            _ => all,
        };
        successes >= needed || all - failures < needed
    }
}

/// The children of a `custom`. A guest has none, and only makes way.
pub(super) struct Lanes<'s, 't, C: ?Sized, H: Host<C>> {
    pub tick: &'s Tick<'t, C, H>,
    pub state: &'s mut State<H>,
    pub id: u32,
    /// A protected child has ended in this tick, so no child starts before the guards are asked.
    pub is_shut: bool,
}

impl<C: ?Sized, H: Host<C>> Lanes<'_, '_, C, H> {
    fn child(&self, index: usize) -> Option<u32> {
        self.tick.program.children(self.id).nth(index)
    }

    #[inline(never)]
    fn tick_with_protection(&mut self, child: u32, ctx: &mut C) -> Status {
        let program = self.tick.program;
        if self.is_shut && self.state.running(program, child).is_none() {
            return Running;
        }
        let was_protected = self.state.is_region_protected(program, child);
        let status = self.tick.region(self.state, child, ctx);
        self.is_shut |= was_protected && status != Running;
        status
    }
}

impl<C: ?Sized, H: Host<C>> Sealed for Lanes<'_, '_, C, H> {}

impl<C: ?Sized, H: Host<C>> Inside<C, H> for Lanes<'_, '_, C, H> {
    fn host(&mut self) -> &mut H {
        &mut self.state.host
    }

    fn is_unasked(&self) -> bool {
        self.tick.is_unasked
    }
}

impl<C: ?Sized, H: Host<C>> Children<C> for Lanes<'_, '_, C, H> {
    fn count(&self) -> usize {
        self.tick.program.children(self.id).count()
    }

    fn is_running(&self, index: usize) -> bool {
        self.child(index).and_then(|child| self.state.running(self.tick.program, child)).is_some()
    }

    fn tick(&mut self, index: usize, ctx: &mut C) -> Status {
        match self.child(index) {
            None => Failure,
            Some(child) if self.is_shut || self.tick.program.node(child).may_protect => {
                self.tick_with_protection(child, ctx)
            }
            Some(child) => self.tick.region(self.state, child, ctx),
        }
    }

    fn halt(&mut self, index: usize, ctx: &mut C) {
        if let Some(child) = self.child(index) {
            self.tick.halt_region(self.state, child, ctx);
        }
    }

    fn reset(&mut self, index: usize, ctx: &mut C) {
        if let Some(child) = self.child(index) {
            self.tick.halt_region(self.state, child, ctx);
            self.tick.clear_memory(self.state, child, ctx);
        }
    }

    fn make_way(&mut self, ctx: &mut C) {
        self.tick.make_way(self.state, self.id, ctx);
    }
}
