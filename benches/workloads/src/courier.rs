//! A robot of 51 nodes: variables, subtrees with arguments, clean-ups and protected steps.
#![allow(missing_docs, reason = "the tree says what each leaf is for")]
#![allow(clippy::trivially_copy_pass_by_ref, reason = "a tree passes variables by reference")]

use crate::contender::{Contender, HAND_WRITTEN, Ours};
use crate::field::{Attempt, Event, Field, Watch, assert_seen, below, signal};
use crate::hand;
use crate::world::WALK;
use bt_runtime::TaskWith;
use bt_runtime::prelude::*;

bt!(
    #[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
    pub type Split: Tree<Field> = selector<
        sequence<
            cond(is_drained),
            with_some<dock: Place, from(free_dock), subtree(Recharge, &dock)>,
        >,
        sequence<cond(is_blocked), memory_sequence<task(Brake), wait<200ms>>>,
        sequence<
            cond(has_parcels),
            with<
                load: u32,
                memory_sequence<
                    for_each<stop: Place, from(nth_stop), subtree(Deliver, &stop, &mut load)>,
                    act(report, &load),
                >,
            >,
        >,
        sequence<
            cond(is_low_on_stock),
            with<
                shelf: Place,
                from(nearest_shelf),
                memory_sequence<subtree(GoTo, &shelf), uninterruptible<task(Lift)>>,
            >,
        >,
        with<bay: Place, from(nearest_bay), memory_sequence<subtree(GoTo, &bay), task(Rest)>>,
    >;

    #[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
    pub type GoTo: Tree<Field, goal = &Place> =
        with<path: Path, memory_sequence<task(Plan, &goal, &mut path), task(Follow, &path)>>;

    #[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
    pub type Recharge: Tree<Field, dock = &Place> = memory_sequence<
        act(claim, &dock),
        finally<memory_sequence<subtree(GoTo, &dock), task(Charge)>, act(release, &dock)>,
    >;

    #[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
    pub type Deliver: Tree<Field, stop = &Place, load = &mut u32> = memory_sequence<
        subtree(GoTo, &stop),
        finally<uninterruptible<task(HandOver, &stop, &mut load)>, act(close_hatch)>,
    >;
);

named_and_interpreted! {
    Field {
        cond(is_drained);
        cond(is_blocked);
        cond(has_parcels);
        cond(is_low_on_stock);
        from(free_dock) -> Option<Place>;
        for_each(nth_stop) -> Option<Place>;
        from(nearest_shelf) -> Place;
        from(nearest_bay) -> Place;
        act(claim, &Place);
        act(release, &Place);
        act(report, &u32);
        act(close_hatch);
        task(Plan, &Place, &mut Path);
        task(Follow, &Path);
        task(HandOver, &Place, &mut u32);
        task(Charge);
        task(Brake);
        task(Rest);
        task(Lift);
    }
    selector<
        sequence<
            cond(is_drained),
            with_some<
                dock: Place,
                from(free_dock),
                memory_sequence<
                    act(claim, &dock),
                    finally<
                        memory_sequence<
                            with<
                                path: Path,
                                memory_sequence<task(Plan, &dock, &mut path), task(Follow, &path)>,
                            >,
                            task(Charge),
                        >,
                        act(release, &dock),
                    >,
                >,
            >,
        >,
        sequence<cond(is_blocked), memory_sequence<task(Brake), wait<200ms>>>,
        sequence<
            cond(has_parcels),
            with<
                load: u32,
                memory_sequence<
                    for_each<
                        stop: Place,
                        from(nth_stop),
                        memory_sequence<
                            with<
                                path: Path,
                                memory_sequence<task(Plan, &stop, &mut path), task(Follow, &path)>,
                            >,
                            finally<
                                uninterruptible<task(HandOver, &stop, &mut load)>,
                                act(close_hatch),
                            >,
                        >,
                    >,
                    act(report, &load),
                >,
            >,
        >,
        sequence<
            cond(is_low_on_stock),
            with<
                shelf: Place,
                from(nearest_shelf),
                memory_sequence<
                    with<
                        path: Path,
                        memory_sequence<task(Plan, &shelf, &mut path), task(Follow, &path)>,
                    >,
                    uninterruptible<task(Lift)>,
                >,
            >,
        >,
        with<
            bay: Place,
            from(nearest_bay),
            memory_sequence<
                with<path: Path, memory_sequence<task(Plan, &bay, &mut path), task(Follow, &path)>>,
                task(Rest),
            >,
        >,
    >
}

pub type Place = u32;

#[derive(Default)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct Path {
    end: Place,
    length: u32,
}

const PLAN: usize = 0;
const FOLLOW: usize = 1;
pub type Charge = Watch<2>;
pub type Brake = Attempt<3>;
pub type Rest = Watch<4>;
const HAND_OVER: usize = 5;
pub type Lift = Attempt<6>;
const TASKS: usize = 7;

/// Fills in the path in two ticks, or finds that there is none.
#[derive(Default)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct Plan {
    ticks: u8,
}

impl TaskWith<Field, (&Place, &mut Path)> for Plan {
    #[inline]
    fn start(&mut self, field: &mut Field, (goal, path): (&Place, &mut Path)) {
        path.end = *goal;
        field.mark(PLAN, Event::Start, *goal);
    }

    #[inline(always)]
    fn tick(&mut self, field: &mut Field, (goal, path): (&Place, &mut Path)) -> Status {
        self.ticks = self.ticks.wrapping_add(1);
        path.length = path.length.wrapping_add(1 + goal % 4);
        field.answer(PLAN, path.length, (self.ticks == 2).then_some(goal % 16 != 0))
    }

    #[inline]
    fn halt(&mut self, field: &mut Field) {
        field.mark(PLAN, Event::Halt, self.ticks.into());
    }
}

/// Takes a tick for each step of the path.
#[derive(Default)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct Follow {
    at: u32,
}

impl TaskWith<Field, &Path> for Follow {
    #[inline]
    fn start(&mut self, field: &mut Field, path: &Path) {
        field.mark(FOLLOW, Event::Start, path.end);
    }

    #[inline(always)]
    fn tick(&mut self, field: &mut Field, path: &Path) -> Status {
        self.at = self.at.wrapping_add(1);
        field.answer(FOLLOW, self.at, (self.at >= path.length).then_some(true))
    }

    #[inline]
    fn halt(&mut self, field: &mut Field) {
        field.mark(FOLLOW, Event::Halt, self.at);
    }
}

/// Adds to the load for one to four ticks, and is sometimes refused.
#[derive(Default)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct HandOver {
    ticks: u32,
}

impl TaskWith<Field, (&Place, &mut u32)> for HandOver {
    #[inline]
    fn start(&mut self, field: &mut Field, (stop, _): (&Place, &mut u32)) {
        field.mark(HAND_OVER, Event::Start, *stop);
    }

    #[inline(always)]
    fn tick(&mut self, field: &mut Field, (stop, load): (&Place, &mut u32)) -> Status {
        self.ticks = self.ticks.wrapping_add(1);
        *load = load.wrapping_add(*stop);
        field.answer(HAND_OVER, *load, (self.ticks > stop % 4).then_some(*load % 8 != 0))
    }

    #[inline]
    fn halt(&mut self, field: &mut Field) {
        field.mark(HAND_OVER, Event::Halt, self.ticks);
    }
}

#[inline]
pub fn is_drained(field: &Field) -> bool {
    below::<0, 40>(field)
}

#[inline]
pub fn is_blocked(field: &Field) -> bool {
    below::<1, 8>(field)
}

#[inline]
pub fn has_parcels(field: &Field) -> bool {
    below::<2, 45>(field)
}

#[inline]
pub fn is_low_on_stock(field: &Field) -> bool {
    below::<3, 65>(field)
}

#[inline]
pub fn free_dock(field: &Field) -> Option<Place> {
    below::<4, 75>(field).then_some(field.read(5).into())
}

/// A round has up to three stops.
#[inline]
pub fn nth_stop(field: &Field, index: usize) -> Option<Place> {
    let stops = usize::from(field.read(4) / 8 % 4);
    (index < stops).then(|| field.read(index).into())
}

#[inline]
pub fn nearest_shelf(field: &Field) -> Place {
    field.read(6).into()
}

#[inline]
pub fn nearest_bay(field: &Field) -> Place {
    field.read(7).into()
}

#[inline]
pub fn claim(field: &mut Field, dock: &Place) {
    field.note(100, *dock);
}

#[inline]
pub fn release(field: &mut Field, dock: &Place) {
    field.note(101, *dock);
}

#[inline]
pub fn report(field: &mut Field, load: &u32) {
    field.note(102, *load);
}

#[inline]
pub fn close_hatch(field: &mut Field) {
    signal::<103>(field);
}

fn covers_every_task(counters: &[u32]) {
    assert_seen(counters, 0..TASKS, &[Event::Start, Event::Finish]);
    // The others are uninterruptible.
    assert_seen(counters, 0..HAND_OVER, &[Event::Halt]);
}

/// The contenders of this workload.
pub fn contenders() -> Vec<Contender> {
    let mut all = vec![
        Contender::fed("courier", "named", &WALK, || Ours(Named::new())),
        Contender::fed("courier", "subtrees", &WALK, || Ours(Split::new())),
        Contender::fed("courier", HAND_WRITTEN, &WALK, hand::courier::Courier::default)
            .checked_by(covers_every_task),
    ];
    all.extend(interpreted("courier", &WALK));
    all
}
