//! The console's back end: sign-in, roles, views, actions and the audit log. It knows no transport.

mod action;
pub mod alerts;
pub mod audit;
mod books;
pub mod bulk;
mod calendar;
mod case;
pub mod digest;
mod dispatch;
mod export;
mod failure;
pub mod history;
pub mod limit;
pub mod mask;
pub mod operations;
pub mod overview;
mod policy;
pub mod reconciliation;
pub mod records;
mod report;
mod search;
mod session;
pub mod settings;
mod sign_in;
pub mod sources;
pub mod user;

pub use self::action::approval::lapse_proposals;

use std::sync::Arc;
use std::time::Duration;

use evenkeel_core::db::Work;
use evenkeel_core::{Db, Result, Tx};
use evenkeel_protocol::{Ask, Environment, Failure};
use evenkeel_watch::Sources;
use serde_json::Value;
use tokio::sync::Semaphore;

pub use self::failure::failure;

/// A screen is told that its figures are stale rather than left waiting.
const READ_WITHIN: Duration = Duration::from_secs(8);
/// For a report or an export, which a person has asked for and waits for.
const STUDY_WITHIN: Duration = Duration::from_mins(2);

/// How people get in.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Entrance {
    Password,
    /// Anyone may be any role. Only the demo's own code chooses this; nothing in a database can.
    RolePicker,
}

#[derive(Clone)]
pub struct Console {
    sources: Arc<Sources>,
    entrance: Entrance,
    name: String,
    environment: Environment,
    /// Reports and exports take turns, so that they cannot use up the connections that the workers need.
    studies: Arc<Semaphore>,
}

/// Checks that a reply has the type that its request declares.
pub fn reply<A: Ask>(_: &A, reply: A::Reply) -> Result<Value, Failure> {
    serde_json::to_value(reply).map_err(Failure::internal)
}

impl Console {
    /// It works on the database that `sources` are stored in.
    pub fn new(sources: &Arc<Sources>, entrance: Entrance) -> Self {
        let (name, environment, studies) = ("Evenkeel".into(), Environment::default(), Arc::new(Semaphore::new(2)));
        Self { sources: sources.clone(), entrance, name, environment, studies }
    }

    /// What a browser shows for the connection.
    pub fn named(self, name: &str, environment: Environment) -> Self {
        Self { name: name.into(), environment, ..self }
    }

    pub fn db(&self) -> &Db {
        self.sources.db()
    }

    async fn read<'a, T>(&'a self, view: impl for<'t> FnOnce(&'t mut Tx<'a>) -> Work<'t, T>) -> Result<T, Failure> {
        match tokio::time::timeout(READ_WITHIN, self.db().snapshot(view)).await {
            Ok(result) => result.map_err(failure),
            Err(_) => Err(Failure::Unreachable { detail: format!("no answer within {} s", READ_WITHIN.as_secs()) }),
        }
    }

    async fn study<'a, T>(&'a self, view: impl for<'t> FnOnce(&'t mut Tx<'a>) -> Work<'t, T>) -> Result<T, Failure> {
        let in_turn = async {
            let _turn = self.studies.acquire().await;
            self.db().long_snapshot(view).await
        };
        tokio::time::timeout(STUDY_WITHIN, in_turn).await.map_err(|_| Failure::TooSlow)?.map_err(failure)
    }

    async fn write<'a, T>(&'a self, work: impl for<'t> Fn(&'t mut Tx<'a>) -> Work<'t, T>) -> Result<T, Failure> {
        self.db().transact(work).await.map_err(failure)
    }
}
