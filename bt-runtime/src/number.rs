//! The value of a count, case, duration, score or weight.

use core::time::Duration;

/// The value of an operand. The checks of a tree ensure that each node gets the variant it expects.
#[derive(Clone, Copy)]
#[allow(missing_docs)]
pub enum Number {
    Whole(u32),
    Score(f32),
    Duration(Duration),
}

impl Number {
    #[inline]
    pub(crate) fn whole(self) -> u32 {
        if let Self::Whole(whole) = self { whole } else { 0 }
    }

    #[inline]
    pub(crate) fn score(self) -> f32 {
        if let Self::Score(score) = self { score } else { f32::NAN }
    }

    #[inline]
    pub(crate) fn duration(self) -> Duration {
        if let Self::Duration(duration) = self { duration } else { Duration::ZERO }
    }
}

macro_rules! numbers {
    ($($source:ty: $convert:expr;)*) => {$(
        impl From<$source> for Number {
            #[inline]
            fn from(source: $source) -> Self {
                $convert(source)
            }
        }
    )*};
}

numbers! {
    u32: Self::Whole;
    u16: |weight: u16| Self::Whole(weight.into());
    usize: |index: usize| Self::Whole(index.try_into().unwrap_or(u32::MAX));
    f32: Self::Score;
    Duration: Self::Duration;
}
