//! The usual tick, which nobody observes and which starts and halts nothing.
//!
//! It follows the jumps of the root's lane with so little at hand that all of it stays in
//! registers, and is compiled for each [`UserCode`] with the leaves inlined. At the first node that
//! needs more, it hands over to the full interpreter, which is compiled once for each context.

use core::hint::black_box;

use bt_kinds::{Behavior, Resumes};

use super::lane::outermost_asker;
use super::state::{Field, Place};
use super::step::{Cover, Jump};
use super::{Agent, Engine, State, Step, UserCode};
use crate::Status::{self, Failure, Running, Success};

const ROOT: Field<4> = Field(0);
const IDLE: usize = Place::IDLE.0 as usize;

/// Where a plain tick has stopped.
#[derive(Clone, Copy)]
pub struct Stop(Jump);

/// `poll` is [`UserCode::poll`], to be inlined. `is_basic` is that of the root, and should be a
/// constant: the loop is shorter for such a tree.
#[allow(clippy::inline_always)]
#[inline(always)]
pub fn tick<C: ?Sized, U: UserCode<C>>(
    (steps, is_basic): (&[Step], bool),
    bytes: &mut [u8],
    user: &mut U,
    ctx: &mut C,
    poll: impl Fn(&mut U, u32, u32, bool, &mut C) -> Option<Status>,
) -> Stop {
    // Otherwise the optimizer loads what any leaf may read before the loop begins.
    let ctx = black_box(ctx);
    let state = State { steps, bytes };
    let mut engine = Engine { state, user, ctx, outer: None, reporter: None, schedule: None };
    let mut old = engine.state.place_in(ROOT).0 as usize;
    // With the steps up to the place, one test finds the jumps that pass it and those that answer.
    let (mut ahead, Jump(first)) = match (steps.get(..=old), steps.first()) {
        (Some(ahead @ [.., running]), _) => (ahead, running.resume),
        (_, Some(root)) if old == IDLE => (steps, Jump(root.entry)),
        _ => return Stop(Jump::BEGIN),
    };
    let (mut at, mut has_reached_place) = (first as usize, false);
    #[allow(clippy::cast_possible_truncation)]
    // They are `usize` only to index without a conversion.
    loop {
        while let Some(step) = ahead.get(at) {
            let (id, runs) = (at as u32, at == old);
            has_reached_place = runs && !is_basic;
            let next = match poll(engine.user, step.function, id, runs, engine.ctx) {
                Some(Success) => step.jumps[Success as usize],
                Some(Failure) => step.jumps[Failure as usize],
                Some(Running) if runs => return Stop(Jump::REST),
                Some(Running) if steps.get(old).is_none_or(|old| old.is_plain) => {
                    engine.state.set_place_in(ROOT, Place(id));
                    return Stop(Jump::REST);
                }
                Some(Running) => return Stop(Jump::answer(id, Running)),
                None if old < step.end as usize => {
                    let mut inner = outermost_asker(steps, id, old as u32, false);
                    if inner == id && !is_basic {
                        inner = match engine.ask(id, step, old as u32) {
                            Ok(child) => child,
                            Err(next) => return Stop(next),
                        };
                    }
                    engine.enter::<false>(inner)
                }
                None if has_memory(step) => engine.enter::<false>(id + 1),
                None => return Stop(Jump(id)),
            };
            at = next.0 as usize;
        }
        let next = Jump(at as u32);
        match steps.get(old) {
            None if next.is_answer_of(0) => return Stop(Jump::done(next.status())),
            Some(passed) if passed.is_plain && (at < steps.len() || next.is_answer_of(0)) => {}
            // It has finished. Below an `uninterruptible` it stays, to show that it ran.
            Some(passed) if has_reached_place && passed.cover == Cover::None => {}
            _ => return Stop(next),
        }
        engine.state.set_place_in(ROOT, Place::IDLE);
        (ahead, old) = (steps, IDLE);
    }
}

#[inline]
fn has_memory(step: &Step) -> bool {
    matches!(step.behavior, Behavior::Chain { resumes: Resumes::AtRunning, .. })
}

impl<C: ?Sized, U: UserCode<C>> Engine<'_, C, U> {
    /// Asks the timer or the choice of a node at or above the place `old`, and gives the child on
    /// the way there. If the tick does not go that way, where it goes instead.
    #[allow(clippy::inline_always)]
    #[inline(always)]
    fn ask(&mut self, id: u32, step: &Step, old: u32) -> Result<u32, Jump> {
        if let Behavior::Choice { by, .. } = step.behavior {
            return match self.choose(id, by, old) {
                Some(child) if (child..self.step(child).end).contains(&old) => Ok(child),
                Some(child) => Err(Jump::switch_to(child)),
                None => Err(step.jumps[Failure as usize]),
            };
        }
        let is_wait = step.behavior == Behavior::Wait;
        if !is_wait && step.behavior != Behavior::Timeout {
            return Err(Jump(id));
        }
        let now = self.user.now(self.ctx);
        if !self.has_run_out(id, step, now, true) {
            return if is_wait { Err(Jump::REST) } else { Ok(id + 1) };
        }
        self.stop_timer(step);
        Err(step.jumps[if is_wait { Success } else { Failure } as usize])
    }
}

impl Stop {
    /// The answer of the tree, for which `finish` is called if the tick is not over.
    #[inline]
    pub fn or_else(self, finish: impl FnOnce(Self) -> Status) -> Status {
        match self.0 {
            Jump::REST => Running,
            Jump::SUCCEEDED => Success,
            Jump::FAILED => Failure,
            _ => finish(self),
        }
    }

    #[inline]
    pub fn finish<C: ?Sized>(self, mut agent: Agent<'_, C>, ctx: &mut C) -> Status {
        agent.run(None, None, None, ctx, |engine| {
            let at = self.0.switched_to().map_or(self.0, |child| engine.switch_to(child));
            engine.tick_lane(0, at, false)
        })
    }
}

impl<C: ?Sized> Engine<'_, C> {
    #[inline(never)]
    fn switch_to(&mut self, child: u32) -> Jump {
        self.halt_lane_for(child, child);
        // The choice is left as the place, so that an `uninterruptible` above it sees that it ran.
        self.state.set_place(child, Place(self.step(child).parent));
        self.enter::<false>(child)
    }
}
