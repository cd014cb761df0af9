//! Leaves that run for ever, and trees to save.

use std::fmt::Debug;

use bt_runtime::prelude::*;
use bt_runtime::{Clock, Random};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

#[derive(Default)]
pub struct World {
    pub now_micros: u64,
}

impl Clock for World {
    fn now_micros(&self) -> u64 {
        self.now_micros
    }
}

impl Random for World {
    fn next_u32(&mut self) -> u32 {
        0
    }
}

pub fn go(_: &mut World) -> Status {
    Status::Running
}

pub fn run(_: &str) -> impl Fn(&mut World) -> Status {
    go
}

pub mod north {
    pub use super::go;
}

pub mod south {
    pub use super::go;
}

/// All of them are saved alike, so only the fingerprint can tell them apart.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Job<const A: u32 = 0, const B: u32 = 0> {
    ticks: u32,
}

impl<const A: u32, const B: u32> Task<World> for Job<A, B> {
    fn tick(&mut self, _: &mut World) -> Status {
        self.ticks += 1;
        Status::Running
    }
}

bt!(
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    pub type Walk<const STEPS: u32>: Tree<World> = repeat<{ STEPS }, act(go)>;
);

pub fn after_a_tick<T: Tree<World> + Default>(now_micros: u64) -> T {
    let mut tree = T::default();
    assert_eq!(tree.tick(&mut World { now_micros }), Status::Running);
    tree
}

/// Why `T` refuses the save, without the position in the text.
pub fn refusal<T: DeserializeOwned + Debug>(save: &str) -> String {
    let error = serde_json::from_str::<T>(save).unwrap_err().to_string();
    error.split(" at line ").next().unwrap().to_owned()
}
