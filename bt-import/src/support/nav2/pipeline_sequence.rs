/// Nav2's `PipelineSequence`: ticks its children in order, and the earlier ones again while a
/// later one runs. It fails when any child fails, and succeeds when the last one does.
#[derive(Default)]
pub struct PipelineSequence {
    /// The furthest child that has returned Running in this run.
    front: usize,
}

impl Control<Context> for PipelineSequence {
    fn tick(&mut self, children: &mut impl Children<Context>, context: &mut Context) -> Status {
        let front = std::mem::take(&mut self.front);
        for index in 0..children.count() {
            let has_succeeded = index < front && !children.is_running(index);
            context.last_result = has_succeeded.then_some(Status::Success);
            match children.tick(index, context) {
                Status::Failure => return Status::Failure,
                Status::Running if index >= front => {
                    self.front = index;
                    return Status::Running;
                }
                Status::Running | Status::Success => {}
            }
        }
        Status::Success
    }

    fn halt(&mut self, _: &mut Context) {
        self.front = 0;
    }
}
