/// `UnsetBlackboard`.
fn unset_entry<T: Clone>(context: &mut Context, entry: Port<T>) {
    entry.entry(context).map(Option::take);
}
