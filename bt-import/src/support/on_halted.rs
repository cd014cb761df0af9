/// Runs an `_onHalted` script after its child has been halted.
pub struct OnHalted(fn(&mut Context));

impl OnHalted {
    fn new(_: &Context, script: fn(&mut Context)) -> Self {
        Self(script)
    }
}

impl Control<Context> for OnHalted {
    fn tick(&mut self, children: &mut impl Children<Context>, context: &mut Context) -> Status {
        children.tick(0, context)
    }

    fn halt(&mut self, context: &mut Context) {
        (self.0)(context);
    }
}
