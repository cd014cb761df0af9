/// `WhileDoElse` whose first child is more than a `cond`.
#[derive(Default)]
pub struct WhileDoElse {
    /// The first child is not reset while a branch runs.
    answer: Option<Status>,
}

impl Control<Context> for WhileDoElse {
    fn tick(&mut self, children: &mut impl Children<Context>, context: &mut Context) -> Status {
        context.last_result = self.answer.take();
        let answer = children.tick(0, context);
        let (branch, other) = match answer {
            Status::Success => (1, 2),
            Status::Failure => (2, 1),
            Status::Running => return Status::Running,
        };
        children.halt(other, context);
        let status = children.tick(branch, context);
        self.answer = (status == Status::Running).then_some(answer);
        status
    }

    fn halt(&mut self, _: &mut Context) {
        self.answer = None;
    }
}
