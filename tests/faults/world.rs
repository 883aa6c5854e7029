//! Everything that one round runs: a database behind a wire, the remotes, two servers and two workers.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::Mutex;

use evenkeel_checker::Journal;
use evenkeel_sandbox::Sandbox;
use evenkeel_tests::{Api, OwnServer, Wire, eventually, fake_clock, program};
use tokio::io::AsyncWriteExt;
use tokio::process::Command;

use crate::database::{self, Kind};
use crate::fleet::Process;
use crate::storefront::Watched;

pub const OPERATORS: [&str; 2] = ["desk-1", "desk-2"];
pub const PASSWORD: &str = "a throwaway password";

/// Short, so that leases run out and payments expire while the round lasts.
const SETTINGS: &str = "pay_within = '8s'\n[workers]\nlease = '2s'\n";

pub struct World {
    pub folder: PathBuf,
    /// Straight to the database. The processes go through the wire.
    pub url: String,
    pub server: Option<tokio::sync::Mutex<OwnServer>>,
    pub wire: Option<tokio::sync::Mutex<Wire>>,
    pub sandbox: Sandbox,
    pub watched: Watched,
    pub apis: Vec<Api>,
    /// The servers, and then the workers.
    pub processes: Vec<Process>,
    pub journal: Mutex<Journal>,
    pub tally: Mutex<BTreeMap<String, usize>>,
}

pub fn evenkeel(folder: &Path, url: &str, line: &str) -> Command {
    let mut command = Command::new(program("evenkeel"));
    command.args(line.split(' ')).current_dir(folder).env("EVENKEEL_DATABASE_URL", url).env("EVENKEEL_LOG", "warn");
    command
}

async fn install(folder: &Path, url: &str) {
    let users = OPERATORS.map(|name| format!("user add {name} --role operator --password-stdin"));
    let limits = ["CNY", "USD", "points", "item"]
        .map(|unit| format!("limit set {unit} --per-order 1000000000 --per-day 1000000000000"));
    for line in ["migrate".into()].into_iter().chain(users).chain(limits) {
        let mut child = evenkeel(folder, url, &line).stdin(Stdio::piped()).stdout(Stdio::null()).spawn().unwrap();
        let _ = child.stdin.take().unwrap().write_all(PASSWORD.as_bytes()).await;
        assert!(child.wait().await.unwrap().success(), "{line}");
    }
}

/// One below those that the system hands out, so that no other connection has taken it when a server starts again.
fn lasting_port() -> u16 {
    let is_free = |port: &u16| std::net::TcpListener::bind(("127.0.0.1", *port)).is_ok();
    std::iter::repeat_with(|| rand::random_range(10_000..20_000)).find(is_free).unwrap()
}

impl World {
    pub async fn start(kind: Kind, folder: &Path) -> Self {
        let (url, server) = database::start(kind, folder).await;
        let sandbox = Sandbox::start(&folder.join("remotes.db")).await.unwrap();
        let watched = Watched::start(folder).await;
        std::fs::write(folder.join("evenkeel.toml"), evenkeel_tests::config(&sandbox) + SETTINGS + &watched.config())
            .unwrap();
        install(folder, &url).await;
        let wire = if server.is_some() { Some(Wire::to_url(&url).await) } else { None };
        let command = |line: &str| evenkeel(folder, wire.as_ref().map_or(&url, |wire| &wire.url), line);

        let (mut apis, mut processes) = (Vec::new(), Vec::new());
        for port in [lasting_port(), lasting_port()] {
            let (api, log) = (Api::at(&format!("http://127.0.0.1:{port}")), folder.join(format!("server-{port}.log")));
            processes.push(Process::supervise(command(&format!("serve --listen 127.0.0.1:{port}")), &log));
            eventually("a server listens", async || tokio::net::TcpStream::connect(("127.0.0.1", port)).await.is_ok())
                .await;
            apis.push(api);
        }
        for worker in 0..2 {
            let (mut command, clock) = (command("work"), clock_file(folder, worker));
            std::fs::write(&clock, "+0").unwrap();
            command.envs(fake_clock().await).env("FAKETIME_TIMESTAMP_FILE", clock).env("FAKETIME_CACHE_DURATION", "1");
            processes.push(Process::supervise(command, &folder.join(format!("worker-{worker}.log"))));
        }
        let (server, wire) = (server.map(Into::into), wire.map(Into::into));
        let (journal, tally) = Default::default();
        Self { folder: folder.into(), url, server, wire, sandbox, watched, apis, processes, journal, tally }
    }

    pub fn set_clock(&self, worker: usize, offset: &str) {
        let next = self.folder.join(format!("next-clock-{worker}"));
        std::fs::write(&next, offset).and_then(|()| std::fs::rename(next, clock_file(&self.folder, worker))).unwrap();
    }

    pub fn count(&self, what: impl Into<String>) {
        *self.tally.lock().unwrap().entry(what.into()).or_default() += 1;
    }
}

fn clock_file(folder: &Path, worker: usize) -> PathBuf {
    folder.join(format!("clock-{worker}"))
}
