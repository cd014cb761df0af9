//! 100,000 farmers harvest once in ten seconds and answer letters. Only those with work are ticked.
//!
//! Run it with `cargo run --example crowd`.

use bt_runtime::{Clock, TickScheduled, crowd::Scheduler, prelude::*};

const FARMERS: usize = 100_000;
const FRAMES: u64 = 600;
const FRAME_MICROS: u64 = 50_000;

#[derive(Clone, Default)]
struct Farm {
    has_letter: bool,
    answers: u32,
    harvests: u32,
}

struct Farmer<'a> {
    farm: &'a mut Farm,
    now: u64,
}

impl Clock for Farmer<'_> {
    fn now_micros(&self) -> u64 {
        self.now
    }
}

fn answer(farmer: &mut Farmer) {
    farmer.farm.has_letter = false;
    farmer.farm.answers += 1;
}

bt!(
    type Brain: Tree<Farmer<'_>> = selector<
        sequence<cond(|farmer| farmer.farm.has_letter), act(answer)>,
        memory_sequence<wait<10s>, act(|farmer| farmer.farm.harvests += 1)>,
    >;
);

fn main() {
    let mut farmers: Vec<_> = (0..FARMERS).map(|_| (Brain::new(), Farm::default())).collect();
    let mut scheduler = Scheduler::new();
    (0..FARMERS).for_each(|index| scheduler.wake(index));

    let (mut post, mut ticks) = (fastrand::Rng::with_seed(1), 0_u64);
    for now in (0..FRAMES).map(|frame| frame * FRAME_MICROS) {
        // Whatever changes an agent's context must wake it.
        let addressee = post.usize(..FARMERS);
        farmers[addressee].1.has_letter = true;
        scheduler.wake(addressee);

        scheduler.tick_due_in(&mut farmers, now, |_, (brain, farm)| {
            ticks += 1;
            brain.tick_scheduled(&mut Farmer { farm, now }).1
        });
    }

    let harvests: u32 = farmers.iter().map(|(_, farm)| farm.harvests).sum();
    let answers: u32 = farmers.iter().map(|(_, farm)| farm.answers).sum();
    let all = FARMERS as u64 * FRAMES;
    println!("{harvests} harvests and {answers} answers took {ticks} ticks instead of {all}");
}
