//! Each workload as the state machine that one would write without a library.

pub mod guard;
pub mod guard_tasks;
pub mod mission;
pub mod resume;
pub mod route;
pub mod squad;
