//! The ports of a stub, and what one use sets them to.

use indexmap::IndexMap;

use super::hazards::Access;
use super::{Converter, refuse};
use crate::limits;
use crate::load::Format;
use crate::module::{Author, Setting, StubPort};
use crate::report::Result;
use crate::term::Call;
use crate::types::TypeId;
use crate::xml::Element;

pub fn direction(port: &Element) -> &'static str {
    match &*port.tag {
        "input_port" => "input",
        "output_port" => "output",
        _ => "input and output",
    }
}

impl Converter<'_> {
    /// Format 3 gives an output no default.
    pub(super) fn default_of<'e>(&self, port: &'e Element) -> Option<&'e str> {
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
        if cpp.is_some_and(|cpp| cpp.starts_with("BT::Any")) {
            self.accesses.push((type_id, Access::Untyped, element.place.clone()));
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
