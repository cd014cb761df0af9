//! What each kind of step does in a tick.

use core::mem;

use super::lanes::Lanes;
use super::{Hook, Host, Number, State, Tick, Value};
use crate::Status::{self, Failure, Running, Success};
use crate::inspect::{Kind, Reading};

impl Status {
    /// The result that a word keeps. 0 is none, which reads as Running.
    pub(crate) fn from_word(word: u64) -> Self {
        match word {
            0 => Running,
            1 => Success,
            _ => Failure,
        }
    }

    pub(crate) fn to_word(self) -> u64 {
        match self {
            Running => 0,
            Success => 1,
            Failure => 2,
        }
    }
}

impl<C: ?Sized, H: Host<C>> Tick<'_, C, H> {
    /// Ticks any step but a `cond` or an `act`. The child of a decorator is the node after it.
    #[inline(never)]
    pub(super) fn step(&self, state: &mut State<H>, id: u32, runs: bool, ctx: &mut C) -> Status {
        let node = self.program.node(id);
        let status = match node.kind {
            Kind::Success => return Success,
            Kind::Running => return Running,
            Kind::Task => return self.task(state, id, runs, ctx),
            Kind::Subtree => return self.tick_inside(state, id, ctx),
            Kind::Wait => self.wait(state, id, runs, ctx),
            Kind::Timeout => self.timeout(state, id, runs, ctx),
            Kind::Cooldown => self.cooldown(state, id, ctx),
            Kind::Parallel | Kind::Race => self.parallel(state, id, ctx),
            Kind::Custom => self.custom(state, id, ctx),
            Kind::IfElse | Kind::Switch | Kind::Utility => {
                if runs && state.is_protected(self.program, id) {
                    self.unasked(true).choice(state, id, true, ctx)
                } else {
                    self.choice(state, id, false, ctx)
                }
            }
            Kind::MemoryIfElse | Kind::MemorySwitch | Kind::MemoryUtility | Kind::Random => {
                self.choice(state, id, true, ctx)
            }
            Kind::RandomSequence => self.random_order(state, id, Success, ctx),
            Kind::RandomSelector => self.random_order(state, id, Failure, ctx),
            Kind::ResumeSequence => self.resume_sequence(state, id, ctx),
            Kind::Repeat => self.rounds(state, id, runs, Success, ctx),
            Kind::Retry => self.rounds(state, id, runs, Failure, ctx),
            Kind::Once => self.once(state, id, ctx),
            Kind::Limit => self.limit(state, id, runs, ctx),
            Kind::With | Kind::WithSome | Kind::ForEach => self.scope(state, id, ctx),
            Kind::Finally => self.finally(state, id, ctx),
            Kind::Uninterruptible => self.uninterruptible(state, id, ctx),
            Kind::Interruptible => self.unasked(false).region(state, id + 1, ctx),
            Kind::Fresh => self.region(state, id + 1, ctx),
            // These are polled, are no steps, or are refused when the tree is made.
            Kind::Failure
            | Kind::Cond
            | Kind::Act
            | Kind::Future
            | Kind::Sequence
            | Kind::Selector
            | Kind::MemorySequence
            | Kind::MemorySelector
            | Kind::Invert
            | Kind::ForceSuccess
            | Kind::ForceFailure
            | _ => return Failure,
        };
        if status != Running {
            self.end(state, id, ctx);
        }
        status
    }

    #[inline]
    pub(super) fn read(&self, state: &mut State<H>, value: &Value<H::Call>, ctx: &C) -> Number {
        match value {
            Value::Fixed(number) => *number,
            Value::Read(call) => state.host.read(call, self.variables, ctx),
        }
    }

    #[inline]
    pub(super) fn hook(
        &self,
        state: &mut State<H>,
        id: u32,
        hook: Hook<'_>,
        ctx: &mut C,
    ) -> Status {
        state.host.hook(&self.program.node(id).call, hook, self.variables, ctx)
    }

    fn make(&self, state: &mut State<H>, id: u32, index: u64, ctx: &C) -> bool {
        let index = index.try_into().unwrap_or(usize::MAX);
        state.host.make(&self.program.node(id).call, index, self.variables, ctx)
    }

    /// Starts a task or a `finally`. It is in its place at once, so that a halt after a panic
    /// finds it.
    fn start(&self, state: &mut State<H>, id: u32, ctx: &mut C) {
        self.note_effect();
        self.make_way(state, id, ctx);
        self.make(state, id, 0, ctx);
        state.claim(self.program, id);
    }

    fn ask_when_due(&self, state: &mut State<H>, id: u32, ctx: &mut C) {
        if let Some(schedule) = self.schedule() {
            self.hook(state, id, Hook::Schedule(schedule), ctx);
        }
    }

    #[inline]
    fn task(&self, state: &mut State<H>, id: u32, runs: bool, ctx: &mut C) -> Status {
        if !runs {
            self.start(state, id, ctx);
            self.hook(state, id, Hook::Start, ctx);
        }
        let status = self.hook(state, id, Hook::Tick, ctx);
        if status == Running {
            self.ask_when_due(state, id, ctx);
        } else {
            self.hook(state, id, Hook::Clear, ctx);
        }
        status
    }

    fn tick_inside(&self, state: &mut State<H>, id: u32, ctx: &mut C) -> Status {
        let (call, reporter) = (&self.program.node(id).call, self.guest_reporter(id));
        H::tick_inside(
            &mut Lanes { tick: self, state, id, is_shut: false },
            call,
            self.variables,
            reporter,
            ctx,
        )
    }

    /// Its words say whether it runs, and whether its control has been made.
    fn custom(&self, state: &mut State<H>, id: u32, ctx: &mut C) -> Status {
        let runs = self.program.node(id).words;
        if *state.word(runs + 1) == 0 {
            *state.word(runs + 1) = self.make(state, id, 0, ctx).into();
        }
        if mem::replace(state.word(runs), 1) == 0 {
            self.note_effect();
        }
        let status = self.tick_inside(state, id, ctx);
        if status == Running {
            self.ask_when_due(state, id, ctx);
        } else {
            *state.word(runs) = 0;
        }
        status
    }

    fn parallel(&self, state: &mut State<H>, id: u32, ctx: &mut C) -> Status {
        let (program, node) = (self.program, self.program.node(id));
        for child in program.children(id) {
            if state.result(program, child).is_some() {
                continue;
            }
            let status = self.region(state, child, ctx);
            if status != Running {
                state.keep_result(program, child, status);
                if node.kind == Kind::Race || state.is_decided(program, id) {
                    return status;
                }
            }
        }
        Running
    }

    /// Its word counts the rounds that are over, if it has a count.
    fn rounds(
        &self,
        state: &mut State<H>,
        id: u32,
        runs: bool,
        again: Status,
        ctx: &mut C,
    ) -> Status {
        let node = self.program.node(id);
        let count = |state: &mut _, ctx: &C| Some(self.read(state, node.value()?, ctx).whole());
        if node.value().is_some() {
            self.tell(id, Reading::Count(*state.word(node.words)));
        }
        if !runs && count(state, ctx) == Some(0) {
            return again;
        }
        let status = self.region(state, id + 1, ctx);
        if status != again {
            return status;
        }
        if let Some(count) = count(state, ctx) {
            *state.word(node.words) += 1;
            self.tell(id, Reading::Count(*state.word(node.words)));
            if *state.word(node.words) >= count.into() {
                return again;
            }
        }
        Running
    }

    fn once(&self, state: &mut State<H>, id: u32, ctx: &mut C) -> Status {
        let result = self.program.node(id).words;
        if *state.word(result) == 0 {
            *state.word(result) = self.region(state, id + 1, ctx).to_word();
        }
        Status::from_word(*state.word(result))
    }

    fn limit(&self, state: &mut State<H>, id: u32, runs: bool, ctx: &mut C) -> Status {
        let node = self.program.node(id);
        if let (false, Some(count)) = (runs, node.value()) {
            self.tell(id, Reading::Count(*state.word(node.words)));
            if u64::from(self.read(state, count, ctx).whole()) <= *state.word(node.words) {
                return Failure;
            }
        }
        let status = self.region(state, id + 1, ctx);
        if status != Running {
            *state.word(node.words) += 1;
            self.tell(id, Reading::Count(*state.word(node.words)));
        }
        status
    }

    /// Its word is one more than the index of the item, while it has one.
    fn scope(&self, state: &mut State<H>, id: u32, ctx: &mut C) -> Status {
        let node = self.program.node(id);
        let fill = |state: &mut State<H>, index, ctx: &C| {
            let is_filled = self.make(state, id, index, ctx);
            *state.word(node.words) = if is_filled { index.saturating_add(1) } else { 0 };
            is_filled
        };
        if *state.word(node.words) == 0 && !fill(state, 0, ctx) {
            return if node.kind == Kind::ForEach { Success } else { Failure };
        }
        if node.kind == Kind::ForEach {
            self.tell(id, Reading::Count(*state.word(node.words) - 1));
        }
        let status = H::lend(state, &node.call, self.variables, |state, variables| {
            Tick { variables, ..*self }.region(state, id + 1, ctx)
        });
        if let Some(variable) = self.reporter.and_then(|_| state.host.shown(&node.call)) {
            self.tell(id, Reading::Variable(variable));
        }
        if status != Success || node.kind != Kind::ForEach {
            return status;
        }
        let next = *state.word(node.words);
        self.end(state, id, ctx);
        if fill(state, next, ctx) { Running } else { Success }
    }

    /// Its word is set for as long as a clean-up is owed.
    fn finally(&self, state: &mut State<H>, id: u32, ctx: &mut C) -> Status {
        let is_owed = self.program.node(id).words;
        if *state.word(is_owed) == 0 {
            self.start(state, id, ctx);
            *state.word(is_owed) = 1;
        }
        self.region(state, id + 1, ctx)
    }
}
