/// Nav2's `RoundRobin`: tries its children in turn until one succeeds, and begins its next run
/// with the child after that.
///
/// It fails once all have failed in a row. Without `wrap_around` it also fails when the last child
/// ends, with either result. A failure, a halt and [`halt_tree`] rewind it.
pub struct RoundRobin {
    wrap_around: bool,
    next: usize,
    failures: usize,
    halt_count: u64,
}

impl RoundRobin {
    fn new(context: &Context, ports: &RoundRobinPorts) -> Self {
        let wrap_around = ports.wrap_around.scalar(context).and_then(|flag| flag.to_bool());
        Self { wrap_around: wrap_around == Some(true), next: 0, failures: 0, halt_count: 0 }
    }
}

impl Control<Context> for RoundRobin {
    fn tick(&mut self, children: &mut impl Children<Context>, context: &mut Context) -> Status {
        if std::mem::replace(&mut self.halt_count, context.halt_count) != context.halt_count {
            self.halt(context);
        }
        while self.failures < children.count() {
            let status = children.tick(self.next, context);
            if status == Status::Running {
                return status;
            }
            self.next = (self.next + 1) % children.count();
            if self.next == 0 && !self.wrap_around {
                break;
            }
            if status == Status::Success {
                self.failures = 0;
                return status;
            }
            self.failures += 1;
        }
        self.halt(context);
        Status::Failure
    }

    fn halt(&mut self, _: &mut Context) {
        (self.next, self.failures) = (0, 0);
    }
}
