//! A delivery robot on tokio. Its tree sleeps while it waits for a planner, a drive or a deadline.
//!
//! `cargo run --example mission` runs it on a paused clock, so its minutes pass at once. With
//! `-- --live` it runs in real time, and serves a page that shows the tree at work.

use std::process::ExitCode;
use std::task::Poll;
use std::time::Duration;

use bt_runtime::inspect::Inspect;
use bt_runtime::replay::{Live, Recorder};
use bt_runtime::{Clock, Runner, prelude::*};
use lexopt::prelude::*;
use tokio::sync::{mpsc, oneshot};
use tokio::time::{Instant, sleep, timeout};

type Room = &'static str;

struct Robot {
    log: Log,
    rooms: Vec<Room>,
    planner: mpsc::Sender<Request>,
    is_stopped: bool,
}

impl Clock for Robot {
    fn now_micros(&self) -> u64 {
        self.log.started.elapsed().as_micros().try_into().unwrap_or(u64::MAX)
    }
}

bt!(
    type Deliver: Tree<Robot, room = &Room> = memory_sequence<
        retry<
            2,
            with_some<
                metres: u64,
                future(Robot::plan, &room),
                future(Robot::drive, &room, &metres),
            >,
        >,
        unload: wait<2min>,
    >;

    type Mission: Tree<Robot> = selector<
        sequence<cond(Robot::is_stopped), running>,
        resume_for_each<room: Room, from(Robot::room), subtree(Deliver, &room)>,
    >;
);

impl Robot {
    fn is_stopped(&self) -> bool {
        self.is_stopped
    }

    fn room(&self, index: usize) -> Option<Room> {
        self.rooms.get(index).copied()
    }

    // A future outlasts the tick that makes it, so it owns what it needs: `use<>` borrows nothing.
    fn plan(&self, room: &Room) -> impl Future<Output = Option<u64>> + use<> {
        let (planner, room) = (self.planner.clone(), *room);
        async move {
            let (reply, metres) = oneshot::channel();
            planner.send(Request { room, reply }).await.ok()?;
            timeout(Duration::from_secs(5), metres).await.ok()?.ok()
        }
    }

    #[allow(clippy::trivially_copy_pass_by_ref)] // Variables are passed by reference.
    fn drive(&self, room: &Room, metres: &u64) -> impl Future<Output = ()> + use<> {
        drive(self.log.clone(), room, *metres)
    }
}

async fn drive(log: Log, room: Room, metres: u64) {
    log.say(&format!("driving to the {room}"));
    sleep(Duration::from_secs(metres)).await;
    log.say(&format!("at the {room}"));
}

struct Request {
    room: Room,
    reply: oneshot::Sender<u64>,
}

/// A service that hangs on its first request, and notices when the robot gives up on one.
async fn planner(mut requests: mpsc::Receiver<Request>, log: Log) {
    let mut delay = Duration::from_secs(3600);
    while let Some(Request { room, mut reply }) = requests.recv().await {
        match timeout(delay, reply.closed()).await {
            Ok(()) => log.say(&format!("the request for the {room} is cancelled")),
            Err(_) => reply.send(30).unwrap_or(()),
        }
        delay = Duration::from_secs(1);
    }
}

/// Somebody holds the stop button for ten seconds.
async fn button(presses: mpsc::Sender<bool>, log: Log) {
    for (seconds, is_down) in [(20, true), (10, false)] {
        sleep(Duration::from_secs(seconds)).await;
        log.say(if is_down { "stop" } else { "go on" });
        _ = presses.send(is_down).await;
    }
}

#[derive(Clone)]
struct Log {
    started: Instant,
    lines: mpsc::UnboundedSender<String>,
}

impl Log {
    fn say(&self, what: &str) {
        _ = self.lines.send(format!("{:3} s  {what}", self.started.elapsed().as_secs()));
    }
}

async fn run_mission(live: Option<Live>) -> Vec<String> {
    let (lines, mut said) = mpsc::unbounded_channel();
    let log = Log { started: Instant::now(), lines };
    let ((requests, received), (presses, mut pressed)) = (mpsc::channel(1), mpsc::channel(1));
    tokio::spawn(planner(received, log.clone()));
    tokio::spawn(button(presses, log.clone()));

    let mut robot = Robot {
        log: log.clone(),
        rooms: vec!["kitchen", "lab"],
        planner: requests,
        is_stopped: false,
    };
    let mut tree = Mission::new();
    let mut recorder = Recorder::new(tree.shape(), 10_000);
    if let Some(live) = live {
        live.watch("robot", &mut recorder);
    }
    let mission = tokio::spawn(async move {
        Runner::new(&mut tree, &mut robot, Duration::from_millis(10), sleep)
            .observer(&mut recorder)
            .events(|robot, cx| match pressed.poll_recv(cx) {
                Poll::Ready(Some(is_down)) => {
                    robot.is_stopped = is_down;
                    Poll::Ready(())
                }
                Poll::Ready(None) | Poll::Pending => Poll::Pending,
            })
            .run()
            .await
    });
    log.say(&mission.await.expect("no leaf panics").to_string());
    std::iter::from_fn(|| said.try_recv().ok()).collect()
}

const HELP: &str = "\
A delivery robot on tokio.

Usage: mission [--live [PORT]]

  --live [PORT]  Run in real time, and serve the live page on this port, by default 7878
  -h, --help     Print this";

/// The port for the live page, if one is asked for.
fn parse_port(mut arguments: lexopt::Parser) -> Result<Option<u16>, lexopt::Error> {
    let mut port = None;
    while let Some(argument) = arguments.next()? {
        match argument {
            Long("live") => {
                let given = arguments.values().ok().and_then(|mut values| values.next());
                port = Some(given.map_or(Ok(7878), |port| port.parse())?);
            }
            Short('h') | Long("help") => {
                println!("{HELP}");
                std::process::exit(0);
            }
            _ => return Err(argument.unexpected()),
        }
    }
    Ok(port)
}

/// With nobody watching, tokio's clock is paused, and jumps to each deadline.
fn run_on_tokio(live: Option<Live>) -> Vec<String> {
    let mut builder = tokio::runtime::Builder::new_current_thread();
    let runtime = builder.enable_time().start_paused(live.is_none()).build();
    runtime.expect("a runtime without I/O asks nothing of the system").block_on(run_mission(live))
}

fn main() -> ExitCode {
    let port = match parse_port(lexopt::Parser::from_env()) {
        Ok(port) => port,
        Err(error) => {
            eprintln!("error: {error}\n\n{HELP}");
            return ExitCode::from(2);
        }
    };
    let live = match port.map(Live::serve).transpose() {
        Ok(live) => live,
        Err(error) => {
            eprintln!("error: {error}");
            return ExitCode::FAILURE;
        }
    };
    if let Some(live) = &live {
        println!("Watch it at {} for five and a half minutes.", live.url());
    }
    println!("{}", run_on_tokio(live).join("\n"));
    ExitCode::SUCCESS
}

#[test]
fn a_timeout_cancels_the_request_and_a_stop_the_drive() {
    assert_eq!(
        run_on_tokio(None),
        [
            "  5 s  the request for the kitchen is cancelled",
            "  6 s  driving to the kitchen",
            " 20 s  stop",
            " 30 s  go on",
            " 31 s  driving to the kitchen",
            " 61 s  at the kitchen",
            "182 s  driving to the lab",
            "212 s  at the lab",
            "332 s  Success",
        ]
    );
}
