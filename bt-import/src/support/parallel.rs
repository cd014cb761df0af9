/// `Parallel` with thresholds that neither `parallel` nor `race` has.
pub struct Parallel {
    success_count: usize,
    failure_count: usize,
    /// Format 3 counts a result of an earlier tick only when it comes to that child.
    counts_in_order: bool,
    results: Vec<Status>,
}

#[allow(dead_code)]
impl Parallel {
    fn new(_: &Context, success_count: usize, failure_count: usize) -> Self {
        Self { success_count, failure_count, counts_in_order: false, results: Vec::new() }
    }

    fn in_order(context: &Context, success_count: usize, failure_count: usize) -> Self {
        Self { counts_in_order: true, ..Self::new(context, success_count, failure_count) }
    }
}

impl Control<Context> for Parallel {
    fn tick(&mut self, children: &mut impl Children<Context>, context: &mut Context) -> Status {
        let count = children.count();
        if !(0..count).any(|index| children.is_running(index)) {
            self.results.clear();
            self.results.resize(count, Status::Running);
        }
        for index in 0..count {
            if self.results[index] == Status::Running {
                self.results[index] = children.tick(index, context);
            }
            let counted = &self.results[..if self.counts_in_order { index + 1 } else { count }];
            let [successes, failures] = [Status::Success, Status::Failure]
                .map(|wanted| counted.iter().filter(|&&result| result == wanted).count());
            if successes >= self.success_count {
                return Status::Success;
            }
            if failures == self.failure_count || count - failures < self.success_count {
                return Status::Failure;
            }
        }
        Status::Running
    }
}
