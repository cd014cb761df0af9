/// Nav2's `RecoveryNode`: when its first child fails, runs the second and then tries the first
/// again, in the same tick. It fails when the second does, or when no retry is left.
pub struct RecoveryNode {
    ports: &'static RecoveryNodePorts,
    limit: i128,
    retries: i128,
}

impl RecoveryNode {
    fn new(_: &Context, ports: &'static RecoveryNodePorts) -> Self {
        Self { ports, limit: 1, retries: 0 }
    }
}

impl Control<Context> for RecoveryNode {
    fn tick(&mut self, children: &mut impl Children<Context>, context: &mut Context) -> Status {
        let limit = self.ports.number_of_retries.scalar(context).and_then(|limit| limit.to_int());
        self.limit = limit.filter(|&limit| limit >= 0).unwrap_or(self.limit);
        if !children.is_running(0) && !children.is_running(1) {
            self.retries = 0;
        }
        while self.retries <= self.limit {
            if !children.is_running(1) {
                let status = children.tick(0, context);
                if status != Status::Failure || self.retries == self.limit {
                    return status;
                }
            }
            match children.tick(1, context) {
                Status::Success => self.retries += 1,
                status => return status,
            }
        }
        Status::Failure
    }
}
