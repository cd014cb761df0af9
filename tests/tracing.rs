//! What `TracingObserver` gives to a real subscriber.

use std::io::{self, BufRead, Write};
use std::sync::{Arc, Mutex};

use bt_runtime::inspect::{Observe, TracingObserver};
use bt_runtime::prelude::*;
use tracing::Level;

#[derive(Clone, Default)]
struct Log(Arc<Mutex<Vec<u8>>>);

impl Write for Log {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().unwrap().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn log_of_a_tick_and_a_halt(level: Level) -> Vec<String> {
    let log = Log::default();
    let writer = log.clone();
    let subscriber = tracing_subscriber::fmt().without_time().with_ansi(false);
    let subscriber = subscriber.with_max_level(level).with_writer(move || writer.clone());
    tracing::subscriber::with_default(subscriber.finish(), || {
        let mut tree = bt!(for (): rest: invert<running>);
        tree.tick_observed(&mut (), &mut TracingObserver::new());
        tree.halt_observed(&mut (), &mut TracingObserver::new());
    });
    let bytes = log.0.lock().unwrap();
    bytes.lines().map(Result::unwrap).collect()
}

#[test]
fn leaves_and_halts_are_at_debug_and_the_rest_at_trace() {
    let mut expected = vec![
        "TRACE bt_runtime: enter node=rest: invert index=0 path=rest",
        "TRACE bt_runtime: enter node=running index=1 path=rest > running",
        "DEBUG bt_runtime: result node=running index=1 path=rest > running status=Running",
        "TRACE bt_runtime: result node=rest: invert index=0 path=rest status=Running",
        "DEBUG bt_runtime: halt node=running index=1 path=rest > running",
        "DEBUG bt_runtime: halt node=rest: invert index=0 path=rest",
    ];
    assert_eq!(log_of_a_tick_and_a_halt(Level::TRACE), expected);
    expected.retain(|line| line.starts_with("DEBUG"));
    assert_eq!(log_of_a_tick_and_a_halt(Level::DEBUG), expected);
}
