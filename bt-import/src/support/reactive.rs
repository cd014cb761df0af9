/// `ReactiveSequence` or `ReactiveFallback` with an action ahead of its last child. It halts the
/// running child only after an earlier one has answered, whereas `sequence` and `selector` do so
/// as soon as a task starts. Write those instead if the earlier leaves become `cond` or `act`.
pub struct Reactive {
    goes_on: Status,
}

#[allow(dead_code)]
impl Reactive {
    fn sequence(_: &Context) -> Self {
        Self { goes_on: Status::Success }
    }

    fn fallback(_: &Context) -> Self {
        Self { goes_on: Status::Failure }
    }
}

impl Control<Context> for Reactive {
    fn tick(&mut self, children: &mut impl Children<Context>, context: &mut Context) -> Status {
        for index in 0..children.count() {
            let status = children.tick(index, context);
            if status != self.goes_on {
                for later in index + 1..children.count() {
                    children.halt(later, context);
                }
                return status;
            }
        }
        self.goes_on
    }
}
