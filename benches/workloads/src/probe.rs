//! The programs that `cargo measure` runs. They print `workload, contender, metric, value`
//! between tabs, and take the workloads to run as their last arguments.

use crate::contender::{Brain, Contender, HAND_WRITTEN, prove_equal};
use crate::world::World;
use std::fmt::Display;
use std::hint::black_box;
use std::time::{Duration, Instant};

/// Enough for every leaf's counter to go through its cycle of four.
const COUNTED_PASSES: u32 = 4;
const TIMED_ROUNDS: usize = 201;
/// Fewer, since each makes a million trees.
const CROWD_ROUNDS: usize = 31;
const SAMPLE: Duration = Duration::from_millis(4);

/// Runs some work, and returns its allocations and the bytes of them that are still live.
pub type Meter = fn(&mut dyn FnMut()) -> (u64, i64);

fn report(contender: &Contender, metric: &str, value: impl Display) {
    let (workload, name) = (contender.workload, contender.name);
    println!("{workload}\t{name}\t{metric}\t{value}");
}

fn chosen(mut contenders: Vec<Contender>, workloads: &[String]) -> Vec<Contender> {
    contenders.retain(|contender| workloads.iter().any(|name| name == contender.workload));
    contenders
}

fn comparable(contenders: &[Contender]) -> impl Iterator<Item = &Contender> {
    contenders.iter().filter(|c| c.differs.is_none())
}

/// Proves the contenders equal, and reports their bytes and allocations. It is a program of
/// its own because a counting allocator would slow down the peers that allocate.
pub fn heap(contenders: Vec<Contender>, meter: Meter) {
    let workloads: Vec<_> = std::env::args().skip(1).collect();
    let contenders = chosen(contenders, &workloads);
    prove_equal(&contenders);
    for contender in &contenders {
        if let Some(reason) = contender.differs {
            report(contender, "differs", reason);
        } else if let Some(factory) = &contender.factory {
            let mut tree = None;
            let (_, bytes) = meter(&mut || tree = Some((factory.boxed)()));
            report(contender, "state", bytes);

            let mut run = (contender.start)();
            let (allocations, _) = meter(&mut || run.pass());
            let allocations = f64::from(u32::try_from(allocations).unwrap_or(u32::MAX));
            report(contender, "allocs", allocations / f64::from(run.ticks()));
        }
    }
}

/// `count` runs under callgrind, and `time` on its own.
///
/// # Panics
///
/// If the first argument is neither.
pub fn main(contenders: Vec<Contender>) {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    match arguments.split_first() {
        Some((mode, workloads)) if mode == "count" => count(&chosen(contenders, workloads)),
        Some((mode, workloads)) if mode == "time" => time(&chosen(contenders, workloads)),
        _ => panic!("this program is run by `cargo measure`"),
    }
}

/// Callgrind writes out and clears its counts after each call of this, which it finds by name.
#[inline(never)]
fn dump_counts() {
    black_box("a body that no other function has");
}

/// Leaves two dumps for each line: the pass that warms the tree up, and the passes that count.
fn count(contenders: &[Contender]) {
    for contender in comparable(contenders) {
        let mut run = (contender.start)();
        run.pass();
        dump_counts();
        (0..COUNTED_PASSES).for_each(|_| run.pass());
        dump_counts();
        report(contender, "ticks", COUNTED_PASSES * run.ticks());
    }
}

/// Nanoseconds for one of the `operations` that `work` does.
fn sample(operations: u32, mut work: impl FnMut()) -> f64 {
    // Whatever ran last has had the caches and the branch predictor.
    work();
    let (start, mut done) = (Instant::now(), 0);
    while start.elapsed() < SAMPLE || done == 0 {
        work();
        done += operations;
    }
    start.elapsed().as_secs_f64() * 1e9 / f64::from(done)
}

/// Starts anew each time: where in memory a crowd happens to lie changes its time by a fifth.
fn ticking(contender: &Contender) -> f64 {
    let mut run = (contender.start)();
    sample(run.ticks(), || run.pass())
}

/// Does nothing, so that its time is that of the loop.
struct Empty;

impl Brain for Empty {
    type Answer = bool;

    #[inline(always)]
    fn think(&mut self, _: &mut World) -> bool {
        true
    }
}

/// Takes one sample.
type Stopwatch<'a> = Box<dyn Fn() -> f64 + 'a>;

/// The contenders of a workload take turns, so that a slow spell hits them all alike.
fn time(contenders: &[Contender]) {
    prove_equal(contenders);
    let empty = Contender::new("empty", "empty", || Empty);
    for reference in contenders.iter().filter(|c| c.name == HAND_WRITTEN) {
        let mut watches: Vec<(_, _, Stopwatch)> = Vec::new();
        for contender in comparable(contenders).filter(|c| c.workload == reference.workload) {
            watches.push((contender, "ns", Box::new(|| ticking(contender))));
            if let Some(factory) = &contender.factory {
                let making = || sample(256, || (factory.churn)(256));
                watches.push((contender, "make_ns", Box::new(making)));
            }
        }
        let is_crowd = reference.factory.is_none();
        if !is_crowd {
            watches.push((reference, "loop_ns", Box::new(|| ticking(&empty))));
        }
        let rounds = if is_crowd { CROWD_ROUNDS } else { TIMED_ROUNDS };
        let mut samples = vec![Vec::new(); watches.len()];
        for _ in 0..rounds {
            for ((_, _, watch), nanos) in watches.iter().zip(&mut samples) {
                nanos.push(watch());
            }
        }
        for ((contender, metric, _), nanos) in watches.iter().zip(&mut samples) {
            nanos.sort_by(f64::total_cmp);
            report(contender, metric, nanos[rounds / 2]);
        }
    }
}
