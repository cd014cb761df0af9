//! The nodes that have several children.

use std::cmp::Reverse;
use std::mem;

use bt_runtime::Status::{self, Failure, Running, Success};
use bt_runtime::inspect::Kind;

use super::{Answer, Grounds, Model};
use crate::plan::Plan;

impl Model<'_> {
    pub(super) fn chain(&mut self, id: usize, goes_on: Status, why: &Grounds) -> Answer {
        let Plan { kind, children, .. } = &self.plans[id];
        let mut finished = match kind {
            Kind::ResumeSequence => mem::take(&mut self.memories[id].finished),
            _ => mem::take(&mut self.run(id).finished),
        };
        let is_reactive = matches!(kind, Kind::Sequence | Kind::Selector);
        let held = self.held_child(id).filter(|_| is_reactive);
        self.is_unasked |= held.as_ref().is_some_and(|(child, _)| *child > id + 1);
        let (mut why, mut stop, mut ended) = (why.clone(), None::<Answer>, None);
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
                    let grounds = holders.map_or(&why, |(_, grounds)| grounds);
                    let (answer, was_protected) = self.step(id, child, grounds);
                    why.clone_from(&answer.1);
                    if answer.0 != goes_on {
                        stop = Some(answer);
                        continue;
                    }
                    if was_protected && children.last() != Some(&child) {
                        stop = Some((Running, self.own(id)));
                    }
                    if stop.is_some() && *kind != Kind::ResumeSequence {
                        ended = Some((child, answer));
                    } else {
                        finished.push((child, answer));
                    }
                }
            }
        }
        let Some(stop) = stop else {
            return (goes_on, all_grounds(&finished, goes_on));
        };
        self.run(id).ended = ended;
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
        let lots: Vec<_> =
            untried.flat_map(|child| vec![child; self.world.weight(child).into()]).collect();
        let drawn = (u64::from(self.world.draw()) * lots.len() as u64) >> 32;
        Some((*lots.get(usize::try_from(drawn).unwrap())?, self.own(id)))
    }

    pub(super) fn random_order(&mut self, id: usize, goes_on: Status) -> Answer {
        let mut tried = self.run(id).finished.clone();
        for (child, (_, grounds)) in &tried {
            self.leave_out(*child, grounds);
        }
        let mut stop = None;
        while stop.is_none() {
            let Some(pick) = self.run(id).pick.take().or_else(|| self.draw(id, &tried)) else {
                break;
            };
            let (answer, was_protected) = self.step(id, pick.0, &pick.1);
            tried.push((pick.0, answer.clone()));
            if answer.0 != goes_on {
                (self.run(id).pick, stop) = (Some(pick), Some(answer));
            } else if was_protected && tried.len() < self.plans[id].children.len() {
                self.run(id).ended = Some((pick.0, answer));
                (self.run(id).pick, stop) = (Some(pick), Some((Running, self.own(id))));
            } else {
                self.run(id).finished.push((pick.0, answer));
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

    pub(super) fn by_score(&mut self, id: usize) -> Answer {
        let (children, world, own) = (&self.plans[id].children, self.world, self.own(id));
        let (held, ended) = (self.held_child(id), self.run(id).ended.as_ref().map(|it| it.0));
        self.is_unasked |= held.is_some();
        let mut order = children.clone();
        order.retain(|&it| held.as_ref().map_or(world.weight(it) > 0, |held| held.0 == it));
        order.sort_by_key(|&it| {
            (Reverse(world.weight(it)), self.runs[it].is_none() && ended != Some(it))
        });
        let mut why = held.as_ref().map_or(own.clone(), |held| held.1.clone());
        let (mut tried, mut stop, mut waits_after) = (Vec::new(), None, None);
        for child in order {
            let (answer, was_protected) = self.step(id, child, &why);
            why.clone_from(&answer.1);
            tried.push((child, answer.clone()));
            if answer.0 != Failure {
                stop = Some(answer);
                break;
            } else if was_protected && children.len() > 1 {
                (stop, waits_after) = (Some((Running, own.clone())), Some((child, answer)));
            }
        }
        self.run(id).ended = waits_after;
        let grounds =
            held.map(|held| held.1).or(stop.clone().map(|it| it.1)).unwrap_or(own.clone());
        for &child in children.iter().filter(|&&child| tried.iter().all(|it| it.0 != child)) {
            self.halt(child, &grounds);
            self.leave_out(child, &grounds);
        }
        stop.unwrap_or_else(|| (Failure, [all_grounds(&tried, Failure), own].concat()))
    }

    pub(super) fn concurrent(&mut self, id: usize, why: &Grounds) -> Answer {
        let Plan { kind, children, number, .. } = &self.plans[id];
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

    pub(super) fn custom(&mut self, id: usize) -> Answer {
        let (children, own) = (&self.plans[id].children, self.own(id));
        let (mut is_shut, mut ticked) = (false, Vec::new());
        for (index, halts) in self.world.moves(id, children.len()) {
            let child = children[index];
            if halts {
                self.halt(child, &own);
            } else if !is_shut || self.runs[child].is_some() {
                let was_protected = !self.holders(child).is_empty();
                is_shut |= self.tick(child, &own).0 != Running && was_protected;
                ticked.push(child);
            }
        }
        for &child in children.iter().filter(|child| !ticked.contains(child)) {
            self.leave_out(child, &own);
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
                let scored = children.iter().rev().filter(|&&it| !world.score(it).is_nan());
                *scored.max_by_key(|&&it| (world.weight(it), self.runs[it].is_some()))?
            }
        };
        Some((child, self.own(id)))
    }

    pub(super) fn choice(
        &mut self,
        id: usize,
        kept: Option<(usize, Grounds)>,
        why: &Grounds,
    ) -> Answer {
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
}

fn all_grounds(finished: &[(usize, Answer)], status: Status) -> Grounds {
    let alike = finished.iter().filter(|(_, answer)| answer.0 == status);
    alike.flat_map(|(_, answer)| answer.1.clone()).collect()
}
