//! Serves the replay page from the running program.

mod agents;
mod feed;
mod hosts;
mod mailbox;
mod routes;
mod server;
#[cfg(test)]
mod tests;

use alloc::{format, string::String, sync::Arc};
use core::fmt;
use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, TcpListener};
use std::sync::Mutex;

pub(super) use mailbox::Sender;

use super::Recorder;
use agents::Agents;
use hosts::Hosts;
use mailbox::lock;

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
        let listener = TcpListener::bind((host, port)).map_err(explain)?;
        let address = listener.local_addr().map_err(explain)?;
        let hosts = Hosts { name: host.into(), is_loopback: address.ip().is_loopback() };
        let agents = Arc::new(Mutex::new(Agents::new()));
        let served = Arc::clone(&agents);
        server::spawn(listener, move |request| routes::answer(request, &hosts, &served))
            .map_err(explain)?;
        Ok(Self { address, agents })
    }

    /// Lists the recorder on the page until it is dropped or watched again. A clone of it is not
    /// listed. A name that is in use gets a number.
    ///
    /// If a page is showing the recorder when it is dropped, the drop waits until its last ticks are
    /// sent, for a second at most. So they arrive even if the program is ending.
    pub fn watch(&self, name: &str, recorder: &mut Recorder) {
        let mailbox = recorder.live.connect(&recorder.listener.recording);
        lock(&self.agents).add(name, mailbox);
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
