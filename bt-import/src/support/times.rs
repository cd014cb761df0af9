/// The time of a `Sleep` or a `Delay`.
fn pause<T: AsScalar>(context: &Context, entry: Port<T>) -> Duration {
    Duration::from_millis(entry.int(context).try_into().expect("a time is out of range"))
}

/// The time of a `Timeout`, where 0 is no limit.
#[allow(dead_code)]
fn time_limit<T: AsScalar>(context: &Context, entry: Port<T>) -> Duration {
    Some(pause(context, entry)).filter(|time| !time.is_zero()).unwrap_or(Duration::MAX)
}
