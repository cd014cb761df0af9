//! What each node does when a tick enters it, and when a child answers.
#![allow(clippy::inline_always)] // These are parts of the loop of a lane's tick.

use bt_kinds::{Behavior, Chooser, Filling, Finished, Resumes};

use super::lane::Lane;
use super::state::Place;
use super::step::{Cover, Jump, PAST_ALL_NODES, status};
use super::{Engine, Request, Step};
use crate::Status::{self, Failure, Running, Success};
use crate::inspect::Reading;

impl<C: ?Sized> Engine<'_, C> {
    /// Enters a node that is idle, is the place, or is an asker of the place. `runs` is false in
    /// the first case. The first child of a node is `id + 1`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn begin<const EACH: bool>(
        &mut self,
        lane: &mut Lane,
        id: u32,
        step: &Step,
        runs: bool,
    ) -> Jump {
        let answer = match step.behavior {
            Behavior::Cond => self.poll(id, step),
            Behavior::Act => {
                self.note_effect();
                self.poll(id, step)
            }
            Behavior::Task => {
                if !runs {
                    self.start::<EACH>(lane, id);
                }
                self.tick_task(id, step)
            }
            // No interpreted tree can hold a `future`.
            Behavior::Future => Failure,
            Behavior::Answer(result) => status(result),
            Behavior::Wait if self.has_expired(id, runs) => {
                self.end_without_child::<EACH>(lane, id, Success)
            }
            Behavior::Wait | Behavior::Running => Running,
            Behavior::Subtree
            | Behavior::Parallel
            | Behavior::Race
            | Behavior::Custom
            | Behavior::ScoredOrder => {
                return self.tick_group_or_guest::<EACH>(lane, id, step, runs);
            }
            Behavior::Chain { resumes: Resumes::AtPosition, .. } => {
                let position = self.state.get(step.count()).try_into().unwrap_or(usize::MAX);
                return self.enter::<EACH>(self.state.children(id).nth(position).unwrap_or(id + 1));
            }
            Behavior::RandomOrder { goes_on } => match self.draw_untried(id) {
                Some(child) => return self.enter::<EACH>(child),
                None => status(goes_on),
            },
            Behavior::Choice { by: Chooser::Weight, .. } => match self.draw(id, 0) {
                Some((_, child)) => return self.enter::<EACH>(child),
                None => Failure,
            },
            Behavior::Choice { by, .. } => {
                let (old, picked) = (lane.old.node(), self.choose(id, by, lane.old.node()));
                if runs && !picked.is_some_and(|it| (it..self.step(it).end).contains(&old)) {
                    self.displace_before::<EACH>(lane, step.end, id);
                }
                match picked {
                    Some(child) => return self.enter::<EACH>(child),
                    None => Failure,
                }
            }
            Behavior::Rounds { again } => {
                EACH.then(|| self.report_count(id, step));
                if runs || step.operands == 0 || self.read(step, 0).whole() > 0 {
                    return self.enter::<EACH>(id + 1);
                }
                status(again)
            }
            Behavior::ResumedRounds if !runs && self.is_past_last_round(id, step) => Success,
            Behavior::Timeout if self.has_expired(id, runs) => {
                self.end_without_child::<EACH>(lane, id, Failure)
            }
            Behavior::Cooldown if self.is_cooling(id) => Failure,
            Behavior::Once => match self.state.result(step) {
                Some(result) => result,
                None => return self.enter::<EACH>(id + 1),
            },
            Behavior::Limit if self.has_used_up(id, step) => Failure,
            Behavior::Variable(Filling::Latest)
                if self.has_latest::<EACH>(lane, id, step, runs) =>
            {
                return self.enter::<EACH>(id + 1);
            }
            Behavior::Variable(Filling::Latest) => {
                self.end_without_child::<EACH>(lane, id, Failure)
            }
            Behavior::Variable(filling) => {
                let Some(answer) = self.answer_without_value(id, step, filling, runs) else {
                    EACH.then(|| self.report_count(id, step));
                    return self.enter::<EACH>(id + 1);
                };
                answer
            }
            Behavior::Finally => {
                self.start::<EACH>(lane, id);
                return self.enter::<EACH>(id + 1);
            }
            Behavior::Uninterruptible => match self.state.result(step) {
                Some(held) => self.end_without_child::<EACH>(lane, id, held),
                // Starting now could keep the skipped guards from ever being asked.
                None if lane.is_unasked && step.cover == Cover::None => Running,
                None => return self.enter::<EACH>(id + 1),
            },
            Behavior::Chain { .. }
            | Behavior::Map { .. }
            | Behavior::ResumedRounds
            | Behavior::Timeout
            | Behavior::Cooldown
            | Behavior::Limit
            | Behavior::Fresh
            | Behavior::Interruptible => return self.enter::<EACH>(id + 1),
        };
        lane.answer::<EACH>(id, step, answer)
    }

    /// Passes the answer of `child` to its parent `id`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn hear<const EACH: bool>(
        &mut self,
        lane: &mut Lane,
        id: u32,
        child: u32,
        mut answer: Status,
    ) -> Jump {
        let step = self.step(id);
        if EACH {
            if let Some(variable) = self.reporter.and_then(|_| self.user.shown(id)) {
                self.report_reading(id, Reading::Variable(variable));
            }
            if answer == Running {
                return Jump::answer(id, Running);
            }
        }
        match step.behavior {
            Behavior::Chain { goes_on, resumes } if answer == status(goes_on) => {
                let (sibling, mut waits_at) = (self.step(child).end, Place::ended(child));
                if resumes == Resumes::AtPosition {
                    self.move_position(id, sibling);
                    waits_at = Place(id);
                }
                if sibling < step.end && EACH && lane.was_protected {
                    return lane.rest::<EACH>(id, waits_at);
                } else if sibling < step.end {
                    return self.enter::<EACH>(sibling);
                }
            }
            Behavior::RandomOrder { goes_on } if answer == status(goes_on) => {
                let has_untried = self.state.get(step.tried()).count_ones() < step.operands;
                if EACH && lane.was_protected && has_untried {
                    return lane.rest::<EACH>(id, Place::ended(child));
                } else if let Some(next) = self.draw_untried(id) {
                    return self.enter::<EACH>(next);
                }
                self.end(id);
            }
            Behavior::Map { success, failure } => {
                answer = status(if answer == Success { success } else { failure });
            }
            Behavior::Rounds { again } if self.has_another_round(id, again, answer) => {
                answer = Running;
            }
            Behavior::ResumedRounds if answer == Success => answer = self.end_resumed_round(id),
            Behavior::Cooldown if answer == Success => self.start_cooling(id),
            Behavior::Once => self.state.set_result(step, answer),
            Behavior::Limit => {
                let runs = self.state.get(step.count()) + 1;
                self.state.set(step.count(), runs.min(u32::MAX.into()));
                self.report_reading(id, Reading::Count(runs));
            }
            Behavior::Variable(Filling::Items | Filling::ResumedItems) if answer == Success => {
                let next = self.state.get(step.item()).saturating_add(1);
                if step.is_constant {
                    self.forget_positions(id + 1..step.end);
                }
                self.end_variable(id, step, Filling::Items);
                if self.fill(id, next) {
                    self.state.set(step.item(), next);
                    answer = Running;
                }
            }
            Behavior::Variable(filling) => self.end_variable(id, step, filling),
            Behavior::Finally => self.request(id, Request::Halt(None)),
            Behavior::Uninterruptible if (child..step.end).contains(&lane.began.node()) => {
                return lane.answer_after_protection(id, answer);
            }
            Behavior::Interruptible => lane.was_protected = false,
            Behavior::RandomOrder { .. }
            | Behavior::Rounds { .. }
            | Behavior::Timeout
            | Behavior::Fresh => {
                self.end(id);
            }
            // The first five have nothing to end. The others have no child in their own lane.
            Behavior::Chain { .. }
            | Behavior::Choice { .. }
            | Behavior::ResumedRounds
            | Behavior::Cooldown
            | Behavior::Uninterruptible
            | Behavior::Cond
            | Behavior::Act
            | Behavior::Task
            | Behavior::Future
            | Behavior::Subtree
            | Behavior::Answer(_)
            | Behavior::Running
            | Behavior::Wait
            | Behavior::Parallel
            | Behavior::Race
            | Behavior::ScoredOrder
            | Behavior::Custom => {}
        }
        lane.answer::<EACH>(id, step, answer)
    }

    #[inline(always)]
    fn poll(&mut self, id: u32, step: &Step) -> Status {
        self.user.poll(step.function, id, self.ctx).unwrap_or(Failure)
    }

    /// Ends the run of a node that answers without its child.
    #[inline(always)]
    fn end_without_child<const EACH: bool>(
        &mut self,
        lane: &mut Lane,
        id: u32,
        answer: Status,
    ) -> Status {
        self.displace_before::<EACH>(lane, self.step(id).end, id);
        self.end(id);
        answer
    }

    /// Moves a `resume_sequence` on to `child`, or back to its start if that is past its last.
    fn move_position(&mut self, id: u32, child: u32) {
        let position = (0..).zip(self.state.children(id)).find(|&(_, it)| it == child);
        self.state.set(self.step(id).count(), position.map_or(0, |(index, _)| index));
    }

    /// Counts a round of a `repeat` or `retry`, and says whether another follows.
    fn has_another_round(&mut self, id: u32, again: Finished, answer: Status) -> bool {
        let step = self.step(id);
        if answer != status(again) || step.operands == 0 {
            return answer == status(again);
        }
        let (count, rounds) = (self.read(step, 0).whole(), self.state.get(step.count()) + 1);
        self.report_reading(id, Reading::Count(rounds));
        self.state.set(step.count(), rounds.min(count.into()));
        rounds < count.into()
    }

    #[inline(never)]
    fn end_resumed_round(&mut self, id: u32) -> Status {
        if self.has_another_round(id, Finished::Success, Success) {
            return Running;
        }
        self.state.clear(self.step(id));
        Success
    }

    /// Whether the counter of a `limit` or a `resume_repeat` has reached its count.
    #[inline(never)]
    fn has_used_up(&mut self, id: u32, step: &Step) -> bool {
        let done = self.state.get(step.count());
        self.report_reading(id, Reading::Count(done));
        done >= self.read(step, 0).whole().into()
    }

    /// Whether an idle `resume_repeat` has done its rounds, which it then forgets.
    #[inline(never)]
    fn is_past_last_round(&mut self, id: u32, step: &Step) -> bool {
        let is_past = self.has_used_up(id, step);
        if is_past {
            self.state.clear(step);
        }
        is_past
    }

    /// Fills the variable of an idle node, and gives the node's answer if there is no value.
    #[inline(always)]
    fn answer_without_value(
        &mut self,
        id: u32,
        step: &Step,
        filling: Filling,
        runs: bool,
    ) -> Option<Status> {
        let is_loop = matches!(filling, Filling::Items | Filling::ResumedItems);
        if runs || self.fill(id, if is_loop { self.state.get(step.item()) } else { 0 }) {
            return None;
        }
        if filling == Filling::ResumedItems {
            self.forget_positions(id..step.end);
        }
        Some(if is_loop { Success } else { Failure })
    }

    /// Reads the value of a `with_latest`, and says whether there is one. One that differs ends
    /// the child's run and replaces the variable.
    #[inline(always)]
    fn has_latest<const EACH: bool>(
        &mut self,
        lane: &mut Lane,
        id: u32,
        step: &Step,
        runs: bool,
    ) -> bool {
        let change = self.user.request(id, Request::Compare, self.ctx);
        if change == Success {
            self.displace_before::<EACH>(lane, step.end, id);
            self.replace_variable(id, step, runs);
        }
        change != Failure
    }

    #[inline(never)]
    fn replace_variable(&mut self, id: u32, step: &Step, runs: bool) {
        if runs {
            self.note_effect();
            self.forget_positions(id + 1..step.end);
        }
        self.request(id, Request::Start(0));
    }

    /// Tells an observer which round a loop is in.
    pub(super) fn report_count(&self, id: u32, step: &Step) {
        if matches!(step.behavior, Behavior::Rounds { .. }) && step.operands > 0 {
            self.report_reading(id, Reading::Count(self.state.get(step.count())));
        } else if matches!(
            step.behavior,
            Behavior::Variable(Filling::Items | Filling::ResumedItems)
        ) {
            self.report_reading(id, Reading::Count(self.state.get(step.item())));
        }
    }

    #[inline(always)]
    fn fill(&mut self, id: u32, index: u64) -> bool {
        self.user.fill(id, index.try_into().unwrap_or(usize::MAX), self.ctx)
    }

    /// Starts a task or a `finally`.
    #[inline(always)]
    fn start<const EACH: bool>(&mut self, lane: &mut Lane, id: u32) {
        self.note_effect();
        if lane.top != 0 || self.outer.is_some() {
            self.make_way_above(lane.top);
        }
        self.displace_before::<EACH>(lane, PAST_ALL_NODES, id);
        self.user.request(id, Request::Start(0), self.ctx);
    }

    #[inline(always)]
    fn tick_task(&mut self, id: u32, step: &Step) -> Status {
        match self.schedule {
            None => self.user.tick(step.function, id, self.ctx).unwrap_or(Failure),
            Some(schedule) => self.tick_task_scheduled(id, schedule),
        }
    }

    #[inline(never)]
    fn tick_task_scheduled(&mut self, id: u32, schedule: &crate::schedule::Schedule) -> Status {
        let of_tree = core::cell::Cell::new(None);
        self.user.request(id, Request::TickTree(&of_tree), self.ctx);
        let Some((answer, next)) = of_tree.get() else {
            let answer = self.user.tick(self.step(id).function, id, self.ctx).unwrap_or(Failure);
            return self.ask_when_due(id, answer);
        };
        schedule.ask(next);
        if answer != Running {
            // This only drops the task, since a tree that has finished has nothing to halt.
            self.user.request(id, Request::Halt(None), self.ctx);
        }
        answer
    }

    /// In a scheduled tick, asks a running task or control when it next needs one. Gives `answer`.
    #[inline]
    pub(super) fn ask_when_due(&mut self, id: u32, answer: Status) -> Status {
        if let (Some(schedule), Running) = (self.schedule, answer) {
            self.user.request(id, Request::Schedule(schedule), self.ctx);
        }
        answer
    }
}
