//! The demo's operator, who goes through the console as a person would.

use evenkeel_console::{Console, Entrance};
use evenkeel_core::id;
use evenkeel_domain::Refusal;
use evenkeel_protocol::{Acted, Case, ConsoleRequest, Deed, Failure, Role, Session, ask};
use serde::de::DeserializeOwned;

use crate::workers::Workers;

pub(super) struct Operator {
    console: Console,
    token: Option<String>,
}

impl Operator {
    pub async fn sign_in(workers: &Workers) -> Result<Self, Failure> {
        let mut operator = Self { console: Console::new(workers.sources(), Entrance::RolePicker), token: None };
        let session: Session = operator.ask(ConsoleRequest::PickRole(ask::PickRole { role: Role::Operator })).await?;
        operator.token = Some(session.token);
        Ok(operator)
    }

    /// Takes up the first of a case's offers that is wanted.
    pub async fn take(&self, case: &str, is_wanted: fn(&Deed) -> bool, reason: &str) -> Result<(), Failure> {
        let case: Case = self.ask(ConsoleRequest::GetCase(ask::GetCase { key: case.into() })).await?;
        let offer = case.offers().find(|offer| is_wanted(&offer.deed));
        let offer = offer.ok_or(Failure::Refused(Refusal::NoSuchRecord))?.clone();
        let (command, reason) = (id::random(20), reason.into());
        let act = ask::Act { previewed: None, command, deed: offer.deed, version: offer.version, reason };
        match self.ask(ConsoleRequest::Act(act)).await? {
            Acted::Refused { refusal, .. } => Err(Failure::Refused(refusal)),
            _ => Ok(()),
        }
    }

    async fn ask<T: DeserializeOwned>(&self, request: ConsoleRequest) -> Result<T, Failure> {
        serde_json::from_value(self.console.handle(self.token.as_deref(), &request).await?).map_err(Failure::internal)
    }
}
