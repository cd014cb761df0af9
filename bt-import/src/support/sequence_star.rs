/// `SequenceStar` of format 3, which keeps its position when it fails but not when it is halted.
#[derive(Default)]
pub struct SequenceStar {
    next: usize,
    halt_count: u64,
}

impl Control<Context> for SequenceStar {
    fn tick(&mut self, children: &mut impl Children<Context>, context: &mut Context) -> Status {
        if std::mem::replace(&mut self.halt_count, context.halt_count) != context.halt_count {
            self.next = 0;
        }
        for index in std::mem::take(&mut self.next)..children.count() {
            let status = children.tick(index, context);
            if status != Status::Success {
                self.next = index;
                return status;
            }
        }
        Status::Success
    }

    fn halt(&mut self, _: &mut Context) {
        self.next = 0;
    }
}
