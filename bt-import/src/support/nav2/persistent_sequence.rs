/// Nav2's `PersistentSequence`: a sequence whose position is an entry, so it outlasts a halt.
pub struct PersistentSequence(&'static PersistentSequencePorts);

impl PersistentSequence {
    fn new(_: &Context, ports: &'static PersistentSequencePorts) -> Self {
        Self(ports)
    }
}

impl Control<Context> for PersistentSequence {
    fn tick(&mut self, children: &mut impl Children<Context>, context: &mut Context) -> Status {
        let position = self.0.current_child_idx;
        let first = usize::try_from(position.int(context)).expect("a position is negative");
        let mut status = Status::Success;
        for index in first..children.count() {
            status = children.tick(index, context);
            match status {
                Status::Running => return status,
                Status::Failure => break,
                Status::Success => position.assign(context, &Scalar::Int(index as i128 + 1)),
            }
        }
        position.assign(context, &Scalar::Int(0));
        status
    }
}
