use bt_runtime::{Status, TaskWith};

use super::{BackUpPorts, Context};

/// Makes room for a run-up.
#[derive(Default)]
pub struct BackUp;

impl TaskWith<Context, &BackUpPorts> for BackUp {
    fn tick(&mut self, context: &mut Context, ports: &BackUpPorts) -> Status {
        let Some(distance) = ports.distance.cloned(context) else { return Status::Failure };
        context.world.note("back up");
        context.world.position -= distance;
        context.world.has_backed_up = true;
        Status::Success
    }
}
