//! Turns what an observer hears into traces, adding what each node remembers of earlier ticks.

use alloc::{sync::Arc, vec, vec::Vec};
use core::mem;

use bt_kinds::{Protection, Start};

use super::manner::{Manner, Order, Recalls};
use super::pairing::pair;
use super::recording::Recording;
use super::trace::{Event, Fact, Writer};
use crate::Status;
use crate::inspect::Node;

/// A node that is restarted in this many ticks in a row gets a hint.
const RESTARTS_WORTH_A_HINT: u64 = 3;

/// Orders the entries and answers of all ticks.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub(super) struct Time {
    tick: u64,
    event: u64,
}

#[derive(Clone, Copy)]
struct Answer {
    status: Status,
    /// The answer of the node below that this one passes on, or else this one.
    origin: Fact,
    /// The tick of `origin`: that of this answer, unless a parent has waited in between.
    origin_tick: u64,
    time: Time,
}

/// What is known of one node.
#[derive(Clone, Default)]
struct Past {
    is_running: bool,
    /// When it was first entered in this run.
    began: Time,
    entered: Time,
    answered_in: u64,
    /// Its last answer that was not Running.
    result: Option<Answer>,
    /// The protected child that has ended. The node waits a tick, and then reuses that result.
    ended: Option<u32>,
    halted_in: u64,
    /// The first and last of the latest ticks in a row that both halted and started it.
    restarts: Option<(u64, u64)>,
}

impl Past {
    /// The same for the node `new` of an edited tree. An answer whose origin is not below that node
    /// is forgotten.
    fn moved(&self, new: Node<'_>, targets: &[Option<u32>]) -> Self {
        let target = |old: u32| targets[old as usize].filter(|&node| new.contains(node));
        let answer = |answer: Answer| {
            let origin = Fact { node: target(answer.origin.node)?, ..answer.origin };
            Some(Answer { origin, ..answer })
        };
        Self {
            result: self.result.and_then(answer),
            ended: self.ended.and_then(target),
            restarts: None,
            ..*self
        }
    }
}

/// A node that is being ticked.
#[derive(Clone)]
struct Open {
    node: u32,
    /// The `uninterruptible` that protected it when it was entered, and when that last answered.
    held_by: Option<(u32, u64)>,
    /// Its parent has waited after it, so it only repeats its result.
    is_given: bool,
    first_child: Option<u32>,
    last_answer: Option<(u32, Answer)>,
}

/// What a node did in an earlier tick. A recording keeps one tick for each node and variant.
#[derive(Clone, Copy)]
enum Decision {
    Finished,
    Picked,
    Held,
}

#[derive(Clone)]
pub(super) struct Listener {
    pub(super) recording: Recording,
    trace: Writer,
    past: Vec<Past>,
    open: Vec<Open>,
    pub(super) now: Time,
    can_be_held: bool,
}

impl Listener {
    pub(super) fn new(recording: Recording) -> Self {
        let outline = &recording.current.outline;
        Self {
            past: vec![Past::default(); outline.len()],
            trace: Writer::default(),
            open: Vec::new(),
            now: Time::default(),
            can_be_held: has_protection(outline.node(0)),
            recording,
        }
    }

    /// Goes over to an edited tree, whose nodes keep what is known of them.
    pub(super) fn reload(&mut self, root: Node<'_>) {
        let old = &self.recording.current.outline;
        let targets = pair(old.node(0), root);
        let mut moved = vec![None; root.walk().len()];
        for (past, &target) in self.past.iter().zip(&targets) {
            if let Some(target) = target {
                moved[target as usize] = Some(past.moved(root.with_id(target), &targets));
            }
        }
        // A node that was put around a running one runs too.
        for id in (1..root.describe().size).rev() {
            let running = moved[id as usize].as_ref().filter(|past| past.is_running);
            if let (Some(&Past { began, .. }), Some(parent)) = (running, root.with_id(id).parent())
            {
                moved[parent.index()].get_or_insert(Past {
                    is_running: true,
                    began,
                    ..Past::default()
                });
            }
        }
        self.past = moved.into_iter().map(Option::unwrap_or_default).collect();
        self.can_be_held = has_protection(root);
        self.recording.begin_part(Arc::new(old.edited(root, &targets)));
        self.clear_step();
    }

    /// The tree is idle, even if the end of its last run was not heard.
    pub(super) fn begin_run(&mut self) {
        if self.past[0].is_running {
            for past in &mut self.past {
                (past.is_running, past.ended) = (false, None);
            }
        }
    }

    /// When the node's last run began, and whether that goes on.
    pub(super) fn run_of(&self, node: u32) -> (Time, bool) {
        let past = &self.past[node as usize];
        (past.began, past.is_running)
    }

    pub(super) fn enter(&mut self, node: Node<'_>) {
        if node.index() == 0 {
            // A tick that panicked has left its part behind.
            self.clear_step();
            self.now.tick = self.recording.end().ticks + 1;
        }
        self.now.event += 1;
        let mut is_given = false;
        if let Some(parent) = self.open.last_mut() {
            parent.first_child.get_or_insert(node.id());
            let past = &mut self.past[parent.node as usize];
            is_given = past.ended.take_if(|ended| *ended == node.id()).is_some();
            // `Children::make_way`, of which no observer hears, has erased the result that the
            // parent was to repeat. So the parent runs again.
            if mem::take(&mut parent.is_given) {
                past.began = past.entered;
            }
        }
        let Manner { asks_first, makes_way, .. } = Manner::of(node);
        self.open.push(Open {
            node: node.id(),
            held_by: (asks_first && self.can_be_held).then(|| self.holder(node)).flatten(),
            is_given,
            first_child: None,
            last_answer: None,
        });
        let past = &mut self.past[node.index()];
        past.entered = self.now;
        if !past.is_running && !is_given {
            past.began = self.now;
            self.count_restart(node);
            // What would halt a running child makes its parent forget an ended one.
            if makes_way {
                for open in &self.open {
                    self.past[open.node as usize].ended = None;
                }
            }
        }
    }

    pub(super) fn result(&mut self, node: Node<'_>, status: Status) {
        let Some(open) = self.open.pop() else { return };
        let (id, manner) = (node.id(), Manner::of(node));
        let result = self.past[node.index()].result;
        let given = result.filter(|result| open.is_given && result.status == status);
        if let Some(given) = given {
            let origin = self.dated(given.origin, id, Decision::Finished, given.origin_tick);
            self.recall(id, status, origin);
        } else {
            self.recall_for(node, &open);
        }
        self.trace.push(Event::Answer(id, status));

        let last = open.last_answer.map(|(_, answer)| answer);
        let passed_on = last.filter(|child| !manner.answers_for_itself(child.status, status));
        let source = given.or(passed_on);
        let answer = Answer {
            status,
            origin: source.map_or(Fact::now(id, status), |source| source.origin),
            origin_tick: source.map_or(self.now.tick, |source| source.origin_tick),
            time: self.now,
        };
        let past = &mut self.past[node.index()];
        (past.is_running, past.answered_in) = (status == Status::Running, self.now.tick);
        past.ended = (open.last_answer)
            .filter(|_| manner.recalls != Recalls::BeforePosition)
            .filter(|(_, child)| manner.order.waits(child.status, status))
            .map(|(child, _)| child);
        if !past.is_running {
            past.result = Some(answer);
        }
        if let Some(parent) = self.open.last_mut() {
            parent.last_answer = Some((id, answer));
        }
    }

    pub(super) fn halt(&mut self, node: Node<'_>) {
        let during = self.open.last().map(|open| open.node);
        self.trace.push(Event::Halt { node: node.id(), during: during.unwrap_or(0) });
        let past = &mut self.past[node.index()];
        (past.is_running, past.ended) = (false, None);
        if node.index() != 0 && during.is_some() {
            self.past[node.index()].halted_in = self.now.tick;
            self.count_restart(node);
        }
    }

    pub(super) fn end_step(&mut self, is_tick: bool) {
        if !self.trace.bytes.is_empty() {
            self.recording.push(&self.trace.bytes, is_tick);
        }
        self.clear_step();
    }

    fn clear_step(&mut self) {
        self.trace.clear();
        self.open.clear();
    }

    fn holder(&self, node: Node<'_>) -> Option<(u32, u64)> {
        let past = &self.past[node.index()];
        match node.kind().facts().protection {
            _ if !past.is_running => None,
            Protection::Stops => None,
            Protection::Gives if self.past[node.index() + 1].is_running => {
                Some((node.id(), past.answered_in))
            }
            Protection::Gives | Protection::AsItsChildren => {
                node.children().find_map(|child| self.holder(child))
            }
        }
    }

    /// Writes down the earlier answers that made the node tick the children that it did.
    fn recall_for(&mut self, node: Node<'_>, open: &Open) {
        let Past { began, entered, .. } = self.past[node.index()];
        let Manner { order, recalls, asks_first, .. } = Manner::of(node);
        let resumed = open.first_child.filter(|&child| {
            let child = &self.past[child as usize];
            child.began < entered
        });
        if let Some(child) = resumed {
            if let Some((holder, tick)) = open.held_by {
                let origin =
                    self.dated(Fact::now(holder, Status::Running), holder, Decision::Held, tick);
                self.recall(child, Status::Running, origin);
            } else if order.picks() && !asks_first {
                let tick = self.past[child as usize].began.tick;
                let origin = self.dated(
                    Fact::now(node.id(), Status::Running),
                    child,
                    Decision::Picked,
                    tick,
                );
                self.recall(child, Status::Running, origin);
            }
        }

        let since = match recalls {
            Recalls::ThisRun => began,
            Recalls::AnyRun | Recalls::BeforePosition => Time::default(),
            Recalls::Nothing => return,
        };
        // A result that follows the child at which a chain resumes is from another run, or an edit
        // has moved it there.
        let end = open.first_child.filter(|_| matches!(order, Order::InTurn(_)));
        for child in node.children().map(Node::id) {
            if Some(child) == end {
                break;
            }
            let past = &self.past[child as usize];
            let result = past.result.filter(|result| result.time > since);
            if let Some(result) = result.filter(|_| past.entered < entered) {
                let origin =
                    self.dated(result.origin, child, Decision::Finished, result.origin_tick);
                self.recall(child, result.status, origin);
            }
        }
    }

    fn dated(&mut self, fact: Fact, node: u32, decision: Decision, tick: u64) -> Fact {
        // A `custom` node can tick a child again, which then recalls this very tick.
        let earlier = (tick != self.now.tick).then_some(3 * node + decision as u32);
        if let Some(key) = earlier {
            self.recording.current.set_decision(key, tick);
        }
        Fact { earlier, ..fact }
    }

    fn recall(&mut self, node: u32, status: Status, origin: Fact) {
        self.trace.push(Event::Recall { node, status, origin });
    }

    fn count_restart(&mut self, node: Node<'_>) {
        let (past, tick) = (&mut self.past[node.index()], self.now.tick);
        if (past.halted_in, past.began.tick) != (tick, tick)
            || node.kind().facts().start != Start::Work
        {
            return;
        }
        let first = match past.restarts {
            Some((first, last)) if last + 1 >= tick => first,
            _ => tick,
        };
        past.restarts = Some((first, tick));
        if tick - first + 1 >= RESTARTS_WORTH_A_HINT {
            self.recording.current.restarts.insert(node.id(), first..=tick);
        }
    }
}

fn has_protection(root: Node<'_>) -> bool {
    root.walk().any(|node| node.kind().facts().protection == Protection::Gives)
}
