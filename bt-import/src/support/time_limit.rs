/// The time of a `Timeout`, where 0 is no limit.
fn time_limit<T: Clone + ToString>(context: &Context, entry: Port<T>) -> Duration {
    Some(pause(context, entry)).filter(|time| !time.is_zero()).unwrap_or(Duration::MAX)
}
