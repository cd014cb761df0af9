use bt_runtime::Clock;
use tokio::time::Instant;

/// The position of a person, who steps aside in time.
const PERSON: i32 = 4;
/// The position of a kerb, which takes a run-up.
const KERB: i32 = 12;

/// A robot on a line.
pub struct World {
    started: Instant,
    pub position: i32,
    pub has_backed_up: bool,
    pub log: Vec<String>,
}

impl Default for World {
    fn default() -> Self {
        Self { started: Instant::now(), position: 0, has_backed_up: false, log: Vec::new() }
    }
}

impl World {
    pub fn is_blocked(&self, position: i32) -> bool {
        position == PERSON && self.started.elapsed().as_secs() < 1
            || position == KERB && !self.has_backed_up
    }

    pub fn note(&mut self, what: &str) {
        let millis = self.started.elapsed().as_millis();
        self.log.push(format!("{millis} ms, at {}: {what}", self.position));
    }
}

impl Clock for World {
    fn now_micros(&self) -> u64 {
        self.started.elapsed().as_micros().try_into().unwrap_or(u64::MAX)
    }
}
