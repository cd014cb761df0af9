//! Turns what an observer hears into traces, adding what each node remembers of earlier ticks.

use alloc::{vec, vec::Vec};

use super::recording::Recording;
use super::rules::answers_for_itself;
use super::trace::{Event, Fact, Writer};
use crate::Status;
use crate::inspect::{Kind, Node};

/// From this many ticks in a row, a restart on each is no longer taken for chance.
const RESTARTS_WORTH_A_HINT: u64 = 3;

/// Orders the entries and answers of all ticks.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
struct Time {
    tick: u64,
    event: u64,
}

#[derive(Clone, Copy)]
struct Answer {
    status: Status,
    /// The answer at which this one began, in the same tick.
    origin: Fact,
    time: Time,
}

/// What is known of one node.
#[derive(Clone, Default)]
struct Past {
    is_running: bool,
    /// Its first entry in this run.
    began: Time,
    entered: Time,
    answer: Option<Answer>,
    /// Its last answer that was not Running.
    result: Option<Answer>,
    halted_in: u64,
    /// The first and last of the latest ticks in a row that both halted and started it.
    restarts: Option<(u64, u64)>,
}

/// A node that is being ticked.
#[derive(Clone)]
struct Open {
    node: u32,
    /// The `uninterruptible` that held it when it was entered, and the tick of its last answer.
    held_by: Option<(u32, u64)>,
    first_child: Option<u32>,
    last_answer: Option<Answer>,
}

/// The sorts of earlier tick that one node can stand for in one step.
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
    now: Time,
    can_be_held: bool,
}

impl Listener {
    pub(super) fn new(recording: Recording) -> Self {
        let holds = |node: Node<'_>| node.kind() == Kind::Uninterruptible;
        let can_be_held = recording.outline.node(0).walk().any(holds);
        Self {
            past: vec![Past::default(); recording.outline.len()],
            trace: Writer::default(),
            open: Vec::new(),
            now: Time::default(),
            can_be_held,
            recording,
        }
    }

    pub(super) fn enter(&mut self, node: Node<'_>) {
        if node.index() == 0 {
            // A tick that panicked has left its part behind.
            self.trace.clear();
            self.open.clear();
            self.now.tick = self.recording.history.end.ticks + 1;
        }
        self.now.event += 1;
        if let Some(parent) = self.open.last_mut() {
            parent.first_child.get_or_insert(node.id());
        }
        let asks_first = matches!(
            node.kind(),
            Kind::Sequence | Kind::Selector | Kind::IfElse | Kind::Switch | Kind::Utility
        );
        self.open.push(Open {
            node: node.id(),
            held_by: (asks_first && self.can_be_held)
                .then(|| self.holder(node))
                .flatten(),
            first_child: None,
            last_answer: None,
        });
        let past = &mut self.past[node.index()];
        past.entered = self.now;
        if !past.is_running {
            past.began = self.now;
            self.count_restart(node);
        }
    }

    pub(super) fn result(&mut self, node: Node<'_>, status: Status) {
        let Some(open) = self.open.pop() else { return };
        self.recall_for(node, &open);
        self.trace.push(Event::Answer(node.id(), status));

        let passed_on = open
            .last_answer
            .filter(|child| !answers_for_itself(node.kind(), child.status, status));
        let answer = Some(Answer {
            status,
            origin: passed_on.map_or(Fact::now(node.id(), status), |child| child.origin),
            time: self.now,
        });
        let past = &mut self.past[node.index()];
        (past.is_running, past.answer) = (status == Status::Running, answer);
        if !past.is_running {
            past.result = answer;
        }
        if node.index() == 0 {
            self.end_step(true);
        } else if let Some(parent) = self.open.last_mut() {
            parent.last_answer = answer;
        }
    }

    pub(super) fn halt(&mut self, node: Node<'_>) {
        let during = self.open.last().map(|open| open.node);
        self.trace.push(Event::Halt {
            node: node.id(),
            during: during.unwrap_or(0),
        });
        self.past[node.index()].is_running = false;
        if node.index() == 0 {
            self.end_step(false);
        } else if during.is_some() {
            self.past[node.index()].halted_in = self.now.tick;
            self.count_restart(node);
        }
    }

    fn end_step(&mut self, is_tick: bool) {
        self.recording.history.push(&self.trace.bytes, is_tick);
        self.trace.clear();
        self.open.clear();
    }

    fn holder(&self, node: Node<'_>) -> Option<(u32, u64)> {
        let past = &self.past[node.index()];
        match node.kind() {
            _ if !past.is_running => None,
            Kind::Interruptible => None,
            Kind::Uninterruptible if self.past[node.index() + 1].is_running => {
                Some((node.id(), past.answer?.time.tick))
            }
            _ => node.children().find_map(|child| self.holder(child)),
        }
    }

    /// Writes down the earlier answers that made the node tick the children that it did.
    fn recall_for(&mut self, node: Node<'_>, open: &Open) {
        let Past { began, entered, .. } = self.past[node.index()];
        let kind = node.kind();
        let resumed = open.first_child.filter(|&child| {
            let child = &self.past[child as usize];
            child.began < entered
        });
        if let Some(child) = resumed {
            if let Some((holder, tick)) = open.held_by {
                let origin = self.dated(
                    Fact::now(holder, Status::Running),
                    holder,
                    Decision::Held,
                    tick,
                );
                self.recall(child, Status::Running, origin);
            } else if picks_once(kind) {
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

        let since = match kind {
            Kind::MemorySequence
            | Kind::MemorySelector
            | Kind::MemoryIfElse
            | Kind::Parallel
            | Kind::RandomSelector
            | Kind::RandomSequence
            | Kind::Uninterruptible => began,
            Kind::ResumeSequence | Kind::Cooldown | Kind::Once => Time::default(),
            _ => return,
        };
        // What follows the position of a `resume_sequence` is from another run.
        let end = open.first_child.filter(|_| kind == Kind::ResumeSequence);
        for child in node.children().map(Node::id) {
            if Some(child) == end {
                break;
            }
            let past = &self.past[child as usize];
            let result = past.result.filter(|result| result.time > since);
            if let Some(result) = result.filter(|_| past.entered < entered) {
                let origin = self.dated(result.origin, child, Decision::Finished, result.time.tick);
                self.recall(child, result.status, origin);
            }
        }
    }

    fn dated(&mut self, fact: Fact, node: u32, decision: Decision, tick: u64) -> Fact {
        // A `custom` node can tick a child again, which then recalls this very tick.
        let earlier = (tick != self.now.tick).then_some(3 * node + decision as u32);
        if let Some(key) = earlier {
            self.recording.set_decision(key, tick);
        }
        Fact { earlier, ..fact }
    }

    fn recall(&mut self, node: u32, status: Status, origin: Fact) {
        self.trace.push(Event::Recall {
            node,
            status,
            origin,
        });
    }

    fn count_restart(&mut self, node: Node<'_>) {
        let (past, tick) = (&mut self.past[node.index()], self.now.tick);
        if (past.halted_in, past.began.tick) != (tick, tick)
            || !matches!(node.kind(), Kind::Task | Kind::Future | Kind::Wait)
        {
            return;
        }
        let first = match past.restarts {
            Some((first, last)) if last + 1 >= tick => first,
            _ => tick,
        };
        past.restarts = Some((first, tick));
        if tick - first + 1 >= RESTARTS_WORTH_A_HINT {
            self.recording.restarts.insert(node.id(), first..=tick);
        }
    }
}

/// Whether it picks a child by itself, and keeps to it while that runs.
fn picks_once(kind: Kind) -> bool {
    matches!(
        kind,
        Kind::MemorySwitch
            | Kind::MemoryUtility
            | Kind::Random
            | Kind::RandomSelector
            | Kind::RandomSequence
    )
}
