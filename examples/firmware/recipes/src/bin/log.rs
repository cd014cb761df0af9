//! Logs a tree through `defmt`. Decoded, the output is `log.txt`.
#![no_std]
#![no_main]

use bt_runtime::inspect::{DefmtObserver, Inspect, Observe};
use bt_runtime::{CounterClock, ResumableClock, TreeTask, prelude::*};
use defmt_semihosting as _;
use firmware::board;

#[derive(Default)]
struct Pump;

impl Task<u8> for Pump {
    fn tick(&mut self, _: &mut u8) -> Status {
        Status::Running
    }
}

#[allow(clippy::trivially_copy_pass_by_ref)] // A condition takes a reference.
fn is_low(level: &u8) -> bool {
    *level < 10
}

bt!(
    #[derive(defmt::Format)]
    type Tank: Tree<u8> = selector<fill: sequence<cond(is_low), task(Pump)>, success>;
);

fn watch_the_tank() {
    let mut tank = Tank::new();
    let status = tank.tick(&mut 3);
    defmt::println!("{} {}", status, tank);
    tank.tick_observed(&mut 50, &mut DefmtObserver::new());
}

bt!(
    #[derive(defmt::Format)]
    type Plant<const N: u32>: Tree<u8> =
        parallel<subtree(Tank), 반복: repeat<3, success>, retry<{ N }, task(Pump)>>;
);

fn print_the_other_types() {
    let mut plant = Plant::<2>::new();
    defmt::println!("{}", TreeTask::new(&plant));
    plant.tick(&mut 3);
    defmt::println!("{}", plant.running());
    for node in plant.shape().children() {
        defmt::println!("{} | {} | {}", node.kind(), node, node.path());
    }
    let mut clock = CounterClock::<32_768>::new();
    clock.update(49_152);
    defmt::println!("{}", clock);
    defmt::println!("{}", ResumableClock::starting_at(2_250_000));
}

#[board::entry]
fn main() -> ! {
    watch_the_tank();
    print_the_other_types();
    board::exit(true)
}
