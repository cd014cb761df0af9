/// `Parallel` with a number of failures that ends it while success is still within reach.
pub struct Parallel {
    success_count: usize,
    failure_count: usize,
    successes: usize,
    failures: usize,
}

impl Parallel {
    fn new(_: &Context, success_count: usize, failure_count: usize) -> Self {
        Self { success_count, failure_count, successes: 0, failures: 0 }
    }
}

impl Control<Context> for Parallel {
    fn tick(&mut self, children: &mut impl Children<Context>, context: &mut Context) -> Status {
        let count = children.count();
        let is_new = !(0..count).any(|index| children.is_running(index));
        if is_new {
            (self.successes, self.failures) = (0, 0);
        }
        for index in 0..count {
            if is_new || children.is_running(index) {
                let status = children.tick(index, context);
                self.successes += usize::from(status == Status::Success);
                self.failures += usize::from(status == Status::Failure);
            }
            if self.successes >= self.success_count {
                return Status::Success;
            }
            if self.failures == self.failure_count || count - self.failures < self.success_count {
                return Status::Failure;
            }
        }
        Status::Running
    }
}
