/// `UnsetBlackboard`.
fn unset_entry<T: Clone>(context: &mut Context, entry: Port<T>) {
    if let Port::Entry(_, write) = entry {
        *write(context) = None;
    }
}
