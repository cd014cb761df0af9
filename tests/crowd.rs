//! `Scheduler` against a plain model, and against ticking every agent in every frame.

use std::collections::{BTreeMap, BTreeSet};
use std::panic::{AssertUnwindSafe, catch_unwind};

use bt_runtime::NextTick::{self, At, Now, OnEvent};
use bt_runtime::{Clock, TickScheduled, crowd::Scheduler, prelude::*};
use fastrand::Rng;

/// Those due at `now`, who then sleep until they are woken.
fn take_due(scheduler: &mut Scheduler, now: u64) -> Vec<usize> {
    let mut due = Vec::new();
    scheduler.tick_due(now, |index| {
        due.push(index);
        OnEvent
    });
    due
}

#[derive(Default)]
struct Model {
    awake: BTreeSet<usize>,
    deadlines: BTreeMap<usize, u64>,
}

impl Model {
    fn schedule(&mut self, index: usize, next: NextTick) {
        match next {
            Now => _ = self.awake.insert(index),
            At(deadline) => _ = self.deadlines.insert(index, deadline),
            OnEvent => _ = self.deadlines.remove(&index),
        }
    }

    fn take_due(&mut self, now: u64) -> Vec<usize> {
        let expired = self.deadlines.iter().filter(|&(_, &end)| end <= now);
        self.awake.extend(expired.map(|(index, _)| index));
        self.deadlines.retain(|_, end| *end > now);
        std::mem::take(&mut self.awake).into_iter().collect()
    }
}

fn answer(random: &mut Rng, now: u64, step: u64) -> NextTick {
    match random.u8(..10) {
        0 => Now,
        1 => OnEvent,
        2 => At(now.saturating_sub(random.u64(..=step))),
        _ => At(now.saturating_add(random.u64(..=8 * step))),
    }
}

#[test]
fn exactly_those_due_are_ticked_once_and_in_order() {
    for seed in 0..60 {
        let random = &mut Rng::with_seed(seed);
        let step = [1, 300, 5_000, 1 << 40][random.usize(..4)];
        let mut now = [0, 4_090, u64::MAX - 50 * step][random.usize(..3)];
        let (mut scheduler, mut model) = (Scheduler::new(), Model::default());
        let spacing = [1, 63][random.usize(..2)];
        let mut agents: Vec<_> = (0..150 * spacing).collect();
        for frame in 0..150 {
            for _ in 0..random.u8(..20) {
                let index = random.usize(..=frame) * spacing;
                match random.u8(..4) {
                    0 => {
                        scheduler.remove(index);
                        model.awake.remove(&index);
                        model.deadlines.remove(&index);
                    }
                    1 => {
                        let next = answer(random, now, step);
                        scheduler.schedule(index, next);
                        model.schedule(index, next);
                    }
                    _ => {
                        scheduler.wake(index);
                        model.awake.insert(index);
                    }
                }
            }
            now = match random.u8(..20) {
                0 => now.saturating_sub(3 * step),
                _ => now.saturating_add(random.u64(..=2 * step)),
            };
            let (expected, mut ticked) = (model.take_due(now), Vec::new());
            let is_slice = random.bool();
            let mut tick = |index| {
                let next = answer(random, now, step);
                ticked.push(index);
                model.schedule(index, next);
                next
            };
            if is_slice {
                scheduler.tick_due_in(&mut agents, now, |index, agent| {
                    assert_eq!(index, *agent);
                    tick(index)
                });
            } else {
                scheduler.tick_due(now, tick);
            }
            assert_eq!(ticked, expected, "seed {seed}, frame {frame}");
        }
    }
}

/// The time, the agent and what it did.
type Log = Vec<(u64, usize, &'static str)>;

struct Agent<'a> {
    index: usize,
    now: u64,
    is_alarmed: bool,
    log: &'a mut Log,
}

impl Agent<'_> {
    fn note(&mut self, deed: &'static str) {
        self.log.push((self.now, self.index, deed));
    }
}

impl Clock for Agent<'_> {
    fn now_micros(&self) -> u64 {
        self.now
    }
}

#[derive(Default)]
struct Hide;

impl Task<Agent<'_>> for Hide {
    fn start(&mut self, agent: &mut Agent) {
        agent.note("hide");
    }

    fn tick(&mut self, _: &mut Agent) -> Status {
        Status::Running
    }

    fn halt(&mut self, agent: &mut Agent) {
        agent.note("come out");
    }

    fn next_tick_due(&self, _: &Agent) -> NextTick {
        OnEvent
    }
}

bt!(
    type Brain: Tree<Agent<'_>> = selector<
        sequence<cond(|agent| agent.is_alarmed), timeout<170ms, task(Hide)>>,
        cooldown<310ms, act(|agent| agent.note("look"))>,
        memory_sequence<wait<130ms>, act(|agent| agent.note("work"))>,
    >;
);

/// Agents come, go and are alarmed at random. Returns what they did, and how many ticks it took.
fn play(seed: u64, is_scheduled: bool) -> (Log, u32) {
    let (mut random, mut scheduler) = (Rng::with_seed(seed), Scheduler::new());
    let (mut agents, mut log, mut now, mut ticks) = (Vec::new(), Log::new(), 0, 0);
    for _ in 0..400 {
        now += random.u64(..10_000);
        let index = random.usize(..=agents.len());
        if index == agents.len() || random.u8(..4) == 0 {
            scheduler.wake(agents.len());
            agents.push((Brain::new(), false));
        } else if random.u8(..20) == 0 {
            agents.swap_remove(index);
            scheduler.wake(index);
            scheduler.remove(agents.len());
        } else {
            agents[index].1 ^= true;
            scheduler.wake(index);
        }
        let all = 0..agents.len();
        let mut tick = |index: usize| {
            let (brain, is_alarmed) = &mut agents[index];
            let agent = &mut Agent { index, now, is_alarmed: *is_alarmed, log: &mut log };
            ticks += 1;
            if is_scheduled {
                brain.tick_scheduled(agent).1
            } else {
                brain.tick(agent);
                Now
            }
        };
        if is_scheduled {
            scheduler.tick_due(now, tick);
        } else {
            all.for_each(|index| _ = tick(index));
        }
    }
    (log, ticks)
}

#[test]
fn a_scheduled_crowd_does_what_a_ticked_one_does() {
    for seed in 0..20 {
        let ((expected, all_ticks), (log, ticks)) = (play(seed, false), play(seed, true));
        assert!(log == expected, "seed {seed}");
        for deed in ["hide", "come out", "look", "work"] {
            assert!(log.iter().any(|entry| entry.2 == deed), "no {deed}");
        }
        assert!(ticks < all_ticks / 2, "{ticks} of {all_ticks} ticks");
    }
}

/// Each round moves the crowd's deadline, but for one more agent, who stays behind in the old bucket.
#[test]
fn memory_is_bounded_however_often_agents_are_woken() {
    const AGENTS: usize = 500;
    let heap = allocation_counter::measure(|| {
        let mut scheduler = Scheduler::new();
        for round in 0..2 * AGENTS {
            for index in (round % AGENTS..AGENTS).flat_map(|index| [index; 2]) {
                scheduler.wake(index);
            }
            scheduler.tick_due(0, |_| At((round as u64 + 1) * 1_000_000));
        }
    });
    assert!(heap.bytes_max < 160 * AGENTS as u64, "{heap:?}");
}

#[test]
fn a_cancelled_deadline_stays_so_however_many_answers_follow() {
    for answers in (1 << 16) - 2..(1 << 16) + 2 {
        let mut scheduler = Scheduler::new();
        scheduler.schedule(0, At(5));
        scheduler.schedule(1, At(5));
        (0..answers).for_each(|_| scheduler.schedule(0, OnEvent));
        assert_eq!(take_due(&mut scheduler, 5), [1]);
        scheduler.schedule(0, At(9));
        assert_eq!(take_due(&mut scheduler, 9), [0]);
    }
}

#[test]
fn a_panic_loses_no_tick() {
    let mut scheduler = Scheduler::new();
    for index in [1, 2, 3, 70] {
        scheduler.schedule(index, At(5));
    }
    let tick = |index| {
        assert_ne!(index, 2);
        OnEvent
    };
    assert!(catch_unwind(AssertUnwindSafe(|| scheduler.tick_due(5, tick))).is_err());
    assert_eq!(take_due(&mut scheduler, 5), [2, 3, 70]);
}

#[test]
fn a_crowd_that_is_all_awake_is_all_ticked() {
    let (mut scheduler, mut ticks) = (Scheduler::new(), vec![0; 10_000]);
    (0..ticks.len()).for_each(|index| scheduler.wake(index));
    for _ in 0..3 {
        scheduler.tick_due_in(&mut ticks, 0, |_, ticks| {
            *ticks += 1;
            if *ticks < 2 { Now } else { OnEvent }
        });
    }
    assert!(ticks.iter().all(|&ticks| ticks == 2));
}

#[test]
#[should_panic = "index out of bounds"]
fn an_index_outside_the_slice_is_refused() {
    let mut scheduler = Scheduler::new();
    scheduler.wake(2);
    scheduler.tick_due_in(&mut [0; 2], 0, |_, _| Now);
}

#[test]
fn removing_an_unknown_agent_does_nothing() {
    let mut scheduler = Scheduler::new();
    scheduler.wake(63);
    scheduler.remove(usize::MAX);
    assert_eq!(take_due(&mut scheduler, 0), [63]);
}

#[test]
#[cfg(target_pointer_width = "64")]
#[should_panic = "an agent's index must fit in a u32"]
fn a_huge_index_is_refused() {
    Scheduler::new().wake(1 << 32);
}
