//! A charger for one lithium-ion cell. Start at `tree.rs`.
#![no_std]

#[cfg(target_os = "none")]
pub mod board;
pub mod charger;
pub mod comparison;
#[cfg(test)]
mod safety;
pub mod scenarios;
pub mod simulation;
pub mod sleep;
#[cfg(test)]
mod tests;
pub mod tree;

/// The time between two ticks that no sleep separates.
pub const PERIOD_MILLIS: u32 = 250;
