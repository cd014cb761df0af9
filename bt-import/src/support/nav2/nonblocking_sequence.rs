/// Nav2's `NonblockingSequence`: ticks all its children at every tick, until one fails or all
/// succeed in the same tick.
#[derive(Default)]
pub struct NonblockingSequence;

impl Control<Context> for NonblockingSequence {
    fn tick(&mut self, children: &mut impl Children<Context>, context: &mut Context) -> Status {
        let was_running = (0..children.count()).any(|index| children.is_running(index));
        let mut result = Status::Success;
        for index in 0..children.count() {
            let has_succeeded = was_running && !children.is_running(index);
            context.last_result = has_succeeded.then_some(Status::Success);
            match children.tick(index, context) {
                Status::Failure => return Status::Failure,
                Status::Running => result = Status::Running,
                Status::Success => {}
            }
        }
        result
    }
}
