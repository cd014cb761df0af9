//! Measures the two trees. Nothing here depends on which tree it is.

use crate::Context;
use bt_runtime::Tree;
use std::hint::black_box;
use std::time::{Duration, Instant};

const TICKS: u32 = 10_000;
const TIME_FOR_EACH: Duration = Duration::from_secs(1);

/// Hands the same tokens to both macros.
macro_rules! compare {
    ($($tree:tt)*) => {
        $crate::harness::run(
            || bt_runtime::bt!(for Context: $($tree)*),
            || bt_runtime::bt_dyn!(for Context: $($tree)*),
        )
    };
}
pub(crate) use compare;

fn play(tree: &mut impl Tree<Context>) -> Context {
    let mut context = Context::default();
    for frame in 0..TICKS {
        context.sense(frame);
        black_box(black_box(&mut *tree).tick(black_box(&mut context)));
    }
    context
}

/// The best of as many runs as there is time for.
fn nanos_a_tick<T: Tree<Context>>(make: impl Fn() -> T) -> f64 {
    let (began, mut best) = (Instant::now(), Duration::MAX);
    while began.elapsed() < TIME_FOR_EACH {
        let mut tree = make();
        let start = Instant::now();
        play(&mut tree);
        best = best.min(start.elapsed());
    }
    best.as_secs_f64() * 1e9 / f64::from(TICKS)
}

fn print_row<T: Tree<Context>>(name: &str, make: impl Fn() -> T) {
    let mut tree = None;
    let making = allocation_counter::measure(|| tree = Some(black_box(make())));
    let ticking = allocation_counter::measure(|| {
        black_box(tree.as_mut().map(play));
    });
    println!(
        "{name:8}{:>10.2}{:>8}{:>12}{:>16}{:>16}",
        nanos_a_tick(make),
        size_of::<T>(),
        making.bytes_current,
        making.count_total,
        ticking.count_total,
    );
}

pub fn run<G: Tree<Context>, D: Tree<Context>>(
    generated: impl Fn() -> G,
    dynamic: impl Fn() -> D,
) -> Result<(), &'static str> {
    if play(&mut generated()) != play(&mut dynamic()) {
        return Err("the trees left different contexts: does a leaf read a clock or a global?");
    }
    println!("{:8} ns a tick   bytes  heap bytes  allocs to make  allocs to tick", "");
    print_row("bt!", generated);
    print_row("bt_dyn!", dynamic);
    println!("Over {TICKS} ticks. The times include the leaves and `sense`.");
    if cfg!(debug_assertions) {
        println!("This is a debug build: add --release for times that mean something.");
    }
    Ok(())
}
