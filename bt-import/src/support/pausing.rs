/// `SequenceWithMemory`, `AsyncSequence` and `AsyncFallback`, which return Running after a child
/// that took no time, so that the nodes above can interrupt them there.
pub struct Pausing {
    goes_on: Status,
    /// Whether it keeps its position when it fails or is halted.
    has_memory: bool,
    next: usize,
}

#[allow(dead_code)]
impl Pausing {
    fn sequence(_: &Context) -> Self {
        Self { goes_on: Status::Success, has_memory: false, next: 0 }
    }

    fn fallback(context: &Context) -> Self {
        Self { goes_on: Status::Failure, ..Self::sequence(context) }
    }

    fn sequence_with_memory(context: &Context) -> Self {
        Self { has_memory: true, ..Self::sequence(context) }
    }
}

impl Control<Context> for Pausing {
    fn tick(&mut self, children: &mut impl Children<Context>, context: &mut Context) -> Status {
        loop {
            let is_instant = !children.is_running(self.next);
            let status = children.tick(self.next, context);
            if status != self.goes_on {
                if status != Status::Running {
                    self.halt(context);
                }
                return status;
            }
            self.next = (self.next + 1) % children.count();
            if self.next == 0 {
                return status;
            }
            if is_instant {
                context.has_paused = true;
                return Status::Running;
            }
        }
    }

    fn halt(&mut self, _: &mut Context) {
        if !self.has_memory {
            self.next = 0;
        }
    }
}
