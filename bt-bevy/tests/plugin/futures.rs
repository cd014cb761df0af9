use std::future::poll_fn;
use std::sync::{Arc, Mutex};
use std::task::{Poll, Waker};

use bevy_ecs::entity_disabling::Disabled;
use bt_runtime::{AsyncTask, Await};

use super::*;

/// What a future waits for, with its waker, and how often it has been polled.
#[derive(Default)]
struct Mail {
    letter: Option<u32>,
    waker: Option<Waker>,
    polls: u32,
}

#[derive(Component, Clone, Default)]
struct Mailbox(Arc<Mutex<Mail>>);

bt_bevy::context!(
    struct Reader<'a> {
        components { farm: Mut<'a, Farm>, mailbox: &'a Mailbox }
        params {}
    }
);

fn fetch(reader: &Reader) -> AsyncTask<Option<u32>> {
    let Mailbox(mail) = reader.mailbox.clone();
    AsyncTask::new(poll_fn(move |cx| {
        let mut mail = mail.lock().unwrap();
        (mail.waker, mail.polls) = (Some(cx.waker().clone()), mail.polls + 1);
        mail.letter.take().map_or(Poll::Pending, |letter| Poll::Ready(Some(letter)))
    }))
}

fn read(reader: &mut Reader, letter: &u32) {
    reader.farm.answers += letter;
}

bt!(
    type Reading: Tree<Reader<'_>> = with<
        letter: u32,
        memory_sequence<
            with<mail: AsyncTask<Option<u32>>, from(fetch), task(Await, &mut mail, &mut letter)>,
            act(read, &letter),
        >,
    >;
);

#[test]
fn a_future_wakes_its_entity_even_while_that_is_disabled() {
    let plugin = || TreePlugin::<Reader, Reading>::new(Update);
    for (plugin, polls) in [(plugin().sleeping(), 2), (plugin(), 9)] {
        let (mut app, mailbox) = (app_with(plugin), Mailbox::default());
        let farmer = spawn::<Reading>(&mut app);
        app.world_mut().entity_mut(farmer).insert(mailbox.clone());
        run(&mut app, 9);
        assert_eq!(mailbox.0.lock().unwrap().polls, polls);

        app.world_mut().entity_mut(farmer).insert(Disabled);
        mailbox.0.lock().unwrap().letter = Some(7);
        let waker = mailbox.0.lock().unwrap().waker.take().unwrap();
        waker.wake_by_ref();
        app.update();
        app.world_mut().entity_mut(farmer).remove::<Disabled>();
        app.update();
        assert_eq!(farm(&app, farmer).answers, 7);

        app.world_mut().despawn(farmer);
        waker.wake();
        app.update();
    }
}
