//! The part of a case that is in watched tables: its rows, its findings, and what the provider says.

use evenkeel_core::{Result, Tx};
use evenkeel_domain::{Happening, Kind, Refusal, RowId, Trouble};
use evenkeel_protocol::{
    Deed, Difference, FindingView, Incident, Moment, Offer, PaymentView, RowStep, RowView, Watched,
};
use evenkeel_sources::mapping::Table;
use evenkeel_sources::{Definition, Detail, Step};
use evenkeel_watch::checks::Check;
use evenkeel_watch::findings::{self, Finding};
use evenkeel_watch::remedies::{Booked, Remedies};
use evenkeel_watch::{LiveCase, mirror, repair, store};

use super::views::Offers;

pub(super) struct WatchedFacts {
    pub id: RowId,
    /// The order's own row first.
    pub rows: Vec<Detail>,
    pub findings: Vec<Finding>,
    pub remedies: Remedies,
    definitions: Vec<Definition>,
    unread: Vec<(String, Option<Trouble>)>,
}

/// It changes when the sampler sees the case change.
pub(crate) async fn stamp(tx: &mut Tx<'_>, id: &RowId) -> Result<String> {
    let rows: Vec<_> = mirror::of_case(tx, id).await?.iter().map(mirror::version).collect();
    let findings: Vec<_> = findings::of_case(tx, &id.to_string()).await?.iter().map(|it| it.version).collect();
    Ok(format!("{rows:?} {findings:?}"))
}

impl WatchedFacts {
    pub async fn read(tx: &mut Tx<'_>, id: RowId, LiveCase { details: mut rows, unread }: LiveCase) -> Result<Self> {
        let case = id.to_string();
        let is_unread = |row: &RowId| unread.iter().any(|(source, _)| *source == row.source);
        let last_seen =
            mirror::of_case(tx, &id).await?.into_iter().filter(|row| row.id.as_ref().is_some_and(is_unread));
        rows.extend(last_seen.map(|row| Detail {
            row,
            attempts: None,
            error: None,
            shown: Vec::new(),
            steps: Vec::new(),
        }));
        for Detail { error, steps, .. } in &mut rows {
            let errors = steps.iter_mut().filter_map(|step| step.error.as_mut()).chain(error);
            errors.for_each(|error| *error = crate::mask::error(error));
        }
        rows.sort_by_key(|detail| detail.row.id.as_ref() != Some(&id));
        Ok(Self {
            findings: findings::of_case(tx, &case).await?,
            remedies: Remedies::read(tx, &case).await?,
            definitions: store::all(tx).await?.iter().filter_map(|source| source.definition().ok()).collect(),
            id,
            rows,
            unread,
        })
    }

    /// Why nothing is known of a case, if that is because a source failed.
    pub fn trouble(&self) -> Option<Trouble> {
        self.unread.iter().find_map(|(_, trouble)| trouble.clone())
    }

    pub fn open_findings(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(|finding| finding.finished_at.is_none() && !finding.written_off)
    }

    fn definition(&self, row: &RowId) -> Option<&Definition> {
        self.definitions.iter().find(|definition| definition.name == row.source)
    }

    fn table(&self, row: &RowId) -> Option<&Table> {
        self.definition(row)?.table(&row.table)
    }

    /// The repairs for a finding, or for a stuck row.
    pub fn repairs_for(&self, row: &RowId, finding: Option<&Finding>, version: i64, offers: &Offers) -> Vec<Offer> {
        let repairs = self.definition(row).map_or(&[][..], |definition| definition.repairs(&row.table));
        let offer = |it: &evenkeel_sources::mapping::Repair| {
            let deed =
                Deed::Repair { row: row.clone(), finding: finding.map(|finding| finding.id), name: it.name.clone() };
            let refusal = self.remedies.repairable(it, finding.is_none().then_some(row)).err();
            Offer { label: Some(it.label().into()), ..offers.offer(deed, version, refusal) }
        };
        repairs.iter().filter(|it| repair::applies(it, finding)).map(offer).collect()
    }

    pub fn refund_of(&self, payment @ (check, _): &(Check, Option<Booked>), offers: &Offers) -> Option<Offer> {
        check.taken()?;
        let left = self.remedies.refundable(payment);
        let offer = offers.offer(Deed::Refund { check: check.id, amount: None }, check.version, left.clone().err());
        Some(Offer { left: left.ok(), ..offer })
    }

    /// A status check, if its table names a provider, and then its repairs, if it is stuck.
    pub fn offers_on(&self, Detail { row, .. }: &Detail, offers: &Offers) -> Vec<Offer> {
        let Some(id) = &row.id else { return Vec::new() };
        let is_live = self.unread.iter().all(|(source, _)| *source != id.source);
        let ask = self.table(id).filter(|table| table.check.is_some()).map(|_| {
            let refusal = (is_live && row.reference.is_none()).then_some(Refusal::NoProvider);
            offers.offer(Deed::Ask { row: id.clone(), case: self.id.clone() }, 0, refusal)
        });
        let repairs = row.is_stuck_at(offers.now).then(|| self.repairs_for(id, None, mirror::version(row), offers));
        ask.into_iter().chain(repairs.into_iter().flatten()).collect()
    }

    pub fn view(&self, offers: &Offers) -> Watched {
        let finding = |it: &Finding| FindingView {
            cause: it.what.cause,
            label: it.what.label.clone(),
            evidence: it.what.evidence.clone(),
            offers: self.repairs_for(&it.row, Some(it), it.version, offers),
            write_off: offers.write_off(Difference::Finding(it.id), it.version, None),
        };
        let is_asking = |row: RowId| {
            self.remedies.payments.iter().any(|(check, _)| check.row() == row && check.is_asking(offers.now))
        };
        let payment = |pair @ (check, _): &(Check, Option<Booked>)| PaymentView {
            remote: check.lane.clone(),
            reference: check.reference.clone(),
            said: check.answer.as_ref().map(Happening::from).zip(check.answered_at),
            taken: check.taken().cloned(),
            remote_id: check.remote_id().cloned(),
            fault: check.detail.clone(),
            asking: is_asking(check.row()),
            refund: self.refund_of(pair, offers),
            refunded_elsewhere: self.refund_of(pair, offers).filter(|refund| refund.left.is_some()).map(|refund| {
                Offer { deed: Deed::RowRefunded { check: check.id, amount: None, evidence: String::new() }, ..refund }
            }),
        };
        // A question about a row that has a check already shows as that check being asked.
        let is_shown = |(check, _): &&(Check, _)| {
            !check.reference.is_empty()
                || self.remedies.payments.iter().all(|(other, _)| other.id == check.id || other.row() != check.row())
        };
        Watched {
            id: self.id.clone(),
            rows: self.rows.iter().map(|detail| self.row(detail, offers)).collect(),
            findings: self.open_findings().map(finding).collect(),
            payments: self.remedies.payments.iter().filter(is_shown).map(payment).collect(),
            unread: self.unread.clone(),
        }
    }

    fn row(&self, detail: &Detail, offers: &Offers) -> RowView {
        let Detail { row, attempts, error, shown, steps } = detail.clone();
        RowView {
            kind: row.id.as_ref().and_then(|id| self.table(id)).map_or(Kind::Saga, |table| table.kind),
            state: row.state_at(offers.now),
            stuck: row.is_stuck_at(offers.now),
            offers: self.offers_on(detail, offers),
            steps: steps
                .into_iter()
                .map(|Step { name, status, at, error }| RowStep { name, status, at, error })
                .collect(),
            id: row.id,
            label: row.label,
            since: row.since,
            amount: row.amount,
            attempts,
            error,
            shown,
        }
    }

    pub fn moments(&self) -> Vec<Moment> {
        let rows = self.rows.iter().filter_map(|Detail { row, .. }| {
            Some((row.since?, Incident::Row { row: row.id.clone()?, label: row.label.clone() }))
        });
        let answers = self.remedies.payments.iter().filter_map(|(check, _)| {
            let (remote, happening) = (check.lane.clone(), check.answer.as_ref()?.into());
            Some((check.answered_at?, Incident::Answered { remote, happening, taken: check.taken().cloned() }))
        });
        let findings = self.findings.iter().flat_map(|finding| {
            let (cause, label) = (finding.what.cause, finding.what.label.clone());
            let closed = finding
                .finished_at
                .map(|at| (at, Incident::Closed { cause, label: label.clone(), abandoned: finding.abandoned }));
            [(finding.since, Incident::Found { cause, label })].into_iter().chain(closed)
        });
        rows.chain(answers).chain(findings).map(|(at, incident)| Moment { at, incident }).collect()
    }
}
