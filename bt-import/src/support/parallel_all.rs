/// `ParallelAll`, which lets every child finish and then counts the failures.
pub struct ParallelAll {
    max_failures: usize,
    failures: usize,
}

impl ParallelAll {
    fn new(_: &Context, max_failures: usize) -> Self {
        Self { max_failures, failures: 0 }
    }
}

impl Control<Context> for ParallelAll {
    fn tick(&mut self, children: &mut impl Children<Context>, context: &mut Context) -> Status {
        let count = children.count();
        let is_new = !(0..count).any(|index| children.is_running(index));
        if is_new {
            self.failures = 0;
        }
        for index in 0..count {
            if is_new || children.is_running(index) {
                self.failures += usize::from(children.tick(index, context) == Status::Failure);
            }
        }
        if (0..count).any(|index| children.is_running(index)) {
            Status::Running
        } else if self.failures >= self.max_failures {
            Status::Failure
        } else {
            Status::Success
        }
    }
}
