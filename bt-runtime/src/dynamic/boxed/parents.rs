//! The nodes that hold nothing of the user's but numbers.

use alloc::vec;
use alloc::vec::Vec;

use super::{Branch, DurationSource, Value, Variables, from};
use crate::dynamic::engine::{self, Number};
use crate::inspect::Kind;
use crate::{Clock, Random};

macro_rules! composites {
    ($($name:ident $kind:ident)*) => {$(
        pub fn $name<'a, C: ?Sized + 'a>(children: Vec<Branch<'a, C>>) -> Branch<'a, C> {
            Branch::new(Kind::$kind, children)
        }
    )*};
}

composites! {
    sequence Sequence
    selector Selector
    memory_sequence MemorySequence
    memory_selector MemorySelector
    resume_sequence ResumeSequence
    race Race
    if_else IfElse
    memory_if_else MemoryIfElse
}

macro_rules! decorators {
    ($($name:ident $kind:ident)*) => {$(
        pub fn $name<'a, C: ?Sized + 'a>(child: Branch<'a, C>) -> Branch<'a, C> {
            Branch::new(Kind::$kind, vec![child])
        }
    )*};
}

decorators! {
    invert Invert
    force_success ForceSuccess
    force_failure ForceFailure
    once Once
    fresh Fresh
    uninterruptible Uninterruptible
    interruptible Interruptible
}

/// `k` is from 1 to the number of children, and by default all of them.
pub fn parallel<'a, C: ?Sized + 'a>(
    k: Option<usize>,
    children: Vec<Branch<'a, C>>,
) -> Branch<'a, C> {
    Branch::new(Kind::Parallel, children).with_value(k.map(|k| engine::Value::Fixed(index(k))))
}

fn index(index: usize) -> Number {
    Number::Whole(index.try_into().unwrap_or(u32::MAX))
}

pub fn repeat<'a, C: ?Sized + 'a>(
    count: Option<Value<'a, C, u32>>,
    child: Branch<'a, C>,
) -> Branch<'a, C> {
    counted(Kind::Repeat, count, child)
}

pub fn retry<'a, C: ?Sized + 'a>(
    count: Option<Value<'a, C, u32>>,
    child: Branch<'a, C>,
) -> Branch<'a, C> {
    counted(Kind::Retry, count, child)
}

pub fn limit<'a, C: ?Sized + 'a>(count: Value<'a, C, u32>, child: Branch<'a, C>) -> Branch<'a, C> {
    counted(Kind::Limit, Some(count), child)
}

fn counted<'a, C: ?Sized + 'a>(
    kind: Kind,
    count: Option<Value<'a, C, u32>>,
    child: Branch<'a, C>,
) -> Branch<'a, C> {
    Branch::new(kind, vec![child]).with_value(count.map(|count| count.into_operand(Number::Whole)))
}

pub fn wait<'a, C: Clock + ?Sized + 'a>(duration: impl DurationSource<'a, C>) -> Branch<'a, C> {
    duration.add_to(timer(Kind::Wait, Vec::new()))
}

pub fn timeout<'a, C: Clock + ?Sized + 'a>(
    duration: impl DurationSource<'a, C>,
    child: Branch<'a, C>,
) -> Branch<'a, C> {
    duration.add_to(timer(Kind::Timeout, vec![child]))
}

pub fn cooldown<'a, C: Clock + ?Sized + 'a>(
    duration: impl DurationSource<'a, C>,
    child: Branch<'a, C>,
) -> Branch<'a, C> {
    duration.add_to(timer(Kind::Cooldown, vec![child]))
}

fn timer<C: Clock + ?Sized>(kind: Kind, children: Vec<Branch<'_, C>>) -> Branch<'_, C> {
    let mut timer = Branch::new(kind, children);
    timer.0.sources.now = Some(C::now_micros);
    timer
}

pub fn switch<'a, C: ?Sized + 'a>(
    pick: impl FnMut(&C, &Variables<'_>) -> usize + Send + Sync + 'a,
    cases: Vec<Branch<'a, C>>,
) -> Branch<'a, C> {
    Branch::new(Kind::Switch, cases).with_value(Some(from(pick).into_operand(index)))
}

pub fn memory_switch<'a, C: ?Sized + 'a>(
    pick: impl FnMut(&C, &Variables<'_>) -> usize + Send + Sync + 'a,
    cases: Vec<Branch<'a, C>>,
) -> Branch<'a, C> {
    Branch::new(Kind::MemorySwitch, cases).with_value(Some(from(pick).into_operand(index)))
}

/// A child with its score or weight.
pub struct Arm<'a, C: ?Sized, V> {
    value: Value<'a, C, V>,
    child: Branch<'a, C>,
}

pub fn score<'a, C: ?Sized>(value: Value<'a, C, f32>, child: Branch<'a, C>) -> Arm<'a, C, f32> {
    Arm { value, child }
}

pub fn weight<'a, C: ?Sized>(value: Value<'a, C, u16>, child: Branch<'a, C>) -> Arm<'a, C, u16> {
    Arm { value, child }
}

pub fn utility<'a, C: ?Sized + 'a>(arms: Vec<Arm<'a, C, f32>>) -> Branch<'a, C> {
    with_arms(Kind::Utility, arms, Number::Score)
}

pub fn memory_utility<'a, C: ?Sized + 'a>(arms: Vec<Arm<'a, C, f32>>) -> Branch<'a, C> {
    with_arms(Kind::MemoryUtility, arms, Number::Score)
}

macro_rules! drawing {
    ($($name:ident $kind:ident)*) => {$(
        pub fn $name<'a, C: Random + ?Sized + 'a>(arms: Vec<Arm<'a, C, u16>>) -> Branch<'a, C> {
            let mut branch = with_arms(Kind::$kind, arms, |weight| Number::Whole(weight.into()));
            branch.0.sources.draw = Some(C::next_u32);
            branch
        }
    )*};
}

drawing! {
    random Random
    random_sequence RandomSequence
    random_selector RandomSelector
}

fn with_arms<'a, C: ?Sized + 'a, V: 'a>(
    kind: Kind,
    arms: Vec<Arm<'a, C, V>>,
    number: fn(V) -> Number,
) -> Branch<'a, C> {
    let (arms, children) =
        arms.into_iter().map(|arm| (arm.value.into_operand(number), arm.child)).unzip();
    let mut branch = Branch::new(kind, children);
    branch.0.operands.arms = arms;
    branch
}
