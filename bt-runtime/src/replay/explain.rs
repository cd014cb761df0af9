//! Works out every node's reasons from the trace of one step.

use alloc::{vec, vec::Vec};

use super::outline::Outline;
use super::rules::{Cause, Reply, Rule, Visit};
use super::trace::{Event, Fact, events};
use crate::Status;
use crate::inspect::Node;

/// What one node did in a step, and why. The reasons are indexes into `Explained::causes`.
#[derive(Clone, Copy, Default)]
pub(super) struct Account {
    pub(super) status: Option<Status>,
    pub(super) was_halted: bool,
    is_running: bool,
    /// Why it was ticked, or why not. In the end every node has one.
    pub(super) why: Option<usize>,
    /// Why it was halted, or else why it gave its answer.
    pub(super) outcome: Option<usize>,
}

pub(super) struct Explained {
    pub(super) causes: Vec<Cause>,
    /// For each node.
    pub(super) accounts: Vec<Account>,
    /// The nodes at which the tree was left running, or else the one whose result it passed on.
    pub(super) chosen: Vec<u32>,
}

/// A halt whose reason is known once the node above both it and `during` has answered.
struct Halt {
    node: u32,
    during: u32,
    /// The answer that `during` went on to give.
    starter: Option<Fact>,
}

impl Explained {
    pub(super) fn new(outline: &Outline, trace: &[u8]) -> Self {
        let mut this = Self {
            causes: Vec::new(),
            accounts: vec![Account::default(); outline.len()],
            chosen: Vec::new(),
        };
        // The answers whose parent has yet to answer. Its children's are the last ones.
        let mut replies = Vec::<Reply>::new();
        // For each of `replies`, the nodes that were ticked for the same reason as its node.
        let mut heirs = Vec::new();
        let (mut recalled, mut halts) = (Vec::new(), Vec::new());
        for event in events(trace) {
            match event {
                Event::Recall { node, status, origin } => {
                    recalled.push(Reply { answer: Fact { node, status, ..origin }, origin });
                }
                Event::Halt { node, during } => {
                    let account = &mut this.accounts[node as usize];
                    (account.was_halted, account.is_running) = (true, false);
                    halts.push(Halt { node, during, starter: None });
                }
                Event::Answer(id, status) => {
                    let node = outline.node(id);
                    let is_child = |reply: &&Reply| is_parent(node, reply.answer.node);
                    let first = replies.len() - replies.iter().rev().take_while(is_child).count();
                    let visit =
                        Visit { node, status, ticked: &replies[first..], recalled: &recalled };
                    let own_heirs = this.explain_children(&visit, heirs.drain(first..));
                    heirs.push(own_heirs);
                    this.explain_halts(&visit, &mut halts);
                    this.explain_answer(&visit);
                    let reply = visit.reply();
                    replies.truncate(first);
                    replies.push(reply);
                    recalled.clear();
                }
            }
        }
        this.finish(outline.node(0), replies.last(), &heirs.concat(), &halts);
        this
    }

    fn add(&mut self, cause: Cause) -> usize {
        if self.causes.last() != Some(&cause) {
            self.causes.push(cause);
        }
        self.causes.len() - 1
    }

    /// Explains each child, and returns the nodes that were ticked for the same reason as the
    /// parent.
    fn explain_children(
        &mut self,
        visit: &Visit<'_>,
        heirs: impl Iterator<Item = Vec<usize>>,
    ) -> Vec<usize> {
        let mut own_heirs = vec![visit.node.index()];
        for (position, heirs) in heirs.enumerate() {
            let Some(cause) = visit.why_ticked(position) else {
                own_heirs.extend(heirs);
                continue;
            };
            let why = Some(self.add(cause));
            for heir in heirs {
                self.accounts[heir].why = why;
            }
        }
        for child in visit.node.children() {
            // Below a `custom` node, it may have been ticked in another visit.
            if self.accounts[child.index()].status.is_none() {
                self.accounts[child.index()].why = Some(self.add(visit.why_left_out(child.id())));
            }
        }
        own_heirs
    }

    fn explain_halts(&mut self, visit: &Visit<'_>, halts: &mut Vec<Halt>) {
        let parent = visit.node;
        let is_own = |halt: &Halt| {
            halt.node != parent.id() && parent.contains(halt.node) && parent.contains(halt.during)
        };
        let mut outcome = None;
        // A halted child comes after the nodes below it, which share its reason.
        for halt in halts.iter_mut().rev() {
            if is_own(halt) {
                if is_parent(parent, halt.node) {
                    outcome = Some(self.add(visit.why_halted(halt.node, halt.starter)));
                }
                self.accounts[halt.node as usize].outcome = outcome;
            } else if halt.during == parent.id() {
                halt.starter.get_or_insert(visit.reply().answer);
            }
        }
        halts.retain(|halt| !is_own(halt));
    }

    fn explain_answer(&mut self, visit: &Visit<'_>) {
        let index = visit.node.index();
        if !self.accounts[index].was_halted {
            self.accounts[index].outcome = Some(self.add(visit.outcome()));
        }
        self.accounts[index].status = Some(visit.status);
        self.accounts[index].is_running = visit.status == Status::Running;
    }

    fn finish(&mut self, root: Node<'_>, reply: Option<&Reply>, heirs: &[usize], halts: &[Halt]) {
        // The halt after a panic follows the answers that the tick got to.
        let reply = reply.filter(|reply| reply.answer.node == 0);
        let why = Some(self.add(match reply {
            Some(reply) => Cause::new(Rule::TreeTicked, 0, reply.answer),
            None => Cause::new(Rule::TreeHalted, 0, Fact::now(0, Status::Running)),
        }));
        for &heir in heirs {
            self.accounts[heir].why = why;
        }
        for halt in halts {
            self.accounts[halt.node as usize].outcome = why;
        }
        for node in root.walk() {
            // Below a node that was left out, all are for the same reason.
            let above = node.parent().map(|parent| self.accounts[parent.index()]);
            let account = &mut self.accounts[node.index()];
            account.why = account.why.or(above.map_or(why, |above| above.why));
            let is_running = |node: Node<'_>| self.accounts[node.index()].is_running;
            if is_running(node) && !node.children().any(is_running) {
                self.chosen.push(node.id());
            }
        }
        let ended = reply.filter(|reply| reply.answer.status != Status::Running);
        self.chosen.extend(ended.map(|reply| reply.origin.node));
    }
}

fn is_parent(node: Node<'_>, child: u32) -> bool {
    node.with_id(child).describe().parent == Some(node.id())
}
