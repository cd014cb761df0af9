/// The first case of a `Switch` that equals the variable, as text or as a number, counted from 1.
/// It is 0 if none does.
#[allow(dead_code)]
fn case_of<T: AsScalar>(context: &Context, variable: Port<T>, cases: &[&str]) -> usize {
    let number = |text: &str| text.parse().ok().filter(|_| !text.starts_with('+'));
    first_case(variable.scalar(context), cases, |text, case| {
        text == case || number(text).zip(number(case)).is_some_and(|(a, b)| Scalar::is_near(a, b))
    })
}

/// As [`case_of`] in format 3, which compares only text.
#[allow(dead_code)]
fn text_case_of<T: AsScalar>(context: &Context, variable: Port<T>, cases: &[&str]) -> usize {
    first_case(variable.scalar(context), cases, |text, case| text == case)
}

fn first_case(value: Option<Scalar>, cases: &[&str], equal: impl Fn(&str, &str) -> bool) -> usize {
    let Some(text) = value.map(|value| value.to_text()) else { return 0 };
    cases.iter().position(|case| equal(&text, case)).map_or(0, |index| index + 1)
}
