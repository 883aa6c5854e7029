//! What must hold between a watched shop's orders, Stripe's books and the database.

use std::collections::BTreeMap;

use sqlx::Result;

use crate::evidence::{number, read};
use crate::{Breach, Journal};

const PRICE: i64 = 5000;

/// All that the witnesses have of one order.
#[derive(Debug, Clone, Default)]
pub struct Account {
    is_paid: bool,
    captured: i64,
    refunded_in_portal: i64,
    /// Those that Evenkeel has asked Stripe for, and that succeeded.
    refunds: Vec<i64>,
    in_open_disputes: i64,
    in_lost_disputes: i64,
    was_repaired: bool,
    /// The sum of the refunds that Evenkeel has on record as made.
    recorded: i64,
    has_finding: bool,
}

/// By order.
pub async fn gather(database: &str, stripe: &str, shop: &str) -> Result<BTreeMap<String, Account>> {
    let sales = read(shop, "SELECT number, status FROM sale").await?.into_iter();
    let is_paid = |status: &str| ["paid", "shipped"].contains(&status);
    let mut accounts = BTreeMap::from_iter(
        sales.map(|[order, status]| (order, Account { is_paid: is_paid(&status), ..Account::default() })),
    );
    let at_stripe = "
        SELECT order_no, IIF(reference LIKE 'portal%', 'portal', service), amount FROM operations WHERE status = 'succeeded'
        UNION ALL SELECT order_no, (SELECT status FROM changes WHERE dispute_id = d.id ORDER BY id DESC), d.amount
            FROM disputes d JOIN operations p ON p.id = d.payment_id
        UNION ALL SELECT subject, 'repair', 0 FROM events";
    let here = "
        SELECT p.case_key, 'recorded', f.amount FROM ek_refunds f JOIN ek_payments p ON p.id = f.payment
            WHERE p.remote = 'cards' AND f.state = 'succeeded'
        UNION ALL SELECT case_key, 'finding', 0 FROM ek_findings
            WHERE source = 'shop' AND finished_at IS NULL AND cause <> 'refund_failed'";
    for [case, what, amount] in [read(stripe, at_stripe).await?, read(database, here).await?].concat() {
        let (account, amount) = (accounts.entry(case.replace("@shop/sale/", "")).or_default(), number(&amount));
        match what.as_str() {
            "payments" => account.captured += amount,
            "portal" => account.refunded_in_portal += amount,
            "refunds" => account.refunds.push(amount),
            "needs_response" => account.in_open_disputes += amount,
            "lost" => account.in_lost_disputes += amount,
            "repair" => account.was_repaired = true,
            "recorded" => account.recorded += amount,
            "finding" => account.has_finding = true,
            other => panic!("{other:?} is nothing that the harness does"),
        }
    }
    Ok(accounts)
}

/// Whether the sampler has taken up every order for checking, which it does once a minute.
pub async fn are_all_checked(database: &str, shop: &str) -> Result<bool> {
    let checked = read::<1>(database, "SELECT COUNT(DISTINCT row_key) FROM ek_checks").await?;
    Ok(checked == read(shop, "SELECT COUNT(*) FROM sale").await?)
}

/// How many orders Evenkeel has refunded, and how many it has repaired.
pub fn acted_on(accounts: &BTreeMap<String, Account>) -> (usize, usize) {
    let count = |holds: fn(&&Account) -> bool| accounts.values().filter(holds).count();
    (count(|account| !account.refunds.is_empty()), count(|account| account.was_repaired))
}

pub fn check(journal: &Journal, accounts: &BTreeMap<String, Account>) -> Vec<Breach> {
    let mut breaches = Vec::new();
    for (order, account) in accounts {
        let sale = journal.sales.get(order).cloned().unwrap_or_default();
        let refunded: i64 = account.refunds.iter().sum();
        let gone = account.refunded_in_portal + account.in_open_disputes + account.in_lost_disputes;
        let held = account.captured - gone - refunded;
        let is_untouched = refunded == 0 && !account.was_repaired && !account.has_finding;
        let agrees = held == if account.is_paid { PRICE } else { 0 } && account.in_open_disputes == 0;
        // Operators who refund a part of a paid order mean to.
        let is_granted = account.is_paid && refunded > 0 && (1..PRICE).contains(&held);
        // An excess whose refund has failed is found as that failure.
        let may_hide = sale.refunds > account.refunds.len();
        let rules = match sale.is_another_store_s {
            true => vec![(is_untouched, "acted on another store's payment")],
            false => vec![
                (account.refunds.len() <= sale.refunds, "watched order refunded twice"),
                (account.recorded == refunded, "refunds on record differ from Stripe's"),
                (held >= 0 || sale.has_changed_late, "refunded money that was gone"),
                (
                    !account.was_repaired || held + refunded >= PRICE || sale.has_changed_late,
                    "repaired without its money",
                ),
                (agrees != account.has_finding || is_granted || may_hide, "findings differ from Stripe's books"),
            ],
        };
        let broken = rules.into_iter().filter(|(holds, _)| !holds);
        breaches.extend(broken.map(|(_, rule)| Breach { rule, record: format!("{order} {account:?}") }));
    }
    breaches
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Sale;

    #[test]
    fn every_rule_catches_its_fault() {
        type Fault = fn(&mut Sale, &mut Account);
        let faults: [(Option<&str>, Fault); 7] = [
            (None, |_, _| {}),
            (Some("acted on another store's payment"), |sale, _| sale.is_another_store_s = true),
            (Some("watched order refunded twice"), |sale, _| sale.refunds = 0),
            (Some("refunds on record differ from Stripe's"), |_, account| account.recorded = 0),
            (Some("refunded money that was gone"), |_, account| account.in_lost_disputes = 2 * PRICE),
            (Some("repaired without its money"), |_, account| {
                (account.was_repaired, account.captured, account.refunded_in_portal) = (true, PRICE + 1, 2);
                (account.refunds, account.recorded) = (vec![], 0);
            }),
            (Some("findings differ from Stripe's books"), |_, account| account.has_finding = true),
        ];
        for (rule, fault) in faults {
            // It was paid twice, and one payment has been refunded.
            let mut sale = Sale { refunds: 1, ..Sale::default() };
            let mut account = Account {
                is_paid: true,
                captured: 2 * PRICE,
                refunds: vec![PRICE],
                recorded: PRICE,
                ..Account::default()
            };
            fault(&mut sale, &mut account);
            let journal = Journal { sales: [("A".into(), sale)].into(), ..Journal::default() };
            assert_eq!(check(&journal, &[("A".into(), account)].into()).first().map(|breach| breach.rule), rule);
        }
    }
}
