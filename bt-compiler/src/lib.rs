//! The compiler behind `bt-runtime`'s macros. Its API may change in any release.
//!
//! Data goes one way: [`syntax`] reads tokens, [`check`] makes a [`tree`] of them, [`lower`] lays
//! that out in the intermediate form, [`ir`], and `generate` prints it as Rust.
//! `docs/reference/architecture.md` explains the terms.

// A new kind of node must not fall into an arm that was written for others.
#![deny(clippy::wildcard_enum_match_arm)]
// Two arms that each give tokens read better than `if let`.
#![allow(clippy::single_match_else)]
#![allow(missing_docs, clippy::must_use_candidate, clippy::return_self_not_must_use)]

pub mod check;
pub mod diagnostics;
mod expand;
#[cfg(feature = "files")]
pub mod files;
pub mod folder;
mod generate;
pub mod ir;
pub mod lower;
mod passes;
#[cfg(feature = "registry")]
pub mod registry;
mod splice;
pub mod syntax;
#[cfg(test)]
mod tests;
pub mod tree;

pub use expand::{Backend, expand};
