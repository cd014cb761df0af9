//! A breadth-first search of the states between ticks.
//!
//! A test is a function that we cannot look into, so we note what it asks. Ticks that agree in all
//! that it has asked are tried once, and a new question starts the search again. If the last search
//! meets none, the test could not have told any tick from the one that stood for it.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::cell::RefCell;

use super::host::Setup;
use super::log::tick_again;
use super::model::Model;
use super::paths::{BYTES_PER_KEY, Budget, Paths, Stop, next_tick};
use super::results::Cause;
use super::tick::Question;
use super::{Counterexample, Map, Tick};
use crate::engine::{Place, State};

pub const DEFAULT_LIMIT: usize = 100_000;
const STEPS_PER_STATE: usize = 200;
const BYTES_PER_STATE: usize = 1_000;

/// Takes the number of the test's own state and a tick. Gives that of its next state, or `None` if
/// the tick is bad.
pub type Judge<'j> = &'j mut dyn FnMut(usize, &Tick) -> Option<usize>;

pub enum Goal<'j> {
    Never(Judge<'j>),
    Unreachable,
    MostCalls,
}

pub struct Findings {
    pub states: usize,
    pub entered: Vec<bool>,
    pub most_calls: u32,
    pub questions: Vec<Question>,
}

/// How a state was first reached.
struct Reached {
    before: usize,
    choices: Box<[u32]>,
    /// The root's place, which its key may lack.
    place: Place,
    own_state: usize,
}

pub struct Search<'s> {
    pub model: &'s Arc<Model>,
    pub setup: &'s Setup,
    pub limit: usize,
}

impl Search<'_> {
    pub fn run(&self, mut goal: Goal<'_>) -> Result<Findings, Cause> {
        let states = self.limit.max(DEFAULT_LIMIT);
        let bytes = states.saturating_mul(BYTES_PER_STATE);
        let mut steps = states.saturating_mul(STEPS_PER_STATE);
        let mut questions = Vec::new();
        loop {
            let (known, counts_calls) = (questions.clone(), matches!(goal, Goal::MostCalls));
            let budget = Budget { steps, bytes };
            let paths = Paths::new((self.model, self.setup), &known, counts_calls, budget);
            let paths = RefCell::new(paths);
            let states = self.search(&paths, &mut goal, &mut questions)?;
            let Paths { entered, most_calls, budget, .. } = paths.into_inner();
            if let Some(states) = states {
                return Ok(Findings { states, entered, most_calls, questions });
            }
            steps = budget.steps;
        }
    }

    /// Gives the number of states, or `None` if it has added to the questions.
    fn search(
        &self,
        paths: &RefCell<Paths<'_>>,
        goal: &mut Goal<'_>,
        questions: &mut Vec<Question>,
    ) -> Result<Option<usize>, Cause> {
        let mut bytes = self.model.idle_state();
        let mut states = Map::default();
        self.setup.controls.reset();
        let idle = Reached { before: 0, choices: Box::default(), place: Place::IDLE, own_state: 0 };
        states.insert(self.key(&mut bytes, 0, questions), idle);
        let mut index = 0;
        while let Some((key, reached)) = states.get_index(index) {
            let (mut start, own_state) = (key.to_vec(), reached.own_state);
            State { steps: &self.model.steps, bytes: &mut *start }.set_place(0, reached.place);
            paths.borrow_mut().begin(own_state);
            while let Some(choices) = next_tick(paths, &start, &mut bytes)
                .map_err(|stop| self.stopped(&stop, states.len()))?
            {
                let mut next_state = Some(0);
                if let Goal::Never(judge) = goal {
                    self.setup.restore(self.model, &start, &mut bytes);
                    let mut tick = tick_again(self.model, self.setup, &mut bytes, &choices);
                    tick.asked = Some(RefCell::default());
                    next_state = judge(own_state, &tick);
                    // Making the tick again took time, and so does each question's look at it.
                    let steps = tick.heard.len() * (8 + questions.len()) / 64;
                    let budget = &mut paths.borrow_mut().budget;
                    budget.steps = budget.steps.saturating_sub(steps);
                    if learn(questions, tick)? && next_state.is_some() {
                        return Ok(None);
                    }
                }
                let Some(own_state) = next_state else {
                    return Err(self.counterexample(&states, index, &choices, questions));
                };
                let place = self.model.state(&bytes).place(0);
                let key = self.key(&mut bytes, own_state, questions);
                if !states.contains_key(&key) {
                    let size = key.len() + 4 * choices.len() + 2 * BYTES_PER_KEY;
                    let budget = &mut paths.borrow_mut().budget;
                    budget.bytes = budget.bytes.saturating_sub(size);
                    let choices = choices.into();
                    states.insert(key, Reached { before: index, choices, place, own_state });
                }
                if states.len() > self.limit {
                    return Err(gave_up(&format!("at its limit of {} states", self.limit)));
                }
            }
            if matches!(goal, Goal::Unreachable) && !paths.borrow().entered.contains(&false) {
                break;
            }
            index += 1;
        }
        Ok(Some(states.len()))
    }

    /// What tells a state from others: the tree's bytes, its controls and the test's own state.
    fn key(&self, bytes: &mut [u8], own_state: usize, questions: &[Question]) -> Box<[u8]> {
        let (model, place) = (self.model, self.model.state(bytes).place(0).0);
        // Without this, a long reactive tree would be ticked through once for each of its leaves.
        if model.is_ticked_as_if_idle(place)
            && !questions.iter().any(|it| it.is_about_start_of(model, place))
        {
            State { steps: &model.steps, bytes: &mut *bytes }.set_place(0, Place::IDLE);
        }
        let mut key = bytes[..model.bytes].to_vec();
        self.setup.controls.write(&mut key);
        key.extend(own_state.to_le_bytes());
        key.into()
    }

    fn counterexample(
        &self,
        states: &Map<Box<[u8]>, Reached>,
        mut last: usize,
        choices: &[u32],
        questions: &[Question],
    ) -> Cause {
        let mut run = Vec::from([choices]);
        while last != 0 {
            run.push(&states[last].choices);
            last = states[last].before;
        }
        let mut bytes = self.model.idle_state();
        self.setup.controls.reset();
        let ticks =
            run.iter().rev().map(|it| tick_again(self.model, self.setup, &mut bytes, it).heard);
        let asked_about = questions.iter().flat_map(|it| it.steps(self.model)).copied().collect();
        let model = Arc::clone(self.model);
        Cause::Found(Counterexample { model, ticks: ticks.collect(), asked_about })
    }

    fn stopped(&self, stop: &Stop, states: usize) -> Cause {
        match *stop {
            Stop::OverBudget => gave_up(&format!(
                "in state {states}, having used the time or the memory that {} states may take",
                self.limit.max(DEFAULT_LIMIT)
            )),
            Stop::Unbounded(id) => Cause::Other(format!(
                "`{}` may tick its children any number of times: supply it with `Runs::control`",
                self.model.node(id)
            )),
        }
    }
}

fn gave_up(when: &str) -> Cause {
    Cause::Other(format!(
        "the search gave up {when}, and proves nothing: assume more, test a branch alone, or raise \
         `Runs::max_states`"
    ))
}

/// Adds what the tick was asked to the questions, and says whether any was new.
fn learn(questions: &mut Vec<Question>, tick: Tick) -> Result<bool, Cause> {
    let known = questions.len();
    let asked: Vec<Result<_, String>> = tick.asked.unwrap_or_default().into_inner();
    for question in asked {
        let question = question.map_err(Cause::Other)?;
        if !questions.contains(&question) {
            questions.push(question);
        }
    }
    Ok(questions.len() > known)
}
