/// `SetBlackboard` in format 3, which also copies the lack of a value.
fn copy_entry<T: Clone>(context: &mut Context, entry: Port<T>, value: Port<T>) {
    let value = value.cloned(context);
    if let Some(entry) = entry.entry(context) {
        *entry = value;
    }
}
