//! The functions and types that the user fills in.

use super::comment;
use crate::module::{Module, Stub, StubKind, StubPort};
use crate::names::Names;
use crate::types::Type;

/// Whether the port is a plain argument: every use of the stub gives it a literal.
pub fn is_plain(module: &Module, stub: &Stub, port: &StubPort) -> bool {
    port.literals == stub.uses && !matches!(module.types.of(port.type_id), Type::Other(_))
}

pub fn data_type(cpp: &str, name: &str) -> String {
    format!(
        "{}
        /// A type of yours, which holds its text until you give it fields.
        #[derive(Clone, Debug)]
        #[allow(dead_code)]
        pub struct {name}(pub String);

        #[allow(dead_code)]
        impl {name} {{
            fn parse(text: &str) -> Self {{ Self(text.into()) }}
        }}",
        comment(cpp)
    )
}

pub fn stub(module: &Module, stub: &Stub) -> String {
    let name = &stub.name;
    let mut names = Names::without("context");
    let (mut ports, mut parameters, mut fields) = (Vec::new(), Vec::new(), Vec::new());
    let mut comments = vec![comment(&stub.source)];
    for (written, port) in &stub.ports {
        let (field, of) = (names.snake(written), module.types.name(port.type_id));
        let of = match module.types.of(port.type_id) {
            _ if !is_plain(module, stub, port) => format!("Port<{of}>"),
            Type::Text => "&'static str".into(),
            _ => of.into(),
        };
        comments.extend(port.direction.map(|direction| format!("// - {field}: {direction}")));
        parameters.push(format!("{field}: {of}"));
        fields.push(format!("{field}: {of},"));
        ports.push(field);
    }
    let (comments, ports, parameters) =
        (comments.join("\n"), ports.join(", "), parameters.join(", "));
    let many = if stub.ports.len() > 6 { ", clippy::too_many_arguments" } else { "" };

    let function = |doc: &str, context: &str, result: &str| {
        let doc = if stub.is_script { "The script above." } else { doc };
        format!(
            "{comments}\n/// {doc}\n#[allow(dead_code, unused_variables{many})]
            fn {name}(context: {context}, {parameters}) {result} {{ todo!(\"{name}\") }}"
        )
    };
    let (doc, implemented, children) = match stub.kind {
        StubKind::Condition => return function("A condition.", "&Context", "-> bool"),
        StubKind::Check => {
            return function("A condition with an output.", "&mut Context", "-> bool");
        }
        StubKind::Script => return function("", "&mut Context", ""),
        StubKind::Task => ("An action. It is made anew each time that it starts.", "Task", ""),
        StubKind::Control => (
            "A control node. It lasts until the tree is reset.",
            "Control",
            "children: &mut impl Children<Context>,",
        ),
    };
    let definition = if stub.ports.is_empty() {
        format!("#[derive(Default)]\npub struct {name};")
    } else {
        format!(
            "#[allow(dead_code)]
            pub struct {name} {{ {} }}

            #[allow(dead_code{many})]
            impl {name} {{
                fn new(_: &Context, {parameters}) -> Self {{ Self {{ {ports} }} }}
            }}",
            fields.concat()
        )
    };
    format!(
        "{comments}\n/// {doc}\n{definition}

        #[allow(unused_variables)]
        impl {implemented}<Context> for {name} {{
            fn tick(&mut self, {children} context: &mut Context) -> Status {{ todo!(\"{name}\") }}

            fn halt(&mut self, context: &mut Context) {{ todo!(\"halt {name}\") }}
        }}"
    )
}
