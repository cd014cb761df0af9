//! Sends an agent's steps to a page, as server-sent events.
//!
//! Each event is `{parts, age, isOver}`. The parts follow those of the event before, or else replace
//! them. `age` is the milliseconds since the newest step, or null if that came before the recorder
//! was watched. `isOver` says that the recorder is gone, and that this event is the last.

use alloc::format;
use core::time::Duration;
use std::io::{self, Write};

use serde_json::json;

use super::mailbox::Reader;

const PAUSE: Duration = Duration::from_millis(100);

/// A page gets slow with many more parts than this.
const MOST_PARTS: u32 = 100;

/// What a page has got since it last got the whole recording.
#[derive(Default)]
struct Sent {
    /// The step after the whole recording.
    first_step: u64,
    next_step: u64,
    parts: u32,
    version: Option<u64>,
}

pub(super) fn write(reader: &Reader, out: &mut dyn Write) -> io::Result<()> {
    let mut sent = Sent::default();
    loop {
        let news = reader.collect(|recording| {
            let (end, room) = (recording.end().steps, recording.current.history.room);
            if end == sent.next_step {
                return None;
            }
            // The whole recording makes the page let go of what the recorder has dropped.
            if sent.parts >= MOST_PARTS || end - sent.first_step > room || sent.next_step == 0 {
                sent = Sent { first_step: end, ..Sent::default() };
            }
            Some(recording.since(sent.next_step))
        });
        let parts = news.steps.as_ref().map_or("[]".into(), |steps| steps.to_json(sent.version));
        if let Some(steps) = news.steps {
            (sent.next_step, sent.parts) = (steps.end().steps, sent.parts + 1);
            sent.version = Some(steps.current.outline.version);
        }
        let age = json!(news.stepped_at.map(|time| time.elapsed().as_secs_f64() * 1000.0));
        let event =
            format!("data: {{\"parts\":{parts},\"age\":{age},\"isOver\":{}}}\n\n", news.is_over);
        out.write_all(event.as_bytes())?;
        if news.is_over {
            return Ok(());
        }
        reader.pause(PAUSE);
    }
}
