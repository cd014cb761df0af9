//! A clock saves its time alone: what its source last read means nothing in another run.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Clock, CounterClock, ResumableClock};

const MICROS_PER_SECOND: u64 = 1_000_000;

/// In two parts, since JavaScript rounds an integer above 2^53 and TOML refuses one from 2^63.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a saved clock")]
struct SavedClock {
    seconds: u64,
    micros: u64,
}

fn save<S: Serializer>(clock: &impl Clock, serializer: S) -> Result<S::Ok, S::Error> {
    let now = clock.now_micros();
    let saved = SavedClock { seconds: now / MICROS_PER_SECOND, micros: now % MICROS_PER_SECOND };
    saved.serialize(serializer)
}

fn load<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u64, D::Error> {
    let SavedClock { seconds, micros } = SavedClock::deserialize(deserializer)?;
    if micros >= MICROS_PER_SECOND {
        return Err(Error::custom("a saved clock's `micros` must be below 1000000"));
    }
    seconds
        .checked_mul(MICROS_PER_SECOND)
        .and_then(|whole| whole.checked_add(micros))
        .ok_or_else(|| Error::custom("a saved clock's time must fit in 64 bits of microseconds"))
}

impl Serialize for ResumableClock {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        save(self, serializer)
    }
}

impl<'de> Deserialize<'de> for ResumableClock {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        load(deserializer).map(Self::starting_at)
    }
}

impl<const HZ: u32, const BITS: u32> Serialize for CounterClock<HZ, BITS> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        save(self, serializer)
    }
}

impl<'de, const HZ: u32, const BITS: u32> Deserialize<'de> for CounterClock<HZ, BITS> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        load(deserializer).map(Self::loaded)
    }
}
