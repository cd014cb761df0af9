/// Around an action whose parent ticks it again without a reset: gives its last result instead.
pub struct KeepResult {
    /// Whether that holds even for an action that finished in the tick that started it.
    is_always: bool,
    has_run: bool,
}

#[allow(dead_code)]
impl KeepResult {
    fn always(_: &Context) -> Self {
        Self { is_always: true, has_run: false }
    }

    fn after_running(_: &Context) -> Self {
        Self { is_always: false, has_run: false }
    }
}

impl Control<Context> for KeepResult {
    fn tick(&mut self, children: &mut impl Children<Context>, context: &mut Context) -> Status {
        context.last_result.filter(|_| self.is_always || self.has_run).unwrap_or_else(|| {
            self.has_run = children.is_running(0);
            children.tick(0, context)
        })
    }
}
