//! The faults. They are dealt from a shuffled deck, so that even a short round has each kind, and they may overlap.

use std::time::Duration;

use evenkeel_sandbox::{Service, Weather};
use evenkeel_tests::{Cut, eventually};
use rand::RngExt;
use rand::rngs::SmallRng;
use rand::seq::{IndexedRandom, SliceRandom};
use tokio::time::sleep;

use crate::fleet::Blow;
use crate::world::World;

#[derive(Debug, Clone, Copy)]
pub enum Fault {
    Strike(usize, Blow),
    Skew(usize, &'static str, Duration),
    Outage(Service, Weather, Duration),
    Crash(Duration),
    CutCommit(Cut, Duration),
    Partition(Duration),
}

pub fn deal(random: &mut SmallRng, count: usize, has_server: bool) -> Vec<Fault> {
    let mut faults = Vec::new();
    while faults.len() < count {
        let mut deck = deck(random, has_server);
        deck.shuffle(random);
        faults.extend(deck);
    }
    faults.truncate(count);
    faults
}

fn deck(random: &mut SmallRng, has_server: bool) -> Vec<Fault> {
    let (services, weathers) = (
        [Service::Payments, Service::Refunds, Service::Warehouse, Service::Crm],
        [Weather::Down, Weather::LookupsDown],
    );
    let (service, weather) = (*services.choose(random).unwrap(), *weathers.choose(random).unwrap());
    // Past five minutes the remotes refuse its signatures. SQLite's clock is its process's, so there a skew is a jump
    // of the database's clock, and work is late by as much.
    let skews: &[_] = if has_server { &["+2m", "-2m", "+3h", "-3h", "+400d"] } else { &["+20", "-20"] };
    let skew = *skews.choose(random).unwrap();
    let [server, other_server, worker, other_worker, skewed] =
        [0, 0, 2, 2, 0].map(|first| first + random.random_range(0..2));
    let anyone = random.random_range(0..4);
    let mut lasting = |ms| Duration::from_millis(random.random_range(ms));
    let mut deck = vec![
        Fault::Strike(server, Blow::Kill(lasting(0..2000))),
        Fault::Strike(worker, Blow::Kill(lasting(0..2000))),
        Fault::Strike(anyone, Blow::Terminate(lasting(0..1000))),
        // Each outlasts a lease, and some the server's patience with an idle transaction.
        Fault::Strike(other_server, Blow::Pause(lasting(3500..7000))),
        Fault::Strike(other_worker, Blow::Pause(lasting(3500..12_000))),
        Fault::Skew(skewed, skew, lasting(2000..6000)),
        Fault::Outage(service, weather, lasting(500..3000)),
    ];
    if has_server {
        deck.extend([Fault::Crash(lasting(0..2000)), Fault::Partition(lasting(100..2000))]);
        deck.extend([Cut::Request, Cut::Reply, Cut::Delayed].map(|cut| Fault::CutCommit(cut, lasting(200..4000))));
    }
    deck
}

impl Fault {
    /// Returns when it is over.
    pub async fn inflict(self, world: &World) {
        let name = match self {
            Self::Strike(process, blow) => {
                world.processes[process].strike(blow).await;
                match blow {
                    Blow::Kill(_) => "process killed",
                    Blow::Terminate(_) => "process stopped",
                    Blow::Pause(_) => "process paused",
                }
            }
            Self::Skew(worker, offset, length) => {
                world.set_clock(worker, offset);
                sleep(length).await;
                world.set_clock(worker, "+0");
                "clock skewed"
            }
            Self::Outage(service, weather, length) => {
                let sandboxes = [&world.sandbox, &world.watched.sandbox];
                sandboxes.iter().for_each(|sandbox| sandbox.set_weather(service, weather));
                sleep(length).await;
                sandboxes.iter().for_each(|sandbox| sandbox.set_weather(service, Weather::Fine));
                "remote down"
            }
            Self::Crash(away) => {
                let mut server = world.server.as_ref().unwrap().lock().await;
                server.crash().await;
                sleep(away).await;
                server.start_again().await;
                "database crashed"
            }
            Self::CutCommit(cut, delay) => {
                let wire = world.wire.as_ref().unwrap().lock().await;
                wire.cut_next_commit(cut);
                eventually("something commits", async || !wire.is_yet_to_cut()).await;
                if cut == Cut::Delayed {
                    sleep(delay).await;
                    wire.set_up(true);
                }
                "commit cut"
            }
            Self::Partition(length) => {
                let wire = world.wire.as_ref().unwrap().lock().await;
                wire.set_up(false);
                sleep(length).await;
                wire.set_up(true);
                "network cut"
            }
        };
        world.count(format!("fault: {name}"));
    }
}
