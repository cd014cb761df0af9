/// The time of a `Sleep` or a `Delay`.
fn pause<T: Clone + ToString>(context: &Context, entry: Port<T>) -> Duration {
    Duration::from_millis(u64::try_from(number(context, entry)).expect("a time is negative"))
}
