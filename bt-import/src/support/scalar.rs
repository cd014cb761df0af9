/// A number or a text: what a script works with, and the type of an entry that no model types.
#[derive(Clone, Debug)]
#[allow(dead_code)]
pub enum Scalar {
    /// A whole number.
    Int(i128),
    /// Any other number, and every result of arithmetic.
    Real(f64),
    /// A text.
    Text(String),
}

#[allow(dead_code, clippy::cast_possible_truncation, clippy::cast_precision_loss)]
impl Scalar {
    /// As `getInput<int>`, which ignores what follows the digits of a text.
    #[must_use]
    pub fn to_int(&self) -> Option<i128> {
        match self {
            Self::Int(number) => Some(*number),
            Self::Real(number) => (number.fract() == 0.0).then_some(*number as i128),
            Self::Text(text) => Self::leading(text),
        }
    }

    /// As `getInput<double>`.
    #[must_use]
    pub fn to_real(&self) -> Option<f64> {
        match self {
            Self::Int(number) => Some(*number as f64),
            Self::Real(number) => Some(*number),
            Self::Text(text) => Self::leading(text),
        }
    }

    /// As `getInput<bool>`.
    #[must_use]
    pub fn to_bool(&self) -> Option<bool> {
        match self {
            Self::Text(text) => match &**text {
                "1" | "true" | "True" | "TRUE" => Some(true),
                "0" | "false" | "False" | "FALSE" => Some(false),
                _ => None,
            },
            number => number.to_real().filter(|number| *number >= 0.0).map(|number| number > 0.0),
        }
    }

    /// As `getInput<std::string>`.
    #[must_use]
    pub fn to_text(&self) -> String {
        match self {
            Self::Int(number) => number.to_string(),
            Self::Real(number) => format!("{number:.6}").to_lowercase(),
            Self::Text(text) => text.clone(),
        }
    }

    fn leading<T: std::str::FromStr>(text: &str) -> Option<T> {
        let text = text.trim_start();
        (1..=text.len().min(64)).rev().find_map(|end| text.get(..end)?.parse().ok())
    }

    /// BehaviorTree.CPP takes numbers for equal that are as close as this.
    fn is_near(a: f64, b: f64) -> bool {
        (a - b).abs() <= f64::from(f32::EPSILON)
    }
}

/// The type of an entry that scripts and built-in nodes can use.
#[allow(dead_code)]
pub trait AsScalar: Clone {
    /// The value as a script sees it.
    fn to_scalar(&self) -> Scalar;

    /// What an entry that held `old` holds after it is given `new`. `None` if that does not fit.
    fn assigned(old: Option<&Self>, new: &Scalar) -> Option<Self>;
}

impl AsScalar for Scalar {
    fn to_scalar(&self) -> Scalar {
        self.clone()
    }

    // An entry keeps the type of its first value.
    fn assigned(old: Option<&Self>, new: &Scalar) -> Option<Self> {
        match (old, new) {
            (None, _) | (Some(Self::Text(_)), Self::Text(_)) => Some(new.clone()),
            (Some(Self::Text(_)), _) => None,
            (Some(Self::Int(_)), Self::Int(_) | Self::Real(_)) => new.to_int().map(Self::Int),
            (Some(_), _) => new.to_real().map(Self::Real),
        }
    }
}

macro_rules! impl_as_scalar {
    ($($of:ty),+: $to:expr, $from:expr) => {$(
        #[allow(clippy::cast_possible_truncation)]
        impl AsScalar for $of {
            fn to_scalar(&self) -> Scalar {
                $to(self.clone().into())
            }

            fn assigned(_: Option<&Self>, new: &Scalar) -> Option<Self> {
                $from(new)
            }
        }
    )+};
}

impl_as_scalar!(String: Scalar::Text, |new: &Scalar| Some(new.to_text()));
impl_as_scalar!(bool: Scalar::Int, Scalar::to_bool);
impl_as_scalar!(f32: Scalar::Real, |new: &Scalar| Some(new.to_real()? as f32));
impl_as_scalar!(f64: Scalar::Real, Scalar::to_real);
impl_as_scalar!(
    i8, i16, i32, i64, u8, u16, u32, u64: Scalar::Int, |new: &Scalar| new.to_int()?.try_into().ok()
);

/// Each of these panics where BehaviorTree.CPP throws.
#[allow(dead_code)]
impl<T: AsScalar> Port<T> {
    fn scalar(self, context: &Context) -> Option<Scalar> {
        self.get(context).map(|value| value.to_scalar())
    }

    #[track_caller]
    fn read(self, context: &Context) -> Scalar {
        self.scalar(context).expect("the tree reads an entry that is not set")
    }

    #[track_caller]
    fn int(self, context: &Context) -> i128 {
        self.read(context).to_int().expect("the tree needs a whole number in an entry")
    }

    #[track_caller]
    fn assign(self, context: &mut Context, new: &Scalar) {
        let value = T::assigned(self.get(context).as_deref(), new);
        self.set(context, value.expect("the tree gives an entry a value of another type"));
    }
}
