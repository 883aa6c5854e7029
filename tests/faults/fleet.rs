//! The shop's processes, each under a supervisor that starts it again when it ends.

use std::fs::OpenOptions;
use std::io::Write;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::time::Duration;

use evenkeel_tests::signal;
use tokio::process::Command;
use tokio::sync::{mpsc, oneshot};
use tokio::time::sleep;

const KILL: i32 = 9;
const TERM: i32 = 15;

#[derive(Debug, Clone, Copy)]
pub enum Blow {
    /// The process stays away, or frozen, for this long.
    Kill(Duration),
    Terminate(Duration),
    Pause(Duration),
}

/// Dropping it kills the process.
pub struct Process(mpsc::Sender<(Blow, oneshot::Sender<()>)>);

impl Process {
    pub fn supervise(mut command: Command, log: &Path) -> Self {
        let log = OpenOptions::new().create(true).append(true).open(log).unwrap();
        command.stdout(log.try_clone().unwrap()).stderr(log.try_clone().unwrap()).kill_on_drop(true);
        let (sender, mut blows) = mpsc::channel::<(Blow, oneshot::Sender<()>)>(1);
        tokio::spawn(async move {
            let mut child = command.spawn().unwrap();
            loop {
                let blow = tokio::select! {
                    blow = blows.recv() => blow,
                    // It does not start while its database is away.
                    _ = child.wait() => Some((Blow::Kill(Duration::from_millis(300)), oneshot::channel().0)),
                };
                let Some((blow, _done)) = blow else { return };
                match blow {
                    Blow::Pause(length) => {
                        signal(&child, "STOP").await;
                        sleep(length).await;
                        signal(&child, "CONT").await;
                    }
                    Blow::Kill(away) | Blow::Terminate(away) => {
                        signal(&child, if matches!(blow, Blow::Kill(_)) { "KILL" } else { "TERM" }).await;
                        let status = child.wait().await.unwrap();
                        if status.signal().is_some_and(|signal| ![KILL, TERM].contains(&signal)) {
                            writeln!(&log, "ERROR it crashed: {status}").unwrap();
                        }
                        sleep(away).await;
                        child = command.spawn().unwrap();
                    }
                }
            }
        });
        Self(sender)
    }

    /// Returns when it is over.
    pub async fn strike(&self, blow: Blow) {
        let (done, is_done) = oneshot::channel();
        self.0.send((blow, done)).await.unwrap();
        let _ = is_done.await;
    }
}
