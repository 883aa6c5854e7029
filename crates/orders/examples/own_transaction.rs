//! A shop uses requests, the ledger, the outbox and a saga inside its own sqlx transaction.
//!
//!     cargo run --example own_transaction

use async_trait::async_trait;
use evenkeel_core::db::Access;
use evenkeel_core::ledger::{self, Posting};
use evenkeel_core::outbox::{self, Message};
use evenkeel_core::request::{self, Request};
use evenkeel_core::saga::{self, Declared, Definition, Orchestrator, Saga, Start, StepSpec};
use evenkeel_core::{Db, Error, Tx, worker};
use evenkeel_domain::{Amount, Answer, Call, Fault, Receipt, Step, Undo};
use serde::{Deserialize, Serialize};
use serde_json::json;
use sqlx::SqlitePool;

#[derive(Serialize, Deserialize)]
struct Reward {
    voucher: String,
    customer: String,
    points: i64,
}

/// The saga that gets a reward to the customer.
struct SendReward;

impl Saga for SendReward {
    type Input = Reward;

    fn definition(&self) -> Definition {
        Definition::new("send_reward", [StepSpec::remote("ship", "courier")])
    }
}

/// A real step would call the courier here, under `call.reference`.
struct Courier;

#[async_trait]
impl Step<Reward> for Courier {
    async fn execute(&self, _: &Reward, _: &Call) -> Result<Answer, Fault> {
        Ok(Answer::Succeeded(Receipt::default()))
    }

    async fn check(&self, _: &Reward, _: &Call) -> Result<Answer, Fault> {
        Ok(Answer::NotFound)
    }

    async fn compensate(&self, _: &Reward, _: &Call) -> Result<Undo, Fault> {
        Ok(Undo::Undone)
    }
}

/// Evenkeel's part: take the points, announce it and start the saga.
async fn book(tx: &mut Tx<'_>, saga: &Declared<SendReward>, reward: &Reward) -> evenkeel_core::Result<i64> {
    let debit = Posting::debit(format!("points:{}", reward.customer), Amount::new(reward.points, "points"));
    let entry = ledger::post(tx, &debit.because("reward", &reward.voucher).about(&reward.voucher)).await?;
    outbox::enqueue(tx, &[Message::new("reward.redeemed", json!(reward)).about(&reward.voucher)]).await?;
    saga.start(tx, Start::new(&reward.voucher, reward)).await?;
    Ok(entry)
}

/// The shop's own transaction: its row and Evenkeel's rows commit together, or not at all.
async fn redeem(shop: &SqlitePool, db: &Db, saga: &Declared<SendReward>, reward: &Reward) -> anyhow::Result<String> {
    let mut transaction = shop.begin_with("BEGIN IMMEDIATE").await?;
    let request = &Request::new("storefront", "redeem", &reward.voucher, reward)?;
    let booked = db
        .within(&mut transaction, |tx| Box::pin(request::once(tx, request, |tx| Box::pin(book(tx, saga, reward)))))
        .await;
    let reply = match booked {
        Err(Error::Refused(refusal)) => return Ok(format!("refused: {refusal}")),
        booked => booked?,
    };
    if !reply.replayed {
        sqlx::query("INSERT INTO vouchers (code) VALUES (?)").bind(&reward.voucher).execute(&mut *transaction).await?;
    }
    transaction.commit().await?;
    Ok(format!("entry {}, replayed: {}", reply.result, reply.replayed))
}

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    let folder = tempfile::tempdir()?;
    let url = format!("sqlite:{}", folder.path().join("shop.db").display());
    let db = Db::connect(&url, Access::Create).await?;
    db.migrate().await?;
    let saga = Declared::store(&db, SendReward).await?;
    let gift = &Posting::credit("points:c1", Amount::new(500, "points"));
    db.transact(|tx| Box::pin(ledger::post(tx, gift))).await?;

    let shop = SqlitePool::connect(&url).await?;
    sqlx::query("CREATE TABLE vouchers (code TEXT PRIMARY KEY)").execute(&shop).await?;
    for voucher in ["V-1", "V-1", "V-2"] {
        let reward = Reward { voucher: voucher.into(), customer: "c1".into(), points: 300 };
        println!("{voucher}: {}", redeem(&shop, &db, &saga, &reward).await?);
    }

    // A service would keep `worker::run` going instead.
    worker::pass(&Orchestrator::new(&db, worker::Settings::default(), &saga).step("ship", Courier)).await?;

    let (vouchers,): (i64,) = sqlx::query_as("SELECT COUNT(*) FROM vouchers").fetch_one(&shop).await?;
    let points = db.snapshot(|tx| Box::pin(ledger::balance(tx, "points:c1"))).await?.map(|balance| balance.value);
    let state = db.snapshot(|tx| Box::pin(saga::find(tx, "send_reward", "V-1"))).await?.map(|run| run.state);
    println!("vouchers: {vouchers}, points left: {points:?}, saga: {state:?}");
    anyhow::ensure!((vouchers, points, state) == (1, Some(200), Some(evenkeel_domain::State::Done)));
    Ok(())
}
