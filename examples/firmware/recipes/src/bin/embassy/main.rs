//! Ticks a tree from an embassy task, and hands slow work to another that `halt` cancels.
#![no_std]
#![no_main]

mod time_driver;

use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

use bt_runtime::{Clock, prelude::*};
use embassy_executor::Spawner;
use embassy_futures::select::{Either, select};
use embassy_sync::{blocking_mutex::raw::CriticalSectionRawMutex, signal::Signal};
use embassy_time::{Duration, Instant, Ticker, Timer};
use firmware::board;

/// Each order replaces the one before: a report to send, or `None` to stop.
static ORDER: Signal<CriticalSectionRawMutex, Option<Report>> = Signal::new();
/// The ticket of the report that was sent last.
static SENT: Signal<CriticalSectionRawMutex, u32> = Signal::new();

struct Report {
    ticket: u32,
}

#[derive(Default)]
struct Upload;

impl Task<Station> for Upload {
    fn start(&mut self, station: &mut Station) {
        station.ticket = station.ticket.wrapping_add(1);
        ORDER.signal(Some(Report {
            ticket: station.ticket,
        }));
    }

    fn tick(&mut self, station: &mut Station) -> Status {
        match SENT.try_take() {
            Some(ticket) if ticket == station.ticket => Status::Success,
            _ => Status::Running,
        }
    }

    fn halt(&mut self, _: &mut Station) {
        ORDER.signal(None);
    }
}

#[embassy_executor::task]
async fn radio() {
    let mut order = None;
    loop {
        order = match order {
            None => ORDER.wait().await,
            Some(report) => match select(ORDER.wait(), transmit(&report)).await {
                Either::First(newer) => newer,
                Either::Second(()) => {
                    SENT.signal(report.ticket);
                    None
                }
            },
        };
    }
}

struct Station {
    now: Instant,
    ticket: u32,
}

impl Clock for Station {
    fn now_micros(&self) -> u64 {
        self.now.as_micros()
    }
}

async fn report_once(station: &mut Station) -> Status {
    let mut tree = bt!(for Station: retry<2, timeout<200ms, task(Upload)>>);
    let mut ticker = Ticker::every(Duration::from_millis(10));
    loop {
        station.now = Instant::now();
        match tree.tick(station) {
            Status::Running => ticker.next().await,
            finished => return finished,
        }
    }
}

/// One bit for each ticket that went out whole.
static TRANSMITTED: AtomicU32 = AtomicU32::new(0);

/// Only the second report is quick enough for the tree's timeout.
async fn transmit(report: &Report) {
    Timer::after_millis(if report.ticket == 2 { 50 } else { 300 }).await;
    TRANSMITTED.fetch_or(1 << report.ticket, Relaxed);
}

#[embassy_executor::main]
async fn main(spawner: Spawner) {
    recipes::start_timers(cortex_m::Peripherals::take().unwrap().SYST);
    spawner.spawn(radio().unwrap());
    let station = &mut Station {
        now: Instant::now(),
        ticket: 0,
    };
    let results = [report_once(station).await, report_once(station).await];
    // Time enough for the last report to go out, had `halt` not cancelled it.
    Timer::after_secs(1).await;
    let transmitted = TRANSMITTED.load(Relaxed);
    let reported = results == [Status::Success, Status::Failure] && transmitted == 1 << 2;
    board::exit(reported && late_interrupts_lose_no_time());
}

fn late_interrupts_lose_no_time() -> bool {
    let start = Instant::now();
    recipes::hold_interrupts(50);
    start.elapsed().as_millis() == 50
}
