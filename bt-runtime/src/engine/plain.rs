//! The *plain* tick: the usual one, which nobody observes and which starts and halts nothing.
//!
//! It follows the jumps of the root's lane with so few locals that all stay in registers, and is
//! compiled for each [`UserCode`] with the leaves inlined. At the first node that needs more, it
//! hands over to `lane.rs`, which is compiled once for each context.
#![allow(clippy::inline_always)]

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

/// Hides a reference from the optimizer, which would otherwise load all that any leaf may read
/// before the loop begins.
#[inline(always)]
pub fn hidden<T: ?Sized>(reference: &mut T) -> &mut T {
    core::hint::black_box(reference)
}

/// Ticks `cond` and `act` leaves, and the running leaf. With `has_questions` it also checks the
/// timers and choices at or above that leaf. That should be a constant, since the loop is much
/// shorter without.
///
/// If the leaves are inlined, pass `ctx` through [`hidden`] first.
#[inline(always)]
pub fn tick<C: ?Sized>(
    (steps, has_questions): (&[Step], bool),
    bytes: &mut [u8],
    user: &mut impl UserCode<C>,
    ctx: &mut C,
) -> Stop {
    let state = State { steps, bytes };
    let mut engine = Engine { state, user, ctx, outer: None, reporter: None, schedule: None };
    let mut old = engine.state.place_in(ROOT).0 as usize;
    // `ahead` ends at the place, so its bounds check catches both a jump past it and an answer.
    let (mut ahead, Jump(first)) = match (steps.get(..=old), steps.first()) {
        (Some(ahead @ [.., running]), _) => (ahead, running.resume),
        (_, Some(root)) if old == IDLE => (steps, Jump(root.entry)),
        _ => return Stop(Jump::BEGIN),
    };
    let mut at = first as usize;
    #[allow(clippy::cast_possible_truncation)] // They are `usize` to index without a conversion.
    loop {
        while let Some(step) = ahead.get(at) {
            let id = at as u32;
            let next = match engine.user.poll(step.function, id, engine.ctx) {
                Some(Success) => step.jumps[Success as usize].0,
                Some(Failure) => step.jumps[Failure as usize].0,
                Some(Running) if at == old => return Stop(Jump::REST),
                Some(Running) if steps.get(old).is_none_or(|old| old.needs_no_halt) => {
                    engine.state.set_place_in(ROOT, Place(id));
                    return Stop(Jump::REST);
                }
                Some(Running) => return Stop(Jump::answer(id, Running)),
                None if at == old && !(has_questions && step.behavior == Behavior::Wait) => {
                    let answer = engine.user.tick(step.function, id, engine.ctx);
                    return Stop(answer.map_or(Jump(id), |it| engine.after_place(step, it)));
                }
                None if old < step.end as usize => {
                    match outermost_asker(steps, id, old as u32, false) {
                        asker if asker != id => engine.step(asker).entry,
                        _ if !has_questions => return Stop(Jump(id)),
                        _ => match engine.ask(id, step, old as u32) {
                            Ok(child) => engine.step(child).entry,
                            Err(next) => return Stop(next),
                        },
                    }
                }
                None if begins_at_running_child(step) => engine.step(id + 1).entry,
                None => return Stop(Jump(id)),
            };
            at = next as usize;
        }
        let next = Jump(at as u32);
        match steps.get(old) {
            None if next.is_answer_of(0) => return Stop(Jump::done(next.status())),
            Some(passed) if passed.needs_no_halt && (at < steps.len() || next.is_answer_of(0)) => {}
            _ => return Stop(next),
        }
        // The tick has passed a running `act`, which needs no halt.
        engine.state.set_place_in(ROOT, Place::IDLE);
        (ahead, old) = (steps, IDLE);
    }
}

#[inline]
fn begins_at_running_child(step: &Step) -> bool {
    matches!(step.behavior, Behavior::Chain { resumes: Resumes::AtRunning, .. })
}

impl<C: ?Sized, U: UserCode<C>> Engine<'_, C, U> {
    /// Checks the timer or the choice of a node at or above the place `old`. Gives the child that
    /// leads to that place, or else the jump that the tick takes instead.
    #[inline(always)]
    fn ask(&mut self, id: u32, step: &Step, old: u32) -> Result<u32, Jump> {
        if let Behavior::Choice { by, .. } = step.behavior {
            return match self.choose(id, by, old) {
                Some(child) if (child..self.step(child).end).contains(&old) => Ok(child),
                Some(child) => Err(Jump::switch_to(child)),
                None => Err(step.jumps[Failure as usize]),
            };
        }
        if let Behavior::Variable(_) = step.behavior {
            return Err(Jump(id));
        }
        let (is_wait, now) = (step.behavior == Behavior::Wait, self.user.now(self.ctx));
        if !self.has_run_out(id, step, now, true) {
            return if is_wait { Err(Jump::REST) } else { Ok(id + 1) };
        }
        self.stop_timer(step);
        Err(step.jumps[if is_wait { Success } else { Failure } as usize])
    }

    /// Where the answer of the root lane's place leads.
    #[inline(always)]
    fn after_place(&mut self, place: &Step, answer: Status) -> Jump {
        if answer == Running {
            return Jump::REST;
        }
        // Below an `uninterruptible` the finished node stays the place, so that `lane.rs` sees that
        // it was protected. Halting it again does nothing.
        if place.cover == Cover::None {
            self.state.set_place_in(ROOT, Place::IDLE);
        }
        place.jumps[answer as usize]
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

    /// Runs the rest of the tick in `lane.rs`.
    #[inline]
    pub fn finish<C: ?Sized>(self, mut agent: Agent<'_, C>, ctx: &mut C) -> Status {
        agent.run(None, None, None, ctx, |engine| {
            let at = self.0.switched_to().map_or(self.0, |child| engine.switch_to(child));
            engine.tick_lane(0, at, false)
        })
    }
}

impl<C: ?Sized> Engine<'_, C> {
    /// Halts the running branch of a choice that has picked `child` instead, and enters `child`.
    #[inline(never)]
    fn switch_to(&mut self, child: u32) -> Jump {
        self.halt_lane_for(child, child);
        // The choice is left as the place, so that an `uninterruptible` above it sees that it ran.
        self.state.set_place(child, Place(self.step(child).parent));
        self.enter::<false>(child)
    }
}
