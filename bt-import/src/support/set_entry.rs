/// `SetBlackboard`, which fails if there is no value to copy.
fn set_entry<T: Clone>(context: &mut Context, entry: Port<T>, value: Port<T>) -> bool {
    value.cloned(context).map(|value| entry.set(context, value)).is_some()
}
