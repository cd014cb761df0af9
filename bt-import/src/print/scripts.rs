//! A script as a closure, which calls its stub or holds its translation.

use super::layout::Layout;
use super::ports;
use crate::module::{Author, Module, Setting, StubKind};
use crate::script::{Expression, precedence};
use crate::term::Call;
use crate::types::Type;

pub fn closure(module: &Module, call: &Call) -> Layout {
    let stub = &module.stubs[call.stub];
    // BehaviorTree.CPP checks preconditions only after a reset.
    let guard = if call.is_kept { "c.last_result.is_none() && " } else { "" };
    let Author::Translation(statements) = &stub.author else {
        let start = format!("{{ |c| {guard}{}(c", stub.name);
        return ports::value(module, call, &format!("{start}, "), ") }").unwrap_or_else(|| {
            Layout::word(if call.is_kept {
                format!("{start}) }}")
            } else {
                format!("{{ {} }}", stub.name)
            })
        });
    };
    let printer = Printer(call);
    if stub.kind == StubKind::Condition {
        let context = if call.is_kept || !call.settings.is_empty() { "c" } else { "_" };
        return Layout::word(format!(
            "{{ |{context}| {guard}{} }}",
            printer.truth(&statements[0].value)
        ));
    }
    let mut lines = Vec::new();
    for statement in statements {
        let target = printer.entry(statement.target.as_ref().expect("each statement assigns"));
        lines.push(format!("{target}.assign(c, &{})", printer.operand(&statement.value, u8::MAX)));
    }
    match &lines[..] {
        [only] => Layout::word(format!("{{ |c| {only} }}")),
        _ => Layout::list("{ |c| { ", lines.into_iter().map(Layout::word).collect(), ";", " } }"),
    }
}

struct Printer<'a>(&'a Call);

impl Printer<'_> {
    fn entry(&self, key: &str) -> &str {
        let Setting::Entry(constant) = &self.0.settings[key] else { unreachable!("each name is") };
        constant
    }

    /// As a `bool`.
    fn truth(&self, expression: &Expression) -> String {
        match expression {
            Expression::Bool(holds) => holds.to_string(),
            Expression::Not(inner) if inner.is_logical() => format!("not({})", self.truth(inner)),
            Expression::Not(inner) => format!("{}.is_zero()", self.operand(inner, u8::MAX)),
            Expression::Binary(symbol @ ("&&" | "||"), parts) => {
                let function = if *symbol == "&&" { "both" } else { "either" };
                format!("{function}({}, {})", self.truth(&parts[0]), self.truth(&parts[1]))
            }
            Expression::Comparisons(chain) => {
                let each = chain.iter().map(|(left, symbol, right)| {
                    format!("{} {symbol} {}", self.operand(left, 1), self.operand(right, 1))
                });
                each.collect::<Vec<_>>().join(" && ")
            }
            _ => format!("{}.is_true()", self.operand(expression, u8::MAX)),
        }
    }

    /// As a `Scalar`, in parentheses if it binds less tightly than `least`.
    fn operand(&self, expression: &Expression, least: u8) -> String {
        let (text, binding) = match expression {
            Expression::Entry(key) => return format!("{}.read(c)", self.entry(key)),
            Expression::Int(number) => return format!("Int({number})"),
            Expression::Real(number) => return format!("Real({number:?})"),
            Expression::Text(text) => return Type::Scalar.value(text).expect("any text is one"),
            Expression::Binary("..", parts) => {
                let [left, right] = parts.each_ref().map(|part| self.operand(part, u8::MAX));
                return format!("{left}.join(&{right})");
            }
            Expression::Negative(inner) => {
                (format!("-{}", self.operand(inner, u8::MAX)), u8::MAX - 1)
            }
            Expression::Binary(symbol, parts) if !expression.is_logical() => {
                let binding = precedence(symbol);
                let (left, right) =
                    (self.operand(&parts[0], binding), self.operand(&parts[1], binding + 1));
                (format!("{left} {symbol} {right}"), binding)
            }
            Expression::Choice(parts) => {
                let [condition, if_true, if_false] = &**parts;
                let [if_true, if_false] = [if_true, if_false].map(|part| self.operand(part, 0));
                let text = if condition.is_logical() {
                    format!("if {} {{ {if_true} }} else {{ {if_false} }}", self.truth(condition))
                } else {
                    let condition = self.operand(condition, u8::MAX);
                    format!("if {condition}.is_zero() {{ {if_false} }} else {{ {if_true} }}")
                };
                (text, 0)
            }
            _ => return format!("Scalar::from_bool({})", self.truth(expression)),
        };
        if binding < least { format!("({text})") } else { text }
    }
}
