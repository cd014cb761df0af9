//! Runs a plan by the manual's rules, and carries with every answer the answers that it rests on.
//!
//! The recorder reasons backwards from what it heard. This goes forwards, with the nodes' real
//! state, and so knows at each turn what made it take that turn.

mod composites;
mod decorators;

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
    /// It only repeated its result, after its parent had waited.
    pub was_given: bool,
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
    latest: u32,
    pick: Option<(usize, Grounds)>,
    finished: Vec<(usize, Answer)>,
    /// The protected child after which it waits, and that child's result.
    ended: Option<(usize, Answer)>,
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
    /// A node that an `uninterruptible` here would protect has skipped its guards.
    is_unasked: bool,
}

impl<'a> Model<'a> {
    pub fn new(plans: &'a [Plan], world: World) -> Self {
        Self {
            plans,
            world,
            runs: vec![None; plans.len()],
            memories: vec![Memory::default(); plans.len()],
            truths: vec![Truth::default(); plans.len()],
            is_unasked: false,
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
            // The variable of every `with` here is a default that nothing changes.
            Kind::WithSome | Kind::WithLatest | Kind::ForEach => self.forget_positions(id),
            _ => {}
        }
    }

    fn forget_positions(&mut self, id: usize) {
        for inner in id + 1..self.plans[id].end {
            if self.plans[inner].kind.keyword().starts_with("resume_") {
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
            if matches!(
                self.plans[parent].kind,
                Kind::Sequence | Kind::Selector | Kind::UtilitySelector
            ) {
                for &other in self.plans[parent].children.iter().filter(|&&it| it != child) {
                    self.halt(other, &self.own(starter));
                }
                self.run(parent).ended = None;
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
            _ => (self.plans[id].children.iter()).flat_map(|&child| self.holders(child)).collect(),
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
        self.runs[id].get_or_insert(Run { began: now, ..Run::default() });
        if is_idle && matches!(self.plans[id].kind, Kind::Task | Kind::Finally) {
            self.make_way(id);
        }
        let was_unasked = self.is_unasked;
        let (status, grounds) = match self.plans[id].kind {
            Kind::Sequence | Kind::MemorySequence | Kind::ResumeSequence => {
                self.chain(id, Success, why)
            }
            Kind::Selector | Kind::MemorySelector => self.chain(id, Failure, why),
            Kind::RandomSequence => self.random_order(id, Success),
            Kind::RandomSelector => self.random_order(id, Failure),
            Kind::UtilitySelector => self.by_score(id),
            Kind::Parallel | Kind::Race => self.concurrent(id, why),
            Kind::Custom => self.custom(id),
            Kind::IfElse | Kind::Switch | Kind::Utility => {
                let held = self.held_child(id);
                self.is_unasked |= held.is_some();
                self.choice(id, held, why)
            }
            Kind::MemoryIfElse | Kind::MemorySwitch | Kind::MemoryUtility | Kind::Random => {
                let kept = self.run(id).pick.clone();
                self.choice(id, kept, why)
            }
            _ if self.plans[id].children.is_empty() => (self.leaf(id), self.own(id)),
            _ => self.decorator(id, is_idle, why),
        };
        self.is_unasked = was_unasked;
        self.run(id).last_answered = now;
        if status != Running {
            self.end(id, &grounds);
        }
        self.truths[id].answers.push(status);
        self.truths[id].answered.extend(&grounds);
        (status, grounds)
    }

    /// Ticks a child of a sequence or selector, unless that has waited after it. Also says whether
    /// the child was protected.
    fn step(&mut self, parent: usize, child: usize, why: &Grounds) -> (Answer, bool) {
        let Some((_, answer)) = self.run(parent).ended.take_if(|(it, _)| *it == child) else {
            let was_protected = !self.holders(child).is_empty();
            return (self.tick(child, why), was_protected);
        };
        self.truths[child].was_given = true;
        self.truths[child].ticked.extend(why);
        self.truths[child].answers.push(answer.0);
        self.truths[child].answered.extend(&answer.1);
        for &below in &self.plans[child].children {
            self.leave_out(below, &answer.1);
        }
        (answer, false)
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
}
