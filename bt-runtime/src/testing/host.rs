//! Stands in for the user's code: it lists what that could do, and lets a [`Driver`] choose.

use alloc::vec::Vec;
use core::cell::RefCell;
use core::fmt::Debug;
use core::time::Duration;

use bt_kinds::{Behavior, Chooser};

use super::controls::Controls;
use super::model::Model;
use crate::Children;
use crate::Status::{self, Failure, Running, Success};
use crate::engine::tester::{Pause, Tester};
use crate::engine::{Agent, Guest, Inside, Lanes, Number, Request, UserCode};
use crate::inspect::tracker::{Event, EventSink};
use crate::inspect::{Node, Reading};

/// One thing that the user's code, the clock or chance may do at a node.
#[derive(Clone, Copy, PartialEq)]
pub enum Outcome {
    Answer(Status),
    /// The index of the child that is picked.
    Child(Option<u32>),
    RunsOut(bool),
    /// A count or a threshold.
    Whole(u32),
    /// The moves of a control that nobody has supplied.
    Tick(usize),
    Halt(usize),
    Reset(usize),
    MakeWay,
    /// Whether the program halts the tree before a tick.
    HaltsTree(bool),
}

/// What has happened at a step.
#[derive(Clone, Copy)]
pub enum Heard {
    Start,
    Enter,
    Result(Status),
    Halt,
    Count(u64),
    Score(f32),
    Weight(u16),
    Chose(Outcome),
}

#[allow(unused_variables)]
pub trait Driver {
    /// The index of one of at least two outcomes.
    fn choose(&mut self, id: u32, outcomes: &[Outcome]) -> usize;

    fn hear(&mut self, id: u32, heard: Heard);

    /// The time, unless timers are among the things to choose.
    fn now(&self) -> Option<u64> {
        None
    }

    /// A count or a duration that is not fixed, unless it is among the things to choose.
    fn number(&self, id: u32) -> Option<Number> {
        None
    }

    /// As in [`Tester`].
    fn pause_before(&mut self, pause: &Pause, bytes: &[u8]) -> Option<Status> {
        None
    }

    fn pause_between(&mut self, locals: [u64; 2], bytes: &[u8]) -> Option<Status> {
        None
    }
}

/// What a test has said of a tree.
pub struct Setup {
    /// What each step may answer.
    pub answers: Vec<Vec<Outcome>>,
    pub controls: Controls,
    pub tries_halts: bool,
}

impl Setup {
    pub fn new(model: &Model) -> Self {
        let answers = (model.nodes.iter())
            .map(|node| node.answers.iter().copied().map(Outcome::Answer).collect());
        Self { answers: answers.collect(), controls: Controls::default(), tries_halts: false }
    }

    /// Sets the tree's bytes and the controls to those with which `key` begins, and gives its rest.
    pub fn restore<'k>(&self, model: &Model, key: &'k [u8], bytes: &mut [u8]) -> &'k [u8] {
        let (state, rest) = key.split_at(model.bytes);
        bytes[..state.len()].copy_from_slice(state);
        bytes[state.len()..].fill(0);
        self.controls.read(rest)
    }
}

#[derive(Clone, Copy)]
pub struct Host<'h> {
    pub model: &'h Model,
    pub setup: &'h Setup,
    pub driver: &'h RefCell<dyn Driver + 'h>,
}

impl Host<'_> {
    /// Makes a tick, or the rest of one.
    pub fn tick(self, bytes: &mut [u8], from: Option<Pause>) -> Status {
        if let Some(pause) = from {
            return self.with_agent(bytes, |agent, observed| agent.resume(pause, observed));
        }
        let halts = [false, true].map(Outcome::HaltsTree);
        if self.setup.tries_halts && self.choose(0, &halts) == halts[1] {
            self.halt(bytes);
        }
        self.with_agent(bytes, |agent, observed| agent.tick_observed(Some(observed), &mut ()))
    }

    pub fn halt(self, bytes: &mut [u8]) {
        self.with_agent(bytes, |agent, observed| agent.halt(Some(observed), &mut ()));
    }

    fn with_agent<R>(
        self,
        bytes: &mut [u8],
        run: impl FnOnce(Agent<'_, ()>, (Node<'_>, EventSink<'_>)) -> R,
    ) -> R {
        let agent = Agent { steps: &self.model.steps, bytes, user: &mut { self } };
        // Only the numbers of these nodes mean anything: they are those of steps.
        run(agent, (self.model.node(0), &|node, event| self.report(node.id(), event)))
    }

    fn report(self, id: u32, event: Event<'_>) {
        let heard = match event {
            Event::Enter => Heard::Enter,
            Event::Result(status) => Heard::Result(status),
            Event::Halt => Heard::Halt,
            Event::Reading(Reading::Count(count)) if !self.model.has_open_counter(id) => {
                Heard::Count(count)
            }
            Event::Reading(Reading::Score(score)) if !score.is_nan() => Heard::Score(score),
            Event::Reading(Reading::Weight(weight)) if weight > 0 => Heard::Weight(weight),
            // The rest are made up.
            Event::Reading(_) => return,
        };
        self.driver.borrow_mut().hear(id, heard);
    }

    fn choose(self, id: u32, outcomes: &[Outcome]) -> Outcome {
        let mut driver = self.driver.borrow_mut();
        let outcome = outcomes[if outcomes.len() > 1 { driver.choose(id, outcomes) } else { 0 }];
        driver.hear(id, Heard::Chose(outcome));
        outcome
    }

    fn answer(self, id: u32) -> Status {
        let outcome = self.choose(id, &self.setup.answers[id as usize]);
        if let Outcome::Answer(answer) = outcome { answer } else { Failure }
    }

    fn child(self, id: u32, children: impl Iterator<Item = Option<u32>>) -> Option<u32> {
        let outcome = self.choose(id, &children.map(Outcome::Child).collect::<Vec<_>>());
        if let Outcome::Child(child) = outcome { child } else { None }
    }

    fn whole(self, id: u32, wholes: impl Iterator<Item = u32>) -> u32 {
        let outcome = self.choose(id, &wholes.map(Outcome::Whole).collect::<Vec<_>>());
        if let Outcome::Whole(whole) = outcome { whole } else { 0 }
    }

    /// A value for an operand that is not fixed.
    fn open_operand(self, id: u32) -> Number {
        let behavior = self.model.behavior(id);
        let children = (0..).zip(self.model.children(id)).map(|(index, _)| index);
        Number::Whole(if let Behavior::Choice { by: Chooser::Case, .. } = behavior {
            let none = self.model.nodes[id as usize].may_match_nothing.then_some(None);
            self.child(id, children.map(Some).chain(none)).unwrap_or(u32::MAX)
        } else if let Some(number) = self.driver.borrow().number(id) {
            return number;
        } else if behavior == Behavior::Parallel {
            self.whole(id, children.map(|index| index + 1))
        } else if self.model.has_open_counter(id) {
            // A count is only ever compared with the counter.
            self.whole(id, [u32::MAX, 0].into_iter())
        } else {
            // It reads as a weight of 0, a score of NaN or no time, and `Tester` decides.
            0
        })
    }

    /// Does what any control could.
    fn control_freely(self, id: u32, lanes: &mut Lanes<'_, '_, ()>) -> Status {
        let moves = (0..lanes.count())
            .flat_map(|index| [Outcome::Tick(index), Outcome::Halt(index), Outcome::Reset(index)]);
        let answers = [Running, Success, Failure].map(Outcome::Answer);
        let outcomes: Vec<_> = answers.into_iter().chain(moves).chain([Outcome::MakeWay]).collect();
        loop {
            if let Some(answer) = lanes.pause() {
                return answer;
            }
            match self.choose(id, &outcomes) {
                Outcome::Answer(answer) => return answer,
                Outcome::Tick(index) => _ = lanes.tick(index, &mut ()),
                Outcome::Halt(index) => lanes.halt(index, &mut ()),
                Outcome::Reset(index) => lanes.reset(index, &mut ()),
                Outcome::MakeWay => lanes.make_way(&mut ()),
                Outcome::Child(_)
                | Outcome::RunsOut(_)
                | Outcome::Whole(_)
                | Outcome::HaltsTree(_) => {}
            }
        }
    }
}

impl UserCode<()> for Host<'_> {
    fn poll(&mut self, _: u32, id: u32, (): &mut ()) -> Option<Status> {
        if self.model.behavior(id) == Behavior::Cond && id != 0 {
            // That of an `if_else` is asked without a pause.
            self.driver.borrow_mut().hear(id, Heard::Start);
        }
        Some(self.answer(id))
    }

    fn tick(&mut self, _: u32, id: u32, (): &mut ()) -> Option<Status> {
        Some(self.answer(id))
    }

    fn read(&mut self, operand: u32, (): &()) -> Number {
        let (fixed, id) = self.model.operands[operand as usize];
        fixed.unwrap_or_else(|| self.open_operand(id))
    }

    fn request(&mut self, id: u32, request: Request<'_>, (): &mut ()) -> Status {
        match (request, self.setup.controls.get(id)) {
            (Request::Compare, _) => return self.answer(id),
            (Request::Halt(_), Some(control)) => control.halt(),
            (Request::Reset, Some(control)) => control.value.set(0),
            _ => {}
        }
        Success
    }

    fn fill(&mut self, id: u32, _: usize, (): &mut ()) -> bool {
        self.model.nodes[id as usize].answers == [Success] || self.answer(id) == Success
    }

    fn tick_inside(&mut self, id: u32, inside: Inside<'_, ()>, (): &mut ()) -> Status {
        let host = *self;
        let lanes = &mut inside.lanes(self);
        match host.setup.controls.get(id) {
            Some(control) => control.tick(lanes),
            None => host.control_freely(id, lanes),
        }
    }

    fn guest(&self, _: u32) -> Option<&dyn Guest> {
        None
    }

    fn shown(&self, _: u32) -> Option<&dyn Debug> {
        None
    }

    fn now(&mut self, (): &()) -> u64 {
        self.driver.borrow().now().unwrap_or(0)
    }

    fn draw(&mut self, (): &mut ()) -> u32 {
        0
    }

    fn tester(&self) -> Option<&dyn Tester> {
        Some(self)
    }
}

impl Tester for Host<'_> {
    fn has_run_out(&self, id: u32, runs: bool) -> Option<bool> {
        if self.driver.borrow().now().is_some() {
            return None;
        }
        let mut ends = self.model.fixed(id).map(|end| end.map(Number::duration));
        let is_zero = ends.clone().all(|end| end == Some(Duration::ZERO));
        let may_be_zero = ends.next().flatten().is_none_or(|shortest| shortest.is_zero());
        let both = [false, true].map(Outcome::RunsOut);
        let outcomes = &both[usize::from(is_zero)..=usize::from(runs || may_be_zero)];
        Some(self.choose(id, outcomes) == both[1])
    }

    fn pick(&self, id: u32, tried: u64, picked: Option<u32>) -> Option<u32> {
        let is_weighted = self.model.is_weighted(id);
        let may_be_picked = |&(index, fixed): &(u32, Option<Number>)| {
            tried.checked_shr(index).is_none_or(|bits| bits & 1 == 0)
                && fixed.is_none_or(|it| picked == Some(index) || is_weighted && it.whole() > 0)
        };
        let children = (0..).zip(self.model.fixed(id)).filter(may_be_picked);
        let none = picked.is_none().then_some(None);
        self.child(id, children.map(|(index, _)| Some(index)).chain(none))
    }

    fn pause_before(&self, pause: &Pause, bytes: &[u8]) -> Option<Status> {
        let mut driver = self.driver.borrow_mut();
        let answer = driver.pause_before(pause, &bytes[..self.model.bytes]);
        if answer.is_none() && pause.starts(&self.model.steps) {
            driver.hear(pause.node, Heard::Start);
        }
        answer
    }

    fn pause_between(&self, locals: [u64; 2], bytes: &[u8]) -> Option<Status> {
        self.driver.borrow_mut().pause_between(locals, &bytes[..self.model.bytes])
    }
}
