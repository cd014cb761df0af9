//! Which traits a registered type has, so that a line need not say.
//!
//! rustc takes an inherent item whose bounds hold, and otherwise that of a trait in scope.
#![allow(missing_docs, clippy::must_use_candidate)]

use core::hash::{Hash, Hasher};
use core::marker::PhantomData;
use core::time::Duration;

use bt_compiler::files::Literal;

use crate::engine::Number;
use crate::{Clock, Random};

pub struct Probe<T: ?Sized>(PhantomData<T>);

pub trait Lacks<T: ?Sized> {
    const DEFAULT: Option<fn() -> T> = None;
    const CLONE: Option<fn(&T) -> T> = None;
    const IS_COPY: bool = false;
    const EQ: Option<fn(&T, &T) -> bool> = None;
    const HASH: Option<fn(&T, &mut dyn Hasher)> = None;
    const NOW: Option<fn(&T) -> u64> = None;
    const DRAW: Option<fn(&mut T) -> u32> = None;
    const PRIMITIVE: &'static str = "";

    #[inline]
    fn of_literal(_: &Literal) -> Option<T>
    where
        T: Sized,
    {
        None
    }

    fn scalar(_: &T) -> Option<Scalar> {
        None
    }
}

impl<T: ?Sized> Lacks<T> for Probe<T> {}

impl<T: Default> Probe<T> {
    pub const DEFAULT: Option<fn() -> T> = Some(T::default);
}

impl<T: Clone> Probe<T> {
    pub const CLONE: Option<fn(&T) -> T> = Some(T::clone);
}

impl<T: Copy> Probe<T> {
    pub const IS_COPY: bool = true;
}

impl<T: PartialEq> Probe<T> {
    pub const EQ: Option<fn(&T, &T) -> bool> = Some(T::eq);
}

impl<T: Hash> Probe<T> {
    pub const HASH: Option<fn(&T, &mut dyn Hasher)> = Some(|value, mut to| value.hash(&mut to));
}

impl<T: Clock + ?Sized> Probe<T> {
    pub const NOW: Option<fn(&T) -> u64> = Some(T::now_micros);
}

impl<T: Random + ?Sized> Probe<T> {
    pub const DRAW: Option<fn(&mut T) -> u32> = Some(T::next_u32);
}

impl<T: Primitive> Probe<T> {
    pub const PRIMITIVE: &'static str = T::NAME;

    #[inline]
    pub fn of_literal(literal: &Literal) -> Option<T> {
        T::of_literal(literal)
    }

    pub fn scalar(value: &T) -> Option<Scalar> {
        value.scalar()
    }
}

/// A value that a node or a pattern can read. Truths and letters are integers here.
#[derive(Clone, Copy)]
pub enum Scalar {
    Integer(i128),
    Score(f32),
    Duration(Duration),
}

impl Scalar {
    #[inline]
    pub fn number(scalar: Option<Self>) -> Number {
        match scalar {
            Some(Self::Integer(whole)) => Number::Whole(whole.try_into().unwrap_or(u32::MAX)),
            Some(Self::Score(score)) => Number::Score(score),
            Some(Self::Duration(duration)) => Number::Duration(duration),
            None => Number::Whole(u32::MAX),
        }
    }
}

/// A type that has literals. The loader checks their suffixes.
pub trait Primitive: Sized {
    const NAME: &'static str;

    fn of_literal(literal: &Literal) -> Option<Self>;
    fn scalar(&self) -> Option<Scalar>;
}

macro_rules! primitives {
    ($($($name:ident)+: $literal:pat => $value:expr, |$own:pat_param| $scalar:expr;)*) => {$($(
        impl Primitive for $name {
            const NAME: &'static str = stringify!($name);

            #[inline]
            #[allow(clippy::useless_conversion)]
            fn of_literal(literal: &Literal) -> Option<Self> {
                if let $literal = *literal { $value } else { None }
            }

            #[allow(clippy::useless_conversion, clippy::unnecessary_fallible_conversions)]
            #[inline]
            fn scalar(&self) -> Option<Scalar> {
                let $own = *self;
                $scalar
            }
        }
    )+)*};
}

primitives! {
    u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize:
        Literal::Integer(whole, _) => whole.try_into().ok(),
        |whole| whole.try_into().ok().map(Scalar::Integer);
    f32: Literal::Float(number, ..) => Some(number).filter(|number| number.is_finite()),
        |score| Some(Scalar::Score(score));
    f64: Literal::Float(_, number, _) => Some(number).filter(|number| number.is_finite()), |_| None;
    bool: Literal::Bool(truth) => Some(truth), |truth| Some(Scalar::Integer(truth.into()));
    char: Literal::Char(letter) => Some(letter), |letter| Some(Scalar::Integer(u32::from(letter).into()));
    Duration: Literal::Duration(time) => Some(time), |time| Some(Scalar::Duration(time));
}
