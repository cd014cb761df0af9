/// `IfThenElse` whose first child is more than a `cond`.
#[derive(Default)]
pub struct IfThenElse;

impl Control<Context> for IfThenElse {
    fn tick(&mut self, children: &mut impl Children<Context>, context: &mut Context) -> Status {
        if let Some(branch) = (1..=2).find(|&branch| children.is_running(branch)) {
            return children.tick(branch, context);
        }
        match children.tick(0, context) {
            Status::Success => children.tick(1, context),
            Status::Failure => children.tick(2, context),
            Status::Running => Status::Running,
        }
    }
}
