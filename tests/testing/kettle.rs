// The tree of docs/testing.md, with leaves that no test calls.

use bt_runtime::prelude::*;

struct Kitchen;

impl bt_runtime::Clock for Kitchen {
    fn now_micros(&self) -> u64 {
        unreachable!()
    }
}

fn is_dry(_: &Kitchen) -> bool {
    unreachable!()
}

fn pour(_: &mut Kitchen) -> bool {
    unreachable!()
}

macro_rules! tasks {
    ($($name:ident)*) => {$(
        #[derive(Default)]
        struct $name;

        impl Task<Kitchen> for $name {
            fn tick(&mut self, _: &mut Kitchen) -> Status {
                unreachable!()
            }
        }
    )*};
}

tasks!(Alarm Fill Heat);

bt!(
    type Kettle: Tree<Kitchen> = selector<
        sequence<cond(is_dry), task(Alarm)>,
        brew: memory_sequence<task(Fill), timeout<5min, task(Heat)>, act(pour)>,
    >;
);
