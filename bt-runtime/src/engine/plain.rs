//! The usual tick, which nobody observes and which starts and halts nothing.
//!
//! It follows the jumps of the root's lane with so little at hand that all of it stays in
//! registers. At the first node that needs more, it hands over to [`Engine::go_on`].

use bt_kinds::{Behavior, Resumes};

use super::lane::outermost_asker;
use super::state::{Field, Place};
use super::step::{Jump, Next};
use super::{Agent, NONE, Request, State, Step, UserCode};
use crate::Status::{self, Failure, Running, Success};

const ROOT: Field<4> = Field(0);

#[inline]
pub fn tick<C: ?Sized>(
    user: &mut impl UserCode<C>,
    steps: &[Step],
    bytes: &mut [u8],
    ctx: &mut C,
) -> Status {
    let mut state = State { steps, bytes };
    let Place(mut old) = state.place_in(ROOT);
    let mut at = match steps.get(old as usize) {
        Some(running) => running.resume,
        None if old == Place::IDLE.0 => state.step(0).entry,
        None => NONE,
    };
    let next = loop {
        let Some(step) = steps.get(at as usize) else {
            match Jump(at).next() {
                _ if at == NONE => break None,
                Next::Answer(0, status) => return status,
                next @ (Next::Answer(..) | Next::Enter(_)) => break Some(next),
            }
        };
        let Some(status) = user.poll(step.function, at, ctx) else {
            if at == old && step.behavior == Behavior::Task {
                match user.request(at, Request::Tick, ctx) {
                    Running => return Running,
                    status @ (Success | Failure) => break Some(Next::Answer(at, status)),
                }
            }
            at = match step.behavior {
                _ if at < old && old < step.end => match outermost_asker(steps, at, old, false) {
                    asker if asker == at => break Some(Next::Enter(at)),
                    inner => state.step(inner).entry,
                },
                behavior if has_memory(behavior) => state.step(at + 1).entry,
                _ => break Some(Next::Enter(at)),
            };
            continue;
        };
        let next = match status {
            Success => step.on_success.0,
            Failure => step.on_failure.0,
            Running if at == old => return Running,
            Running => NONE,
        };
        if next >= old {
            // The tick passes the running node, ends, or comes to a node with work to do.
            if next > old {
                if !(step.is_plain && state.step(old).is_plain) {
                    break Some(Next::Answer(at, status));
                }
                old = Place::IDLE.0;
                state.set_place_in(ROOT, Place::IDLE);
            }
            if status == Running {
                state.set_place_in(ROOT, Place(at));
                return Running;
            }
        }
        at = next;
    };
    hand_over(user, state.steps, state.bytes, next, ctx)
}

#[inline]
fn has_memory(behavior: Behavior) -> bool {
    matches!(behavior, Behavior::Chain { resumes: Resumes::AtRunning, .. })
}

/// Without a `next`, the tick has not begun.
#[inline(never)]
fn hand_over<C: ?Sized>(
    user: &mut dyn UserCode<C>,
    steps: &[Step],
    bytes: &mut [u8],
    next: Option<Next>,
    ctx: &mut C,
) -> Status {
    Agent { steps, bytes, user }.run(None, None, &mut (), ctx, |engine| match next {
        Some(next) => engine.go_on(next),
        None => engine.tick_root(false),
    })
}
