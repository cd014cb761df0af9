//! A variable of 1 KB that five short steps use in a row, so that a copy at each would show.
#![allow(missing_docs, reason = "the tree says what each leaf is for")]
#![allow(clippy::trivially_copy_pass_by_ref, reason = "a tree passes variables by reference")]

use crate::contender::{Contender, HAND_WRITTEN, Ours};
use crate::field::{Event, Field, Watch, assert_seen, below};
use crate::hand;
use crate::world::WALK;
use bt_runtime::TaskWith;
use bt_runtime::prelude::*;

named_and_interpreted! {
    Field {
        cond(is_calm);
        act(flag, &mut Chart);
        act(report, &Chart);
        from(pick_spot, &Chart) -> u8;
        task(Sweep, &mut Chart);
        task(Drill, &u8, &mut Chart);
        task(Recheck, &mut Chart);
        task(Shelter);
    }
    selector<
        sequence<
            cond(is_calm),
            with<
                chart: Chart,
                memory_sequence<
                    task(Sweep, &mut chart),
                    act(flag, &mut chart),
                    with<spot: u8, from(pick_spot, &chart), task(Drill, &spot, &mut chart)>,
                    task(Recheck, &mut chart),
                    act(report, &chart),
                >,
            >,
        >,
        task(Shelter),
    >
}

/// The sensors choose its cells, so the optimizer has to keep them all.
pub struct Chart([u32; 256]);

impl Default for Chart {
    #[inline]
    fn default() -> Self {
        Self([0; 256])
    }
}

impl Chart {
    #[inline]
    fn get(&self, spot: u8) -> u32 {
        self.0[usize::from(spot)]
    }

    /// Returns what the cell then holds.
    #[inline]
    fn add(&mut self, spot: u8, amount: u8) -> u32 {
        let cell = &mut self.0[usize::from(spot)];
        *cell = cell.wrapping_add(amount.into());
        *cell
    }
}

pub type Sweep = Sample<0>;
const DRILL: usize = 1;
pub type Recheck = Sample<2>;
pub type Shelter = Watch<3>;
const TASKS: usize = 4;

/// Charts a reading at each of three ticks.
#[derive(Default)]
pub struct Sample<const ID: usize> {
    ticks: u8,
}

impl<const ID: usize> TaskWith<Field, &mut Chart> for Sample<ID> {
    #[inline]
    fn start(&mut self, field: &mut Field, _: &mut Chart) {
        field.mark(ID, Event::Start, 0);
    }

    #[inline(always)]
    fn tick(&mut self, field: &mut Field, chart: &mut Chart) -> Status {
        self.ticks = self.ticks.wrapping_add(1);
        let sum = chart.add(field.read(1), field.read(ID));
        field.answer(ID, sum, (self.ticks == 3).then_some(true))
    }

    #[inline]
    fn halt(&mut self, field: &mut Field) {
        field.mark(ID, Event::Halt, self.ticks.into());
    }
}

/// Works on one cell for three ticks, and sometimes fails.
#[derive(Default)]
pub struct Drill {
    ticks: u8,
}

impl TaskWith<Field, (&u8, &mut Chart)> for Drill {
    #[inline]
    fn start(&mut self, field: &mut Field, (spot, _): (&u8, &mut Chart)) {
        field.mark(DRILL, Event::Start, (*spot).into());
    }

    #[inline(always)]
    fn tick(&mut self, field: &mut Field, (spot, chart): (&u8, &mut Chart)) -> Status {
        self.ticks = self.ticks.wrapping_add(1);
        let depth = chart.add(*spot, field.read(4));
        field.answer(DRILL, depth, (self.ticks == 3).then_some(depth % 8 != 0))
    }

    #[inline]
    fn halt(&mut self, field: &mut Field) {
        field.mark(DRILL, Event::Halt, self.ticks.into());
    }
}

#[inline]
pub fn is_calm(field: &Field) -> bool {
    below::<0, 75>(field)
}

#[inline]
pub fn flag(field: &mut Field, chart: &mut Chart) {
    let sum = chart.add(field.read(1), 1);
    field.note(100, sum);
}

#[inline]
pub fn pick_spot(field: &Field, chart: &Chart) -> u8 {
    chart.get(field.read(1)).to_le_bytes()[0]
}

#[inline]
pub fn report(field: &mut Field, chart: &Chart) {
    field.note(101, chart.get(field.read(1)));
}

fn covers_every_task(counters: &[u32]) {
    let events = [Event::Start, Event::Finish, Event::Halt];
    assert_seen(counters, 0..TASKS, &events);
}

/// The contenders of this workload.
pub fn contenders() -> Vec<Contender> {
    let mut all = vec![
        Contender::fed("survey", "named", &WALK, || Ours(Named::new())),
        Contender::fed("survey", HAND_WRITTEN, &WALK, hand::survey::Survey::default)
            .checked_by(covers_every_task),
    ];
    all.extend(interpreted("survey", &WALK));
    all
}
