//! The functions and types that the user fills in.

use super::{comment, ports};
use crate::module::{Author, Module, Stub, StubKind};
use crate::report::printable;

pub struct UserItem {
    pub name: String,
    /// What in the XML it stands for, on one line.
    pub source: String,
    /// All that the generated code expects of it, on one line.
    pub signature: String,
    pub is_function: bool,
    /// What `code` needs in a file of its own.
    pub imports: String,
    pub code: String,
}

const WORLD: &str =
    "/// What your nodes work on besides the blackboard: add your devices and channels.
pub struct World {
    started: std::time::Instant,
}

impl Default for World {
    fn default() -> Self {
        Self { started: std::time::Instant::now() }
    }
}

/// The time for `Sleep`, `Timeout` and the like. Return your own to simulate it.
impl Clock for World {
    fn now_micros(&self) -> u64 {
        self.started.elapsed().as_micros().try_into().unwrap_or(u64::MAX)
    }
}";

pub fn user_items(module: &Module) -> Vec<UserItem> {
    let world = UserItem {
        name: "World".into(),
        source: "the context".into(),
        signature: "struct World: Clock".into(),
        is_function: false,
        imports: "use bt_runtime::Clock;".into(),
        code: WORLD.into(),
    };
    let types = module.types.stubs.iter().map(|(cpp, name)| data_type(cpp, name));
    let stubs = module.stubs.iter().filter(|stub| matches!(stub.author, Author::User));
    [world].into_iter().chain(types).chain(stubs.map(|stub| node(module, stub))).collect()
}

fn data_type(cpp: &str, name: &str) -> UserItem {
    let code = format!(
        "{}
        /// A type of yours, which holds its text until you give it fields.
        #[derive(Clone, Debug, PartialEq)]
        #[allow(dead_code)]
        pub struct {name}(pub String);

        #[allow(dead_code)]
        impl {name} {{
            pub(crate) fn parse(text: &str) -> Self {{ Self(text.into()) }}
        }}",
        comment(cpp)
    );
    UserItem {
        name: name.into(),
        source: printable(&format!("the type {cpp:?}")),
        signature: format!("struct {name}: Clone"),
        is_function: false,
        imports: String::new(),
        code,
    }
}

fn node(module: &Module, stub: &Stub) -> UserItem {
    let name = &stub.name;
    let parameter =
        stub.ports_name.as_ref().map_or(String::new(), |ports| format!(", ports: &{ports}"));
    let function = |doc: &str, context: &str, result: &str| {
        let doc = if stub.is_script { "The script above." } else { doc };
        let signature = format!("fn {name}(context: {context}{parameter}){result}");
        let code = format!(
            "/// {doc}\n#[allow(dead_code, unused_variables)]
            pub(crate) {signature} {{ todo!(\"{name}\") }}"
        );
        (signature, code, "")
    };
    let (signature, code, runtime) = match stub.kind {
        StubKind::Condition => function(
            "A condition. If it needs state, import with `--remembers`.",
            "&Context",
            " -> bool",
        ),
        StubKind::Check => function("A condition with an output.", "&mut Context", " -> bool"),
        StubKind::Script => function("", "&mut Context", ""),
        StubKind::Task => task(stub, &parameter),
        StubKind::Control | StubKind::Remembering => control(stub),
    };

    let fields = ports::fields(stub).map(|(field, _, port)| {
        let direction = port.direction.map_or(String::new(), |direction| format!(" ({direction})"));
        format!("{field}: {}{direction}", module.types.name(port.type_id))
    });
    let fields: Vec<_> = fields.collect();
    let listed: Vec<_> = fields.iter().map(|field| format!("// - {field}\n")).collect();
    let own: Vec<_> = ["Context"].into_iter().chain(stub.ports_name.as_deref()).collect();
    let runtime = if runtime.is_empty() {
        String::new()
    } else {
        format!("use bt_runtime::{{{runtime}}};\n\n")
    };
    UserItem {
        name: name.clone(),
        source: printable(&format!(
            "the {} {:?}",
            if stub.is_script { "script" } else { "node" },
            stub.source
        )),
        signature: [signature].into_iter().chain(fields).collect::<Vec<_>>().join("; "),
        is_function: runtime.is_empty(),
        imports: format!("{runtime}use super::{{{}}};", own.join(", ")),
        code: format!("{}\n{}{code}", comment(&stub.source), listed.concat()),
    }
}

/// Its signature, its code, and what that needs from `bt_runtime`.
fn task(stub: &Stub, parameter: &str) -> (String, String, &'static str) {
    let name = &stub.name;
    let (implemented, runtime) = match &stub.ports_name {
        Some(ports) => (format!("TaskWith<Context, &{ports}>"), "Status, TaskWith"),
        None => ("Task<Context>".into(), "Status, Task"),
    };
    let code = format!(
        "/// An action. It is made anew each time that it starts.
        #[derive(Default)]
        #[allow(dead_code)]
        pub struct {name};

        #[allow(unused_variables)]
        impl {implemented} for {name} {{
            fn tick(&mut self, context: &mut Context{parameter}) -> Status {{ todo!(\"{name}\") }}

            fn halt(&mut self, context: &mut Context) {{ todo!(\"halt {name}\") }}
        }}"
    );
    (format!("struct {name}: {implemented}"), code, runtime)
}

/// Its signature, its code, and what that needs from `bt_runtime`.
fn control(stub: &Stub) -> (String, String, &'static str) {
    let (name, ports) = (&stub.name, stub.ports_name.as_deref().expect("every control has ports"));
    let (what, children) = match stub.kind {
        StubKind::Remembering => ("leaf that remembers", "_"),
        _ => ("control node", "children"),
    };
    let code = format!(
        "/// A {what}. Each use has a value of its own, which lasts until the tree is reset.
        #[allow(dead_code)]
        pub struct {name} {{ ports: &'static {ports} }}

        #[allow(dead_code)]
        impl {name} {{
            pub(crate) fn new(_: &Context, ports: &'static {ports}) -> Self {{ Self {{ ports }} }}
        }}

        #[allow(unused_variables)]
        impl Control<Context> for {name} {{
            fn tick(
                &mut self, {children}: &mut impl Children<Context>, context: &mut Context
            ) -> Status {{
                todo!(\"{name}\")
            }}

            fn halt(&mut self, context: &mut Context) {{ todo!(\"halt {name}\") }}
        }}"
    );
    (format!("struct {name}: Control<Context>, a {what}"), code, "Children, Control, Status")
}
