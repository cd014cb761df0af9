//! A million agents on timers, of which few have work, ticked with and without a `Scheduler`.

use bt_runtime::{Clock, TickScheduled, crowd::Scheduler, prelude::*};
use bt_workloads::contender::{Contender, HAND_WRITTEN, Run};
use std::hint::black_box;

const AGENTS: u32 = 1_000_000;
const WAIT_MICROS: u64 = 1_760_000;
const TIMED_ROUNDS: usize = 5;
const TIMED_FRAMES: u32 = 120;

/// How much work there is.
#[derive(Clone, Copy)]
struct Load {
    frames_in_a_wait: u64,
    /// For random agents, in each frame.
    new_letters: u32,
    /// Of each agent, at the start.
    letters: u32,
    /// Whether the agents whose waits end together lie all over memory, or side by side.
    is_scattered: bool,
}

/// In a frame, 2,000 letters come and about 8,000 waits end.
const ONE_IN_100: Load =
    Load { frames_in_a_wait: 110, new_letters: 2_000, letters: 0, is_scattered: true };
const ADJACENT: Load = Load { is_scattered: false, ..ONE_IN_100 };
const ONE_IN_1000: Load = Load { frames_in_a_wait: 1_100, new_letters: 200, ..ONE_IN_100 };
const ALL: Load = Load { new_letters: 0, letters: u32::MAX, ..ONE_IN_100 };

/// An agent that looks out for `N` enemies.
struct Member<const N: usize> {
    letters: u32,
    counters: [u32; 2],
    position: [f32; 2],
}

impl<const N: usize> Member<N> {
    /// Each enemy's x, and each one's y. None comes near.
    const ENEMIES: &[[f32; N]; 2] = &[[0.0; N]; 2];

    #[allow(clippy::needless_bitwise_bool)] // Without an early exit it is vectorized.
    fn is_threatened(&self) -> bool {
        N > 0 && {
            let ([xs, ys], [x, y]) = (black_box(Self::ENEMIES), self.position);
            let distances = (xs.iter().zip(ys)).map(|(a, b)| (a - x).powi(2) + (b - y).powi(2));
            distances.fold(false, |any, squared| any | (squared < 4.0))
        }
    }

    fn flee(&mut self) {
        self.position[0] += 1.0;
    }

    fn answer(&mut self) {
        self.letters -= 1;
        self.counters[0] += 1;
    }

    fn work(&mut self) {
        self.counters[1] += 1;
    }
}

struct Context<'a, const N: usize> {
    member: &'a mut Member<N>,
    now: u64,
}

impl<const N: usize> Clock for Context<'_, N> {
    fn now_micros(&self) -> u64 {
        self.now
    }
}

bt!(
    type Worker<const N: usize>: Tree<Context<'_, N>> = selector<
        sequence<cond(|it| it.member.is_threatened()), act(|it| it.member.flee())>,
        sequence<cond(|it| it.member.letters > 0), act(|it| it.member.answer())>,
        memory_sequence<wait<1760ms>, act(|it| it.member.work())>,
    >;
);

/// One way to keep and tick the crowd.
trait Crowd<const N: usize>: Default + 'static {
    /// Adds an agent, and gives it its first tick.
    fn add(&mut self, member: Member<N>, now: u64);

    fn post(&mut self, index: usize);

    fn frame(&mut self, now: u64);

    fn members(&self) -> impl Iterator<Item = &Member<N>>;
}

#[derive(Default)]
struct TickAll<const N: usize>(Vec<(Worker<N>, Member<N>)>);

impl<const N: usize> Crowd<N> for TickAll<N> {
    fn add(&mut self, mut own: Member<N>, now: u64) {
        let (mut tree, member) = (Worker::new(), &mut own);
        tree.tick(&mut Context { member, now });
        self.0.push((tree, own));
    }

    fn post(&mut self, index: usize) {
        self.0[index].1.letters += 1;
    }

    fn frame(&mut self, now: u64) {
        for (tree, member) in &mut self.0 {
            tree.tick(&mut Context { member, now });
        }
    }

    fn members(&self) -> impl Iterator<Item = &Member<N>> {
        self.0.iter().map(|(_, member)| member)
    }
}

#[derive(Default)]
struct Scheduled<const N: usize>(TickAll<N>, Scheduler);

impl<const N: usize> Crowd<N> for Scheduled<N> {
    fn add(&mut self, member: Member<N>, now: u64) {
        self.1.wake(self.0.0.len());
        self.0.add(member, now);
    }

    fn post(&mut self, index: usize) {
        self.0.post(index);
        self.1.wake(index);
    }

    fn frame(&mut self, now: u64) {
        let agents = &mut self.0.0[..];
        self.1.tick_due_in(agents, now, |_, (tree, member)| {
            tree.tick_scheduled(&mut Context { member, now }).1
        });
    }

    fn members(&self) -> impl Iterator<Item = &Member<N>> {
        self.0.members()
    }
}

/// The tree by hand. Its whole state is the end of the wait, or 0 if there is none.
fn by_hand<const N: usize>(deadline: &mut u64, member: &mut Member<N>, now: u64) {
    if member.is_threatened() {
        member.flee();
        *deadline = 0;
    } else if member.letters > 0 {
        member.answer();
        *deadline = 0;
    } else if *deadline <= now {
        if *deadline == 0 {
            *deadline = now + WAIT_MICROS;
        } else {
            member.work();
            *deadline = 0;
        }
    }
}

#[derive(Default)]
struct ByHand<const N: usize>(Vec<(u64, Member<N>)>);

impl<const N: usize> Crowd<N> for ByHand<N> {
    fn add(&mut self, mut member: Member<N>, now: u64) {
        let mut deadline = 0;
        by_hand(&mut deadline, &mut member, now);
        self.0.push((deadline, member));
    }

    fn post(&mut self, index: usize) {
        self.0[index].1.letters += 1;
    }

    fn frame(&mut self, now: u64) {
        for (deadline, member) in &mut self.0 {
            by_hand(deadline, member, now);
        }
    }

    fn members(&self) -> impl Iterator<Item = &Member<N>> {
        self.0.iter().map(|(_, member)| member)
    }
}

/// Keeps the deadlines apart and clears one for a letter, so that a frame reads nothing else.
#[derive(Default)]
struct Deadlines<const N: usize>(Vec<u64>, Vec<Member<N>>);

impl<const N: usize> Crowd<N> for Deadlines<N> {
    fn add(&mut self, mut member: Member<N>, now: u64) {
        let mut deadline = 0;
        by_hand(&mut deadline, &mut member, now);
        self.0.push(deadline);
        self.1.push(member);
    }

    fn post(&mut self, index: usize) {
        self.0[index] = 0;
        self.1[index].letters += 1;
    }

    fn frame(&mut self, now: u64) {
        for (deadline, member) in self.0.iter_mut().zip(&mut self.1) {
            if *deadline <= now {
                by_hand(deadline, member, now);
            }
        }
    }

    fn members(&self) -> impl Iterator<Item = &Member<N>> {
        self.1.iter()
    }
}

struct Game<C, const N: usize> {
    crowd: C,
    load: Load,
    random: fastrand::Rng,
    now: u64,
}

impl<C: Crowd<N>, const N: usize> Game<C, N> {
    fn start(load: Load) -> Box<dyn Run> {
        let (mut crowd, mut random) = (C::default(), fastrand::Rng::with_seed(1));
        for index in 0..u64::from(AGENTS) {
            let member = Member { letters: load.letters, counters: [0; 2], position: [10.0; 2] };
            let frame = if load.is_scattered {
                random.u64(1..=load.frames_in_a_wait)
            } else {
                1 + index * load.frames_in_a_wait / u64::from(AGENTS)
            };
            crowd.add(member, frame * (WAIT_MICROS / load.frames_in_a_wait));
        }
        let mut game = Box::new(Self { crowd, load, random, now: WAIT_MICROS });
        // Until the first agents have gone back to sleep.
        (0..3).for_each(|_| game.pass());
        game
    }

    /// One frame. `cargo measure` counts what runs inside this function, and finds it by its name.
    #[inline(never)]
    fn counted_ticks(&mut self) {
        self.now += WAIT_MICROS / self.load.frames_in_a_wait;
        for _ in 0..self.load.new_letters {
            self.crowd.post(self.random.u32(..AGENTS) as usize);
        }
        self.crowd.frame(black_box(self.now));
    }
}

impl<C: Crowd<N>, const N: usize> Run for Game<C, N> {
    fn pass(&mut self) {
        self.counted_ticks();
    }

    fn ticks(&self) -> u32 {
        AGENTS
    }

    fn counters(&self) -> Vec<u32> {
        let members = self.crowd.members();
        members.flat_map(|member| member.counters).collect()
    }
}

fn contenders<const N: usize>(workload: &'static str, load: Load) -> [Contender; 4] {
    let contender = |name, start: fn(Load) -> Box<dyn Run>| Contender {
        workload,
        name,
        differs: None,
        check: None,
        start: Box::new(move || start(load)),
        factory: None,
    };
    [
        contender("Scheduler", Game::<Scheduled<N>, N>::start),
        contender("tick all", Game::<TickAll<N>, N>::start),
        contender(HAND_WRITTEN, Game::<ByHand<N>, N>::start),
        contender("deadline array", Game::<Deadlines<N>, N>::start),
    ]
}

/// Nanoseconds for which this thread has run. Unlike the time of day, other programs add none.
fn cpu_nanos() -> f64 {
    // Linux brings the figure up to date when a thread yields.
    std::thread::yield_now();
    let stat = std::fs::read_to_string("/proc/thread-self/schedstat").expect("Linux");
    let first = stat.split(' ').next().and_then(|nanos| nanos.parse().ok());
    first.expect("a number")
}

/// The contenders take turns. Every sample must end with the same counters.
fn time(workload: &[Contender]) {
    let (mut samples, mut expected) = (vec![Vec::new(); workload.len()], None);
    for _ in 0..TIMED_ROUNDS {
        for (contender, nanos) in workload.iter().zip(&mut samples) {
            let (mut run, mut ticks) = ((contender.start)(), 0);
            let start = cpu_nanos();
            for _ in 0..TIMED_FRAMES {
                run.pass();
                ticks += run.ticks();
            }
            nanos.push((cpu_nanos() - start) / f64::from(ticks));
            let counters = run.counters();
            let equal = *expected.get_or_insert_with(|| counters.clone()) == counters;
            assert!(equal, "{} ends with other counters", contender.name);
        }
    }
    for (contender, nanos) in workload.iter().zip(&mut samples) {
        nanos.sort_by(f64::total_cmp);
        let (workload, name) = (contender.workload, contender.name);
        println!("{workload}\t{name}\tns\t{}", nanos[TIMED_ROUNDS / 2]);
    }
}

fn main() {
    let workloads = [
        contenders::<0>("1 in 100", ONE_IN_100),
        contenders::<0>("1 in 100, adjacent", ADJACENT),
        contenders::<0>("1 in 1000", ONE_IN_1000),
        contenders::<0>("all awake", ALL),
        contenders::<64>("1 in 100, watchful", ONE_IN_100),
        contenders::<64>("1 in 1000, watchful", ONE_IN_1000),
    ];
    if std::env::args().nth(1).is_some_and(|mode| mode == "time") {
        for workload in &workloads {
            time(workload);
        }
    } else {
        bt_workloads::probe::main(workloads.into_iter().flatten().collect());
    }
}
