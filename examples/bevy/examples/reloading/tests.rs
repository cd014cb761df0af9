use std::time::Duration;
use std::{env, fs, process, thread};

use bevy_app::App;
use bevy_asset::{AssetPlugin, AssetServer};
use bevy_time::TimeUpdateStrategy;

use crate::plugin::Walking;
use crate::walker::Body;

/// Assets load on other threads. The bound only keeps a failure from hanging.
fn run_until(app: &mut App, is_done: impl Fn(&mut App) -> bool) {
    for _ in 0..10_000 {
        app.update();
        if is_done(app) {
            return;
        }
        thread::sleep(Duration::from_millis(2));
    }
    panic!("it never happened");
}

fn all_at(place: f32) -> impl Fn(&mut App) -> bool {
    move |app| {
        let mut bodies = app.world_mut().query::<&Body>();
        bodies.iter(app.world()).all(|body| (body.position - place).abs() < 0.01)
    }
}

#[test]
fn a_good_edit_takes_over_and_a_bad_one_leaves_the_old_tree_running() {
    let folder = env::temp_dir().join(format!("walkers-{}", process::id()));
    let save = |place: &str| {
        let text = include_str!("../../assets/walker.bt").replace("4.0", place);
        fs::write(folder.join("walker.bt"), text).unwrap();
    };
    fs::create_dir_all(&folder).unwrap();
    save("4.0");
    let mut app = crate::walkers(AssetPlugin {
        file_path: folder.display().to_string(),
        ..AssetPlugin::default()
    });
    app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(100)));
    let server = app.world().resource::<AssetServer>().clone();
    let handle = app.world().resource::<Walking>().0.clone();
    run_until(&mut app, all_at(4.0));

    save("far");
    server.reload("walker.bt");
    run_until(&mut app, |_| server.load_state(&handle).is_failed());
    run_until(&mut app, all_at(0.0));
    run_until(&mut app, all_at(4.0));

    save("-2.0");
    server.reload("walker.bt");
    run_until(&mut app, all_at(-2.0));
    fs::remove_dir_all(folder).unwrap();
}
