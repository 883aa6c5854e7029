//! The part of a case that a statement has shown, and the normal action that would settle it.

use evenkeel_core::{Result, Tx};
use evenkeel_domain::{Amount, Discrepancy, Side, State};
use evenkeel_protocol::{
    Advice, Answers, CustomerLine, Deed, Difference as What, DifferenceView, Incident, Moment, Offer, Safety,
    Situation, StatementRow,
};
use evenkeel_reconcile::differences::{self, Difference};
use evenkeel_reconcile::rows::{self, Row};

use super::Facts;
use super::answers::plain;
use super::views::Offers;

const MOST_ROWS: usize = 100;

pub(super) struct Found {
    pub difference: Difference,
    here: Option<Side>,
    there: Side,
    rows: Vec<(Row, String)>,
}

pub(super) async fn of_case(tx: &mut Tx<'_>, case: &str) -> Result<Vec<Found>> {
    let mut found = Vec::new();
    for difference in differences::of_case(tx, case).await? {
        let ((here, there), rows) =
            (difference.sides()?, rows::of_party(tx, &difference.remote, &difference.party, MOST_ROWS).await?);
        found.push(Found { difference, here, there, rows });
    }
    Ok(found)
}

impl Found {
    pub fn is_open(&self) -> bool {
        self.difference.finished_at.is_none()
    }

    pub fn view(&self, offers: &Offers) -> DifferenceView {
        let Difference { id, remote, cause, version, .. } = &self.difference;
        let row = |(row, file): &(Row, String)| {
            let mut numbers: Vec<String> = row.numbers().map(Into::into).collect();
            numbers.extend(row.number().filter(|own| numbers.iter().all(|other| other != own)).map(Into::into));
            StatementRow {
                file: file.clone(),
                line: row.line,
                kind: row.kind,
                at: row.happened_at,
                amount: row.money(),
                numbers,
            }
        };
        DifferenceView {
            remote: remote.clone(),
            what: *cause,
            by: self.difference.money(),
            here: self.here.clone(),
            there: self.there.clone(),
            rows: self.rows.iter().map(row).collect(),
            write_off: offers.write_off(What::Statement(*id), *version, None),
        }
    }

    pub fn moments(&self) -> impl Iterator<Item = Moment> {
        let Difference { remote, cause, since, finished_at, written_off, .. } = &self.difference;
        let incident = |is_over| Incident::Differed { remote: remote.clone(), what: *cause, is_over };
        // A write-off is told by its person's own line.
        let over = finished_at.filter(|_| !written_off).map(|at| Moment { at, incident: incident(true) });
        [Moment { at: *since, incident: incident(false) }].into_iter().chain(over)
    }

    pub fn answers(&self, facts: &Facts, offers: &Offers) -> Answers {
        let Difference { remote, cause, since, finished_at, written_off, .. } = &self.difference;
        let is_a_payment = matches!(cause, Discrepancy::PaidThere | Discrepancy::PaidTwice);
        let safety = if is_a_payment { Safety::DoNotChargeAgain } else { Safety::NothingToRetry };
        let answers = match (finished_at, written_off, self.remedy(facts, offers)) {
            (None, _, (advice, suggested)) => Answers {
                suggested,
                customer: Some((CustomerLine::LookingIntoIt, None)),
                ..plain((Situation::StatementDiffers, safety, advice), State::Blocked, Some(*since))
            },
            (_, true, _) => {
                plain((Situation::WrittenOff, Safety::NothingToRetry, Advice::Nothing), State::WrittenOff, *finished_at)
            }
            _ => {
                plain((Situation::StatementAgrees, Safety::NothingToRetry, Advice::Nothing), State::Done, *finished_at)
            }
        };
        Answers { step: cause.code().into(), remote: remote.clone(), amount: Some(self.difference.money()), ..answers }
    }

    /// A file is evidence and no more. Money moves, or is booked, only on the provider's answer or two people's word.
    fn remedy(&self, facts: &Facts, offers: &Offers) -> (Advice, Option<Offer>) {
        let (by, checkout) = (self.difference.money(), facts.checkout());
        let on_money = facts.entries.iter().flat_map(|entry| offers.on_money(entry, checkout));
        let on_rows = facts.watched.iter().flat_map(|it| {
            let view = it.view(offers);
            view.payments
                .into_iter()
                .filter_map(|it| it.refunded_elsewhere)
                .chain(view.rows.into_iter().flat_map(|it| it.offers))
        });
        let all: Vec<_> = on_money.chain(on_rows).chain(checkout.and_then(|run| offers.to_reopen(run))).collect();
        let find = |is_it: fn(&Deed) -> bool| all.iter().find(|offer| is_it(&offer.deed)).cloned();
        let of_the_difference = |offer: Offer| {
            let left = offer.left.as_ref().map(|left| Amount::new(left.value.min(by.value), &left.unit));
            Offer { left, ..offer }
        };
        let is_short = self
            .here
            .as_ref()
            .and_then(|here| here.paid.first())
            .zip(self.there.paid.first())
            .is_some_and(|(here, there)| there.value < here.value);
        let own = match self.difference.cause {
            Discrepancy::PaidThere => {
                find(|deed| matches!(deed, Deed::Reopen { .. })).map(|offer| (Advice::ConfirmAndRefund, offer))
            }
            Discrepancy::RefundedThere => {
                find(|deed| matches!(deed, Deed::RefundedElsewhere { .. } | Deed::RowRefunded { .. }))
                    .map(|offer| (Advice::BookRefund, of_the_difference(offer)))
            }
            cause if cause == Discrepancy::PaidHere || (cause == Discrepancy::OtherAmount && is_short) => {
                find(|deed| matches!(deed, Deed::Correct { .. }))
                    .map(|offer| (Advice::ConfirmThenCorrect, of_the_difference(offer)))
            }
            _ => None,
        };
        let has_answer = facts
            .watched
            .iter()
            .flat_map(|it| &it.remedies.payments)
            .any(|(check, _)| check.answered_at > Some(self.difference.since));
        let ask = find(|deed| matches!(deed, Deed::Ask { .. }))
            .filter(|_| !has_answer)
            .map(|offer| (Advice::AskProvider, offer));
        own.or(ask).map_or((Advice::SettleAtProvider, None), |(advice, offer)| (advice, Some(offer)))
    }
}
