//! Each test starts a server of its own on the loopback address. `.ci/viewer` tests the page.

use alloc::string::String;
use alloc::{format, vec::Vec};
use std::io::{BufRead, BufReader, ErrorKind, Read, Write};
use std::net::{Shutdown, TcpStream};

use serde_json::{Value, json};

use super::Live;
use crate::dynamic::{DynTree, cond};
use crate::inspect::{Inspect, Observe};
use crate::replay::Recorder;

/// A tree that answers otherwise in each tick than in the one before.
pub(super) struct Agent {
    tree: DynTree<'static, u64>,
    pub(super) recorder: Recorder,
    ticks: u64,
}

fn tree(version: u64) -> DynTree<'static, u64> {
    DynTree::new(cond(|tick: &u64| tick % 2 == 0).name(format!("version_{version}"))).unwrap()
}

impl Agent {
    pub(super) fn new(live: &Live, room: usize) -> Self {
        let tree = tree(0);
        let mut recorder = Recorder::new(tree.shape(), room);
        live.watch("agent", &mut recorder);
        Self { tree, recorder, ticks: 0 }
    }

    pub(super) fn tick(&mut self, times: u64) {
        for _ in 0..times {
            self.ticks += 1;
            self.recorder.note("tick", format_args!("{:>400}", self.ticks));
            self.tree.tick_observed(&mut self.ticks, &mut self.recorder);
        }
    }
}

fn send(live: &Live, request: &str, headers: &str) -> TcpStream {
    let mut stream = TcpStream::connect(live.address).unwrap();
    let text = format!("{request} HTTP/1.1\r\n{headers}\r\nConnection: close\r\n\r\n");
    stream.write_all(text.as_bytes()).unwrap();
    stream
}

fn status(live: &Live, request: &str, headers: &str) -> u16 {
    let mut head = String::new();
    BufReader::new(send(live, request, headers)).read_line(&mut head).unwrap();
    head[9..12].parse().unwrap()
}

fn list(live: &Live) -> Value {
    let text = std::io::read_to_string(send(live, "GET /agents", "Host: localhost")).unwrap();
    serde_json::from_str(text.split_once("\r\n\r\n").unwrap().1).unwrap()
}

/// That of the first agent's steps.
fn path(live: &Live) -> String {
    let list = list(live);
    format!("/agents/{}/{}", list["run"].as_str().unwrap(), list["agents"][0]["id"])
}

fn events(live: &Live) -> impl Iterator<Item = Value> + use<> {
    let lines =
        BufReader::new(send(live, &format!("GET {}", path(live)), "Host: localhost")).lines();
    lines.filter_map(|line| {
        Some(serde_json::from_str(line.unwrap().strip_prefix("data: ")?).unwrap())
    })
}

fn next_parts(events: &mut impl Iterator<Item = Value>) -> Value {
    events.map(|mut event| event["parts"].take()).find(|parts| *parts != json!([])).unwrap()
}

#[test]
fn only_its_own_pages_are_answered() {
    let live = Live::serve(0).unwrap();
    assert!(live.url().starts_with("http://127.0.0.1:"));
    let _agent = Agent::new(&live, 1);
    for (headers, expected) in [
        ("Host: 127.0.0.1:1", 200),
        ("Host: [::1]:1", 200),
        ("Host: localhost:1\r\nOrigin: http://localhost:1", 200),
        ("Host: other.test:1", 403),
        ("Host: other.test\r\nOrigin: http://other.test", 403),
        ("Host: localhost.other.test", 403),
        ("Host: 127.0.0.1.other.test", 403),
        ("Host: 192.0.2.7", 403),
        ("Host: localhost:1\r\nOrigin: http://other.test", 403),
        ("Host: localhost:1\r\nOrigin: http://localhost:2", 403),
        ("Host: localhost:1\r\nOrigin: null", 403),
        ("Accept: */*", 403),
    ] {
        for path in ["/", "/agents", &path(&live)] {
            assert_eq!(
                status(&live, &format!("GET {path}"), headers),
                expected,
                "{path}, {headers}"
            );
        }
    }
}

#[test]
fn every_request_gets_an_answer_and_a_connection_without_one_gets_none() {
    let live = Live::serve(0).unwrap();
    let _agent = Agent::new(&live, 1);
    for (request, expected) in [
        ("POST /", 405),
        ("CONNECT localhost:1", 405),
        ("GET /x", 404),
        ("GET /agents/another-run/0", 404),
        ("GET /agents/1/-1", 404),
        ("GET agents", 404),
        ("GET *", 404),
        ("GET ?", 400),
        ("GET http://", 400),
        ("GET", 400),
        ("\0 /", 400),
    ] {
        assert_eq!(status(&live, request, "Host: localhost"), expected, "{request}");
    }
    for (bytes, expected) in [(8 << 10, 200), (700 << 10, 200), (1200 << 10, 431)] {
        let headers = format!("Host: localhost\r\nCookie: a={}", "b".repeat(bytes));
        assert_eq!(status(&live, "GET /", &headers), expected);
    }
    for unfinished in ["", "GET / HTTP/1.1\r\nHost: local"] {
        let mut stream = TcpStream::connect(live.address).unwrap();
        stream.write_all(unfinished.as_bytes()).unwrap();
        stream.shutdown(Shutdown::Write).unwrap();
        assert_eq!(std::io::read_to_string(stream).unwrap(), "");
    }
}

#[test]
fn a_port_in_use_is_named() {
    let port = Live::serve(0).unwrap().address.port();
    let error = Live::serve(port).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::AddrInUse);
    assert!(format!("{error}").contains(&format!("127.0.0.1, port {port}")));
}

#[test]
fn it_serves_what_the_recorder_holds_however_seldom_it_is_asked() {
    let live = Live::serve(0).unwrap();
    let mut agent = Agent::new(&live, 10);
    assert_eq!(events(&live).next().unwrap(), json!({ "parts": [], "age": null, "isOver": false }));
    for (round, times) in (0..).zip([1, 3, 9, 10, 11, 500, 2, 1, 4, 30, 2]) {
        agent.tree = tree(round / 3);
        agent.tick(times);
        agent.tree = tree(round / 2);
        agent.tick(round % 2);
        let own: Value = serde_json::from_str(&agent.recorder.recording().to_json(None)).unwrap();
        assert_eq!(next_parts(&mut events(&live)), own);
    }
}

#[test]
fn a_page_gets_each_step_and_version_once_and_the_last_before_the_recorder_is_gone() {
    let live = Live::serve(0).unwrap();
    let mut agent = Agent::new(&live, 10);
    let mut events = events(&live);
    for (step, version, has_nodes) in [(0, 0, true), (1, 0, false), (2, 1, true), (3, 1, false)] {
        agent.tree = tree(version);
        agent.tick(1);
        let parts = next_parts(&mut events);
        assert_eq!((&parts[0]["firstStep"], &parts[0]["runs"]), (&json!(step), &json!([[0, 1]])));
        assert_eq!(parts[0]["nodes"].is_array(), has_nodes);
    }
    agent.tick(1);
    drop(agent);
    let rest: Vec<_> = events.collect();
    assert!(rest.iter().any(|event| event["parts"][0]["firstStep"] == 4));
    assert!(rest.last().is_some_and(|last| last["isOver"] == true && last["age"].is_number()));
}

#[test]
fn the_server_forgets_the_notes_that_the_recorder_does() {
    let live = Live::serve(0).unwrap();
    let mut agent = Agent::new(&live, 2);
    for name in 0..1000 {
        agent.recorder.note(&format!("{name}"), 0);
        agent.tick(1);
        if name % 250 == 249 {
            let served = next_parts(&mut events(&live))[0]["series"].as_array().unwrap().len();
            assert_eq!(served, agent.recorder.recording().current.series().len());
            assert!(served < 400, "{served}");
        }
    }
}

#[test]
fn an_agent_is_listed_once_and_until_its_recorder_is_dropped() {
    let live = Live::serve(0).unwrap();
    let names = || -> Vec<_> {
        let list = list(&live);
        list["agents"].as_array().unwrap().iter().map(|agent| agent["name"].clone()).collect()
    };
    let (first, second) = (Agent::new(&live, 1), Agent::new(&live, 1));
    assert_eq!(names(), ["agent", "agent #2"]);
    drop(second);
    assert_eq!(names(), ["agent"]);
    let mut third = Agent::new(&live, 1);
    assert_eq!(names(), ["agent", "agent #3"]);
    let _clone = first.recorder.clone();
    drop(first);
    live.watch("renamed", &mut third.recorder);
    assert_eq!(names(), ["renamed"]);
}

#[test]
fn ticks_and_other_browsers_go_on_past_one_that_stalls_or_vanishes() {
    let live = Live::serve(0).unwrap();
    let mut agent = Agent::new(&live, 15_000);
    agent.tick(15_000); // An event of 6 MB, which is more than a socket takes unread.
    let mut stalled = send(&live, &format!("GET {}", path(&live)), "Host: localhost");
    stalled.read_exact(&mut [0; 1000]).unwrap();
    let (silent, mut events) = (TcpStream::connect(live.address).unwrap(), events(&live));
    next_parts(&mut events);
    let mut goes_on = || {
        agent.tick(1);
        assert_eq!(next_parts(&mut events)[0]["droppedTicks"], agent.ticks - 1);
    };
    goes_on();
    drop((stalled, silent));
    goes_on();
}

#[test]
fn a_recorder_and_a_server_can_be_shared_between_threads() {
    fn is_shared<T: Send + Sync>(_: &T) {}
    let live = Live::serve(0).unwrap();
    let mut agent = Agent::new(&live, 1);
    is_shared(&(&live, &agent.recorder));
    std::thread::scope(|scope| _ = scope.spawn(|| agent.tick(1)));
    assert_eq!(next_parts(&mut events(&live))[0]["runs"], json!([[0, 1]]));
}
