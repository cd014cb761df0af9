//! Ticking and halting a whole tree, whichever way it was made.

use core::mem;

use super::state::Place;
use super::step::Jump;
use super::{Engine, Lanes, Reporter, Request, State, Step, UserCode};
use crate::inspect::tracker::{EventSink, with_sink};
use crate::inspect::{Node, Observer};
use crate::machine::way::MakeWay;
use crate::schedule::Schedule;
use crate::{NextTick, Status};

/// One agent's tree, borrowed from a `DynTree` or a `Loaded`.
pub struct Agent<'a, C: ?Sized> {
    pub steps: &'a [Step],
    pub bytes: &'a mut [u8],
    pub user: &'a mut dyn UserCode<C>,
}

/// The root of a tree's shape, and where its events go.
pub type Observed<'o> = Option<(Node<'o>, EventSink<'o>)>;

fn reporter(observed: Observed<'_>) -> Option<Reporter<'_>> {
    observed.map(|(node, sink)| Reporter { sink, node })
}

impl<C: ?Sized> Agent<'_, C> {
    /// Calls `run` with an engine for this agent. A panic leaves the root at [`Place::PANICKED`],
    /// so that the next halt ends every node.
    #[inline]
    pub(super) fn run<R>(
        &mut self,
        reporter: Option<&Reporter<'_>>,
        schedule: Option<&Schedule>,
        outer: Option<&mut dyn MakeWay<C>>,
        ctx: &mut C,
        run: impl FnOnce(&mut Engine<'_, C>) -> R,
    ) -> R {
        struct Guard<'e, C: ?Sized>(Engine<'e, C>);

        impl<C: ?Sized> Drop for Guard<'_, C> {
            fn drop(&mut self) {
                self.0.state.set_place(0, Place::PANICKED);
            }
        }

        let state = State { steps: self.steps, bytes: &mut *self.bytes };
        let outer = outer.map(|outer| outer as _);
        let mut guard = Guard(Engine { state, user: self.user, ctx, outer, reporter, schedule });
        let returned = run(&mut guard.0);
        mem::forget(guard);
        returned
    }

    /// Calls `tick` with what it needs for `observer` to hear it.
    pub fn observe_tick<R>(
        self,
        root: Node<'_>,
        observer: &mut dyn Observer,
        tick: impl FnOnce(Self, Observed<'_>) -> R,
    ) -> R {
        if (State { steps: self.steps, bytes: &*self.bytes }).place(0) == Place::IDLE {
            observer.begin_run(root);
        }
        with_sink(observer, |sink| tick(self, Some((root, sink))))
    }

    pub fn tick_observed(mut self, observed: Observed<'_>, ctx: &mut C) -> Status {
        self.run(reporter(observed).as_ref(), None, None, ctx, |it| {
            it.tick_lane(0, Jump::BEGIN, false)
        })
    }

    pub fn tick_scheduled(mut self, observed: Observed<'_>, ctx: &mut C) -> (Status, NextTick) {
        Schedule::of_tick(&mut self, |agent, schedule| {
            let reporter = reporter(observed);
            agent.run(reporter.as_ref(), Some(schedule), None, ctx, |it| {
                it.tick_lane(0, Jump::BEGIN, false)
            })
        })
    }

    pub fn halt(self, observed: Observed<'_>, ctx: &mut C) {
        self.request(Request::Halt(reporter(observed).as_ref()), ctx);
    }

    pub fn tick_as_guest(mut self, mut outer: Lanes<'_, '_, C>, ctx: &mut C) -> Status {
        let (reporter, inside) = (outer.inside.guest_reporter(), &outer.inside);
        let (schedule, is_unasked) = (inside.schedule, inside.is_unasked);
        self.run(reporter.as_ref(), schedule, Some(&mut outer), ctx, |it| {
            it.tick_lane(0, Jump::BEGIN, is_unasked)
        })
    }

    /// Halts or resets the whole tree, or clears the positions of its `resume_` nodes.
    pub fn request(mut self, request: Request<'_>, ctx: &mut C) {
        let reporter = if let Request::Halt(reporter) = request { reporter } else { None };
        self.run(reporter, None, None, ctx, |engine| match request {
            Request::Halt(_) => engine.halt_root(),
            Request::Reset => {
                engine.halt_root();
                engine.forget(0);
            }
            Request::ForgetPositions => engine.forget_positions(0..engine.step(0).end),
            Request::Start(_)
            | Request::Tick
            | Request::TickTree(_)
            | Request::Compare
            | Request::Schedule(_) => {}
        });
    }
}

/// Implements the traits of a tree for a type with two methods: `plain_tick`, and `with_agent`,
/// which gives a closure the [`Agent`] and the root of its shape.
macro_rules! interpreted_tree {
    ($tree:ty, $($generics:tt)*) => {
        impl<C: ?Sized, $($generics)*> crate::Tree<C> for $tree {
            #[inline]
            fn tick(&mut self, ctx: &mut C) -> crate::Status {
                self.plain_tick(ctx)
            }

            fn halt(&mut self, ctx: &mut C) {
                self.with_agent(|agent, _| agent.halt(None, ctx));
            }

            fn reset(&mut self, ctx: &mut C) {
                self.with_agent(|agent, _| agent.request(crate::engine::Request::Reset, ctx));
            }

            fn __tick_scheduled(&mut self, ctx: &mut C) -> crate::schedule::ScheduledAnswer {
                crate::schedule::tick_scheduled(self, ctx)
            }
        }

        impl<C: ?Sized, $($generics)*> crate::inspect::Observe<C> for $tree {
            fn tick_observed(
                &mut self,
                ctx: &mut C,
                observer: &mut dyn crate::inspect::Observer,
            ) -> crate::Status {
                self.with_agent(|agent, root| {
                    agent.observe_tick(root, observer, |it, observed| it.tick_observed(observed, ctx))
                })
            }

            fn tick_scheduled_observed(
                &mut self,
                ctx: &mut C,
                observer: &mut dyn crate::inspect::Observer,
            ) -> (crate::Status, crate::NextTick) {
                self.with_agent(|agent, root| {
                    agent.observe_tick(root, observer, |it, observed| it.tick_scheduled(observed, ctx))
                })
            }

            fn halt_observed(&mut self, ctx: &mut C, observer: &mut dyn crate::inspect::Observer) {
                crate::inspect::tracker::with_sink(observer, |sink| {
                    self.with_agent(|agent, root| agent.halt(Some((root, sink)), ctx));
                });
            }
        }

        impl<C: ?Sized, $($generics)*> crate::TickScheduled<C> for $tree {
            fn tick_scheduled(&mut self, ctx: &mut C) -> (crate::Status, crate::NextTick) {
                self.with_agent(|agent, _| agent.tick_scheduled(None, ctx))
            }
        }
    };
}
pub(crate) use interpreted_tree;
