//! A game character of 45 nodes: tasks with data and hooks, timers, loops and lanes.
#![allow(missing_docs, reason = "the tree says what each leaf is for")]

use crate::contender::{Contender, HAND_WRITTEN, Ours};
use crate::field::{Attempt, Event, Field, Travel, Watch, assert_seen, below, signal};
use crate::hand;
use crate::world::WALK;
use bt_runtime::prelude::*;

/// `$make!($before <the tree> $after)`, with its first two branches given or else in place.
macro_rules! soldier {
    ($make:ident [$($before:tt)*] [$($after:tt)*]) => {
        soldier! { $make [$($before)*] [$($after)*]
            [memory_sequence<act(shout), race<task(Flee), wait<300ms>>, task(Hide)>]
            [utility<
                score<from(range), repeat<3, memory_sequence<task(Aim), task(Fire)>>>,
                score<from(rage), timeout<300ms, task(Charge)>>,
                score<from(crowding), task(Throw)>,
            >]
        }
    };
    ($make:ident [$($before:tt)*] [$($after:tt)*] [$($retreat:tt)*] [$($fight:tt)*]) => {
        $make! { $($before)* selector<
            sequence<cond(is_hurt), $($retreat)*>,
            sequence<cond(sees_enemy), $($fight)*>,
            sequence<cond(is_bleeding), cooldown<2s, memory_sequence<task(Bandage), wait<200ms>>>>,
            sequence<
                cond(has_order),
                switch<
                    from(order),
                    case<Order::Advance, parallel<task(March), task(Scan)>>,
                    case<Order::Breach, retry<3, task(Breach)>>,
                    case<Order::Hold, task(Hold)>,
                >,
            >,
            sequence<
                cond(hears_noise),
                timeout<600ms, memory_sequence<task(Approach), task(Search)>>,
            >,
            repeat<4, memory_sequence<task(Walk), act(report), wait<150ms>>>,
        > $($after)* }
    };
}

soldier!(named_and_interpreted [
    Field {
        cond(is_hurt);
        cond(sees_enemy);
        cond(is_bleeding);
        cond(has_order);
        cond(hears_noise);
        from(order) -> Order;
        case(Order::Advance) -> Order;
        case(Order::Breach) -> Order;
        case(Order::Hold) -> Order;
        from(range) -> f32;
        from(rage) -> f32;
        from(crowding) -> f32;
        act(shout);
        act(report);
        task(Flee);
        task(Hide);
        task(Aim);
        task(Fire);
        task(Charge);
        task(Throw);
        task(Bandage);
        task(March);
        task(Scan);
        task(Breach);
        task(Hold);
        task(Approach);
        task(Search);
        task(Walk);
    }
] []);
soldier!(bt [pub type Split: Tree<Field> =] [;] [subtree(Retreat)] [subtree(Fight)]);
soldier!(bt [
    type Retreat: Tree<Field> =
        memory_sequence<act(shout), race<task(Flee), wait<300ms>>, task(Hide)>;

    type Fight: Tree<Field> = utility<
        score<from(range), repeat<3, memory_sequence<task(Aim), task(Fire)>>>,
        score<from(rage), timeout<300ms, task(Charge)>>,
        score<from(crowding), task(Throw)>,
    >;

    type Spliced: Tree<Field> =
] [;] [subtree(Retreat)] [subtree(Fight)]);

fn inline() -> impl Tree<Field> {
    soldier!(bt [] [])
}

pub type Flee = Travel<0>;
pub type Hide = Watch<1>;
pub type Aim = Travel<2>;
pub type Fire = Attempt<3>;
pub type Charge = Travel<4>;
pub type Throw = Attempt<5>;
pub type Bandage = Attempt<6>;
pub type March = Travel<7>;
pub type Scan = Watch<8>;
pub type Breach = Attempt<9>;
pub type Hold = Watch<10>;
pub type Approach = Travel<11>;
pub type Search = Watch<12>;
pub type Walk = Travel<13>;
const TASKS: usize = 14;

#[derive(Clone, Copy, PartialEq)]
pub enum Order {
    Advance,
    Breach,
    Hold,
}

#[inline]
pub fn is_hurt(field: &Field) -> bool {
    below::<0, 38>(field)
}

#[inline]
pub fn sees_enemy(field: &Field) -> bool {
    below::<1, 22>(field)
}

#[inline]
pub fn is_bleeding(field: &Field) -> bool {
    below::<2, 15>(field)
}

#[inline]
pub fn has_order(field: &Field) -> bool {
    below::<3, 60>(field)
}

#[inline]
pub fn hears_noise(field: &Field) -> bool {
    below::<4, 55>(field)
}

#[inline]
pub fn order(field: &Field) -> Order {
    match field.read(5) {
        0..15 => Order::Advance,
        15..35 => Order::Breach,
        _ => Order::Hold,
    }
}

#[inline]
pub fn range(field: &Field) -> f32 {
    field.read(7).into()
}

#[inline]
pub fn rage(field: &Field) -> f32 {
    field.read(6).into()
}

#[inline]
pub fn crowding(field: &Field) -> f32 {
    field.read(4).into()
}

#[inline]
pub fn shout(field: &mut Field) {
    signal::<100>(field);
}

#[inline]
pub fn report(field: &mut Field) {
    signal::<101>(field);
}

fn covers_every_task(counters: &[u32]) {
    assert_seen(counters, 0..TASKS, &[Event::Start, Event::Finish, Event::Halt]);
}

/// The contenders of this workload.
pub fn contenders() -> Vec<Contender> {
    let mut all = vec![
        Contender::fed("soldier", "named", &WALK, || Ours(Named::new())),
        Contender::fed("soldier", "inline", &WALK, || Ours(inline())),
        Contender::fed("soldier", "spliced", &WALK, || Ours(Spliced::new())),
        Contender::fed("soldier", "subtrees", &WALK, || Ours(Split::new())),
        Contender::fed("soldier", HAND_WRITTEN, &WALK, hand::soldier::Soldier::default)
            .checked_by(covers_every_task),
    ];
    all.extend(interpreted("soldier", &WALK));
    all
}
