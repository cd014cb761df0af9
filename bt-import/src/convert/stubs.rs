//! The nodes that the user has to write.

use indexmap::IndexMap;

use super::{Converter, entries, refuse};
use crate::limits;
use crate::module::{Setting, Stub, StubKind, StubPort};
use crate::report::Result;
use crate::term::{Term, node};
use crate::xml::Element;

fn direction(port: &Element) -> &'static str {
    match &*port.tag {
        "input_port" => "input",
        "output_port" => "output",
        _ => "input and output",
    }
}

impl Converter<'_> {
    pub(super) fn stub(&mut self, element: &Element, children: Vec<Term>) -> Result<Term> {
        let model = self.project.models.get(element.id());
        let declared = model.map_or(&[][..], |model| &model.children);
        let kind = match (&*model.unwrap_or(element).tag, children.len()) {
            ("Action" | "Condition", 1..) => return Err(refuse(element, "can have no children")),
            ("Decorator", 0 | 2..) => return Err(refuse(element, "needs exactly one child")),
            ("Control", 0) => return Err(refuse(element, "needs at least one child")),
            (_, 1..) => StubKind::Control,
            ("Condition", _) if declared.iter().any(|port| direction(port) != "input") => {
                StubKind::Check
            }
            ("Condition", _) => StubKind::Condition,
            _ => StubKind::Task,
        };
        let index = self.stub_of(element, kind);
        if kind == StubKind::Control && self.module.stubs[index].uses == 1 {
            self.warn(element, "is a `custom` stub: write how it ticks its children");
        }
        if let (Some(model), true) = (model, element.tag != "SubTree") {
            let is_declared = |name| declared.iter().any(|port| port.get("name") == Some(name));
            for (name, _) in element.ports().filter(|&(name, _)| !is_declared(name)) {
                self.warn(
                    element,
                    &format!("has no port `{name}` in its model at {}", model.place),
                );
            }
        }
        let call = Term::Stub(index, self.arguments(element, declared, index)?);
        Ok(match kind {
            StubKind::Condition => node("cond", [call]),
            StubKind::Check | StubKind::Script => node("act", [call]),
            StubKind::Task => node("task", [call]),
            StubKind::Control => node("custom", [call].into_iter().chain(children)),
        })
    }

    /// Without a tree, the models are all that there is to convert.
    pub(super) fn every_model(&mut self) -> Result<()> {
        let mut models: Vec<_> = self.project.models.values().collect();
        models.retain(|model| super::builtin::signature(model.id()).is_none());
        models.sort_by_key(|model| model.id());
        for model in models {
            let is_parent = matches!(&*model.tag, "Control" | "Decorator");
            let children = Vec::from_iter(is_parent.then(|| node("success", [])));
            let element = Element::new("Action", &[("ID", model.require("ID")?)], &model.place);
            self.stub(&element, children)?;
            let stub = self.module.stubs.len() - 1;
            for port in &model.children {
                self.stub_port(stub, port.require("name")?, Some(port));
            }
        }
        Ok(())
    }

    fn stub_of(&mut self, element: &Element, kind: StubKind) -> usize {
        let id = element.id();
        let index = *self.stubs.entry((id.into(), kind)).or_insert_with(|| {
            let is_type = matches!(kind, StubKind::Task | StubKind::Control);
            let name = if is_type { self.names.camel(id) } else { self.names.snake(id) };
            let (source, ports) = (id.into(), IndexMap::new());
            self.module.stubs.push(Stub { kind, name, source, is_script: false, ports, uses: 0 });
            self.module.stubs.len() - 1
        });
        self.module.stubs[index].uses += 1;
        index
    }

    pub(super) fn stub_port(
        &mut self,
        stub: usize,
        name: &str,
        declared: Option<&Element>,
    ) -> &mut StubPort {
        self.module.stubs[stub].ports.entry(name.into()).or_insert_with(|| {
            let type_id = self.module.types.add();
            if let Some((port, cpp)) = declared.and_then(|port| Some((port, port.get("type")?))) {
                self.module.types.declare(type_id, cpp, &port.place);
            }
            StubPort { type_id, direction: declared.map(direction), literals: 0 }
        })
    }

    fn arguments(
        &mut self,
        element: &Element,
        declared: &[Element],
        stub: usize,
    ) -> Result<IndexMap<String, Setting>> {
        let mut given = IndexMap::new();
        for port in declared {
            let name = port.require("name")?;

            if let Some(text) = element.get(name).or(port.default_value()) {
                given.insert(name, (text, Some(port)));
            }
        }
        for (name, text) in element.ports() {
            given.entry(name).or_insert((text, None));
        }
        let mut arguments = IndexMap::new();
        for (name, (text, port)) in given {
            let cpp = port.and_then(|port| port.get("type"));
            let is_output = port.is_some_and(|port| direction(port) == "output");
            // Groot writes every port that was left blank.
            if text.is_empty() && (is_output || cpp.is_some_and(|cpp| !cpp.contains("string"))) {
                continue;
            }
            let type_id = self.stub_port(stub, name, port).type_id;
            let value = if is_output && entries::key(name, text).is_none() {
                self.warn(element, &format!("has the output `{name}`, so `{text}` is an entry"));
                self.named(text, type_id, &element.place)?
            } else {
                self.value(name, text, type_id, &element.place)?
            };
            self.stub_port(stub, name, port).literals +=
                usize::from(matches!(value, Setting::Text(_)));
            arguments.insert(name.into(), value);
        }
        if self.module.stubs[stub].ports.len() > limits::PORTS {
            return Err(refuse(element, &format!("may have {} ports at most", limits::PORTS)));
        }
        Ok(arguments)
    }
}
