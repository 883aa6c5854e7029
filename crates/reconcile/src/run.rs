//! Takes a file through its stages.

use std::collections::HashSet;
use std::ops::{ControlFlow, Range};
use std::path::PathBuf;

use evenkeel_core::{Error, Result, sql};
use evenkeel_domain::{Flaw, FlawKind, Format, Reconciled, Stage, Summary, Timestamp, Totals};
use evenkeel_statements::{Hints, Row, Statement};
use evenkeel_watch::{Sources, remotes};
use tokio::sync::mpsc;
use tokio::task::spawn_blocking;

use crate::books::Books;
use crate::coverage::Coverage;
use crate::turn::Turn;
use crate::{BATCH, Halt, compare, differences, import, mappings, missing, rows, statements, uploads, withdrawal};

/// A file with this many rows, of whose first batch none is known, is another shop's or another provider's.
const SUSPECT_FROM: usize = 20;
/// A batch of neighbouring keys changes few pages of an index, however large that has grown. This is some 30 MB.
const SORTED_AT_ONCE: usize = 64 * BATCH;
/// A file that has brought this many workers down is not tried again.
const MOST_ATTEMPTS: i64 = 3;

pub(crate) struct Run<'a> {
    pub turn: &'a Turn,
    pub sources: &'a Sources,
    pub id: &'a str,
}

impl Run<'_> {
    /// Begins an upload, or begins it anew after its worker died. Any other file is gone with its process.
    pub async fn resume(&self) -> Result<()> {
        let claim = self.turn.write(|tx| {
            Box::pin(async move {
                tx.execute(sql!("UPDATE ek_statements SET attempts = attempts + 1 WHERE id = ?", self.id)).await?;
                statements::select(tx, sql!("WHERE id = ? AND finished_at IS NULL", self.id)).await
            })
        });
        let Some(stored) = claim.await?.pop() else { return Ok(()) };
        if stored.stage == Stage::Withdrawing {
            withdrawal::take_back(self.turn, self.sources, self.id).await?;
            return self.turn.write(|tx| Box::pin(statements::finish(tx, self.id, None))).await;
        }
        let outcome = async {
            let is_whole = stored.stage != Stage::Arriving && stored.attempts <= MOST_ATTEMPTS;
            let file = if is_whole { uploads::assemble(&self.turn.db, &stored).await? } else { None };
            let file = file.ok_or(Flaw::from(FlawKind::Interrupted))?;
            self.stages(file.path().into(), Hints { zone: stored.zone.clone(), ..Hints::default() }).await
        };
        self.conclude(outcome.await).await.map(drop)
    }

    pub async fn conclude(&self, outcome: Result<Reconciled, Halt>) -> Result<Result<Reconciled, Flaw>> {
        let outcome = match outcome {
            Ok(reconciled) => Ok(reconciled),
            Err(Halt::Refused(flaw)) => {
                withdrawal::take_back(self.turn, self.sources, self.id).await.map(|()| Err(flaw))?
            }
            Err(Halt::Failed(error)) => return Err(error),
        };
        self.turn.write(|tx| Box::pin(statements::finish(tx, self.id, Some(&outcome)))).await.map(|()| outcome)
    }

    async fn advance(&self, stage: Stage, done: i64, total: i64) -> Result<()> {
        self.turn.write(|tx| Box::pin(statements::advance(tx, self.id, stage, done, total))).await
    }

    #[tracing::instrument(name = "reconcile", skip_all, fields(statement = self.id, remote = self.turn.remote))]
    pub async fn stages(&self, path: PathBuf, mut hints: Hints) -> Result<Reconciled, Halt> {
        self.advance(Stage::Reading, 0, 0).await?;
        let Turn { db, remote, .. } = self.turn;
        let known = db.snapshot(|tx| Box::pin(remotes::all(tx))).await?.into_iter().find(|it| it.name == *remote);
        hints.metadata_key = hints.metadata_key.or(known.and_then(|it| it.metadata_key));
        hints.saved = db.snapshot(|tx| Box::pin(mappings::all(tx))).await?;
        let statement = spawn_blocking(move || Statement::open(&path, &hints)).await.map_err(panicked)??;
        let books = self.books().await?;
        let statement = self.clear_of_suspicion(statement, &books).await?;
        let mut summary = statement.summary.clone();
        match summary.damaged.first() {
            Some((line, number)) if summary.usable_rows() == 0 => {
                Err(Flaw { line: *line, ..Flaw::of(FlawKind::AllDamaged, number) })
            }
            _ if !summary.matchable => Err(FlawKind::NothingToMatchOn.into()),
            _ => Ok(()),
        }?;

        let (known_rows, is_ours) = self.import(statement, &books).await?;
        // A short file of which nothing is known may be another shop's, and then says nothing of what is missing here.
        if !is_ours {
            (summary.lists_payments, summary.lists_refunds) = (None, None);
        }
        self.after_import(books, summary, known_rows).await
    }

    async fn clear_of_suspicion(&self, mut statement: Statement, books: &Books) -> Result<Statement, Halt> {
        while statement.suspects_zeros() && self.pads_with_zeros(books, &statement.summary.damaged).await? {
            statement = spawn_blocking(|| statement.trusting_zeros()).await.map_err(panicked)??;
        }
        Ok(statement)
    }

    /// Whether the shop's numbers really end as these do. Among numbers that count up, a rounded one is another order's.
    async fn pads_with_zeros(&self, books: &Books, suspects: &[(u64, String)]) -> Result<bool, Halt> {
        let Turn { db, remote, .. } = self.turn;
        let next = Vec::from_iter(suspects.iter().filter_map(|(_, it)| Some(format!("{}1", it.strip_suffix('0')?))));
        let next = compare::sides(db, remote, books, next.iter().map(String::as_str).collect(), &[]).await?;
        let same = compare::sides(db, remote, books, suspects.iter().map(|(_, it)| &**it).collect(), &[]).await?;
        Ok(2 * same.iter().filter(|it| it.is_known).count() > same.len() && !next.iter().any(|it| it.is_known))
    }

    pub async fn without_rows(&self, times: Range<Timestamp>) -> Result<Reconciled, Halt> {
        let summary = Summary::of_nothing(Format::NoBill, times);
        self.after_import(self.books().await?, summary, 0).await
    }

    async fn books(&self) -> Result<Books, Halt> {
        let books = Books::of(self.sources, &self.turn.remote).await?;
        books.require_amounts(&self.turn.remote)?;
        Ok(books)
    }

    async fn after_import(&self, mut books: Books, summary: Summary, known_rows: i64) -> Result<Reconciled, Halt> {
        let Self { turn: Turn { db, remote, .. }, id, .. } = *self;
        let listed = [&summary.lists_payments, &summary.lists_refunds];
        self.turn.write(|tx| Box::pin(statements::note_coverage(tx, id, listed))).await?;
        books.coverage = db.snapshot(|tx| Box::pin(Coverage::of(tx, remote))).await?;
        let (matched, unmatched) = self.compare(&books, &summary).await?;
        let around =
            [(&summary.lists_payments, &books.coverage.payments), (&summary.lists_refunds, &books.coverage.refunds)];
        let around = around.into_iter().filter_map(|(times, listed)| Some(listed.around(times.as_ref()?)));
        if let Some(times) = around.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end)) {
            missing::look(self.turn, &books, id, &times).await?;
        }
        self.close_left_parties(&books).await?;
        let undated = books.watched.0.iter().filter(|(source, table)| {
            source
                .definition
                .table(table)
                .and_then(|it| it.check.as_ref())
                .is_some_and(|it| it.statements.paid_at.is_none())
        });
        Ok(Reconciled {
            differences: db.snapshot(|tx| Box::pin(differences::count(tx, Some(id)))).await?,
            undated_tables: undated.map(|(source, table)| format!("{}/{table}", source.definition.name)).collect(),
            summary,
            known_rows,
            matched,
            unmatched,
        })
    }

    /// Returns how many rows were there already, and whether the books know any of the first.
    async fn import(&self, statement: Statement, books: &Books) -> Result<(i64, bool), Halt> {
        let (total, (sender, mut receiver)) = (statement.summary.usable_rows(), mpsc::channel(BATCH));
        let reading = spawn_blocking(move || {
            statement.rows(|row| sender.blocking_send(row).map_or(ControlFlow::Break(()), ControlFlow::Continue))
        });
        let (mut done, mut known, mut is_ours) = (0, 0, true);
        loop {
            let mut rows = Vec::new();
            while let Some(row) = if rows.len() < SORTED_AT_ONCE { receiver.recv().await } else { None } {
                rows.push(row);
            }
            if rows.is_empty() {
                return Ok(reading.await.map_err(panicked)?.map(|()| (known as i64, is_ours))?);
            }
            let first = &rows[..rows.len().min(BATCH)];
            is_ours &= done > 0 || self.knows_any(books, first).await?;
            if !is_ours && first.len() >= SUSPECT_FROM {
                return Err(Flaw::of(FlawKind::NothingMatches, first.len()).into());
            }
            rows.sort_unstable_by(|a, b| a.key.cmp(&b.key));
            for batch in rows.chunks(BATCH) {
                done += batch.len() as i64;
                let stored = self.turn.write(|tx| {
                    Box::pin(async move {
                        statements::advance(tx, self.id, Stage::Importing, done, total).await?;
                        import::store(tx, &self.turn.remote, self.id, &books.own, batch.into()).await
                    })
                });
                known += stored.await??;
            }
        }
    }

    async fn knows_any(&self, books: &Books, batch: &[Row]) -> Result<bool, Halt> {
        let Turn { db, remote, .. } = self.turn;
        let parties = db.snapshot(|tx| Box::pin(import::parties(tx, &books.own, batch))).await?;
        let more: Vec<_> =
            parties.iter().zip(batch).map(|(party, row)| (&**party, vec![row.numbers().collect()])).collect();
        let compared = compare::sides(db, remote, books, parties.iter().map(|it| &**it).collect(), &more).await?;
        Ok(compared.iter().any(|it| it.is_known))
    }

    /// Returns the totals of the rows whose parties agree, and of the others.
    async fn compare(&self, books: &Books, summary: &Summary) -> Result<(Vec<Totals>, Vec<Totals>), Halt> {
        let (mut matched, mut unmatched, mut after, mut done) = (Vec::new(), Vec::new(), 0, 0);
        loop {
            self.advance(Stage::Comparing, done, summary.usable_rows()).await?;
            let next = sql!(
                "[by ek_statement_rows_file] WHERE statement_id = ? AND id > ? ORDER BY id LIMIT ?",
                self.id,
                after,
                BATCH as i64
            );
            let batch = self.turn.db.snapshot(|tx| Box::pin(rows::select(tx, next))).await?;
            let Some(last) = batch.last() else { return Ok((matched, unmatched)) };
            (after, done) = (last.id, done + batch.len() as i64);
            let compared =
                compare::settle(self.turn, books, batch.iter().map(|row| &*row.party).collect(), Some(self.id)).await?;
            let differing: HashSet<_> = compared.iter().filter(|it| it.verdict.is_some()).map(|it| &it.party).collect();
            for row in &batch {
                Totals::add(
                    if differing.contains(&row.party) { &mut unmatched } else { &mut matched },
                    row.kind,
                    &row.money(),
                );
            }
        }
    }

    /// A row that has moved to another party may have been all that was wrong with its old one.
    async fn close_left_parties(&self, books: &Books) -> Result<(), Halt> {
        loop {
            let due =
                self.turn.db.snapshot(|tx| Box::pin(differences::due(tx, &self.turn.remote, Timestamp(0)))).await?;
            if compare::settle(self.turn, books, due.iter().map(String::as_str).collect(), None).await?.is_empty() {
                return Ok(());
            }
        }
    }
}

fn panicked(error: tokio::task::JoinError) -> Error {
    Error::Broken(error.to_string())
}
