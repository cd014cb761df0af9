//! The struct of a stub's ports, and its value at each use.

use super::layout::Layout;
use crate::module::{Author, Module, Setting, Stub, StubPort};
use crate::names::Names;
use crate::term::Call;
use crate::types::TypeId;

/// An expression of the type `Port`.
pub fn port(module: &Module, type_id: TypeId, setting: &Setting) -> String {
    match setting {
        Setting::Unset => "Port::Unset".into(),
        Setting::Text(text) => match &*module.types.value(type_id, text) {
            "String::new()" => "Value(String::new)".into(),
            "vec![]" => "Value(Vec::new)".into(),
            value => format!("Value(|| {value})"),
        },
        Setting::Entry(constant) => constant.clone(),
    }
}

/// Each port with the name of its field, and its name in the XML.
pub fn fields(stub: &Stub) -> impl Iterator<Item = (String, &String, &StubPort)> {
    let mut names = Names::without(["last_result"]);
    stub.ports.iter().map(move |(written, port)| (names.snake(written), written, port))
}

pub fn definition(module: &Module, stub: &Stub) -> Option<String> {
    let name = stub.ports_name.as_ref().filter(|_| !matches!(stub.author, Author::EarlierStub))?;
    let (mut declared, mut defaults) = (Vec::new(), Vec::new());
    for (field, _, own) in fields(stub) {
        declared.extend(own.direction.map(|direction| format!("/// An {direction}.")));
        declared.push(format!("pub {field}: Port<{}>,", module.types.name(own.type_id)));
        defaults.push(format!("{field}: {},", port(module, own.type_id, &own.default)));
    }
    if stub.kind.is_control() {
        declared.push(
            "/// As `status()`: its last result, if its parent has not reset it since.".into(),
        );
        declared.push("pub last_result: Port<Status>,".into());
        defaults.push("last_result: Port::Unset,".into());
    }
    Some(format!(
        "/// The ports of `{}`.
        #[allow(dead_code, missing_docs, clippy::struct_field_names)]
        pub struct {name} {{\n{}\n}}

        #[allow(dead_code)]
        impl {name} {{ const DEFAULT: Self = Self {{ {} }}; }}",
        stub.name,
        declared.join("\n"),
        defaults.concat()
    ))
}

/// A reference to the ports of one use, between two texts. It names only those that differ from
/// their defaults.
pub fn value(module: &Module, call: &Call, before: &str, after: &str) -> Option<Layout> {
    let stub = &module.stubs[call.stub];
    let name = stub.ports_name.as_ref()?;
    let mut items = Vec::new();
    for (field, written, own) in fields(stub) {
        let given = call.settings.get(written).map(|setting| port(module, own.type_id, setting));
        let given = given.filter(|given| *given != port(module, own.type_id, &own.default));
        items.extend(given.map(|given| format!("{field}: {given}")));
    }
    if stub.kind.is_control() && call.is_kept {
        items.push("last_result: LAST_RESULT".into());
    }
    if items.is_empty() {
        return Some(Layout::word(format!("{before}&{name}::DEFAULT{after}")));
    }
    if items.len() < stub.ports.len() + usize::from(stub.kind.is_control()) {
        items.push(format!("..{name}::DEFAULT"));
    }
    let items = items.into_iter().map(Layout::word).collect();
    Some(Layout::list(format!("{before}&{name} {{ "), items, ",", &format!(" }}{after}")))
}
