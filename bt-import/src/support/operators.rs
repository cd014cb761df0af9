/// The operators of scripts. Each panics where BehaviorTree.CPP throws.
#[allow(dead_code)]
impl Scalar {
    fn number(&self) -> f64 {
        assert!(!matches!(self, Self::Text(_)), "a script needs a number, not {self:?}");
        self.compared()
    }

    /// Beside a number, a text counts as the number that it spells.
    fn compared(&self) -> f64 {
        match self {
            Self::Text(text) if text == "true" => 1.0,
            Self::Text(text) if text == "false" => 0.0,
            _ => self.to_real().expect("a script compares a number with a text"),
        }
    }

    fn is_true(&self) -> bool {
        assert!(self.number() >= 0.0, "a script needs true or false, not {self:?}");
        !self.is_zero()
    }

    fn is_zero(&self) -> bool {
        self.number() == 0.0
    }

    /// `..`
    fn join(&self, other: &Self) -> Self {
        let has_text = matches!((self, other), (Self::Text(_), _) | (_, Self::Text(_)));
        assert!(has_text, "`..` needs a text on one side");
        Self::Text(self.to_text() + &other.to_text())
    }

    fn from_bool(holds: bool) -> Self {
        Self::Real(holds.into())
    }
}

/// `&&`, which reads both sides.
#[allow(dead_code)]
fn both(left: bool, right: bool) -> bool {
    left && right
}

/// `||`, which reads both sides.
#[allow(dead_code)]
fn either(left: bool, right: bool) -> bool {
    left || right
}

/// `!`
#[allow(dead_code)]
fn not(holds: bool) -> bool {
    !holds
}

impl PartialEq for Scalar {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Text(a), Self::Text(b)) => a == b,
            _ => Self::is_near(self.compared(), other.compared()),
        }
    }
}

// Each is the negation of its opposite, so all hold for NaN.
impl PartialOrd for Scalar {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        match (self, other) {
            (Self::Text(a), Self::Text(b)) => a.partial_cmp(b),
            _ => self.compared().partial_cmp(&other.compared()),
        }
    }

    fn lt(&self, other: &Self) -> bool {
        self.partial_cmp(other).is_none_or(std::cmp::Ordering::is_lt)
    }

    fn le(&self, other: &Self) -> bool {
        self.partial_cmp(other).is_none_or(std::cmp::Ordering::is_le)
    }

    fn gt(&self, other: &Self) -> bool {
        other.lt(self)
    }

    fn ge(&self, other: &Self) -> bool {
        other.le(self)
    }
}

impl std::ops::Add for Scalar {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        match (&self, &other) {
            (Self::Text(_), Self::Text(_)) => self.join(&other),
            _ => Self::Real(self.number() + other.number()),
        }
    }
}

macro_rules! impl_arithmetic {
    ($($operator:ident $method:ident),+) => {$(
        impl std::ops::$operator for Scalar {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                Self::Real(std::ops::$operator::$method(self.number(), other.number()))
            }
        }
    )+};
}

impl_arithmetic!(Sub sub, Mul mul, Div div);

impl std::ops::Neg for Scalar {
    type Output = Self;

    fn neg(self) -> Self {
        Self::Real(-self.number())
    }
}
