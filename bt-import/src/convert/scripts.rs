//! Translates a script, or makes a stub of it. Which one depends on the types of its entries.

use std::collections::HashMap;

use indexmap::IndexMap;

use super::hazards::Access;
use super::{Converter, refuse};
use crate::module::{Author, Stub, StubKind};
use crate::report::{Place, Result};
use crate::script::{self, Expression, Statement};
use crate::term::{Call, Term};
use crate::types::Type;
use crate::xml::Element;
use crate::{limits, names, support};

/// How much of a script goes into the name of its stub.
const NAME_LENGTH: usize = 24;

impl Converter<'_> {
    /// The script in `attribute`, as a function of the context.
    pub(super) fn script(
        &mut self,
        element: &Element,
        attribute: &str,
        kind: StubKind,
        is_kept: bool,
    ) -> Result<Term> {
        let (source, at) = (element.require(attribute)?, &element.place);
        let keys = script::names(source);
        if keys.len() > limits::PORTS {
            let message = format!("has a script with more than {} names", limits::PORTS);
            return Err(refuse(element, &message));
        }
        let parsed = script::parse(source);
        let assigns = parsed.iter().flatten().any(|statement| statement.target.is_some());
        if kind == StubKind::Condition && assigns {
            self.warn(element, &format!("assigns in `{attribute}`, where a stub can only read"));
        }
        let parsed = parsed.filter(|statements| match kind {
            StubKind::Condition => !assigns && statements.len() == 1,
            _ => statements.iter().all(|statement| statement.target.is_some()),
        });

        let (stub, mut settings) = (self.module.stubs.len(), IndexMap::new());
        self.module.stubs.push(Stub {
            kind,
            name: String::new(),
            ports_name: None,
            source: source.into(),
            is_script: true,
            author: Author::User,
            ports: IndexMap::new(),
        });
        for key in keys {
            let type_id = self.use_port(stub, key);
            self.module.types.prefer(type_id, Type::Scalar);
            settings.insert(key.into(), self.named(key, type_id, at)?);
            let statements = parsed.as_deref().unwrap_or_default();
            if statements.iter().any(|statement| statement.target.as_deref() == Some(key)) {
                self.accesses.push((type_id, Access::Assigned, at.clone()));
            } else if key.len() > 1 && super::is_like_enumerator(key) {
                self.accesses.push((type_id, Access::ReadAsConstant(key.into()), at.clone()));
            }
            if statements.iter().any(|statement| joins(&statement.value, key)) {
                self.accesses.push((type_id, Access::Joined, at.clone()));
            }
        }
        self.scripts.push((stub, parsed, at.clone()));
        Ok(Term::Call(Call { stub, settings, is_kept }))
    }

    /// After the types are known.
    pub(super) fn finish_scripts(&mut self) {
        let mut earlier = HashMap::new();
        for (index, parsed, at) in std::mem::take(&mut self.scripts) {
            let (stub, types) = (&self.module.stubs[index], &self.module.types);
            let ports = stub.ports.values();
            if let Some(statements) =
                parsed.filter(|_| ports.clone().all(|port| types.of(port.type_id).is_scalar()))
            {
                self.check_assignments(index, &statements, &at);
                self.module.support.add(support::OPERATORS);
                self.module.stubs[index].author = Author::Translation(statements);
                continue;
            }
            let signature: Vec<_> = ports.map(|port| types.name(port.type_id)).collect();
            let stub = &mut self.module.stubs[index];
            stub.author = Author::EarlierStub;
            // The name depends on the script alone, so that no edit gives it to another one.
            let names =
                earlier.entry((stub.source.clone(), stub.kind, signature)).or_insert_with(|| {
                    stub.author = Author::User;
                    let start: String = stub.source.trim().chars().take(NAME_LENGTH).collect();
                    let name = self
                        .names
                        .snake(&format!("script {start} {}", names::checksum(&stub.source)));
                    let ports = (!stub.ports.is_empty())
                        .then(|| self.names.camel(&format!("{name} Ports")));
                    (name, ports)
                });
            (stub.name, stub.ports_name) = names.clone();
            self.messages
                .note(at, format!("this script is not translated: write it in `{}`", stub.name));
        }
    }

    /// BehaviorTree.CPP stores a script's value as it is in an entry that has none yet.
    fn check_assignments(&mut self, stub: usize, statements: &[Statement], at: &Place) {
        let ports = &self.module.stubs[stub].ports;
        let type_of = |key: &str| self.module.types.of(ports[key].type_id);
        for Statement { target, value } in statements {
            let Some(target) = target else { continue };
            if !always_fits(value, type_of(target), &type_of) {
                let message = format!(
                    "this script converts the value for `{target}` to `{}`, or panics; \
                     BehaviorTree.CPP may keep it as it is",
                    self.module.types.name(ports[target].type_id)
                );
                self.messages.warn(at, message);
            }
        }
    }
}

fn always_fits<'a>(value: &Expression, target: &Type, type_of: &impl Fn(&str) -> &'a Type) -> bool {
    let fits = |part| always_fits(part, target, type_of);
    match (target, value) {
        (Type::Scalar, _) => true,
        (_, Expression::Choice(parts)) => parts[1..].iter().all(fits),
        (Type::Integer(_), Expression::Entry(key)) => {
            matches!(type_of(key), Type::Integer(_) | Type::Bool)
        }
        // It would stay a whole number there, and refuse every fraction from then on.
        (Type::Float(_), Expression::Int(_)) => false,
        (Type::Float("f64"), Expression::Entry(key)) => matches!(type_of(key), Type::Float(_)),
        (_, Expression::Entry(key)) => type_of(key) == target,
        (_, Expression::Text(text)) => target.value(text).is_some(),
        (Type::Text | Type::Integer(_), Expression::Binary("+", parts))
        | (Type::Integer(_), Expression::Binary("-" | "*", parts)) => parts.iter().all(fits),
        (Type::Text, _) | (_, Expression::Binary("..", _)) => {
            *target == Type::Text && matches!(value, Expression::Binary("..", _))
        }
        (Type::Integer(_), Expression::Negative(inner)) => fits(inner),
        (Type::Float("f32"), Expression::Real(real)) => real
            .to_string()
            .parse::<f32>()
            .is_ok_and(|narrow| f64::from(narrow).to_bits() == real.to_bits()),
        (Type::Float("f64"), _) => true,
        (_, Expression::Int(number)) => target.value(&number.to_string()).is_some(),
        (_, Expression::Real(real)) => target.value(&real.to_string()).is_some(),
        _ => value.is_logical(),
    }
}

/// Whether `..` may be given the entry.
fn joins(value: &Expression, key: &str) -> bool {
    let is_entry = |part: &Expression| matches!(part, Expression::Entry(name) if name == key);
    value.any(&|part| matches!(part, Expression::Binary("..", _)) && part.any(&is_entry))
}
