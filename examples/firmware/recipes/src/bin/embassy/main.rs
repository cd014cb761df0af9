//! Runs a tree with `async fn` leaves in an embassy task. There is no allocator.
#![no_std]
#![no_main]

mod radio;
mod time_driver;

use core::cell::Cell;
use core::time::Duration;

use bt_runtime::{Clock, Runner, prelude::*};
use embassy_executor::Spawner;
use embassy_futures::{join::join, select::select};
use embassy_sync::blocking_mutex::raw::{CriticalSectionRawMutex, NoopRawMutex};
use embassy_sync::{channel::Channel, mutex::Mutex};
use embassy_time::{Instant, Timer, with_timeout};
use firmware::board;

use radio::Radio;

struct Station<'a> {
    radio: &'a Mutex<NoopRawMutex, Radio>,
    millivolts: u16,
}

impl Clock for Station<'_> {
    fn now_micros(&self) -> u64 {
        Instant::now().as_micros()
    }
}

static BATTERY: Channel<CriticalSectionRawMutex, u16, 2> = Channel::new();

async fn report(tree: &mut Report, station: &mut Station<'_>) -> Status {
    let sleep = |time| Timer::after(embassy_time::Duration::try_from(time).unwrap());
    Runner::new(tree, station, Duration::from_millis(1), sleep)
        .events(|station, cx| {
            BATTERY.poll_receive(cx).map(|millivolts| station.millivolts = millivolts)
        })
        .run()
        .await
}

static REPLIES: Channel<CriticalSectionRawMutex, Duration, 1> = Channel::new();

async fn transmit(radio: &Mutex<NoopRawMutex, Radio>, millivolts: u16) -> bool {
    // A reply to an earlier report may have come after its timeout.
    REPLIES.clear();
    radio.lock().await.send(millivolts).await.is_ok()
}

/// How long the server wants the station to keep quiet.
async fn receive() -> Option<Duration> {
    with_timeout(embassy_time::Duration::from_secs(1), REPLIES.receive()).await.ok()
}

bt!(
    type Report: Tree<Station<'_>> = sequence<
        cond(|station| station.millivolts >= 3300),
        memory_sequence<
            retry<2, timeout<200ms, future(|station| transmit(station.radio, station.millivolts))>>,
            with_some<pause: Duration, future(|_| receive()), wait<&pause>>,
        >,
    >;
);

/// Plays one case, with `meanwhile` beside the tree. Each send takes the next of `send_millis`.
async fn passes(
    send_millis: &'static [u64],
    meanwhile: impl Future,
    (status, millis, sent): (Status, u64, u32),
) -> bool {
    let radio = &Mutex::new(Radio::new(send_millis));
    let station = &mut Station { radio, millivolts: 3700 };
    let start = Instant::now();
    let (result, _) = join(report(&mut Report::new(), station), meanwhile).await;
    // Each timer rings at the next millisecond, and a retry begins a step later.
    let is_on_time = (millis..millis + 8).contains(&start.elapsed().as_millis());
    // A future that outlived its halt would still hold the lock.
    result == status && is_on_time && radio.try_lock().is_ok_and(|radio| radio.sent == sent)
}

async fn dropping_the_runner_frees_the_radio() -> bool {
    let radio = &Mutex::new(Radio::new(&[100]));
    let station = &mut Station { radio, millivolts: 3700 };
    let (tree, was_busy) = (&mut Report::new(), &Cell::new(false));
    let give_up = async {
        Timer::after_millis(50).await;
        was_busy.set(radio.try_lock().is_err());
    };
    select(report(tree, station), give_up).await;
    was_busy.get() && radio.try_lock().is_ok()
}

/// Answers the first case.
#[embassy_executor::task]
async fn reply_once() {
    Timer::after_millis(400).await;
    REPLIES.send(Duration::from_secs(2)).await;
}

#[embassy_executor::main]
async fn main(spawner: Spawner) {
    recipes::start_timers(cortex_m::Peripherals::take().unwrap().SYST);
    spawner.spawn(reply_once().unwrap());
    let battery_runs_down = async {
        Timer::after_millis(70).await;
        BATTERY.send(3200).await;
    };
    let results = [
        (c"a retry", passes(&[300, 50], async {}, (Status::Success, 2400, 1)).await),
        (c"two timeouts", passes(&[300, 300], async {}, (Status::Failure, 400, 0)).await),
        (c"no reply", passes(&[50], async {}, (Status::Failure, 1050, 1)).await),
        (c"a flat battery", passes(&[100], battery_runs_down, (Status::Failure, 70, 0)).await),
        (c"a dropped runner", dropping_the_runner_frees_the_radio().await),
        (c"late interrupts", late_interrupts_lose_no_time()),
    ];
    for (case, passed) in results {
        if !passed {
            board::print_line(&[c"FAILED: ", case]);
        }
    }
    board::exit(results.iter().all(|(_, passed)| *passed));
}

fn late_interrupts_lose_no_time() -> bool {
    let start = Instant::now();
    recipes::hold_interrupts(50);
    start.elapsed().as_millis() == 50
}
