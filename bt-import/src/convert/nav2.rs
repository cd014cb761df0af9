//! The controls of Nav2 whose meaning needs no ROS, which the importer supplies.

use super::{Converter, Skip, refuse};
use crate::load::Format;
use crate::module::{Author, Setting, StubKind};
use crate::report::Result;
use crate::support::{self, Support};
use crate::term::{Term, node, word};
use crate::types::Type;
use crate::xml::Element;

/// A port's name, C++ type and default.
type Port = (&'static str, &'static str, &'static str);

/// Its code, the number of its children if that is fixed, and its ports.
fn supplied(id: &str) -> Option<(Support, Option<usize>, &'static [Port])> {
    Some(match id {
        "PipelineSequence" => (support::PIPELINE_SEQUENCE, None, &[]),
        "NonblockingSequence" => (support::NONBLOCKING_SEQUENCE, None, &[]),
        "PersistentSequence" => {
            (support::PERSISTENT_SEQUENCE, None, &[("current_child_idx", "int", "")])
        }
        "RecoveryNode" => (support::RECOVERY_NODE, Some(2), &[("number_of_retries", "int", "1")]),
        "RoundRobin" => (support::ROUND_ROBIN, None, &[("wrap_around", "bool", "false")]),
        "RateController" => (support::RATE_CONTROLLER, Some(1), &[("hz", "double", "10.0")]),
        "SingleTrigger" => (support::SINGLE_TRIGGER, Some(1), &[]),
        // Without a port, Nav2 reads the entry of its name.
        "GoalUpdatedController" => (
            support::GOAL_UPDATED_CONTROLLER,
            Some(1),
            &[("goal", "", "{goal}"), ("goals", "", "{goals}")],
        ),
        _ => return None,
    })
}

pub fn is_supplied(id: &str) -> bool {
    supplied(id).is_some()
}

impl Converter<'_> {
    /// `None` unless it is one of these controls.
    pub(super) fn nav2(
        &mut self,
        element: &Element,
        skip: Skip,
        is_kept: bool,
    ) -> Result<Option<Term>> {
        let id = element.id();
        let Some((code, count, ports)) = supplied(id) else { return Ok(None) };
        let model = self.project.models.get(id);
        let modelled = model.iter().flat_map(|model| &model.children);
        let mut names =
            modelled.filter_map(|port| port.get("name")).chain(element.ports().map(|port| port.0));
        if element.children.is_empty() || names.any(|name| ports.iter().all(|port| port.0 != name))
        {
            self.note(element, "differs from Nav2's in its ports or children, so it is a stub");
            return Ok(None);
        }
        if let Some(count) = count.filter(|&count| count != element.children.len()) {
            let found = element.children.len();
            return Err(refuse(element, &format!("has {found} children, but takes {count}")));
        }
        self.module.support.add(code);
        let children = self.nav2_children(element, skip)?;
        if matches!(id, "PipelineSequence" | "NonblockingSequence") {
            return Ok(Some(node("custom", [word(id)].into_iter().chain(children))));
        }

        let mut declared = Vec::new();
        for &(name, cpp, default) in ports {
            let own = model.and_then(|model| {
                model.children.iter().find(|port| port.get("name") == Some(name))
            });
            let cpp =
                own.and_then(|port| port.get("type")).filter(|_| cpp.is_empty()).unwrap_or(cpp);
            let default = own.and_then(Element::default_value).unwrap_or(default);
            let attributes = [("name", name), ("type", cpp), ("default", default)];
            let tag = if id == "PersistentSequence" { "inout_port" } else { "input_port" };
            declared.push(Element::new(tag, &attributes, &element.place));
        }
        let stub = self.stub_of(element, StubKind::Control, Author::Importer, &declared)?;
        let mut call = self.call(element, &declared, stub, is_kept)?;
        if id != "GoalUpdatedController" {
            for port in self.module.stubs[stub].ports.values() {
                self.module.types.require(port.type_id, Type::is_scalar, &element.place);
            }
        }
        if id == "RoundRobin" && self.always_wraps(element) {
            call.settings.insert("wrap_around".into(), Setting::Text("true".into()));
        }
        self.check_nav2_ports(element)?;
        Ok(Some(node("custom", [Term::Call(call)].into_iter().chain(children))))
    }

    fn nav2_children(&mut self, element: &Element, skip: Skip) -> Result<Vec<Term>> {
        let count = element.children.len();
        // The children that it can tick again without a reset come first.
        let (skip, kept) = match element.id() {
            "PipelineSequence" => (skip.below(element, true), count - 1),
            "NonblockingSequence" if count > 1 => (Skip::INEXACT, count),
            "PersistentSequence" => (Skip::AS_SUCCESS, 0),
            _ => (Skip::INEXACT, 0),
        };
        let children = element.children.iter().enumerate();
        children.map(|(index, child)| self.node_at(child, skip, index < kept)).collect()
    }

    /// Releases of Nav2 whose `RoundRobin` has no `wrap_around` always do.
    fn always_wraps(&mut self, element: &Element) -> bool {
        if element.get("wrap_around").is_some() {
            return false;
        }
        if let Some(model) = self.project.models.get(element.id()) {
            return model.children.is_empty();
        }
        if self.format == Format::Four {
            let message = "does not wrap around, but does in releases of Nav2 that have no \
                `wrap_around`: set that port, or name your `nav2_tree_nodes.xml`";
            self.warn(element, message);
        }
        self.format != Format::Four
    }

    fn check_nav2_ports(&mut self, element: &Element) -> Result<()> {
        if element.id() == "PersistentSequence" {
            let position = element.require("current_child_idx")?;
            if self.key("current_child_idx", position).is_none() {
                return Err(refuse(element, "needs an entry in `current_child_idx`"));
            }
        }
        for (name, text) in element.ports() {
            let is_read_early = name == "wrap_around"
                || self.format != Format::Four && matches!(name, "hz" | "number_of_retries");
            if is_read_early && self.key(name, text).is_some() {
                self.warn(
                    element,
                    &format!("reads `{name}` as it runs; Nav2 does when it loads the tree"),
                );
            } else if name == "number_of_retries" && text.trim().starts_with('-') {
                self.warn(element, "takes a negative `number_of_retries` for 1");
            }
        }
        Ok(())
    }
}
