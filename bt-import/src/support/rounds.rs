/// The count of a `Repeat` or a `RetryUntilSuccessful`, where -1 is the most that there can be.
fn rounds<T: Clone + ToString>(context: &Context, entry: Port<T>) -> u32 {
    match number(context, entry) {
        ..-1 => 0,
        count => u32::try_from(count).unwrap_or(u32::MAX),
    }
}
