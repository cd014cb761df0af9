mod counter;
mod resumable;
#[cfg(feature = "serde")]
mod saved;

pub use counter::CounterClock;
pub use resumable::ResumableClock;

/// The context's time, which only `wait`, `timeout` and `cooldown` need.
#[diagnostic::on_unimplemented(
    message = "the context `{Self}` has no clock",
    label = "this node reads the time",
    note = "write `impl bt_runtime::Clock for {Self}`"
)]
pub trait Clock {
    /// Microseconds since any origin.
    ///
    /// A timer that sees the time fall below its start begins again from there, so a clock that
    /// restarts or wraps stretches it once and never disables it.
    fn now_micros(&self) -> u64;
}
