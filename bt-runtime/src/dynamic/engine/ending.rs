//! What a step does when it finishes, is halted or is reset.

use core::mem;

use super::{Hook, Host, NONE, Positions, State, Tick};
use crate::inspect::Kind;
use crate::inspect::tracker::Event;

impl<C: ?Sized, H: Host<C>> Tick<'_, C, H> {
    /// Halts what runs in the region of the node `id`, or forgets its result.
    pub(super) fn halt_region(&self, state: &mut State<H>, id: u32, ctx: &mut C) {
        match state.running(self.program, id) {
            Some(step) => self.halt_step(state, step, NONE, ctx),
            None => state.set_place(self.program.node(id).place, NONE),
        }
    }

    /// Halts the step `id`, or forgets that the child `id` has ended. The nodes above it in its
    /// region go with it, unless they hold `successor`.
    pub(super) fn halt_step(&self, state: &mut State<H>, id: u32, successor: u32, ctx: &mut C) {
        let program = self.program;
        let has_ended = state.waits(program, id);
        state.set_place(program.node(id).place, NONE);
        match program.node(id).kind {
            Kind::Act => {}
            _ if has_ended => {}
            Kind::Task | Kind::Subtree => {
                self.hook(state, id, Hook::Halt(self.guest_reporter(id)), ctx);
            }
            _ => self.end(state, id, ctx),
        }
        if self.reporter.is_some() {
            if !has_ended {
                self.report(id, Event::Halt);
            }
            for above in program.above(id).take_while(|&above| !program.contains(above, successor))
            {
                self.report(above, Event::Halt);
            }
        }
    }

    /// Ends the run of a step that has children or a timer. It calls no hook of an idle one.
    pub(super) fn end(&self, state: &mut State<H>, id: u32, ctx: &mut C) {
        let node = self.program.node(id);
        for child in self.program.regions_below(id) {
            self.halt_region(state, child, ctx);
        }
        match node.kind {
            Kind::Custom | Kind::Finally => {
                if mem::take(state.word(node.words)) != 0 {
                    self.hook(state, id, Hook::Halt(None), ctx);
                }
            }
            Kind::With | Kind::WithSome | Kind::ForEach => {
                if mem::take(state.word(node.words)) != 0 {
                    if node.positions == Positions::Some {
                        self.end_scope(state, id, ctx);
                    }
                    self.hook(state, id, Hook::Clear, ctx);
                }
            }
            Kind::Fresh => self.clear_memory(state, id + 1, ctx),
            Kind::Cooldown | Kind::Once | Kind::Limit | Kind::ResumeSequence => {}
            _ => self.clear_words(state, id),
        }
    }

    /// After a panic, any step at or below `id` may be running.
    pub(super) fn end_every_step(&self, state: &mut State<H>, id: u32, ctx: &mut C) {
        for child in self.program.children(id) {
            self.end_every_step(state, child, ctx);
        }
        let node = self.program.node(id);
        if node.is_guest {
            self.hook(state, id, Hook::Halt(None), ctx);
        } else if node.is_step() {
            self.end(state, id, ctx);
        }
    }

    /// Sends every `resume_sequence` at or below the idle node `id` back to its first child, since
    /// the steps that it would skip may be those that fill the variable.
    pub(crate) fn end_scope(&self, state: &mut State<H>, id: u32, ctx: &mut C) {
        let node = self.program.node(id);
        if node.is_guest {
            self.hook(state, id, Hook::EndScope, ctx);
        } else if node.positions != Positions::None {
            for child in self.program.children(id) {
                self.end_scope(state, child, ctx);
            }
            if node.kind == Kind::ResumeSequence {
                self.clear_words(state, id);
            }
        }
    }

    /// Makes the idle node `id`, and all below it, equal to new ones.
    pub(super) fn clear_memory(&self, state: &mut State<H>, id: u32, ctx: &mut C) {
        for child in self.program.children(id) {
            self.clear_memory(state, child, ctx);
        }
        self.clear_words(state, id);
        let node = self.program.node(id);
        if node.is_guest || node.kind == Kind::Custom {
            self.hook(state, id, Hook::Clear, ctx);
        }
    }

    pub(super) fn clear_words(&self, state: &mut State<H>, id: u32) {
        let node = self.program.node(id);
        state.words[node.words as usize..][..node.width() as usize].fill(0);
    }
}
