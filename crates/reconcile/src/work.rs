//! Takes a remote's turn for a file that is handed in, and for whatever is due.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;
use std::time::Duration;

use evenkeel_core::{Result, id};
use evenkeel_domain::{Flaw, Reconciled, Stage, Timestamp};
use evenkeel_statements::Hints;
use evenkeel_watch::Sources;

use crate::books::{Books, Watched};
use crate::run::Run;
use crate::statements::{self, Handed, Stored};
use crate::turn::Turn;
use crate::{Halt, compare, differences, uploads};

const LEFT_TO_OTHERS: Duration = Duration::from_mins(2);

/// Reconciles a file here and now, once any other file of its remote has been. The saved mappings join `hints`.
pub async fn reconcile(
    sources: &Sources,
    handed: &Handed,
    path: &Path,
    hints: Hints,
) -> Result<Result<Reconciled, Flaw>> {
    let (turn, id) = &begin(sources, handed).await?;
    let run = Run { turn, sources, id };
    turn.during(async { run.conclude(run.stages(path.into(), hints).await).await }).await
}

/// Reconciles a provider's word that nothing was paid or refunded in these times.
pub(crate) async fn reconcile_nothing(
    sources: &Sources,
    handed: &Handed,
    times: Range<Timestamp>,
) -> Result<Result<Reconciled, Flaw>> {
    let (turn, id) = &begin(sources, handed).await?;
    let run = Run { turn, sources, id };
    turn.during(async { run.conclude(run.without_rows(times).await).await }).await
}

async fn begin(sources: &Sources, handed: &Handed) -> Result<(Turn, String)> {
    let turn = loop {
        match Turn::take(sources.db(), &handed.remote).await? {
            Some(turn) => break turn,
            None => tokio::time::sleep(Duration::from_millis(250)).await,
        }
    };
    let id = id::new(sources.db().now().await?);
    turn.write(|tx| Box::pin(statements::insert(tx, &id, handed, Stage::Reading))).await?;
    Ok((turn, id))
}

/// Reconciles the uploads that are waiting, and looks again at the differences that are due. Returns how many there were.
pub async fn pass(sources: &Sources) -> Result<usize> {
    let look = sources.db().snapshot(|tx| {
        Box::pin(
            async move { Ok((statements::unfinished(tx).await?, differences::due_by_remote(tx).await?, tx.now())) },
        )
    });
    let ((files, due, now), mut done) = (look.await?, 0);
    let is_ready =
        |file: &&Stored| file.stage != Stage::Arriving || now.since(file.created_at) > uploads::ARRIVES_WITHIN;
    let mut work = BTreeMap::<&str, (Vec<&Stored>, Vec<_>)>::new();
    files.iter().filter(is_ready).for_each(|file| work.entry(&file.remote).or_default().0.push(file));
    due.iter()
        .for_each(|(remote, parties)| work.entry(remote).or_default().1.extend(parties.iter().map(String::as_str)));
    for (remote, (files, parties)) in work {
        // Another process may be able to read the remote's sources. If none has for a while, that is a file's outcome.
        if Watched::of(sources, remote).await?.is_err()
            && files.iter().all(|file| now.since(file.created_at) < LEFT_TO_OTHERS)
        {
            continue;
        }
        let Some(turn) = Turn::take(sources.db(), remote).await? else { continue };
        done += files.len() + parties.len();
        turn.during(async {
            for Stored { id, .. } in files {
                Run { turn: &turn, sources, id }.resume().await?;
            }
            look_again(&turn, sources, parties).await
        })
        .await?;
    }
    Ok(done)
}

async fn look_again(turn: &Turn, sources: &Sources, parties: Vec<&str>) -> Result<()> {
    let settled =
        async { compare::settle(turn, &Books::of(sources, &turn.remote).await?, parties.clone(), None).await };
    match settled.await {
        Ok(_) => Ok(()),
        Err(Halt::Failed(error)) => Err(error),
        // The sampler reports a source that is failing.
        Err(Halt::Refused(_)) => {
            turn.write(|tx| Box::pin(differences::postpone(tx, &turn.remote, &parties, Duration::from_mins(1)))).await
        }
    }
}
