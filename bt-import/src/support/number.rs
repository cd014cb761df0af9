/// A count or a time from the blackboard. It panics where BehaviorTree.CPP throws.
fn number<T: Clone + ToString>(context: &Context, entry: Port<T>) -> i64 {
    let value = entry.get(context).expect("the entry for a count or a time is not set");
    value.to_string().parse().expect("the entry for a count or a time is not a whole number")
}
