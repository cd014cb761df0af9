//! Each test starts a server of its own on the loopback address. `.ci/viewer` tests the page.

use alloc::string::String;
use alloc::{format, vec::Vec};
use std::io::{ErrorKind, Read, Write};
use std::net::TcpStream;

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

impl Agent {
    pub(super) fn new(live: &Live, room: usize) -> Self {
        let tree = DynTree::new(cond(|tick: &u64| tick % 2 == 0)).unwrap();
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

fn ask(live: &Live, request: &str, headers: &str) -> (u16, String) {
    let mut text = String::new();
    let mut stream = send(live, request, headers);
    stream.read_to_string(&mut text).unwrap();
    let (head, body) = text.split_once("\r\n\r\n").unwrap();
    (head[9..12].parse().unwrap(), body.into())
}

fn get(live: &Live, path: &str) -> Value {
    serde_json::from_str(&ask(live, &format!("GET {path}"), "Host: localhost").1).unwrap()
}

fn path(live: &Live, step: u64) -> String {
    let agents = get(live, "/agents");
    format!("/agents/{}/{step}", agents[0]["id"].as_str().unwrap())
}

#[test]
fn only_its_own_pages_are_answered() {
    let live = Live::serve(0).unwrap();
    assert!(live.url().starts_with("http://127.0.0.1:"));
    let _agent = Agent::new(&live, 1);
    for (headers, status) in [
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
        ("Accept: */*", 400),
    ] {
        for path in ["/", "/agents", &path(&live, 0)] {
            let answer = ask(&live, &format!("GET {path}"), headers);
            assert_eq!(answer.0, status, "{path} with {headers}");
        }
    }
    for (request, status) in [("POST /", 405), ("GET /x", 404), ("GET /agents/1/-1", 404)] {
        assert_eq!(ask(&live, request, "Host: localhost").0, status);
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
    assert_eq!(get(&live, &path(&live, 0)), Value::Null);
    for times in [1, 3, 9, 10, 11, 500, 2] {
        agent.tick(times);
        let own: Value = serde_json::from_str(&agent.recorder.recording().to_json()).unwrap();
        assert_eq!(get(&live, &path(&live, 0)), own);
        let last = get(&live, &path(&live, agent.ticks - 1));
        assert_eq!(last["runs"], json!([[0, 1]]));
        assert_eq!(get(&live, &path(&live, agent.ticks)), Value::Null);
    }
}

#[test]
fn an_agent_is_listed_once_and_until_its_recorder_is_dropped() {
    let live = Live::serve(0).unwrap();
    let names = || -> Vec<_> {
        let agents = get(&live, "/agents");
        let agents = agents.as_array().unwrap().iter();
        agents.map(|agent| agent["name"].clone()).collect()
    };
    let (first, mut second) = (Agent::new(&live, 1), Agent::new(&live, 1));
    assert_eq!(names(), ["agent", "agent #2"]);
    let _clone = first.recorder.clone();
    drop(first);
    live.watch("renamed", &mut second.recorder);
    assert_eq!(names(), ["renamed"]);
}

#[test]
fn ticks_and_other_browsers_go_on_past_one_that_stalls_or_vanishes() {
    let live = Live::serve(0).unwrap();
    let mut agent = Agent::new(&live, 15_000);
    agent.tick(15_000); // An answer of 6 MB, which is more than a socket takes unread.
    let mut stalled = send(&live, &format!("GET {}", path(&live, 0)), "Host: localhost");
    stalled.read_exact(&mut [0]).unwrap();
    let silent = TcpStream::connect(live.address).unwrap();
    let mut goes_on = || {
        agent.tick(100);
        let last = get(&live, &path(&live, agent.ticks - 1));
        assert_eq!(last["droppedTicks"], agent.ticks - 1);
    };
    goes_on();
    drop((stalled, silent));
    goes_on();
}
