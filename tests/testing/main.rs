//! The feature `testing`.

mod proofs;
mod random;
mod scripts;
#[rustfmt::skip]
mod trees;
mod world;
