//! A `.bt` file as an asset. It is the same code whether `Brain` is loaded or compiled.

use bevy_app::{App, Update};
use bevy_asset::{AssetLoader, LoadContext, io::Reader, prelude::*};
use bevy_ecs::prelude::*;
use bevy_reflect::TypePath;
use bevy_time::Time;
use bt_runtime::Tree;
use bt_runtime::files::Definition;

use crate::walker::{Agent, Body, Brain};

#[derive(Asset, TypePath)]
pub struct TreeAsset(pub Definition<Brain>);

#[derive(TypePath)]
struct TreeLoader;

impl AssetLoader for TreeLoader {
    type Asset = TreeAsset;
    type Settings = ();
    type Error = BevyError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        (): &(),
        context: &mut LoadContext<'_>,
    ) -> Result<TreeAsset> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        let (path, text) = (context.path().to_string(), String::from_utf8(bytes)?);
        Ok(TreeAsset(Definition::load(&path, &text, "Walker")?))
    }
}

#[derive(Resource)]
pub struct Walking(pub Handle<TreeAsset>);

/// It has no tree until the asset has loaded.
#[derive(Component, Default)]
#[require(Body)]
pub struct Mind(Option<Brain>);

pub fn plugin(app: &mut App) {
    app.init_asset::<TreeAsset>().register_asset_loader(TreeLoader).add_systems(Update, tick);
    let server = app.world().resource::<AssetServer>();
    let handle = match Definition::compiled() {
        Some(compiled) => server.add(TreeAsset(compiled)),
        None => server.load("walker.bt"),
    };
    app.insert_resource(Walking(handle));
}

fn tick(
    mut agents: Query<(&mut Mind, &mut Body)>,
    walking: Res<Walking>,
    assets: Res<Assets<TreeAsset>>,
    time: Res<Time>,
) {
    let Some(TreeAsset(definition)) = assets.get(&walking.0) else {
        return;
    };
    agents.par_iter_mut().for_each(|(mut mind, body)| {
        let agent = &mut Agent { body, time: &time };
        let tree = mind.0.get_or_insert_with(|| definition.tree());
        definition.update(tree, agent);
        tree.tick(agent);
    });
}
