use bt_runtime::prelude::*;

struct Walk;

impl Task<()> for Walk {
    fn tick(&mut self, _: &mut ()) -> Status {
        Status::Running
    }
}

fn make(_: &()) -> Walk {
    Walk
}

bt!(
    type Named: Tree<()> = task(Walk, &make);
);

fn main() {
    bt!(task(Walk, &make)).tick(&mut ());
    bt_runtime::bt_dyn!(task<Walk, &make>).tick(&mut ());
}
