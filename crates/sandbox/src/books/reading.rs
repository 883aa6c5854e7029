//! Reads payments' stories from the books.

use std::collections::HashMap;
use std::ops::Range;

use sqlx::{Result, SqliteConnection, query_as, query_scalar};

use super::history::REVIEW_CLOSED;
use super::{Books, Change, Details, Dispute, DisputeStatus, Metadata, Operation, Refund, Story, Subject};
use crate::Service;

impl Books {
    /// Oldest first, whatever their status and whoever made them.
    pub async fn refunds_of(&self, payment: &Operation) -> Result<Vec<Operation>> {
        let refunds = self.story(payment.id).await?.map(|story| story.refunds).unwrap_or_default();
        Ok(refunds.into_iter().map(|refund| refund.operation).collect())
    }

    pub(crate) async fn story(&self, payment_id: i64) -> Result<Option<Story>> {
        let select = query_scalar("SELECT order_no FROM operations WHERE id = ?").bind(payment_id);
        let Some(order_no): Option<String> = select.fetch_optional(&self.pool).await? else { return Ok(None) };
        Ok(self.stories(&order_no).await?.into_iter().find(|story| story.payment.id == payment_id))
    }

    /// The story of the payment that a refund belongs to.
    pub(crate) async fn story_with(&self, refund: &Operation) -> Result<Option<Story>> {
        Ok(self.stories(&refund.order_no).await?.into_iter().find(|story| story.refund(refund.id).is_some()))
    }

    /// One for each payment of an order, oldest first.
    pub(crate) async fn stories(&self, order_no: &str) -> Result<Vec<Story>> {
        // One transaction, so that statuses and their history are of the same moment.
        let mut tx = self.pool.begin().await?;
        let mut details = details(&mut tx, order_no).await?;
        let mut metadata = metadata(&mut tx, order_no).await?;
        let mut stories = Vec::new();
        for payment in operations(&mut tx, Service::Payments, order_no).await? {
            stories.push(Story {
                details: details.remove(&payment.id).unwrap_or_default(),
                metadata: metadata.remove(&payment.id).unwrap_or_default(),
                payment,
                refunds: Vec::new(),
                disputes: Vec::new(),
                changes: Vec::new(),
            });
        }
        for operation in operations(&mut tx, Service::Refunds, order_no).await? {
            let payment_id = details.get(&operation.id).and_then(|details| details.payment_id);
            if let Some(story) = owner(&mut stories, &operation, payment_id) {
                story.refunds.push(Refund { metadata: metadata.remove(&operation.id).unwrap_or_default(), operation });
            }
        }
        add_changes(&mut tx, order_no, &mut stories).await?;
        tx.commit().await?;
        Ok(stories)
    }

    /// The ids of the payments that have this metadata. One that was refused never came to exist.
    pub(crate) async fn payments_with(&self, key: &str, value: &str) -> Result<Vec<i64>> {
        let select = query_scalar(
            "SELECT id FROM metadata CROSS JOIN operations ON id = operation_id
             WHERE key = ? AND value = ? AND service = 'payments' AND status <> 'failed'",
        );
        select.bind(key).bind(value).fetch_all(&self.pool).await
    }

    pub(crate) async fn orders_changed(&self, times_s: &Range<i64>) -> Result<Vec<String>> {
        let select = query_scalar(
            "SELECT DISTINCT order_no FROM changes JOIN operations ON operations.id = operation_id
             WHERE at_s >= ? AND at_s < ?",
        );
        select.bind(times_s.start).bind(times_s.end).fetch_all(&self.pool).await
    }
}

/// A refund that was recorded directly names no payment. It goes to the order's last successful payment before it.
fn owner<'a>(stories: &'a mut [Story], refund: &Operation, payment_id: Option<i64>) -> Option<&'a mut Story> {
    match payment_id {
        Some(id) => stories.iter_mut().find(|story| story.payment.id == id),
        None => stories.iter_mut().max_by_key(|story| (story.is_paid(), story.payment.id < refund.id)),
    }
}

async fn operations(db: &mut SqliteConnection, service: Service, order_no: &str) -> Result<Vec<Operation>> {
    // The plus keeps SQLite from walking every operation of the service.
    let select = query_as("SELECT * FROM operations WHERE +service = ? AND order_no = ? ORDER BY id");
    select.bind(service.name()).bind(order_no).fetch_all(db).await
}

async fn details(db: &mut SqliteConnection, order_no: &str) -> Result<HashMap<i64, Details>> {
    let select = query_as("SELECT id, json FROM operations JOIN details ON operation_id = id WHERE order_no = ?");
    let rows: Vec<(i64, String)> = select.bind(order_no).fetch_all(db).await?;
    let parse = |json: &str| serde_json::from_str(json).map_err(|error| sqlx::Error::Decode(error.into()));
    rows.into_iter().map(|(id, json)| Ok((id, parse(&json)?))).collect()
}

async fn metadata(db: &mut SqliteConnection, order_no: &str) -> Result<HashMap<i64, Metadata>> {
    let select =
        query_as("SELECT id, key, value FROM operations JOIN metadata ON operation_id = id WHERE order_no = ?");
    let mut all = HashMap::<i64, Metadata>::new();
    for (id, key, value) in select.bind(order_no).fetch_all(db).await? {
        all.entry(id).or_default().insert(key, value);
    }
    Ok(all)
}

/// Also adds the disputes, whose status is their latest change.
async fn add_changes(db: &mut SqliteConnection, order_no: &str, stories: &mut [Story]) -> Result<()> {
    let select = query_as::<_, (i64, i64, String, i64, Option<i64>, Option<i64>)>(
        "SELECT changes.id, operation_id, changes.status, at_s, dispute_id, disputes.amount
         FROM operations JOIN changes ON operation_id = operations.id LEFT JOIN disputes ON disputes.id = dispute_id
         WHERE order_no = ? ORDER BY changes.id",
    );
    for (id, operation_id, status, at_s, dispute_id, disputed) in select.bind(order_no).fetch_all(db).await? {
        let story =
            stories.iter_mut().find(|story| story.payment.id == operation_id || story.refund(operation_id).is_some());
        let Some(story) = story else { continue };
        let subject = match dispute_id {
            Some(dispute_id) => Subject::Dispute(dispute_id),
            None if operation_id != story.payment.id => Subject::Refund(operation_id),
            None if status == REVIEW_CLOSED => Subject::Review,
            None => Subject::Payment,
        };
        if let (Some(id), Some(amount), Some(status)) = (dispute_id, disputed, DisputeStatus::named(&status)) {
            match story.disputes.iter_mut().find(|dispute| dispute.id == id) {
                Some(dispute) => dispute.status = status,
                None => story.disputes.push(Dispute { id, amount, status }),
            }
        }
        story.changes.push(Change { id, subject, status, at_s });
    }
    Ok(())
}
