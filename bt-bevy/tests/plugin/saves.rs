use bt_bevy::{TreeClock, Trees};

use super::*;

#[derive(Serialize, Deserialize)]
struct Save {
    clock: TreeClock,
    farmers: Vec<Brain<Farmer>>,
}

fn load(world: &mut World, json: &str) -> Result {
    let farmers = world.resource::<Trees<Farmer>>().definition().ok_or("still loading")?;
    let _entered = farmers.enter();
    let Save { clock, farmers } = serde_json::from_str(json)?;
    world.insert_resource(clock);
    world.spawn_batch(farmers.into_iter().map(|brain| (brain, Farm::default())));
    Ok(())
}

#[test]
fn a_timer_has_the_time_that_was_left_however_long_either_game_has_run() {
    let mut app = app_with(farmers());
    run(&mut app, 50);
    let farmer = spawn::<Farmer>(&mut app);
    run(&mut app, 8);
    let (clock, brain) =
        (app.world().resource::<TreeClock>(), app.world().get::<Brain<Farmer>>(farmer));
    let json = serde_json::json!({ "clock": clock, "farmers": [brain] }).to_string();
    for earlier_frames in [0, 200] {
        let mut later = app_with(farmers().sleeping());
        run(&mut later, earlier_frames);
        load(later.world_mut(), &json).unwrap();
        let mut farms = later.world_mut().query::<&Farm>();
        // The first frame is at the time of the save, and 300 ms are left.
        let harvests = [3, 1].map(|frames| {
            run(&mut later, frames);
            farms.single(later.world()).unwrap().harvests
        });
        assert_eq!(harvests, [0, 1]);
    }
}
