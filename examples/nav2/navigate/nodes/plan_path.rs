use std::time::Duration;

use bt_runtime::{Status, TaskWith};
use tokio::sync::oneshot::{self, Receiver, error::TryRecvError};
use tokio::task::JoinHandle;

use super::{Context, PlanPathPorts};

/// Stands for a request to a planning server.
async fn plan(from: i32, to: i32) -> Vec<i32> {
    tokio::time::sleep(Duration::from_millis(150)).await;
    (from..=to).collect()
}

/// An async action: it asks for a path, and writes the reply to its output port.
#[derive(Default)]
pub struct PlanPath(Option<(JoinHandle<()>, Receiver<Vec<i32>>)>);

impl TaskWith<Context, &PlanPathPorts> for PlanPath {
    fn start(&mut self, context: &mut Context, ports: &PlanPathPorts) {
        let Some(goal) = ports.goal.cloned(context) else { return };
        let (request, (sender, reply)) = (plan(context.world.position, goal), oneshot::channel());
        self.0 = Some((tokio::spawn(async { drop(sender.send(request.await)) }), reply));
    }

    fn tick(&mut self, context: &mut Context, ports: &PlanPathPorts) -> Status {
        match self.0.as_mut().map(|(_, reply)| reply.try_recv()) {
            Some(Ok(path)) => {
                ports.path.set(context, path);
                context.world.note("planned");
                Status::Success
            }
            Some(Err(TryRecvError::Empty)) => Status::Running,
            Some(Err(TryRecvError::Closed)) | None => Status::Failure,
        }
    }

    fn halt(&mut self, _: &mut Context) {
        if let Some((request, _)) = &self.0 {
            request.abort();
        }
    }
}
