//! The interpreter behind every tree that is not generated.
//!
//! A tree is a program of [`Step`]s, which its agents share. Each agent has a few bytes of
//! [`State`], and a [`UserCode`] for all that involves the user's types.
//!
//! A *lane* is a part of a tree in which one leaf runs at a time: the root begins one, and so does
//! each child of a `parallel`, `race`, `custom` or `utility_selector`. Its *place* is the node at
//! which it was left running, and a node runs if the place is at or below it.
//!
//! It shares no logic with generated code, on purpose: the tests check each against the other.
#![allow(missing_docs, clippy::must_use_candidate)]

mod agent;
mod borrowing;
mod change;
mod choices;
mod ending;
mod groups;
mod guest;
pub mod held;
mod lane;
mod layout;
mod nodes;
pub(crate) mod plain;
mod state;
mod step;
#[cfg(feature = "testing")]
pub(crate) mod tester;
mod timers;
mod user_code;

pub(crate) use agent::{Agent, interpreted_tree};
pub use borrowing::{Lent, lend, with_taken};
pub use groups::{Inside, Lanes};
pub use guest::{Guest, TakesArguments};
pub use layout::lay_out;
pub(crate) use state::{Place, State};
pub use step::{NONE, Step};
pub use user_code::{Reporter, Request, UserCode};

pub use crate::number::Number;

use self::step::Jump;
use crate::inspect::Reading;
use crate::inspect::tracker::Event;
use crate::machine::way::MakeWay;
use crate::schedule::Schedule;

/// All that one tick or halt works with.
struct Engine<'e, C: ?Sized, U: ?Sized = dyn UserCode<C> + 'e> {
    state: State<'e, &'e mut [u8]>,
    user: &'e mut U,
    ctx: &'e mut C,
    /// Halts what a task displaces in the outer tree, if this one is a guest.
    outer: Option<&'e mut dyn MakeWay<C>>,
    /// Where events go, if the tick is observed.
    reporter: Option<&'e Reporter<'e>>,
    schedule: Option<&'e Schedule>,
}

impl<'e, C: ?Sized, U: UserCode<C> + ?Sized> Engine<'e, C, U> {
    #[inline]
    fn step(&self, id: u32) -> &'e Step {
        &self.state.steps[id as usize]
    }

    /// The jump that enters a node. `EACH` means that the tick visits each node. Without it, the
    /// jump skips to the first node that has work on entry.
    #[inline]
    fn enter<const EACH: bool>(&self, id: u32) -> Jump {
        Jump(if EACH { id } else { self.step(id).entry })
    }

    /// The node's operand with this index.
    #[inline]
    fn read(&mut self, step: &Step, index: u32) -> Number {
        self.user.read(step.first_operand + index, self.ctx)
    }

    #[inline]
    fn report(&self, id: u32, event: Event<'_>) {
        if let Some(root) = self.reporter {
            root.report(self.step(id).number, event);
        }
    }

    /// Reports only in a tick that visits `EACH` node, since no other is observed.
    #[inline]
    fn report_if<const EACH: bool>(&self, id: u32, event: Event<'_>) {
        if EACH {
            self.report(id, event);
        }
    }

    #[inline]
    fn report_reading(&self, id: u32, reading: Reading<'_>) {
        self.report(id, Event::Reading(reading));
    }

    /// Tells a scheduled tick that the context may have changed, so that the next is due at once.
    #[inline]
    fn note_effect(&self) {
        if let Some(schedule) = self.schedule {
            schedule.note_effect();
        }
    }
}
