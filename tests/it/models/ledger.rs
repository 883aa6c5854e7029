//! The ledger beside a few integers. Each request crashes before its commit, then after it, and is then sent again.

use evenkeel_core::ledger::{self, Compensation, Posting};
use evenkeel_core::request::{self, Request};
use evenkeel_core::{Error, Result, Tx};
use evenkeel_domain::Amount;
use evenkeel_tests::{Store, on_every_engine};
use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};

use super::{Fuse, seeds};

on_every_engine!(requests_agree_with_the_model_through_every_crash);

const ACCOUNTS: usize = 3;

#[derive(Debug, Clone, Copy)]
enum Step {
    Post { account: usize, change: i64 },
    Transfer { from: usize, to: usize, value: i64 },
    Compensate { index: usize, amount: Option<i64> },
}

#[derive(Clone, Default)]
struct Model {
    balances: [i64; ACCOUNTS],
    /// Each posted entry's id and account, and what is left of it, with its sign.
    entries: Vec<(i64, usize, i64)>,
}

impl Model {
    fn draw(&self, random: &mut SmallRng) -> Step {
        let (account, value) = (random.random_range(0..ACCOUNTS), random.random_range(1..=40));
        match random.random_range(0..if self.entries.is_empty() { 3 } else { 6 }) {
            0 => Step::Post { account, change: value },
            1 => Step::Post { account, change: -value },
            2 => Step::Transfer { from: account, to: (account + 1) % ACCOUNTS, value },
            _ => Step::Compensate {
                index: random.random_range(self.entries.len().saturating_sub(4)..self.entries.len()),
                amount: random.random_bool(0.8).then_some(value / 2 + 1),
            },
        }
    }

    /// `None` if the step must be refused.
    fn after(&self, step: Step) -> Option<Self> {
        let mut next = self.clone();
        match step {
            Step::Post { account, change } => next.balances[account] += change,
            Step::Transfer { from, to, value } => {
                next.balances[from] -= value;
                next.balances[to] += value;
            }
            Step::Compensate { index, amount } => {
                let (_, account, left) = &mut next.entries[index];
                let change =
                    Some(amount.unwrap_or(left.abs())).filter(|it| (1..=left.abs()).contains(it))? * left.signum();
                next.balances[*account] -= change;
                *left -= change;
            }
        }
        next.balances.iter().all(|balance| *balance >= 0).then_some(next)
    }

    /// Returns the id of an entry that it posts.
    async fn carry_out(&self, tx: &mut Tx<'_>, seed: u64, key: &str, step: Step) -> Result<i64> {
        let posting = |account: usize, change: i64| {
            let post = if change > 0 { Posting::credit } else { Posting::debit };
            post(format!("{seed}/{account}"), Amount::new(change.abs(), "points"))
        };
        match step {
            Step::Post { account, change } => ledger::post(tx, &posting(account, change)).await,
            Step::Transfer { from, to, value } => {
                ledger::post_all(tx, &[posting(from, -value), posting(to, value)]).await.map(|()| 0)
            }
            Step::Compensate { index, amount } => {
                let compensation = Compensation { entry: self.entries[index].0, kind: "cancel", request: key, amount };
                Ok(ledger::compensate(tx, &compensation).await?.entry)
            }
        }
    }

    async fn assert_is_stored(&self, store: &Store, seed: u64, context: &str) {
        for (account, balance) in self.balances.iter().enumerate() {
            assert_eq!(store.balance(&format!("{seed}/{account}")).await, *balance, "{context}");
        }
    }
}

async fn requests_agree_with_the_model_through_every_crash(store: &Store) {
    let fuse = Fuse::default();
    let db = &fuse.wire(&store.db);
    for seed in seeds(2) {
        let (mut random, mut model) = (SmallRng::seed_from_u64(seed), Model::default());
        for turn in 0..100 {
            let (step, key) = (model.draw(&mut random), &format!("{seed}/{turn}"));
            let (request, context) =
                (&Request::new("test", "step", key, &()).unwrap(), &format!("seed {key}: {step:?}"));
            let before = &model.clone();
            let send = async |crash_at| {
                fuse.set(crash_at);
                fuse.run(db.transact(|tx| {
                    Box::pin(request::once(tx, request, move |tx| Box::pin(before.carry_out(tx, seed, key, step))))
                }))
                .await
            };
            let Some(next) = model.after(step) else {
                let result = send(0).await.unwrap();
                assert!(matches!(result, Err(Error::Refused(_))), "{context}: {result:?}");
                model.assert_is_stored(store, seed, context).await;
                continue;
            };
            assert!(send(1).await.is_none());
            model.assert_is_stored(store, seed, context).await;
            assert!(send(2).await.is_none());
            let repeat = send(0).await.unwrap().unwrap();
            assert!(repeat.replayed, "{context}");
            model = next;
            model.assert_is_stored(store, seed, context).await;
            if let Step::Post { account, change } = step {
                model.entries.push((repeat.result, account, change));
            }
        }
    }
}
