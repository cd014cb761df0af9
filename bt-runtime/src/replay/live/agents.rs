//! The recorders that a server lists, and their names.

use alloc::collections::BTreeMap;
use alloc::string::{String, ToString};
use alloc::sync::{Arc, Weak};
use alloc::{format, vec::Vec};
use std::time::SystemTime;

use serde_json::json;

use super::mailbox::Mailbox;

pub(super) struct Agents {
    /// When the server started, so that a page can tell that the program has restarted.
    run: String,
    /// Some may be gone.
    by_name: BTreeMap<String, Agent>,
    /// For each name that several agents have wanted, the last number that was put after it.
    numbers: BTreeMap<String, u64>,
    next_id: u64,
    /// How many were left when those that were gone were last removed.
    left: usize,
}

struct Agent {
    id: u64,
    mailbox: Weak<Mailbox>,
}

impl Agent {
    fn mailbox(&self) -> Option<Arc<Mailbox>> {
        self.mailbox.upgrade().filter(|mailbox| !mailbox.is_over())
    }
}

impl Agents {
    pub(super) fn new() -> Self {
        let run = format!("{:x}", SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros());
        Self { run, by_name: BTreeMap::new(), numbers: BTreeMap::new(), next_id: 0, left: 0 }
    }

    pub(super) fn add(&mut self, name: &str, mailbox: &Arc<Mailbox>) {
        // Seldom enough that each agent pays a constant share.
        if self.by_name.len() > 2 * self.left {
            self.remove_the_gone();
        }
        let mut unique = name.to_string();
        while self.by_name.get(&unique).and_then(Agent::mailbox).is_some() {
            let number = self.numbers.entry(name.into()).or_insert(1);
            *number += 1;
            unique = format!("{name} #{number}");
        }
        self.by_name.insert(unique, Agent { id: self.next_id, mailbox: Arc::downgrade(mailbox) });
        self.next_id += 1;
    }

    pub(super) fn find(&self, run: &str, id: u64) -> Option<Arc<Mailbox>> {
        self.by_name.values().find(|agent| agent.id == id).filter(|_| run == self.run)?.mailbox()
    }

    /// As JSON, in the order in which they came.
    pub(super) fn list(&mut self) -> String {
        self.remove_the_gone();
        let mut agents: Vec<_> =
            self.by_name.iter().map(|(name, agent)| (agent.id, name)).collect();
        agents.sort_unstable();
        let agents: Vec<_> =
            agents.iter().map(|(id, name)| json!({ "id": id, "name": name })).collect();
        json!({ "run": self.run, "agents": agents }).to_string()
    }

    fn remove_the_gone(&mut self) {
        let Self { by_name, numbers, .. } = self;
        by_name.retain(|_, agent| agent.mailbox().is_some());
        // Numbers start again only when all that had the name are gone.
        numbers.retain(|name, _| {
            let numbered = format!("{name} #")..format!("{name} $");
            by_name.contains_key(name) || by_name.range(numbered).next().is_some()
        });
        self.left = by_name.len();
    }
}
