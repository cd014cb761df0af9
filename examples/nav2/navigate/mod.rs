// Written by bt-import. Do not edit: your code goes in `nodes/`. Checksum: bc7df995

#[rustfmt::skip]
#[allow(dead_code, clippy::wildcard_imports)]
mod generated;

#[allow(clippy::module_inception)]
mod nodes {
    #[allow(unused_imports, clippy::wildcard_imports)]
    use super::*;

    // For the context
    // struct World: Clock
    pub mod world;

    // For the node "PlanPath"
    // struct PlanPath: TaskWith<Context, &PlanPathPorts>; goal: i32 (input); path: Vec<i32> (output)
    pub mod plan_path;

    // For the node "FollowPath"
    // struct FollowPath: TaskWith<Context, &FollowPathPorts>; path: Vec<i32> (input)
    pub mod follow_path;

    // For the node "BackUp"
    // struct BackUp: TaskWith<Context, &BackUpPorts>; distance: i32 (input)
    pub mod back_up;
}

#[rustfmt::skip]
#[allow(unused_imports)]
mod exports {
    pub use super::generated::*;
    pub use super::nodes::world::World;
    pub use super::nodes::plan_path::PlanPath;
    pub use super::nodes::follow_path::FollowPath;
    pub use super::nodes::back_up::BackUp;
}

pub use exports::*;
