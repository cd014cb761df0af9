/// Nav2's `SingleTrigger`: runs its child once, and fails if it is ticked again without a reset.
pub struct SingleTrigger(&'static SingleTriggerPorts);

impl SingleTrigger {
    fn new(_: &Context, ports: &'static SingleTriggerPorts) -> Self {
        Self(ports)
    }
}

impl Control<Context> for SingleTrigger {
    fn tick(&mut self, children: &mut impl Children<Context>, context: &mut Context) -> Status {
        let has_finished = self.0.last_result.get(context).is_some();
        if has_finished { Status::Failure } else { children.tick(0, context) }
    }
}
