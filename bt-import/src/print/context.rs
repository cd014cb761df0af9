//! The context, and the items that connect ports to its fields.

use super::comment;
use crate::module::Module;
use crate::names::Names;

pub fn context(module: &Module) -> Vec<String> {
    let mut names = Names::without("now_micros");
    let (mut fields, mut initial, mut constants) = (Vec::new(), Vec::new(), Vec::new());
    for (key, entry) in &module.context.entries {
        let (field, of) = (names.snake(&entry.constant), module.types.name(entry.type_id));
        let key = comment(&format!("{{{}}}", key.path()));
        fields.push(format!("{key}\npub {field}: Option<{of}>,\n"));
        let value = entry.initial.as_ref().map(|text| module.types.value(entry.type_id, text));
        initial
            .push(format!("{field}: {},", value.map_or("None".into(), |v| format!("Some({v})"))));
        constants.push(format!(
            "const {}: Port<{of}> = Port::Entry(|c| &c.{field}, |c| &mut c.{field});",
            entry.constant
        ));
    }
    let has_initial = module.context.entries.values().any(|entry| entry.initial.is_some());
    let derive = if has_initial { "" } else { "#[derive(Default)]\n" };
    let mut items = vec![format!(
        "/// The blackboard. Add whatever else your nodes need.
        {derive}#[allow(missing_docs)]
        pub struct Context {{
            /// The time, which you set before each tick.
            pub now_micros: u64,
            {}}}",
        fields.concat()
    )];
    if has_initial {
        items.push(format!(
            "impl Default for Context {{ fn default() -> Self {{ Self {{ now_micros: 0, {} }} }} }}",
            initial.concat()
        ));
    }
    items.push("impl Clock for Context { fn now_micros(&self) -> u64 { self.now_micros } }".into());
    // Without a tree, nothing would use them.
    items.extend((!module.trees.is_empty()).then(|| constants.join("\n")));
    items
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
