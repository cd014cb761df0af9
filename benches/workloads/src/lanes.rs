//! A `parallel` of large tasks that may displace another task. One tree, on three inputs.

use crate::contender::{Contender, HAND_WRITTEN, Ours};
use crate::field::{Event, Field, below};
use crate::hand;
use crate::world::{Inputs, Sensors, WALK};
use bt_runtime::prelude::*;

named_and_interpreted! {
    Field {
        cond(is_clear);
        task(Survey<1>);
        task(Survey<2>);
        task(Survey<3>);
        task(Survey<4>);
        task(Idle);
    }
    selector<
        parallel<
            sequence<cond(is_clear), task(Survey<1>)>,
            task(Survey<2>),
            task(Survey<3>),
            task(Survey<4>),
        >,
        task(Idle),
    >
}

/// The guard in the first lane.
#[inline]
pub fn is_clear(field: &Field) -> bool {
    below::<0, 1>(field)
}

/// Keeps 256 bytes of tallies. It would finish on a reading that the walk never gives, so the
/// optimizer has to allow for lanes that are done.
pub struct Survey<const ID: usize> {
    tallies: [u32; 64],
}

impl<const ID: usize> Default for Survey<ID> {
    #[inline]
    fn default() -> Self {
        Self { tallies: [0; 64] }
    }
}

impl<const ID: usize> Task<Field> for Survey<ID> {
    #[inline]
    fn start(&mut self, field: &mut Field) {
        field.mark(ID, Event::Start, 0);
    }

    #[inline(always)]
    fn tick(&mut self, field: &mut Field) -> Status {
        let reading = field.read(ID);
        let tally = &mut self.tallies[usize::from(reading % 64)];
        *tally = tally.wrapping_add(1);
        field.answer(ID, *tally, (reading > 100).then_some(true))
    }

    #[inline]
    fn halt(&mut self, field: &mut Field) {
        field.mark(ID, Event::Halt, self.tallies[ID]);
    }
}

/// Counts its ticks, and never finishes.
#[derive(Default)]
pub struct Idle {
    ticks: u32,
}

impl Task<Field> for Idle {
    #[inline]
    fn start(&mut self, field: &mut Field) {
        field.mark(0, Event::Start, 0);
    }

    #[inline(always)]
    fn tick(&mut self, field: &mut Field) -> Status {
        self.ticks = self.ticks.wrapping_add(1);
        field.answer(0, self.ticks, None)
    }

    #[inline]
    fn halt(&mut self, field: &mut Field) {
        field.mark(0, Event::Halt, self.ticks);
    }
}

/// The walk, with the guard's sensor set for each step.
fn walk_where(is_clear: fn(usize) -> bool) -> Vec<Sensors> {
    let mut walk = WALK.clone();
    for (step, sensors) in walk.iter_mut().enumerate() {
        sensors[0] = u8::from(!is_clear(step));
    }
    walk
}

static RUNNING: Inputs = Inputs::new(|| walk_where(|_| true));
static TRIED: Inputs = Inputs::new(|| walk_where(|_| false));
static HALTED: Inputs = Inputs::new(|| walk_where(|step| step % 2 == 0));

/// The contenders of these workloads.
pub fn contenders() -> Vec<Contender> {
    let workloads =
        [("lanes_running", &RUNNING), ("lanes_tried", &TRIED), ("lanes_halted", &HALTED)];
    let forms = |(workload, inputs)| {
        let mut all = vec![
            Contender::fed(workload, "named", inputs, || Ours(Named::new())),
            Contender::fed(workload, HAND_WRITTEN, inputs, hand::lanes::Lanes::default),
        ];
        all.extend(interpreted(workload, inputs));
        all
    };
    workloads.into_iter().flat_map(forms).collect()
}
