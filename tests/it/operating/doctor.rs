//! `evenkeel doctor`. Its checks of privileges are in `accounts`, and of a replica in `replicas`.

use std::fs;
use std::time::Duration;

use evenkeel_console::user;
use evenkeel_protocol::{Password, Role};
use evenkeel_sandbox::Service;
use evenkeel_tests::{
    PASSWORD, Server, Shop, Store, closed_port, config, ended, evenkeel, eventually, fake_clock, on_every_engine,
    on_servers, run,
};

on_every_engine!(each_fault_is_named_with_its_remedy_and_a_sound_set_up_passes);
on_servers!(a_clock_that_is_off_is_a_problem);

/// Each problem's line. The next one must say what to do.
async fn problems(store: &Store, config: &str) -> Vec<String> {
    fs::write(store.folder().join("evenkeel.toml"), config).unwrap();
    let (code, said, _) = run(store, "doctor").await;
    let lines = Vec::from_iter(said.lines());
    let found = Vec::from_iter(lines.windows(2).filter_map(|pair| {
        let problem = pair[0].strip_prefix("PROBLEM  ")?;
        assert!(pair[1].starts_with("         ") && pair[1].ends_with('.'), "{said}");
        Some(problem.to_owned())
    }));
    assert_eq!(code, i32::from(!found.is_empty()), "{said}");
    found
}

#[track_caller]
fn assert_begin(problems: Vec<String>, beginnings: &[&str]) {
    let is_alike =
        problems.len() == beginnings.len() && problems.iter().zip(beginnings).all(|(it, start)| it.starts_with(start));
    assert!(is_alike, "{problems:#?}");
}

async fn each_fault_is_named_with_its_remedy_and_a_sound_set_up_passes(store: &Store) {
    let empty = Store::empty(store.engine).await;
    assert_begin(problems(&empty, "").await, &["schema: the database has no Evenkeel tables"]);
    assert_begin(
        problems(&empty, "[workers]\nleese = '1s'").await,
        &["configuration: evenkeel.toml: line 2: unknown field"],
    );
    empty.excuse();
    empty.finish().await;

    let (shop, (_held, port)) = (Shop::new(store).await, closed_port());
    let sound = config(&shop.sandbox);
    assert_begin(problems(store, &sound).await, &["workers: none is alive"]);
    user::add(&store.db, "test", "desk-1", Role::Admin, &Password(PASSWORD.into())).await.unwrap();
    let worker = Server::run(&mut evenkeel(store, "work")).await;
    eventually("it is alive", async || store.count("ek_workers").await == 1).await;
    assert_begin(problems(store, &sound).await, &[]);
    assert_eq!(store.count("ek_audit").await, 1, "it changes nothing");

    let broken = sound.replace(&shop.sandbox.url(Service::Payments), &format!("http://127.0.0.1:{port}"));
    let broken =
        broken.replace("/warehouse'", "/elsewhere/entirely'").replace("token = 'other'", "token_env = 'UNSET_HERE'");
    let source =
        format!("[sources.jobs]\npreset = 'dtm'\ntimezone = 'UTC'\nurl = 'mysql://reader@127.0.0.1:{port}/dtm'");
    let expected = [
        "configuration: the environment variable that clients.till",
        "remote payments: ",
        "remote warehouse: ",
        "source jobs: ",
    ];
    assert_begin(problems(store, &(broken + &source)).await, &expected);

    store.later(Duration::from_hours(3));
    shop.submit("R", &evenkeel_tests::order("A")).await.unwrap();
    assert_begin(problems(store, &sound).await, &["clock: the database's clock has been set back by 2"]);
    assert_eq!(worker.terminate().await, Some(0));
}

async fn a_clock_that_is_off_is_a_problem(store: &Store) {
    let doctor = evenkeel(store, "doctor").envs(fake_clock().await).env("FAKETIME", "+610").spawn().unwrap();
    let (_, said, _) = ended(doctor).await;
    assert!(said.contains("PROBLEM  clock: this computer and the database are 10"), "{said}");
}
