//! Disputes and fraud reviews.

use anyhow::{Context, bail, ensure};
use sqlx::{SqliteConnection, query, query_as, query_scalar};

use super::history::REVIEW_CLOSED;
use super::{Books, Operation};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DisputeStatus {
    /// The bank has only asked a question, and no money has moved.
    Inquiry,
    InquiryClosed,
    /// A chargeback that has not been decided.
    Open,
    Won,
    Lost,
}

impl DisputeStatus {
    /// Stripe's name, which is also what the books keep.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Inquiry => "warning_needs_response",
            Self::InquiryClosed => "warning_closed",
            Self::Open => "needs_response",
            Self::Won => "won",
            Self::Lost => "lost",
        }
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        let all = [Self::Inquiry, Self::InquiryClosed, Self::Open, Self::Won, Self::Lost];
        all.into_iter().find(|status| status.name() == name)
    }

    pub(crate) fn has_taken_funds(self) -> bool {
        matches!(self, Self::Open | Self::Lost)
    }

    pub(crate) fn needs_response(self) -> bool {
        matches!(self, Self::Inquiry | Self::Open)
    }
}

/// The statuses that a dispute passes through. Only what was opened can close, so a win also shows its withdrawal.
fn path(from: Option<DisputeStatus>, to: DisputeStatus) -> anyhow::Result<Vec<DisputeStatus>> {
    use DisputeStatus::{Inquiry, InquiryClosed, Lost, Open, Won};
    Ok(match (from, to) {
        _ if from == Some(to) => vec![],
        (Some(Open | Won | Lost), Inquiry | InquiryClosed) => bail!("a chargeback cannot become an inquiry"),
        (None, InquiryClosed) => vec![Inquiry, to],
        (None | Some(Inquiry | InquiryClosed), Won | Lost) => vec![Open, to],
        _ => vec![to],
    })
}

impl Books {
    /// The amount and status of each, oldest first.
    pub async fn disputes_of(&self, payment: &Operation) -> sqlx::Result<Vec<(i64, DisputeStatus)>> {
        let disputes = self.story(payment.id).await?.map(|story| story.disputes).unwrap_or_default();
        Ok(disputes.iter().map(|dispute| (dispute.amount, dispute.status)).collect())
    }

    pub(crate) async fn open_dispute(
        &self,
        payment_id: i64,
        amount: i64,
        status: DisputeStatus,
    ) -> anyhow::Result<i64> {
        let mut tx = self.begin().await?;
        let insert = query_scalar("INSERT INTO disputes (payment_id, amount) VALUES (?, ?) RETURNING id");
        let id = insert.bind(payment_id).bind(amount).fetch_one(&mut *tx).await?;
        self.log_dispute(&mut tx, payment_id, id, path(None, status)?).await?;
        tx.commit().await?;
        Ok(id)
    }

    pub(crate) async fn move_dispute(&self, id: i64, status: DisputeStatus) -> anyhow::Result<()> {
        let mut tx = self.begin().await?;
        let select = query_as("SELECT operation_id, status FROM changes WHERE dispute_id = ? ORDER BY id DESC LIMIT 1");
        let latest: Option<(i64, String)> = select.bind(id).fetch_optional(&mut *tx).await?;
        let (payment_id, before) = latest.with_context(|| format!("there is no dispute {id}"))?;
        self.log_dispute(&mut tx, payment_id, id, path(DisputeStatus::named(&before), status)?).await?;
        Ok(tx.commit().await?)
    }

    async fn log_dispute(
        &self,
        db: &mut SqliteConnection,
        payment_id: i64,
        id: i64,
        statuses: Vec<DisputeStatus>,
    ) -> sqlx::Result<()> {
        for status in statuses {
            let insert = query("INSERT INTO changes (operation_id, dispute_id, status, at_s) VALUES (?, ?, ?, ?)");
            insert.bind(payment_id).bind(id).bind(status.name()).bind(self.clock.now_s()).execute(&mut *db).await?;
        }
        Ok(())
    }

    pub(crate) async fn close_review(&self, payment_id: i64) -> anyhow::Result<()> {
        let is_open = self.story(payment_id).await?.is_some_and(|story| story.is_under_review());
        ensure!(is_open, "payment {payment_id} is not under review");
        let insert = query("INSERT INTO changes (operation_id, status, at_s) VALUES (?, ?, ?)");
        insert.bind(payment_id).bind(REVIEW_CLOSED).bind(self.clock.now_s()).execute(&self.pool).await?;
        Ok(())
    }
}
