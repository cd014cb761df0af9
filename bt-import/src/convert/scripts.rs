//! Scripts, and the attributes that run them before and after a node.

use indexmap::{IndexMap, IndexSet};

use super::{Converter, Skip, refuse};
use crate::limits;
use crate::module::{Stub, StubKind};
use crate::report::Result;
use crate::support::Support;
use crate::term::{Term, node, outcome};
use crate::xml::Element;

const KNOWN: &str = "_failureIf _successIf _skipIf _while _onSuccess _onFailure _post _onHalted \
    _autoremap __autoremap __shared_blackboard _description _uid _fullpath";

/// Groot writes the attributes that were left blank, too.
fn code<'a>(element: &'a Element, attribute: &str) -> Option<&'a str> {
    element.get(attribute).filter(|code| !code.trim().is_empty())
}

pub fn has_result_script(element: &Element) -> bool {
    ["_onSuccess", "_onFailure", "_post"].iter().any(|name| code(element, name).is_some())
}

/// The words outside its strings. An enumerator among them cannot be told from an entry.
fn keys(script: &str) -> IndexSet<&str> {
    let mut quote = None;
    let ends_word = move |c: char| {
        match quote {
            None if matches!(c, '\'' | '"') => quote = Some(c),
            None => return !(c.is_alphanumeric() || matches!(c, '_' | '@')),
            Some(open) if open == c => quote = None,
            Some(_) => {}
        }
        true
    };
    let is_key = |word: &&str| {
        word.starts_with(|c: char| !c.is_ascii_digit()) && !matches!(*word, "true" | "false")
    };
    script.split(ends_word).filter(is_key).collect()
}

impl Converter<'_> {
    /// A stub for the script in `attribute`, which takes the entries that it mentions.
    pub(super) fn script(
        &mut self,
        element: &Element,
        attribute: &str,
        kind: StubKind,
    ) -> Result<Term> {
        let source = element.require(attribute)?;
        let keys = keys(source);
        if keys.len() > limits::PORTS {
            let message = format!("has a script with more than {} names", limits::PORTS);
            return Err(refuse(element, &message));
        }
        let owner = element.get("name").unwrap_or(element.id());
        let suffix = if attribute == "code" { "" } else { attribute };
        let name = self.names.snake(&format!("{owner} {suffix}"));
        self.warn(element, &format!("has a script in `{attribute}`: write it in `{name}`"));
        let (index, ports) = (self.module.stubs.len(), IndexMap::new());
        let source = source.into();
        self.module.stubs.push(Stub { kind, name, source, is_script: true, ports, uses: 1 });
        let mut arguments = IndexMap::new();
        for key in keys {
            let type_id = self.stub_port(index, key, None).type_id;
            arguments.insert(key.into(), self.named(key, type_id, &element.place)?);
        }
        Ok(Term::Stub(index, arguments))
    }

    /// The script as a leaf, if the element has it.
    fn leaf(&mut self, element: &Element, attribute: &str, kind: StubKind) -> Result<Option<Term>> {
        let keyword = if kind == StubKind::Script { "act" } else { "cond" };
        let script = code(element, attribute).map(|_| self.script(element, attribute, kind));
        Ok(script.transpose()?.map(|script| node(keyword, [script])))
    }

    pub(super) fn with_scripts(
        &mut self,
        element: &Element,
        mut term: Term,
        skip: Skip,
    ) -> Result<Term> {
        for name in element.attributes.keys().filter(|name| name.starts_with('_')) {
            if !KNOWN.split(' ').any(|known| known == name) {
                self.warn(
                    element,
                    &format!("has the unknown attribute `{name}`, which is ignored"),
                );
            }
        }
        if code(element, "_onHalted").is_some() {
            let script = Term::Closure(self.script(element, "_onHalted", StubKind::Script)?.into());
            term = self.control(Support::OnHalted, "OnHalted::new", [script], vec![term]);
        }

        let always = self.leaf(element, "_post", StubKind::Script)?;
        let mut after = |attribute| -> Result<Vec<Term>> {
            let own = self.leaf(element, attribute, StubKind::Script)?;
            Ok(own.into_iter().chain(always.clone()).collect())
        };
        let (on_success, on_failure) = (after("_onSuccess")?, after("_onFailure")?);
        let succeed = in_turn(on_success.clone()).unwrap_or_else(|| outcome(true));
        let fail = in_turn(on_failure).map(|scripts| node("force_failure", [scripts]));
        if !on_success.is_empty() {
            term = node("memory_sequence", [term].into_iter().chain(on_success));
        }
        if let Some(fail) = &fail {
            term = node("memory_selector", [term, fail.clone()]);
        }

        // From the inside out: the last here is asked first.
        if let Some(holds) = self.leaf(element, "_while", StubKind::Condition)? {
            term = node("if_else", [holds, term, self.skipped(element, skip)]);
        }
        if let Some(holds) = self.leaf(element, "_skipIf", StubKind::Condition)? {
            term = node("memory_if_else", [holds, self.skipped(element, skip), term]);
        }
        let fail = fail.unwrap_or_else(|| outcome(false));
        for (attribute, instead) in [("_successIf", succeed), ("_failureIf", fail)] {
            if let Some(holds) = self.leaf(element, attribute, StubKind::Condition)? {
                term = node("memory_if_else", [holds, instead, term]);
            }
        }
        Ok(term)
    }
}

pub fn in_turn(mut steps: Vec<Term>) -> Option<Term> {
    if steps.len() > 1 { Some(node("memory_sequence", steps)) } else { steps.pop() }
}
