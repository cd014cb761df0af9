/// The test of a `BlackboardCheck` node: both ports can be read with `read`, and are equal.
fn entries_match<A: AsScalar, B: AsScalar>(
    context: &Context,
    a: Port<A>,
    b: Port<B>,
    read: fn(&Scalar) -> Option<Scalar>,
) -> bool {
    let [a, b] = [a.scalar(context), b.scalar(context)].map(|value| read(&value?));
    a.is_some() && a == b
}

#[allow(dead_code)]
impl Scalar {
    fn as_int(&self) -> Option<Self> {
        self.to_int().map(Self::Int)
    }

    fn as_double(&self) -> Option<Self> {
        self.to_real().map(Self::Real)
    }

    fn as_bool(&self) -> Option<Self> {
        self.to_bool().map(Self::from_bool)
    }

    #[allow(clippy::unnecessary_wraps)]
    fn as_string(&self) -> Option<Self> {
        Some(Self::Text(self.to_text()))
    }
}
