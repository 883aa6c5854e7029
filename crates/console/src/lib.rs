//! The console's back end: sign-in, roles, views, actions and the audit log. It knows no transport.

mod action;
pub mod audit;
mod case;
mod failure;
pub mod history;
pub mod limit;
mod mask;
pub mod overview;
pub mod records;
mod search;
mod session;
pub mod user;

use std::time::Duration;

use evenkeel_core::db::Work;
use evenkeel_core::{Db, Tx};
use evenkeel_protocol::{Ask, ConsoleRequest, Failure, Permission};
use serde_json::Value;

pub use self::failure::failure;

/// A screen is told that its figures are stale rather than left waiting.
const READ_WITHIN: Duration = Duration::from_secs(8);

/// How people get in.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Entrance {
    Password,
    /// Anyone may be any role. Only the demo's own code chooses this; nothing in a database can.
    RolePicker,
}

#[derive(Clone)]
pub struct Console {
    db: Db,
    entrance: Entrance,
}

/// Checks that a reply has the type that its request declares.
pub fn reply<A: Ask>(_: &A, reply: A::Reply) -> Result<Value, Failure> {
    serde_json::to_value(reply).map_err(Failure::internal)
}

impl Console {
    pub fn new(db: &Db, entrance: Entrance) -> Self {
        Self { db: db.clone(), entrance }
    }

    pub fn db(&self) -> &Db {
        &self.db
    }

    /// The one way in for every request, whatever carried it. It checks the session and the role.
    pub async fn handle(&self, token: Option<&str>, request: &ConsoleRequest) -> Result<Value, Failure> {
        use ConsoleRequest as R;
        let db = &self.db;
        let user = match request {
            R::SignIn(ask) => {
                return reply(ask, session::sign_in(db, &ask.name, &ask.password).await.map_err(failure)?);
            }
            R::PickRole(ask) => {
                return reply(ask, session::pick_role(db, self.entrance, ask.role).await.map_err(failure)?);
            }
            R::SignOut(ask) => return reply(ask, session::sign_out(db, token).await.map_err(failure)?),
            _ => &self.read(|tx| Box::pin(session::user(tx, token))).await?.ok_or(Failure::NotSignedIn)?,
        };
        if matches!(request, R::GetPulse(_) | R::Act(_)) {
            // Someone may have upgraded the database since this program connected.
            db.check_schema().await.map_err(failure)?;
        }
        let needs = if matches!(request, R::ListAudit(_) | R::VerifyAudit(_)) {
            Permission::ReadAudit
        } else {
            Permission::Read
        };
        user.permit(needs).map_err(Failure::Refused)?;
        match request {
            R::GetPulse(ask) => reply(ask, self.read(|tx| Box::pin(overview::pulse(tx))).await?),
            R::GetOverview(ask) => reply(ask, self.read(|tx| Box::pin(overview::overview(tx))).await?),
            R::GetHistory(ask) => reply(ask, self.read(|tx| Box::pin(history::history(tx, ask.span))).await?),
            R::ListRecords(ask) => {
                reply(ask, self.read(|tx| Box::pin(records::page(tx, &ask.filter, ask.page))).await?)
            }
            R::GetCase(ask) => reply(ask, self.read(|tx| Box::pin(case::case(tx, &ask.key, user.role))).await?),
            R::Search(ask) => reply(ask, self.read(|tx| Box::pin(search::search(tx, &ask.text))).await?),
            R::ListAudit(ask) => reply(ask, self.read(|tx| Box::pin(audit::page(tx, ask.before))).await?),
            R::VerifyAudit(ask) => {
                reply(ask, db.long_snapshot(|tx| Box::pin(audit::verify(tx, None))).await.map_err(failure)?)
            }
            R::Preview(ask) => reply(ask, action::preview(db, user, ask).await.map_err(failure)?),
            R::Act(ask) => reply(ask, action::act(db, user, ask).await.map_err(failure)?),
            R::SignIn(_) | R::PickRole(_) | R::SignOut(_) => unreachable!("answered above"),
        }
    }

    async fn read<'a, T>(&'a self, view: impl for<'t> FnOnce(&'t mut Tx<'a>) -> Work<'t, T>) -> Result<T, Failure> {
        match tokio::time::timeout(READ_WITHIN, self.db.snapshot(view)).await {
            Ok(result) => result.map_err(failure),
            Err(_) => Err(Failure::Unreachable { detail: format!("no answer within {} s", READ_WITHIN.as_secs()) }),
        }
    }
}
