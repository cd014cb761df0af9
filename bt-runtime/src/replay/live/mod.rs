//! Serves the replay page from the running program.

mod hosts;
mod mailbox;
mod routes;
#[cfg(test)]
mod tests;

use alloc::collections::BTreeSet;
use alloc::string::{String, ToString};
use alloc::sync::{Arc, Weak};
use alloc::{format, vec::Vec};
use core::{fmt, time::Duration};
use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, TcpListener};
use std::sync::Mutex;
use std::time::SystemTime;

pub(super) use mailbox::Sender;

use super::Recorder;
use hosts::Hosts;
use mailbox::{Mailbox, lock};

/// Each has a thread, and at most one answer in memory. Further ones wait.
const MOST_CONNECTIONS: usize = 32;
/// A connection that neither reads nor writes for this long is closed.
const PATIENCE: Duration = Duration::from_secs(10);

/// A web server that shows recorders while they record.
///
/// ```no_run
/// use bt_runtime::inspect::{Inspect, Observe};
/// use bt_runtime::prelude::*;
/// use bt_runtime::replay::{Live, Recorder};
///
/// let mut tree = bt!(for (): patrol: running);
/// let mut recorder = Recorder::new(tree.shape(), 10_000);
/// Live::serve(7878)?.watch("guard", &mut recorder); // Open http://127.0.0.1:7878
/// tree.tick_observed(&mut (), &mut recorder);
/// # Ok::<(), std::io::Error>(())
/// ```
///
/// It runs on threads of its own until the program ends, even if this handle is dropped. A tick
/// never waits for a browser, and requests from the pages of other sites are refused.
#[derive(Clone)]
pub struct Live {
    address: SocketAddr,
    agents: Arc<Mutex<Agents>>,
}

struct Agents {
    list: Vec<Agent>,
    /// Starts at the time of day, so that a page does not take the agents of a restarted program
    /// for those that it knows.
    next_id: u128,
}

struct Agent {
    id: u128,
    name: String,
    mailbox: Weak<Mailbox>,
}

impl Agents {
    fn alive(&mut self) -> &[Agent] {
        self.list.retain(|agent| agent.mailbox.strong_count() > 0);
        &self.list
    }
}

impl Live {
    /// Serves on `127.0.0.1`, which only this machine can reach. Port 0 takes any that is free.
    ///
    /// # Errors
    ///
    /// If the port cannot be opened, as when another program has it.
    pub fn serve(port: u16) -> io::Result<Self> {
        Self::serve_on("127.0.0.1", port)
    }

    /// Serves on a name or an address of this machine, or on all of them with `0.0.0.0`.
    ///
    /// There is no password and no encryption: whoever can reach the port can read the recordings.
    /// A browser must ask by an address, by `localhost` or by the name given here.
    ///
    /// # Errors
    ///
    /// If `host` is not this machine, or the port cannot be opened.
    pub fn serve_on(host: &str, port: u16) -> io::Result<Self> {
        let explain = |error: io::Error| {
            let text = format!("cannot serve the live page on {host}, port {port}: {error}");
            io::Error::new(error.kind(), text)
        };
        // The server takes no name, and would not tell which port it got for 0.
        let address = TcpListener::bind((host, port)).and_then(|socket| socket.local_addr());
        let address = address.map_err(explain)?;
        let hosts = Hosts { name: host.into(), is_loopback: address.ip().is_loopback() };
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        let agents = Arc::new(Mutex::new(Agents { list: Vec::new(), next_id: now.as_nanos() }));
        let served = Arc::clone(&agents);
        oxhttp::Server::new(move |request| routes::answer(request, &hosts, &served))
            .bind(address)
            .with_global_timeout(PATIENCE)
            .with_max_concurrent_connections(MOST_CONNECTIONS)
            .spawn()
            .map_err(explain)?;
        Ok(Self { address, agents })
    }

    /// Lists the recorder on the page until it is dropped or watched again. A clone of it is not
    /// listed. A name that is in use gets a number.
    pub fn watch(&self, name: &str, recorder: &mut Recorder) {
        let mailbox = Arc::downgrade(recorder.live.connect(&recorder.listener.recording));
        let mut agents = lock(&self.agents);
        let taken = agents.alive().iter().map(|agent| agent.name.as_str());
        let taken: BTreeSet<_> = taken.filter(|other| other.starts_with(name)).collect();
        let (mut unique, mut number) = (name.to_string(), 1);
        while taken.contains(unique.as_str()) {
            number += 1;
            unique = format!("{name} #{number}");
        }
        let id = agents.next_id;
        agents.next_id += 1;
        agents.list.push(Agent { id, name: unique, mailbox });
    }

    /// Where a browser on this machine finds the page.
    #[must_use]
    pub fn url(&self) -> String {
        let mut address = self.address;
        match address {
            _ if !address.ip().is_unspecified() => {}
            SocketAddr::V4(_) => address.set_ip(Ipv4Addr::LOCALHOST.into()),
            SocketAddr::V6(_) => address.set_ip(Ipv6Addr::LOCALHOST.into()),
        }
        format!("http://{address}/")
    }
}

impl fmt::Debug for Live {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Live").field("address", &self.address).finish_non_exhaustive()
    }
}
