//! Runs a plan by the manual's rules, and carries with every answer the answers that it rests on.
//!
//! The recorder reasons backwards from what it heard. This goes forwards, with the nodes' real
//! state, and so knows at each turn what made it take that turn.

use std::mem;

use bt_runtime::Status::{self, Failure, Running, Success};
use bt_runtime::inspect::Kind;

use crate::plan::{Plan, World};

/// Answers, each as a node and a tick. A node that only passes an answer on is never among them.
pub type Grounds = Vec<(usize, u64)>;

type Answer = (Status, Grounds);

/// What one node did in one tick, and the grounds for it.
#[derive(Clone, Default)]
pub struct Truth {
    pub answers: Vec<Status>,
    pub was_halted: bool,
    pub ticked: Grounds,
    pub left_out: Grounds,
    pub answered: Grounds,
    pub halted: Grounds,
}

/// What a node forgets when it finishes or is halted.
#[derive(Clone, Default)]
struct Run {
    last_answered: u64,
    began: u64,
    rounds: u32,
    pick: Option<(usize, Grounds)>,
    finished: Vec<(usize, Answer)>,
}

#[derive(Clone, Default)]
struct Memory {
    finished: Vec<(usize, Answer)>,
    runs: u32,
    cooling_since: u64,
}

pub struct Model<'a> {
    plans: &'a [Plan],
    world: World,
    runs: Vec<Option<Run>>,
    memories: Vec<Memory>,
    truths: Vec<Truth>,
}

impl<'a> Model<'a> {
    pub fn new(plans: &'a [Plan], world: World) -> Self {
        Self {
            plans,
            world,
            runs: vec![None; plans.len()],
            memories: vec![Memory::default(); plans.len()],
            truths: vec![Truth::default(); plans.len()],
        }
    }

    pub fn tick_tree(&mut self, world: World) -> Vec<Truth> {
        self.world = world;
        self.truths.fill(Truth::default());
        self.tick(0, &self.own(0));
        self.truths.clone()
    }

    pub fn halt(&mut self, id: usize, grounds: &Grounds) {
        if self.runs[id].is_some() {
            self.end(id, grounds);
            self.truths[id].was_halted = true;
            self.truths[id].halted.extend(grounds);
        }
    }

    fn own(&self, id: usize) -> Grounds {
        vec![(id, self.world.tick)]
    }

    fn run(&mut self, id: usize) -> &mut Run {
        self.runs[id].as_mut().unwrap()
    }

    fn end(&mut self, id: usize, grounds: &Grounds) {
        let plan = &self.plans[id];
        for &child in &plan.children {
            self.halt(child, grounds);
        }
        self.runs[id] = None;
        match plan.kind {
            Kind::Fresh => self.memories[id..plan.end].fill(Memory::default()),
            Kind::With | Kind::WithSome | Kind::ForEach => self.forget_positions(id),
            _ => {}
        }
    }

    fn forget_positions(&mut self, id: usize) {
        for inner in id..self.plans[id].end {
            if self.plans[inner].kind == Kind::ResumeSequence {
                self.memories[inner] = Memory::default();
            }
        }
    }

    fn leave_out(&mut self, id: usize, grounds: &Grounds) {
        for truth in &mut self.truths[id..self.plans[id].end] {
            truth.left_out.extend(grounds);
        }
    }

    /// Halt before start.
    fn make_way(&mut self, starter: usize) {
        let mut child = starter;
        while let Some(parent) = self.plans[child].parent {
            if matches!(self.plans[parent].kind, Kind::Sequence | Kind::Selector) {
                for &other in self.plans[parent]
                    .children
                    .iter()
                    .filter(|&&it| it != child)
                {
                    self.halt(other, &self.own(starter));
                }
            }
            child = parent;
        }
    }

    /// The `uninterruptible` nodes that hold those above `id`.
    fn holders(&self, id: usize) -> Grounds {
        match (self.plans[id].kind, &self.runs[id]) {
            (_, None) | (Kind::Interruptible, _) => Vec::new(),
            (Kind::Uninterruptible, Some(run)) if self.runs[id + 1].is_some() => {
                vec![(id, run.last_answered)]
            }
            _ => (self.plans[id].children.iter())
                .flat_map(|&child| self.holders(child))
                .collect(),
        }
    }

    fn held_child(&self, id: usize) -> Option<(usize, Grounds)> {
        let children = self.plans[id].children.iter();
        let mut held = children.map(|&child| (child, self.holders(child)));
        held.find(|(_, holders)| !holders.is_empty())
    }

    fn tick(&mut self, id: usize, why: &Grounds) -> Answer {
        self.truths[id].ticked.extend(why);
        let (is_idle, now) = (self.runs[id].is_none(), self.world.tick);
        self.runs[id].get_or_insert(Run {
            began: now,
            ..Run::default()
        });
        if is_idle && matches!(self.plans[id].kind, Kind::Task | Kind::Finally) {
            self.make_way(id);
        }
        let (status, grounds) = match self.plans[id].kind {
            Kind::Sequence | Kind::MemorySequence | Kind::ResumeSequence => {
                self.chain(id, Success, why)
            }
            Kind::Selector | Kind::MemorySelector => self.chain(id, Failure, why),
            Kind::RandomSequence => self.random_order(id, Success),
            Kind::RandomSelector => self.random_order(id, Failure),
            Kind::Parallel | Kind::Race => self.concurrent(id, why),
            Kind::Custom => self.custom(id),
            Kind::IfElse | Kind::Switch | Kind::Utility => {
                let held = self.held_child(id);
                self.choice(id, held, why)
            }
            Kind::MemoryIfElse | Kind::MemorySwitch | Kind::MemoryUtility | Kind::Random => {
                let kept = self.run(id).pick.clone();
                self.choice(id, kept, why)
            }
            _ if self.plans[id].children.is_empty() => (self.leaf(id), self.own(id)),
            _ => self.decorator(id, is_idle, why),
        };
        self.run(id).last_answered = now;
        if status != Running {
            self.end(id, &grounds);
        }
        self.truths[id].answers.push(status);
        self.truths[id].answered.extend(&grounds);
        (status, grounds)
    }

    fn is_over(&self, id: usize, since: u64) -> bool {
        self.world.tick - since >= self.plans[id].number.into()
    }

    fn leaf(&mut self, id: usize) -> Status {
        let began = self.run(id).began;
        match self.plans[id].kind {
            Kind::Act | Kind::Task => self.world.status(id),
            Kind::Cond if self.world.holds(id) => Success,
            Kind::Wait if self.is_over(id, began) => Success,
            Kind::Success => Success,
            Kind::Wait | Kind::Running => Running,
            _ => Failure,
        }
    }

    fn chain(&mut self, id: usize, goes_on: Status, why: &Grounds) -> Answer {
        let Plan { kind, children, .. } = &self.plans[id];
        let mut finished = match kind {
            Kind::ResumeSequence => mem::take(&mut self.memories[id].finished),
            _ => mem::take(&mut self.run(id).finished),
        };
        let is_reactive = matches!(kind, Kind::Sequence | Kind::Selector);
        let held = self.held_child(id).filter(|_| is_reactive);
        let (mut why, mut stop) = (why.clone(), None::<Answer>);
        for &child in children {
            let earlier = finished.iter().find(|(done, _)| *done == child);
            match (&stop, &held, earlier) {
                (Some((_, grounds)), ..) => {
                    self.halt(child, grounds);
                    self.leave_out(child, grounds);
                }
                (_, Some((running, grounds)), _) if child < *running => {
                    self.leave_out(child, grounds);
                }
                (.., Some((_, (_, grounds)))) => {
                    self.leave_out(child, grounds);
                    why.clone_from(grounds);
                }
                _ => {
                    let holders = held.as_ref().filter(|(running, _)| *running == child);
                    let answer = self.tick(child, holders.map_or(&why, |(_, grounds)| grounds));
                    why.clone_from(&answer.1);
                    if answer.0 == goes_on {
                        finished.push((child, answer));
                    } else {
                        stop = Some(answer);
                    }
                }
            }
        }
        let Some(stop) = stop else {
            return (goes_on, all_grounds(&finished, goes_on));
        };
        if *kind == Kind::ResumeSequence {
            self.memories[id].finished = finished;
        } else if !is_reactive {
            self.run(id).finished = finished;
        }
        stop
    }

    fn draw(&self, id: usize, tried: &[(usize, Answer)]) -> Option<(usize, Grounds)> {
        let children = self.plans[id].children.iter().copied();
        let untried = children.filter(|child| tried.iter().all(|(done, _)| done != child));
        let lots: Vec<_> = untried
            .flat_map(|child| vec![child; self.world.weight(child).into()])
            .collect();
        let drawn = (u64::from(self.world.draw()) * lots.len() as u64) >> 32;
        Some((*lots.get(usize::try_from(drawn).unwrap())?, self.own(id)))
    }

    fn random_order(&mut self, id: usize, goes_on: Status) -> Answer {
        let mut tried = self.run(id).finished.clone();
        for (child, (_, grounds)) in &tried {
            self.leave_out(*child, grounds);
        }
        let mut stop = None;
        while stop.is_none() {
            let Some(pick) = self.run(id).pick.take().or_else(|| self.draw(id, &tried)) else {
                break;
            };
            let answer = self.tick(pick.0, &pick.1);
            tried.push((pick.0, answer.clone()));
            if answer.0 == goes_on {
                self.run(id).finished.push((pick.0, answer));
            } else {
                (self.run(id).pick, stop) = (Some(pick), Some(answer));
            }
        }
        let own = self.own(id);
        for child in &self.plans[id].children {
            if tried.iter().all(|(done, _)| done != child) {
                self.leave_out(*child, stop.as_ref().map_or(&own, |(_, grounds)| grounds));
            }
        }
        stop.unwrap_or_else(|| (goes_on, [all_grounds(&tried, goes_on), own].concat()))
    }

    fn concurrent(&mut self, id: usize, why: &Grounds) -> Answer {
        let Plan {
            kind,
            children,
            number,
            ..
        } = &self.plans[id];
        let mut decided = None::<Answer>;
        for &child in children {
            let mut finished = self.run(id).finished.clone();
            let earlier = finished.iter().find(|(done, _)| *done == child);
            if let Some((_, grounds)) = earlier.map(|(_, answer)| answer).or(decided.as_ref()) {
                self.leave_out(child, grounds);
                continue;
            }
            let (status, grounds) = self.tick(child, why);
            let needed = match (kind, status) {
                (_, Running) => continue,
                (Kind::Race, _) => 1,
                (_, Success) => usize::from(*number),
                (_, Failure) => children.len() + 1 - usize::from(*number),
            };
            finished.push((child, (status, grounds)));
            if finished.iter().filter(|(_, it)| it.0 == status).count() == needed {
                decided = Some((status, all_grounds(&finished, status)));
            }
            self.run(id).finished = finished;
        }
        decided.unwrap_or((Running, self.own(id)))
    }

    fn custom(&mut self, id: usize) -> Answer {
        let (children, own) = (&self.plans[id].children, self.own(id));
        for (index, halts) in self.world.moves(id, children.len()) {
            if halts {
                self.halt(children[index], &own);
            } else {
                self.tick(children[index], &own);
            }
        }
        for &child in children {
            let moves = self.world.moves(id, children.len());
            if !moves
                .into_iter()
                .any(|(it, halts)| children[it] == child && !halts)
            {
                self.leave_out(child, &own);
            }
        }
        (self.world.status(1500 + id), own)
    }

    fn pick(&mut self, id: usize, why: &Grounds) -> Option<(usize, Grounds)> {
        let (Plan { kind, children, .. }, world) = (&self.plans[id], self.world);
        let child = match kind {
            Kind::IfElse | Kind::MemoryIfElse => {
                let (status, grounds) = self.tick(children[0], why);
                return Some((children[if status == Success { 1 } else { 2 }], grounds));
            }
            Kind::Switch | Kind::MemorySwitch => {
                children[world.count(id) as usize % children.len()]
            }
            Kind::Random => return self.draw(id, &[]),
            _ => {
                let scored = children
                    .iter()
                    .rev()
                    .filter(|&&it| !world.score(it).is_nan());
                *scored.max_by_key(|&&it| (world.weight(it), self.runs[it].is_some()))?
            }
        };
        Some((child, self.own(id)))
    }

    fn choice(&mut self, id: usize, kept: Option<(usize, Grounds)>, why: &Grounds) -> Answer {
        let pick = kept.or_else(|| self.pick(id, why));
        let (picked, grounds) = pick.clone().unwrap_or((id, self.own(id)));
        self.run(id).pick = pick;
        for &other in self.plans[id].children.iter().filter(|&&it| it != picked) {
            self.halt(other, &grounds);
            self.leave_out(other, &grounds);
        }
        if picked == id {
            return (Failure, grounds);
        }
        self.tick(picked, &grounds)
    }

    /// The answer of a decorator that does not tick its child, and the grounds for that.
    fn refusal(&mut self, id: usize, is_idle: bool) -> Option<Answer> {
        let (Plan { kind, number, .. }, world) = (&self.plans[id], self.world);
        let (run, memory) = (self.run(id).clone(), &self.memories[id]);
        let remembered = memory.finished.first().map(|(_, answer)| answer.clone());
        let status = match kind {
            Kind::Once => return remembered,
            Kind::Uninterruptible => return run.finished.first().map(|(_, it)| it.clone()),
            Kind::Cooldown if !self.is_over(id, memory.cooling_since) => {
                return remembered.map(|(_, grounds)| (Failure, grounds));
            }
            Kind::Timeout if self.is_over(id, run.began) && self.holders(id).is_empty() => Failure,
            _ if !is_idle => return None,
            Kind::Repeat if *number > 1 && world.count(id) == 0 => Success,
            Kind::Retry if *number > 1 && world.count(id) == 0 => Failure,
            Kind::Limit if memory.runs >= world.count(id) => Failure,
            Kind::WithSome if !world.holds(id) => Failure,
            Kind::ForEach if *number == 1 => Success,
            _ => return None,
        };
        Some((status, self.own(id)))
    }

    fn decorator(&mut self, id: usize, is_idle: bool, why: &Grounds) -> Answer {
        if let Some((status, grounds)) = self.refusal(id, is_idle) {
            self.leave_out(id + 1, &grounds);
            self.truths[id].answered.extend(grounds);
            return (status, self.own(id));
        }
        let Plan { kind, number, .. } = self.plans[id];
        let (status, grounds) = self.tick(id + 1, why);
        let finished = vec![(id + 1, (status, grounds.clone()))];
        let own = match (kind, status) {
            (Kind::Invert, Success) => return (Failure, grounds),
            (Kind::Invert, Failure) => return (Success, grounds),
            (Kind::ForceSuccess, Success | Failure) => Success,
            (Kind::ForceFailure, Success | Failure) => Failure,
            (Kind::Repeat | Kind::ForEach, Success) | (Kind::Retry, Failure) => {
                self.run(id).rounds += 1;
                let rounds = match (kind, number) {
                    (Kind::ForEach, _) => {
                        self.forget_positions(id);
                        u32::from(number - 1)
                    }
                    (_, 1) => u32::MAX,
                    _ => self.world.count(id),
                };
                if self.run(id).rounds < rounds {
                    Running
                } else {
                    status
                }
            }
            (Kind::Uninterruptible, Success | Failure) if !is_idle => {
                self.run(id).finished = finished;
                Running
            }
            (Kind::Once | Kind::Limit, Success | Failure) | (Kind::Cooldown, Success) => {
                let (runs, cooling_since) = (self.memories[id].runs + 1, self.world.tick);
                self.memories[id] = Memory {
                    finished,
                    runs,
                    cooling_since,
                };
                return (status, grounds);
            }
            _ => return (status, grounds),
        };
        (own, self.own(id))
    }
}

fn all_grounds(finished: &[(usize, Answer)], status: Status) -> Grounds {
    let alike = finished.iter().filter(|(_, answer)| answer.0 == status);
    alike.flat_map(|(_, answer)| answer.1.clone()).collect()
}
