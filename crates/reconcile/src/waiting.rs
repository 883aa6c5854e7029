//! Looks up the numbers that callbacks have brought, and again and again those of money that no order has.

use std::collections::HashSet;
use std::time::Duration;

use evenkeel_core::Result;
use evenkeel_domain::Timestamp;
use evenkeel_payments::matches::{self, Wanted};

use crate::Halt;
use crate::books::Books;
use crate::compare::{self, Batch, Occasion};
use crate::turn::Turn;

/// A number is looked up again after a quarter of the time that it has waited, within these bounds.
pub(crate) const SOONEST: Duration = Duration::from_secs(2);
const LATEST: Duration = Duration::from_mins(10);
const AFTER_A_FAILURE: Duration = Duration::from_mins(1);

/// Without `books`, they cannot be read now. The sampler reports a source that is failing.
pub(crate) async fn look_up(turn: &Turn, books: Option<&Books>, wanted: &[Wanted]) -> Result<()> {
    for (is_news, occasion) in [(true, Occasion::News), (false, Occasion::Routine)] {
        let wanted = Vec::from_iter(wanted.iter().filter(|wanted| wanted.is_news == is_news));
        if wanted.is_empty() {
            continue;
        }
        let batch = Batch { numbers: wanted.iter().map(|wanted| wanted.number.as_str()).collect(), ..Batch::default() };
        let compared = match books {
            Some(books) => Halt::unless_refused(compare::settle(turn, books, &batch, occasion).await)?,
            None => None,
        };
        let orphans = compared.as_ref().map(|compared| {
            let is_orphan = |case: &Option<String>| case.as_ref().is_some_and(|case| compared.orphaned.contains(case));
            let payments = compared.payments.iter().filter(|payment| is_orphan(&payment.case));
            HashSet::<&str>::from_iter(payments.flat_map(|payment| payment.numbers.all()))
        });
        let next = |wanted: &Wanted, now: Timestamp| match &orphans {
            Some(orphans) => {
                orphans.contains(&*wanted.number).then(|| now + (now.since(wanted.since) / 4).clamp(SOONEST, LATEST))
            }
            None => Some(now + AFTER_A_FAILURE),
        };
        let (next, wanted) = (&next, &wanted);
        let settled = turn.write(|tx| {
            let numbers = Vec::from_iter(wanted.iter().map(|wanted| (*wanted, next(wanted, tx.now()))));
            Box::pin(async move { matches::settle(tx, &turn.remote, &numbers).await })
        });
        settled.await?;
    }
    Ok(())
}
