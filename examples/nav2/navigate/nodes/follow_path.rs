use bt_runtime::{Status, TaskWith};

use super::{Context, FollowPathPorts};

/// Takes one step a tick along the latest path.
#[derive(Default)]
pub struct FollowPath;

impl TaskWith<Context, &FollowPathPorts> for FollowPath {
    fn tick(&mut self, context: &mut Context, ports: &FollowPathPorts) -> Status {
        let Some(path) = ports.path.get(context) else { return Status::Failure };
        let Some(&next) = path.iter().find(|&&point| point > context.world.position) else {
            return Status::Success;
        };
        if context.world.is_blocked(next) {
            context.world.note("stuck");
            return Status::Failure;
        }
        context.world.position = next;
        Status::Running
    }
}
