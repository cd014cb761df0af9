//! The numbers in records. They must survive JavaScript and TOML, whose integers end at 53 and 63
//! bits.

use core::fmt;

use serde::de::{Error, Unexpected, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Number;
use crate::machine::timer::{DrawnTimer, Timer};

const LARGEST_EXACT: u64 = (1 << 53) - 1;

/// In a text format, a large one is written as a string of digits. Either form is read.
impl Serialize for Number {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() && self.0 > LARGEST_EXACT {
            serializer.collect_str(&self.0)
        } else {
            serializer.serialize_u64(self.0)
        }
    }
}

impl<'de> Deserialize<'de> for Number {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            deserializer.deserialize_any(Digits)
        } else {
            deserializer.deserialize_u64(Digits)
        }
    }
}

struct Digits;

impl Visitor<'_> for Digits {
    type Value = Number;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a whole number, or its digits in a string")
    }

    fn visit_u64<E: Error>(self, number: u64) -> Result<Number, E> {
        Ok(Number(number))
    }

    fn visit_i64<E: Error>(self, number: i64) -> Result<Number, E> {
        let unsigned = number.try_into().map(Number);
        unsigned.map_err(|_| E::invalid_value(Unexpected::Signed(number), &self))
    }

    fn visit_str<E: Error>(self, digits: &str) -> Result<Number, E> {
        let number = digits.parse().map(Number);
        number.map_err(|_| E::invalid_value(Unexpected::Str(digits), &self))
    }
}

/// What a record holds a counter as.
pub trait Count {
    fn from_u64(count: u64) -> Self;
    fn to_u64(self) -> u64;
}

impl Count for Number {
    fn from_u64(count: u64) -> Self {
        Self(count)
    }

    fn to_u64(self) -> u64 {
        self.0
    }
}

impl Count for u32 {
    fn from_u64(count: u64) -> Self {
        count.try_into().unwrap_or(Self::MAX)
    }

    fn to_u64(self) -> u64 {
        self.into()
    }
}

impl DrawnTimer {
    pub fn to_numbers(self) -> (Number, Number) {
        (Number(self.timer.micros()), Number(self.micros))
    }

    pub fn from_numbers(start: Number, duration: Number) -> Self {
        Self { timer: Timer::start(start.0), micros: duration.0 }
    }
}
