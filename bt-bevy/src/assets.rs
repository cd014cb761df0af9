//! `.bt` files as assets. Bevy reads and watches each, and here they are linked together.

use bevy_app::{App, PreUpdate};
use bevy_asset::io::Reader;
use bevy_asset::{AssetLoader, AssetPath, LoadContext, LoadedFolder, UntypedHandle, prelude::*};
use bevy_ecs::prelude::*;
use bevy_reflect::TypePath;
use bt_runtime::files::{Definition, FileTree};

use crate::Trees;

/// Not checked yet, since one failed asset would keep its whole folder from loading.
#[derive(Asset, TypePath)]
struct TreeText(Vec<u8>);

#[derive(TypePath)]
struct TextLoader;

impl AssetLoader for TextLoader {
    type Asset = TreeText;
    type Settings = ();
    type Error = std::io::Error;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        (): &(),
        _: &mut LoadContext<'_>,
    ) -> std::io::Result<TreeText> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        Ok(TreeText(bytes))
    }

    fn extensions(&self) -> &[&str] {
        &["bt"]
    }
}

/// Each with its path.
type Texts = Vec<(String, Vec<u8>)>;

/// Those of a file or a folder, once all are there.
fn texts_of(
    handle: &UntypedHandle,
    texts: &Assets<TreeText>,
    folders: &Assets<LoadedFolder>,
) -> Option<Texts> {
    let files = match handle.id().try_typed::<LoadedFolder>() {
        Ok(folder) => &folders.get(folder)?.handles[..],
        Err(_) => std::slice::from_ref(handle),
    };
    let ours = files.iter().filter_map(|file| Some((file.path()?, file.id().try_typed().ok()?)));
    ours.map(|(path, id)| Some((path.to_string(), texts.get(id)?.0.clone()))).collect()
}

/// Keeps `Trees<T>` up to date with the tree `name` of a file or a folder.
pub(crate) fn add<T: FileTree + 'static>(app: &mut App, path: AssetPath<'static>, name: String) {
    let server = app.world().get_resource::<AssetServer>().cloned();
    let server = server.expect("add Bevy's `AssetPlugin` before a `TreePlugin` that loads files");
    if !app.world().contains_resource::<Assets<TreeText>>() {
        app.init_asset::<TreeText>().register_asset_loader(TextLoader);
    }
    let handle = if path.path().extension().is_some_and(|extension| extension == "bt") {
        server.load::<TreeText>(path).untyped()
    } else {
        server.load_folder(path).untyped()
    };
    let link = move |mut trees: ResMut<Trees<T>>,
                     (texts, folders): (Res<Assets<TreeText>>, Res<Assets<LoadedFolder>>),
                     mut linked: Local<Option<Texts>>| {
        let newest = texts_of(&handle, &texts, &folders);
        let Some(newest) = newest.filter(|newest| linked.as_ref() != Some(newest)) else { return };
        let files = linked.insert(newest).iter().map(|(path, text)| (path, text));
        match Definition::load_all(files, &name) {
            Ok(definition) => {
                definition.warnings().iter().for_each(|warning| log::warn!("{warning}"));
                *trees = Trees { definition: Some(definition), error: None };
            }
            Err(error) => {
                log::error!("{error}");
                trees.error = Some(error);
            }
        }
    };
    let has_news =
        on_message::<AssetEvent<TreeText>>.or_eager(on_message::<AssetEvent<LoadedFolder>>);
    app.add_systems(PreUpdate, link.run_if(has_news).before(crate::TickTrees));
}
