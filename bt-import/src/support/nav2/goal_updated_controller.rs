/// Nav2's `GoalUpdatedController`: ticked again without a reset, it is Running without ticking its
/// child until `goal` or `goals` changes.
pub struct GoalUpdatedController {
    ports: &'static GoalUpdatedControllerPorts,
    /// Holds the goals that it last saw, whose types are yours.
    are_goals_same: Box<dyn Fn(&Context) -> bool + Send + Sync>,
    is_running: bool,
}

impl GoalUpdatedController {
    fn new(_: &Context, ports: &'static GoalUpdatedControllerPorts) -> Self {
        Self { ports, are_goals_same: Box::new(|_| false), is_running: false }
    }
}

impl Control<Context> for GoalUpdatedController {
    fn tick(&mut self, children: &mut impl Children<Context>, context: &mut Context) -> Status {
        let ports = self.ports;
        let is_new = !self.is_running && ports.last_result.get(context).is_none();
        let is_updated = is_new || !(self.are_goals_same)(context);
        if is_updated {
            let (goal, goals) = (ports.goal.cloned(context), ports.goals.cloned(context));
            self.are_goals_same = Box::new(move |context| {
                ports.goal.get(context).as_deref() == goal.as_ref()
                    && ports.goals.get(context).as_deref() == goals.as_ref()
            });
        }
        let ticks_child = is_updated || children.is_running(0);
        let status = if ticks_child { children.tick(0, context) } else { Status::Running };
        self.is_running = status == Status::Running;
        status
    }

    fn halt(&mut self, _: &mut Context) {
        self.is_running = false;
    }
}
