//! Every way that one tick can go.
//!
//! There are exponentially many, but two that come to the same node in the same state, with the
//! same answers to the test's questions so far, go on alike. So one of them is dropped there. In the
//! root's lane a tick is stopped at such a point and resumed for each next choice. Inside a group it
//! cannot be, so each choice there costs a new start from that group.
#![allow(clippy::cast_possible_truncation)] // The budget ends the search long before.

use alloc::boxed::Box;
use alloc::collections::{BinaryHeap, VecDeque};
use alloc::vec;
use alloc::vec::Vec;
use core::cell::RefCell;
use core::cmp::Reverse;
use core::mem;

use super::Map;
use super::host::{Driver, Heard, Host, Outcome, Setup};
use super::model::Model;
use super::tick::Question;
use crate::Status::{self, Failure, Running, Success};
use crate::engine::tester::Pause;

/// What a table and the allocator take for each key, besides its bytes.
pub const BYTES_PER_KEY: usize = 64;

/// The link before a tick's first choice.
const START: u32 = u32::MAX;

/// How much more a search may use.
#[derive(Clone, Copy)]
pub struct Budget {
    /// Nodes to enter.
    pub steps: usize,
    pub bytes: usize,
}

pub enum Stop {
    OverBudget,
    /// Calls were to be counted below this `custom` node, whose control is not known.
    Unbounded(u32),
}

/// Points that ticks have come to, each with the most leaf calls on the way there.
#[derive(Default)]
struct Seen {
    calls: Map<Box<[u8]>, u32>,
    bytes: usize,
}

impl Seen {
    /// The index of the key, unless it has been seen after as many calls.
    fn add(&mut self, key: &[u8], calls: u32) -> Option<usize> {
        if let Some((index, _, most)) = self.calls.get_full_mut(key) {
            return (calls > *most).then(|| *most = calls).map(|()| index);
        }
        self.bytes += key.len() + BYTES_PER_KEY;
        Some(self.calls.insert_full(key.into(), calls).0)
    }

    fn clear(&mut self) {
        if self.bytes > 0 {
            *self = Self::default();
        }
    }
}

/// A point in the root's lane from which to go on.
#[derive(Clone, Copy)]
struct Saved {
    pause: Pause,
    key: usize,
    link: u32,
    calls: u32,
}

/// A group that the tick is inside.
struct Frame {
    id: u32,
    /// Where its part of `Paths::outer` begins, and where the locals in that part do.
    start: usize,
    locals: usize,
}

#[allow(clippy::struct_excessive_bools)]
pub struct Paths<'p> {
    model: &'p Model,
    setup: &'p Setup,
    questions: &'p [Question],
    counts_calls: bool,
    pub budget: Budget,
    pub entered: Vec<bool>,
    pub most_calls: u32,
    seen: Seen,
    seen_in_group: Seen,

    /// The test's own state, by number.
    own_state: usize,
    /// Each choice, after the link of the one before it.
    links: Vec<(u32, u32)>,
    saved: Vec<Saved>,
    /// The earliest node comes first, so that all ways to a point are known before it is left.
    waiting: BinaryHeap<Reverse<(u32, usize)>>,
    /// The point at hand, unless that is the start of the tick.
    from: Option<Saved>,
    /// The links yet to be tried from it.
    untried: VecDeque<u32>,

    /// The choices to make again, with the next one last.
    forced: Vec<u32>,
    link: u32,
    calls: u32,
    answers: Vec<u8>,
    /// Since the point at hand, and since the last pause.
    has_chosen: bool,
    has_chosen_lately: bool,
    is_dropped: bool,
    stop: Option<Stop>,
    frames: Vec<Frame>,
    /// What the lanes and groups around the tick's place will go on with.
    outer: Vec<u8>,
    key: Vec<u8>,
}

impl<'p> Paths<'p> {
    pub fn new(
        (model, setup): (&'p Model, &'p Setup),
        questions: &'p [Question],
        counts_calls: bool,
        budget: Budget,
    ) -> Self {
        Self {
            model,
            setup,
            questions,
            counts_calls,
            budget,
            entered: vec![false; model.steps.len()],
            most_calls: 0,
            seen: Seen::default(),
            seen_in_group: Seen::default(),
            own_state: 0,
            links: Vec::new(),
            saved: Vec::new(),
            waiting: BinaryHeap::new(),
            from: None,
            untried: VecDeque::new(),
            forced: Vec::new(),
            link: START,
            calls: 0,
            answers: vec![0; questions.len()],
            has_chosen: false,
            has_chosen_lately: false,
            is_dropped: false,
            stop: None,
            frames: Vec::new(),
            outer: Vec::new(),
            key: Vec::new(),
        }
    }

    /// Begins with the ticks from a state, which [`next_tick`] then gives.
    pub fn begin(&mut self, own_state: usize) {
        // What earlier ticks have seen only saves time.
        if self.seen.bytes > self.budget.bytes / 4 {
            self.seen.clear();
        }
        (self.own_state, self.from) = (own_state, None);
        self.links.clear();
        self.saved.clear();
        self.seen_in_group.clear();
        self.untried.push_back(START);
    }

    /// The choices after the link `first`, up to `last`, from the last one back.
    fn choices(&self, first: u32, mut last: u32) -> impl Iterator<Item = u32> {
        core::iter::from_fn(move || {
            let (before, choice) = *self.links.get(last as usize).filter(|_| last != first)?;
            last = before;
            Some(choice)
        })
    }

    /// Starts a key with all that a tick carries along.
    fn write_key(&mut self, bytes: &[u8]) {
        self.key.clear();
        self.key.extend_from_slice(bytes);
        self.setup.controls.write(&mut self.key);
        self.key.extend_from_slice(&self.answers);
        self.key.extend_from_slice(&self.own_state.to_le_bytes());
    }

    /// Gets ready to follow `link` from the point at hand.
    fn restore(&mut self, start: &[u8], link: u32, bytes: &mut [u8]) {
        let from = self.from;
        let key = from.and_then(|it| self.seen.calls.get_index(it.key)).map_or(start, |it| it.0);
        let rest = self.setup.restore(self.model, key, bytes);
        match from {
            Some(_) => self.answers.copy_from_slice(&rest[..self.questions.len()]),
            None => self.answers.fill(0),
        }
        let mut forced = mem::take(&mut self.forced);
        forced.clear();
        forced.extend(self.choices(from.map_or(START, |it| it.link), link));
        (self.forced, self.link, self.calls) = (forced, link, from.map_or(0, |it| it.calls));
        (self.has_chosen, self.has_chosen_lately, self.is_dropped) = (false, false, false);
        self.frames.clear();
        self.outer.clear();
    }

    /// Takes up the next saved point that no way with more calls has reached since. Gives its link.
    fn go_to_next_saved(&mut self) -> Option<u32> {
        loop {
            let saved = self.saved[self.waiting.pop()?.0.1];
            if self.seen.calls[saved.key] == saved.calls {
                self.seen_in_group.clear();
                self.from = Some(saved);
                return Some(saved.link);
            }
        }
    }

    /// Takes a step from the budget, and gives the answer that ends a lane if the tick is dropped.
    fn spend(&mut self) -> Option<Status> {
        let used = self.seen.bytes + self.seen_in_group.bytes + self.links.len() * 24;
        if self.budget.steps == 0 || used > self.budget.bytes {
            self.stop.get_or_insert(Stop::OverBudget);
            self.is_dropped = true;
        }
        self.budget.steps = self.budget.steps.saturating_sub(1);
        // A supplied control may go round until a child gives some answer, so it gets each in turn.
        self.is_dropped.then(|| {
            self.calls = self.calls.wrapping_add(1);
            [Running, Failure, Success][self.calls as usize % 3]
        })
    }

    /// Drops the tick if another has come to this point in a group.
    fn merge_in_group(&mut self, bytes: &[u8]) -> Option<Status> {
        // What a supplied control holds in the middle of its tick is not in any key.
        let is_hidden = self.frames.iter().any(|it| self.setup.controls.get(it.id).is_some());
        if !self.forced.is_empty() || is_hidden {
            return None;
        }
        self.write_key(bytes);
        self.key.extend_from_slice(&self.outer);
        self.is_dropped = self.seen_in_group.add(&self.key, self.calls).is_none();
        self.is_dropped.then_some(Running)
    }
}

impl Driver for Paths<'_> {
    fn choose(&mut self, id: u32, outcomes: &[Outcome]) -> usize {
        if self.is_dropped {
            return 0;
        }
        if self.counts_calls && outcomes.contains(&Outcome::MakeWay) {
            (self.stop, self.is_dropped) = (Some(Stop::Unbounded(id)), true);
        }
        (self.has_chosen, self.has_chosen_lately) = (true, true);
        if let Some(choice) = self.forced.pop() {
            return choice as usize;
        }
        let (before, first) = (self.link, self.links.len() as u32);
        self.links.extend((0..outcomes.len() as u32).map(|choice| (before, choice)));
        self.untried.extend(first + 1..self.links.len() as u32);
        self.link = first;
        0
    }

    fn hear(&mut self, id: u32, heard: Heard) {
        if self.is_dropped {
            return;
        }
        for (question, answer) in self.questions.iter().zip(&mut self.answers) {
            question.hear(self.model, id, heard, answer);
        }
        if let Heard::Enter = heard {
            self.entered[id as usize] = true;
        } else if let Heard::Result(_) = heard {
            self.calls += u32::from(self.counts_calls && self.model.is_leaf(id));
            if let Some(frame) = self.frames.last().filter(|frame| frame.id == id) {
                self.outer.truncate(frame.start);
                self.frames.pop();
            }
        }
    }

    fn pause_before(&mut self, pause: &Pause, bytes: &[u8]) -> Option<Status> {
        if let Some(answer) = self.spend() {
            return Some(answer);
        }
        let steps = &self.model.steps;
        if pause.is_in_root_lane() && self.has_chosen {
            self.write_key(bytes);
            pause.write(steps, &mut self.key);
            if let Some(key) = self.seen.add(&self.key, self.calls) {
                self.waiting.push(Reverse((pause.node, self.saved.len())));
                self.saved.push(Saved { pause: *pause, key, link: self.link, calls: self.calls });
            }
            self.is_dropped = true;
            return Some(Running);
        }
        let (start, is_group) = (self.outer.len(), steps[pause.node as usize].has_lanes());
        let may_merge = mem::take(&mut self.has_chosen_lately) && !pause.is_in_root_lane();
        if is_group || may_merge {
            pause.write(steps, &mut self.outer);
        }
        let answer = if may_merge { self.merge_in_group(bytes) } else { None };
        if is_group {
            self.frames.push(Frame { id: pause.node, start, locals: self.outer.len() });
        } else {
            self.outer.truncate(start);
        }
        answer
    }

    fn pause_between(&mut self, locals: [u64; 2], bytes: &[u8]) -> Option<Status> {
        if let Some(answer) = self.spend() {
            return Some(answer);
        }
        self.outer.truncate(self.frames.last().map_or(0, |frame| frame.locals));
        // No pause begins with this, since no node has such a number.
        self.outer.extend([u8::MAX; 4]);
        self.outer.extend(locals.iter().flat_map(|local| local.to_le_bytes()));
        let answer = self.merge_in_group(bytes);
        // How the next child's end is taken depends on the state in which it began.
        self.outer.extend_from_slice(bytes);
        answer
    }
}

/// The choices of the next tick from the state `start`, which is the tree's bytes and then its
/// controls. It passes over a tick whose end and answers an earlier one had. `bytes` is only room to
/// work in.
pub fn next_tick(
    driver: &RefCell<Paths<'_>>,
    start: &[u8],
    bytes: &mut [u8],
) -> Result<Option<Vec<u32>>, Stop> {
    loop {
        let mut paths = driver.borrow_mut();
        let Some(link) = paths.untried.pop_front().or_else(|| paths.go_to_next_saved()) else {
            return Ok(None);
        };
        paths.restore(start, link, bytes);
        let (host, from) = (Host { model: paths.model, setup: paths.setup, driver }, paths.from);
        drop(paths);
        host.tick(bytes, from.map(|saved| saved.pause));
        let paths = &mut *driver.borrow_mut();
        if let Some(stop) = paths.stop.take() {
            return Err(stop);
        } else if paths.is_dropped {
            continue;
        }
        paths.most_calls = paths.most_calls.max(paths.calls);
        paths.write_key(&bytes[..paths.model.bytes]);
        if paths.seen.add(&paths.key, 0).is_some() {
            let mut choices: Vec<_> = paths.choices(START, paths.link).collect();
            choices.reverse();
            return Ok(Some(choices));
        }
    }
}
