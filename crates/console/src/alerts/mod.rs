//! Alerts: each is announced once when it starts and once when it ends, however many processes look.

mod blocked;
mod gauges;

use std::time::Duration;

use evenkeel_core::db::{Rows, Sql};
use evenkeel_core::outbox::{self, Message};
use evenkeel_core::{Db, Result, Tx, args, sql};
use evenkeel_domain::{Language, Timestamp};
use evenkeel_protocol::{Alarm, Alert};
use evenkeel_words::{in_language, phrases};
use serde_json::json;
use tokio_util::sync::CancellationToken;

use self::blocked::Blocked;
use self::gauges::Gauges;
use crate::policy;

pub const STARTED: &str = "alert.started";
pub const ENDED: &str = "alert.ended";
const EVERY: Duration = Duration::from_secs(10);
/// A window that has been asleep for longer does not say that an alert has ended.
const NEWS_FOR: Duration = Duration::from_mins(10);
const LISTED: i64 = 20;

/// Looks until `stop`.
pub async fn run(db: Db, stop: CancellationToken) {
    evenkeel_core::worker::keep_at("alerts", stop, || async { look(&db).await.map(|()| EVERY / 2) }).await;
}

/// Starts and ends alerts, unless some process has just done so.
pub async fn look(db: &Db) -> Result<()> {
    let measure = db.snapshot(|tx| {
        Box::pin(async move {
            let (last,): (Timestamp,) = tx.one("SELECT last_at FROM ek_alert_turn WHERE id = 1").await?;
            if tx.now().since(last) < EVERY && last <= tx.now() {
                return Ok(None);
            }
            let rules = policy::read(tx).await?.alerts;
            Ok(Some((last, Gauges::read(tx).await?, Blocked::read(tx, rules.blocked).await?, rules)))
        })
    });
    let Some((last, gauges, blocked, rules)) = &measure.await? else { return Ok(()) };
    db.transact(|tx| {
        Box::pin(async move {
            if tx
                .execute(sql!("UPDATE ek_alert_turn SET last_at = ? WHERE id = 1 AND last_at = ?", tx.now(), last))
                .await?
                == 1
            {
                let mut board =
                    Board { open: select(tx, sql!("WHERE finished_at IS NULL")).await?, language: rules.language };
                gauges.apply(tx, rules, &mut board).await?;
                blocked.apply(tx, &mut board).await?;
            }
            Ok(())
        })
    })
    .await
}

/// The open alerts, during one turn.
struct Board {
    open: Vec<Alert>,
    language: Language,
}

impl Board {
    async fn start(&mut self, tx: &mut Tx<'_>, alarm: Alarm) -> Result<i64> {
        let row = Rows::new("ek_alerts", "body, created_at").with(args![serde_json::to_string(&alarm)?, tx.now()]);
        let alert = Alert { id: tx.insert_returning_id(row).await?, alarm, started_at: tx.now(), ended_at: None };
        self.announce(tx, &alert).await?;
        self.open.push(alert.clone());
        Ok(alert.id)
    }

    async fn end_those(&mut self, tx: &mut Tx<'_>, is_over: impl Fn(&Alert) -> bool + Send) -> Result<()> {
        let over: Vec<_> = self.open.extract_if(.., |alert| is_over(alert)).collect();
        for alert in over {
            tx.execute(sql!("UPDATE ek_alerts SET finished_at = ? WHERE id = ?", tx.now(), alert.id)).await?;
            self.announce(tx, &Alert { ended_at: Some(tx.now()), ..alert }).await?;
        }
        Ok(())
    }

    async fn announce(&self, tx: &mut Tx<'_>, alert: &Alert) -> Result<()> {
        let (title, detail) = in_language(self.language, || phrases::alert(alert));
        let payload = json!({"id": alert.id, "text": format!("{title}\n{detail}"), "alarm": alert.alarm});
        let message = Message::new(if alert.ended_at.is_some() { ENDED } else { STARTED }, payload);
        outbox::enqueue(tx, &[Message { ordering_key: Some(format!("alert:{}", alert.id)), ..message }]).await.map(drop)
    }
}

pub(crate) async fn news(tx: &mut Tx<'_>) -> Result<Vec<Alert>> {
    let mut alerts = select(tx, sql!("WHERE finished_at IS NULL")).await?;
    let ended = sql!("WHERE finished_at > ? ORDER BY finished_at DESC LIMIT ?", tx.now() - NEWS_FOR, LISTED);
    alerts.extend(select(tx, ended).await?);
    Ok(alerts)
}

/// The open ones, and then those that ended last.
pub(crate) async fn latest(tx: &mut Tx<'_>) -> Result<Vec<Alert>> {
    let mut alerts = select(tx, sql!("WHERE finished_at IS NULL")).await?;
    alerts.sort_by_key(|alert| -alert.id);
    alerts.extend(select(tx, sql!("WHERE finished_at IS NOT NULL ORDER BY finished_at DESC LIMIT ?", LISTED)).await?);
    Ok(alerts)
}

async fn select(tx: &mut Tx<'_>, condition: Sql) -> Result<Vec<Alert>> {
    let alert = |(id, body, started_at, ended_at): (_, String, _, _)| {
        Ok(Alert { id, alarm: serde_json::from_str(&body)?, started_at, ended_at })
    };
    tx.all(sql!("SELECT id, body, created_at, finished_at FROM ek_alerts").then(condition))
        .await?
        .into_iter()
        .map(alert)
        .collect()
}
