/// `Repeat` and `RetryUntilSuccessful`, which can run several rounds in a tick. A count of -1 is
/// no limit.
pub struct Repeat<T> {
    count: Port<T>,
    /// The result that leads to another round.
    again: Status,
    /// Format 4 returns Running after a round that took no time.
    pauses: bool,
    rounds: i128,
}

#[allow(dead_code)]
impl<T> Repeat<T> {
    fn cycles(_: &Context, count: Port<T>) -> Self {
        Self { count, again: Status::Success, pauses: true, rounds: 0 }
    }

    fn attempts(context: &Context, count: Port<T>) -> Self {
        Self { again: Status::Failure, ..Self::cycles(context, count) }
    }

    fn cycles_without_pause(context: &Context, count: Port<T>) -> Self {
        Self { pauses: false, ..Self::cycles(context, count) }
    }

    fn attempts_without_pause(context: &Context, count: Port<T>) -> Self {
        Self { pauses: false, ..Self::attempts(context, count) }
    }
}

impl<T: AsScalar> Control<Context> for Repeat<T> {
    fn tick(&mut self, children: &mut impl Children<Context>, context: &mut Context) -> Status {
        let (mut count, mut was_instant) = (self.count.int(context), false);
        let mut status = self.again;
        while status == self.again && (self.rounds < count || count == -1) {
            if was_instant && self.pauses {
                context.has_paused = true;
                return Status::Running;
            }
            was_instant = !children.is_running(0);
            status = children.tick(0, context);
            if status == Status::Running {
                return status;
            }
            self.rounds += 1;
            // Only `RetryUntilSuccessful` of format 4 sees a count that its child has changed.
            if self.pauses && self.again == Status::Failure {
                count = self.count.scalar(context).and_then(|new| new.to_int()).unwrap_or(count);
            }
        }
        self.rounds = 0;
        status
    }

    fn halt(&mut self, _: &mut Context) {
        self.rounds = 0;
    }
}
