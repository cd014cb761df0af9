//! The nodes of the language, stated once for the compiler, the interpreter and the tools.
//!
//! It holds facts and no logic, so that the generated and the interpreted form still check each
//! other. `bt-runtime` exports [`Kind`]; all else may change in any release.
#![no_std]
#![allow(missing_docs, clippy::must_use_candidate)]

mod behavior;
mod facts;
mod kind;
pub mod limits;
mod sleep;

pub use behavior::{Behavior, Chooser, Filling, Finished, Resumes};
pub use facts::{Arm, Children, Facts, Nesting, Operand, Protection, Results, Start};
pub use kind::Kind;
