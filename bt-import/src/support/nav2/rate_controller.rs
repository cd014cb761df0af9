/// Nav2's `RateController`: ticked again without a reset, it is Running without ticking its child
/// until a period has passed since that last succeeded.
pub struct RateController {
    ports: &'static RateControllerPorts,
    period: Duration,
    since_micros: u64,
    is_running: bool,
}

impl RateController {
    fn new(_: &Context, ports: &'static RateControllerPorts) -> Self {
        Self { ports, period: Duration::ZERO, since_micros: 0, is_running: false }
    }
}

impl Control<Context> for RateController {
    fn tick(&mut self, children: &mut impl Children<Context>, context: &mut Context) -> Status {
        let now = context.now_micros();
        let is_new = !self.is_running && self.ports.last_result.get(context).is_none();
        if is_new {
            let hz = self.ports.hz.scalar(context).and_then(|hz| hz.to_real()).unwrap_or(1.0);
            self.period = Duration::try_from_secs_f64(hz.recip().max(0.0)).unwrap_or(Duration::MAX);
            self.since_micros = now;
        }
        // A clock that has gone back ends the pause.
        let elapsed = now.checked_sub(self.since_micros).map(Duration::from_micros);
        let is_due = is_new || elapsed.is_none_or(|elapsed| elapsed >= self.period);
        let ticks_child = is_due || children.is_running(0);
        let status = if ticks_child { children.tick(0, context) } else { Status::Running };
        if status == Status::Success {
            self.since_micros = context.now_micros();
        }
        self.is_running = status == Status::Running;
        status
    }

    fn halt(&mut self, _: &mut Context) {
        self.is_running = false;
    }
}
