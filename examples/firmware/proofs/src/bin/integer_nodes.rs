//! Must hold no floating point, no 64-bit division and no 128-bit arithmetic either.
#![no_std]
#![no_main]

use bt_runtime::{CounterClock, ResumableClock};

#[firmware::board::entry]
fn main() -> ! {
    core::hint::black_box((
        CounterClock::<32_768>::update as fn(_, _),
        CounterClock::<48_000_000, 24>::update as fn(_, _),
        ResumableClock::update as fn(_, _),
        CounterClock::<3_999_999_000>::update as fn(_, _),
    ));
    proofs::image::keep_tree(&mut proofs::every_node::IntegerNodes::new())
}
