//! The context, and the items that connect ports to its fields.

use super::comment;
use crate::module::{Initial, Module};
use crate::names::Names;
use crate::types::{Type, TypeId};

pub fn context(module: &Module) -> Vec<String> {
    let mut names = Names::without(["world", "halt_count", "last_result", "has_paused"]);
    let (mut fields, mut initial, mut constants) = (Vec::new(), Vec::new(), Vec::new());
    for (key, entry) in &module.context.entries {
        let (field, of) = (names.snake(&entry.constant), module.types.name(entry.type_id));
        let key = comment(&format!("{{{}}}", key.path()));
        fields.push(format!("{key}\npub {field}: Option<{of}>,\n"));
        let value = entry.initial.as_ref().map(|given| initial_value(module, entry.type_id, given));
        initial
            .push(format!("{field}: {},", value.map_or("None".into(), |v| format!("Some({v})"))));
        constants.push(format!(
            "const {}: Port<{of}> = Port::Entry(|c| &c.{field}, |c| &mut c.{field});",
            entry.constant
        ));
    }
    let mut items = vec![format!(
        "/// The blackboard, and your [`World`]. Make one for each tree that you run.
        #[allow(dead_code, missing_docs, clippy::struct_field_names)]
        pub struct Context {{
            pub world: World,
            /// How often [`halt_tree`] has been called.
            pub halt_count: u64,
            /// For the child that is ticked next: its last result, if it has not been reset since.
            pub last_result: Option<Status>,
            /// Whether a node has returned Running only so that it can be interrupted.
            pub has_paused: bool,
            {}}}

        #[allow(dead_code, clippy::too_many_lines)]
        impl Context {{
            /// The entries are empty, except those to which a `<SubTree>` gives a literal.
            #[must_use]
            pub fn new(world: World) -> Self {{
                Self {{ world, halt_count: 0, last_result: None, has_paused: false, {} }}
            }}
        }}

        // With `for`, this is no error for a `World` that has no default.
        impl Default for Context where for<'a> World: Default {{
            fn default() -> Self {{ Self::new(World::default()) }}
        }}

        impl Clock for Context {{ fn now_micros(&self) -> u64 {{ self.world.now_micros() }} }}",
        fields.concat(),
        initial.concat()
    )];
    // Without a tree, nothing would use them.
    items.extend((!module.trees.is_empty()).then(|| constants.join("\n")));
    items
}

fn initial_value(
    module: &Module,
    type_id: TypeId,
    Initial { text, may_be_number }: &Initial,
) -> String {
    let is_scalar = *module.types.of(type_id) == Type::Scalar;
    if is_scalar && *may_be_number && text.trim() == text && !text.starts_with('+') {
        if let Ok(number) = text.parse::<i64>() {
            return format!("Int({number})");
        }
        if let Some(number) = Type::Float("f64").value(text) {
            return format!("Real({number})");
        }
    }
    module.types.value(type_id, text)
}

pub fn remappings(module: &Module) -> Vec<String> {
    let mut items = Vec::new();
    for tree in &module.trees {
        let Some((name, blackboard)) = &tree.entries else { continue };
        let constants = blackboard.entries.iter().map(|(key, entry)| {
            let (key, of) =
                (comment(&format!("{{{}}}", key.path())), module.types.name(entry.type_id));
            format!("{key}\nconst {}: Port<{of}>;\n", entry.constant)
        });
        items.push(format!(
            "/// The entries of [`{}`].\n#[allow(missing_docs)]\npub trait {name} {{\n{}}}",
            tree.name,
            constants.collect::<Vec<_>>().concat()
        ));
    }
    for remapping in &module.remappings {
        let (name, tree) = (&remapping.name, &module.trees[remapping.subtree]);
        let Some((entries, blackboard)) = &tree.entries else { continue };
        let constants =
            blackboard.entries.values().zip(&remapping.targets).map(|(entry, target)| {
                format!(
                    "const {}: Port<{}> = {target};",
                    entry.constant,
                    module.types.name(entry.type_id)
                )
            });
        let (definition, header) = match &remapping.outer {
            None => (name.clone(), format!("impl {entries} for {name}")),
            Some(outer) => (
                format!("{name}<P>(PhantomData<P>)"),
                format!("impl<P: {outer}> {entries} for {name}<P>"),
            ),
        };
        items.push(format!(
            "/// The remapping of one use of [`{}`].\npub struct {definition};\n\n{header} {{\n{}\n}}",
            tree.name,
            constants.collect::<Vec<_>>().join("\n")
        ));
    }
    items
}
