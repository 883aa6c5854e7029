//! What each deed does. It only writes to the database; workers make the calls.
//!
//! Locks are taken in one order: the record, the ledger, the limits, the case's differences, and last the audit log's head.

use evenkeel_core::saga::Steer;
use evenkeel_core::worker::pause;
use evenkeel_core::{Result, Tx};
use evenkeel_domain::Refusal;
use evenkeel_orders::Correction::{NeverTaken, RefundedElsewhere};
use evenkeel_protocol::{Deed, Effect, Permission};

use super::{entries, steering, team, watched, write_off};
use crate::session::Permit;
use crate::{operations, policy};

/// `command` is the number of the request that it is part of.
pub(super) async fn perform(
    tx: &mut Tx<'_>,
    permit: Permit<'_>,
    deed: &Deed,
    version: i64,
    command: &str,
) -> Result<Effect> {
    let waived = !permit.is_second_person && is_waived(tx, permit).await?;
    let permit = if waived { permit.into_second_person() } else { permit };
    let mut effect = Box::pin(carry_out(tx, permit, deed, version, command)).await?;
    if let Some(case) = &effect.case {
        evenkeel_reconcile::differences::wake(tx, case).await?;
    }
    if deed.always_needs_approval() && !permit.is_second_person {
        effect.needs_approval = Some(Refusal::SecondPerson);
    }
    effect.waived = waived && (deed.always_needs_approval() || effect.money().is_some());
    Ok(effect)
}

/// A waiver frees only those who may approve. Everyone else still needs one of them.
pub(super) async fn is_waived(tx: &mut Tx<'_>, permit: Permit<'_>) -> Result<bool> {
    Ok(permit.user().role.may(Permission::Approve) && policy::read(tx).await?.approvals_waived)
}

async fn carry_out(tx: &mut Tx<'_>, permit: Permit<'_>, deed: &Deed, version: i64, command: &str) -> Result<Effect> {
    match deed {
        Deed::Check { saga } => steering::steer(tx, permit, saga, version, Steer::Check).await,
        Deed::Retry { saga } => steering::steer(tx, permit, saga, version, Steer::Retry).await,
        Deed::Undo { saga } => steering::steer(tx, permit, saga, version, Steer::Undo).await,
        Deed::GoOn { saga } => steering::steer(tx, permit, saga, version, Steer::GoOn).await,
        Deed::Attest { saga, took_effect, .. } => steering::attest(tx, saga, version, *took_effect).await,
        Deed::Reopen { saga } => steering::reopen(tx, permit, saga, version).await,
        Deed::Redeliver { delivery } => steering::redeliver(tx, *delivery, version).await,
        Deed::WriteOff { what } => write_off::write_off(tx, what, version).await,

        Deed::Compensate { entry, amount } => entries::compensate(tx, permit, *entry, *amount, version, command).await,
        Deed::RefundOrder { entry, amount } => entries::refund(tx, permit, *entry, *amount, version).await,
        Deed::RefundedElsewhere { entry, amount, .. } => {
            entries::correct(tx, permit, RefundedElsewhere, (*entry, *amount), version, command).await
        }
        Deed::Correct { entry, amount, .. } => {
            entries::correct(tx, permit, NeverTaken, (*entry, *amount), version, command).await
        }

        Deed::Ask { row, case } => watched::ask(tx, row, case).await,
        Deed::Repair { row, finding, name } => watched::repair(tx, permit, row, *finding, name, version).await,
        Deed::Refund { check, amount } => watched::refund(tx, permit, *check, *amount, version).await,
        Deed::RowRefunded { check, amount, .. } => {
            let corrected = evenkeel_watch::payment::refunded_elsewhere(tx, *check, *amount, version, command).await?;
            entries::corrected(tx, permit, corrected).await
        }

        Deed::Note { case } => team::note(case),
        Deed::Assign { case, to } => team::assign(tx, case, to.as_deref(), version).await,
        Deed::Snooze { case, hours } => team::snooze(tx, case, *hours, version).await,
        Deed::Pause { name } if operations::destinations(tx).await?.iter().all(|it| it.name != *name) => {
            Err(Refusal::NoSuchRecord.into())
        }
        Deed::Pause { name } => changed(pause::pause(tx, name, permit.holder()).await?),
        Deed::Resume { name } => changed(pause::resume(tx, name).await?),
    }
}

fn changed(was_first: bool) -> Result<Effect> {
    if was_first { Ok(Effect::default()) } else { Err(Refusal::Stale.into()) }
}
