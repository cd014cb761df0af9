//! The nodes that the user has to write.

use indexmap::IndexMap;

use super::ports::direction;
use super::{Converter, builtin, nav2, refuse};
use crate::module::{Author, Setting, Stub, StubKind, StubPort};
use crate::report::Result;
use crate::support;
use crate::term::{Term, node};
use crate::xml::Element;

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
}
