//! The nodes that the user has to write.

use indexmap::IndexMap;

use super::hazards::Access;
use super::{Converter, builtin, nav2, refuse};
use crate::load::Format;
use crate::module::{Author, Setting, Stub, StubKind, StubPort};
use crate::report::Result;
use crate::term::{Call, Term, node};
use crate::types::TypeId;
use crate::xml::Element;
use crate::{limits, support};

fn direction(port: &Element) -> &'static str {
    match &*port.tag {
        "input_port" => "input",
        "output_port" => "output",
        _ => "input and output",
    }
}

impl Converter<'_> {
    pub(super) fn stub(
        &mut self,
        element: &Element,
        children: Vec<Term>,
        is_kept: bool,
    ) -> Result<Term> {
        let model = self.project.models.get(element.id());
        let declared = model.map_or(&[][..], |model| &model.children);
        let kind = match (&*model.unwrap_or(element).tag, children.len()) {
            ("Action" | "Condition", 1..) => return Err(refuse(element, "can have no children")),
            ("Decorator", 0 | 2..) => return Err(refuse(element, "needs exactly one child")),
            ("Control", 0) => return Err(refuse(element, "needs at least one child")),
            (_, 1..) => StubKind::Control,
            _ if self.options.remembers(element.id()) => StubKind::Remembering,
            ("Condition", _) if declared.iter().any(|port| direction(port) != "input") => {
                StubKind::Check
            }
            ("Condition", _) => StubKind::Condition,
            _ => StubKind::Task,
        };
        let index = self.stub_of(element, kind, Author::User, declared)?;
        if let (Some(model), true) = (model, element.tag != "SubTree") {
            let is_declared = |name| declared.iter().any(|port| port.get("name") == Some(name));
            for (name, _) in element.ports().filter(|&(name, _)| !is_declared(name)) {
                self.note(
                    element,
                    &format!("has no port `{name}` in its model at {}", model.place),
                );
            }
        }
        let call = Term::Call(self.call(element, declared, index, is_kept)?);
        Ok(match kind {
            StubKind::Condition => node("cond", [call]),
            StubKind::Check | StubKind::Script => node("act", [call]),
            StubKind::Task if is_kept => self.kept_action(element, node("task", [call])),
            StubKind::Task => node("task", [call]),
            StubKind::Control => node("custom", [call].into_iter().chain(children)),
            // A `custom` node needs a child.
            StubKind::Remembering => node("custom", [call, node("success", [])]),
        })
    }

    /// What an action does when it is ticked again without a reset depends on its C++ base class.
    fn kept_action(&mut self, element: &Element, task: Term) -> Term {
        let id = element.id();
        let make = match self.options.restarts(id) {
            Some(true) => return task,
            Some(false) => "KeepResult::always",
            None => {
                let message = format!(
                    "is ticked again after it has finished, and starts again only if it finished \
                     at once: pass `--restarts {id}` if it is a SyncActionNode, or \
                     `--keeps-result {id}` if it is a StatefulActionNode"
                );
                self.warn(element, &message);
                "KeepResult::after_running"
            }
        };
        self.control(support::KEEP_RESULT, make, [], vec![task])
    }

    /// Without a tree, the models are all that there is to convert.
    pub(super) fn every_model(&mut self) -> Result<()> {
        let mut models: Vec<_> = self.project.models.values().collect();
        models.retain(|model| {
            builtin::signature(model.id()).is_none() && !nav2::is_supplied(model.id())
        });
        models.sort_by_key(|model| model.id());
        for model in models {
            let is_parent = matches!(&*model.tag, "Control" | "Decorator");
            let children = Vec::from_iter(is_parent.then(|| node("success", [])));
            let element = Element::new("Action", &[("ID", model.require("ID")?)], &model.place);
            self.stub(&element, children, false)?;
        }
        Ok(())
    }

    /// It has every port of its model, so that its signature does not depend on its uses.
    pub(super) fn stub_of(
        &mut self,
        element: &Element,
        kind: StubKind,
        author: Author,
        declared: &[Element],
    ) -> Result<usize> {
        let (id, is_supplied) = (element.id(), matches!(author, Author::Importer));
        let index = self.module.stubs.len();
        let known = *self.stubs.entry((id.into(), kind, is_supplied)).or_insert(index);
        if known != index {
            return Ok(known);
        }
        let name = match kind {
            _ if is_supplied => id.into(),
            StubKind::Condition | StubKind::Check | StubKind::Script => self.names.snake(id),
            _ => self.names.camel(id),
        };
        if kind == StubKind::Control && !is_supplied {
            self.note(element, "is a `custom` stub: write how it ticks its children");
        }
        let (source, ports) = (id.into(), IndexMap::new());
        self.module.stubs.push(Stub {
            kind,
            name,
            ports_name: None,
            source,
            is_script: false,
            author,
            ports,
        });
        for port in declared {
            let name = port.require("name")?;
            let literal = self
                .default_of(port)
                .filter(|text| self.key(name, text).is_none() && direction(port) != "output");
            let type_id = self.module.types.add();
            if let Some(cpp) = port.get("type") {
                self.module.types.declare(type_id, cpp, &port.place);
            }
            let default = match literal {
                Some(text) => self.value(name, text, type_id, &port.place)?,
                None => Setting::Unset,
            };
            let port = StubPort { type_id, direction: Some(direction(port)), default };
            self.module.stubs[index].ports.insert(name.into(), port);
        }
        Ok(index)
    }

    /// Format 3 gives an output no default.
    fn default_of<'e>(&self, port: &'e Element) -> Option<&'e str> {
        port.default_value().filter(|_| self.format == Format::Four || direction(port) != "output")
    }

    /// The type of one use of a port, which is added to the stub if no model has it.
    pub(super) fn use_port(&mut self, stub: usize, name: &str) -> TypeId {
        let types = &mut self.module.types;
        let port = self.module.stubs[stub].ports.entry(name.into());
        let port = port.or_insert_with(|| StubPort {
            type_id: types.add(),
            direction: None,
            default: Setting::Unset,
        });
        types.add_like(port.type_id)
    }

    pub(super) fn call(
        &mut self,
        element: &Element,
        declared: &[Element],
        stub: usize,
        is_kept: bool,
    ) -> Result<Call> {
        let mut given = IndexMap::new();
        for port in declared {
            let name = port.require("name")?;
            if let Some(text) = element.get(name).or(self.default_of(port)) {
                given.insert(name, (text, Some(port)));
            }
        }
        for (name, text) in element.ports() {
            given.entry(name).or_insert((text, None));
        }
        let mut settings = IndexMap::new();
        for (name, (text, port)) in given {
            settings.insert(name.into(), self.setting(element, stub, name, text, port)?);
        }
        if self.module.stubs[stub].ports.len() > limits::PORTS {
            return Err(refuse(element, &format!("may have {} ports at most", limits::PORTS)));
        }
        Ok(Call { stub, settings, is_kept })
    }

    fn setting(
        &mut self,
        element: &Element,
        stub: usize,
        name: &str,
        text: &str,
        port: Option<&Element>,
    ) -> Result<Setting> {
        let (cpp, direction) = (port.and_then(|port| port.get("type")), port.map(direction));
        let is_output = direction == Some("output");
        // Groot writes every port that was left blank.
        if text.is_empty() && (is_output || cpp.is_some_and(|cpp| !cpp.contains("string"))) {
            return Ok(Setting::Unset);
        }
        let type_id = self.use_port(stub, name);
        if is_output {
            self.accesses.push((type_id, Access::Written, element.place.clone()));
        }
        let is_literal = self.key(name, text).is_none();
        if is_output && is_literal {
            if self.format == Format::Four {
                self.warn(element, &format!("has the output `{name}`, so `{text}` is an entry"));
            }
            return self.named(text, type_id, &element.place);
        }
        if is_literal && direction == Some("input and output") && self.format != Format::Four {
            self.warn(
                element,
                &format!("cannot write `{name}`; in format 3 that sets the entry `{text}`"),
            );
        }
        self.value(name, text, type_id, &element.place)
    }

    /// Names the structs of ports. That waits until every stub has its name, and all its ports.
    pub(super) fn name_ports(&mut self) {
        for stub in &mut self.module.stubs {
            let name = format!("{}Ports", stub.name);
            match stub.author {
                Author::Importer => stub.ports_name = Some(name),
                Author::User
                    if !stub.is_script && (stub.kind.is_control() || !stub.ports.is_empty()) =>
                {
                    stub.ports_name = Some(self.names.camel(&name));
                }
                _ => {}
            }
        }
    }
}
