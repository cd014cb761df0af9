//! The decorators of BehaviorTree.CPP that run their child in rounds.

use super::builtin::Number;
use super::decorators::status;
use super::hazards::Access;
use super::{Converter, Skip, refuse};
use crate::load::Format;
use crate::module::Setting;
use crate::report::Result;
use crate::support;
use crate::term::{Term, node, word};
use crate::types::Type;
use crate::xml::Element;

impl Converter<'_> {
    pub(super) fn rounds(
        &mut self,
        element: &Element,
        keyword: &'static str,
        port: &str,
        child: Term,
    ) -> Result<Term> {
        let (type_id, count) = match self.number(element, port)? {
            Number::Literal(1) => return Ok(node(keyword, [word("1"), child])),
            Number::Literal(count @ ..=0) if count != -1 => {
                return Ok(node(keyword, [word("{ 0 }"), child]));
            }
            Number::Literal(count) => {
                let type_id = self.module.types.add();
                self.module.types.declare(type_id, "long", &element.place);
                (type_id, Term::Port(type_id, Setting::Text(count.to_string())))
            }
            Number::Entry(type_id, entry) => {
                if child.size(&self.sizes).can_run {
                    let message = "halts its running child if the count falls to the rounds that \
                        are done; BehaviorTree.CPP ends without halting it";
                    self.warn(element, message);
                }
                (type_id, entry)
            }
        };
        // `repeat` and `retry` never begin a round in the tick that ends one.
        let pause = if self.format == Format::Four { "" } else { "_without_pause" };
        let make = word(format!("Repeat::{}{pause}", port.trim_start_matches("num_")));
        self.module.support.add(support::REPEAT);
        let control = vec![Term::Generic("Repeat", vec![type_id]), make, count];
        Ok(node("custom", [Term::Part("control", control), child]))
    }

    pub(super) fn queue_loop(
        &mut self,
        element: &Element,
        child: Term,
        skip: Skip,
        is_kept: bool,
    ) -> Result<Term> {
        let (cpp, at) = (element.id().trim_start_matches("Loop").to_lowercase(), &element.place);
        let item = Type::from_cpp(&cpp).expect("each loop is named after its type");
        let (written, [queue_type, value_type]) =
            (element.require("queue")?, [(); 2].map(|()| self.module.types.add()));
        let queue = self.value("queue", written, queue_type, at)?;
        if matches!(queue, Setting::Text(_))
            && Type::List(item.clone().into()).value(written).is_none()
        {
            return Err(refuse(
                element,
                &format!("needs `{cpp}` items with `;` between them in `queue`"),
            ));
        }
        let value = match element.get("value").and_then(|text| self.key("value", text)) {
            Some(key) => self.named(key, value_type, at)?,
            None => Setting::Unset,
        };
        self.accesses.push((queue_type, Access::Untyped, at.clone()));
        self.accesses.push((value_type, Access::Written, at.clone()));
        let types = &mut self.module.types;
        types.prefer(queue_type, Type::Queue(item.into()));
        types.require(queue_type, Type::is_iterable, at);
        types.declare(value_type, &cpp, at);

        let succeeds = match status(element, "if_empty", "SUCCESS")? {
            "RUNNING" => None,
            // It would stay RUNNING there, and so not fetch its queue again.
            "SKIPPED" => Some(self.skipped(element, skip.inexact()).keyword() == Some("success")),
            other => Some(other == "SUCCESS"),
        };
        let if_empty =
            succeeds.map_or("Running", |succeeds| if succeeds { "Success" } else { "Failure" });
        let ports = vec![
            ("queue", Term::Port(queue_type, queue)),
            ("value", Term::Port(value_type, value)),
            ("if_empty", word(format!("Status::{if_empty}"))),
            ("last_result", word(if is_kept { "LAST_RESULT" } else { "Port::Unset" })),
        ];
        self.module.support.add(support::LOOP);
        let control = vec![
            Term::Generic("Loop", vec![queue_type, value_type]),
            word("Loop::new"),
            Term::Struct("LoopPorts", ports),
        ];
        Ok(node("custom", [Term::Part("control", control), child]))
    }
}
