/// `WhileDoElse` whose first child is more than a `cond`.
#[derive(Default)]
pub struct WhileDoElse;

impl Control<Context> for WhileDoElse {
    fn tick(&mut self, children: &mut impl Children<Context>, context: &mut Context) -> Status {
        let (branch, other) = match children.tick(0, context) {
            Status::Success => (1, 2),
            Status::Failure => (2, 1),
            Status::Running => return Status::Running,
        };
        children.halt(other, context);
        children.tick(branch, context)
    }
}
