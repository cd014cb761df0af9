use std::io::{Read, Write};
use std::{fs, net::TcpStream, path::Path};

use bevy_asset::{AssetPlugin, AssetServer};
use bt_bevy::{LivePage, Recorded, Trees};
use bt_runtime::{bt_registry, files::Either, replay::Live};

use super::*;

bt_registry!(
    type Leaves: Registry<Agent<'_>> {
        cond(has_letter);
        act(answer);
        act(harvest);
        task(HoldTool);
    }
);

type LoadedFarmer = Either<Farmer, Leaves, true>;
type LoadedGrow = Either<Grow, Leaves, true>;

/// Assets load on other threads. The bound only keeps a failure from hanging.
fn run_until(app: &mut App, is_done: impl Fn(&App) -> bool) {
    for _ in 0..10_000 {
        app.update();
        if is_done(app) {
            return;
        }
        std::thread::sleep(Duration::from_millis(2));
    }
    panic!("it never happened");
}

#[test]
fn an_edit_wakes_all_users_of_a_subtree_and_a_bad_one_leaves_them_running() {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("assets");
    let save = |period| {
        let text = include_str!("trees/grow.bt").replace("1s", period);
        fs::write(folder.join("trees/grow.bt"), text).unwrap();
    };
    fs::create_dir_all(folder.join("trees")).unwrap();
    fs::write(folder.join("trees/farmer.bt"), include_str!("trees/farmer.bt")).unwrap();
    fs::write(folder.join("trees/._farmer.bt"), [0xFF]).unwrap();
    save("9999min");
    let mut app = app_with((
        AssetPlugin { file_path: folder.display().to_string(), ..AssetPlugin::default() },
        TreePlugin::<Agent, LoadedFarmer>::new(Update).files("trees", "Farmer").sleeping(),
        TreePlugin::<Agent, LoadedGrow>::new(Update).files("trees/grow.bt", "Grow").sleeping(),
    ));
    let live = Live::serve(0).unwrap();
    let (address, server) = (
        live.url().replace("http://", "").replace('/', ""),
        app.world().resource::<AssetServer>().clone(),
    );
    app.insert_resource(LivePage(live));
    let agents = [spawn::<LoadedFarmer>(&mut app), spawn::<LoadedGrow>(&mut app)];
    app.world_mut().entity_mut(agents[0]).insert(Recorded::<LoadedFarmer>::new("Ida", 100));
    run_until(&mut app, |app| tools_on_loan(app) == 2);

    let error = |app: &App| app.world().resource::<Trees<LoadedFarmer>>().error().cloned();
    save("soon");
    server.reload("trees/grow.bt");
    run_until(&mut app, |app| error(app).is_some());
    assert_eq!(error(&app).unwrap().errors()[0].path(), "trees/grow.bt");
    assert_eq!(tools_on_loan(&app), 2);

    save("1s");
    server.reload("trees/grow.bt");
    run_until(&mut app, |app| agents.iter().all(|&agent| farm(app, agent).harvests > 0));
    assert!(error(&app).is_none());

    let (mut page, mut answer) = (TcpStream::connect(&address).unwrap(), String::new());
    write!(page, "GET /agents HTTP/1.1\r\nHost: {address}\r\nConnection: close\r\n\r\n").unwrap();
    page.read_to_string(&mut answer).unwrap();
    assert!(answer.contains("Ida"), "{answer}");
}
