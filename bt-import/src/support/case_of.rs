/// The first case of a `Switch` that equals the variable, as text or as a number, counted from 1.
/// It is 0 if none does.
fn case_of<T: Clone + ToString>(context: &Context, variable: Port<T>, cases: &[&str]) -> usize {
    let Some(text) = variable.get(context).map(|value| value.to_string()) else { return 0 };
    let matches = |case: &&str| match (text.parse::<f64>(), case.parse::<f64>()) {
        (Ok(a), Ok(b)) if (a - b).abs() <= f64::from(f32::EPSILON) => true,
        _ => text == *case,
    };
    cases.iter().position(matches).map_or(0, |index| index + 1)
}
