//! Floors, caps and compensation.

use evenkeel_core::ledger::{self, Compensated, Compensation, Posting};
use evenkeel_core::{Result, sql};
use evenkeel_domain::{Amount, Refusal};
use evenkeel_tests::{Store, on_engines, on_every_engine, refusal};
use futures_util::future::join_all;

on_every_engine!(
    a_balance_stays_within_its_bounds_and_its_unit,
    impossible_amounts_are_refused,
    opposite_transfers_all_finish_and_conserve_the_total,
    racing_first_credits_open_one_account,
    a_repeated_compensation_is_written_once,
    raced_compensations_never_exceed_the_entry,
    returning_the_rest_twice_returns_it_once,
    some_entries_cannot_be_compensated,
);
on_engines!([sqlite Sqlite, postgres Postgres]: the_database_itself_keeps_entries_and_audit_append_only);

fn points(value: i64) -> Amount {
    Amount::new(value, "points")
}

async fn post(store: &Store, posting: Posting) -> Result<i64> {
    store.db.transact(|tx| Box::pin(ledger::post(tx, &posting))).await
}

async fn compensate(store: &Store, entry: i64, kind: &str, request: &str, amount: Option<i64>) -> Result<Compensated> {
    let compensation = &Compensation { entry, kind, request, amount };
    store.db.transact(|tx| Box::pin(ledger::compensate(tx, compensation))).await
}

/// An account with 900 points left after a debit of 100, whose id is returned.
async fn debit_of_100(store: &Store) -> i64 {
    store.credit("a", 1000, "points").await;
    post(store, Posting::debit("a", points(100))).await.unwrap()
}

async fn a_balance_stays_within_its_bounds_and_its_unit(store: &Store) {
    let (account, floor) = (|| "a".to_owned(), &points(-50));
    store.db.transact(|tx| Box::pin(ledger::open_account(tx, "a", floor))).await.unwrap();
    post(store, Posting::debit("a", points(30))).await.unwrap();
    assert_eq!(
        refusal(post(store, Posting::debit("a", points(21))).await),
        Refusal::InsufficientBalance { account: account(), available: 20 }
    );
    assert_eq!(
        refusal(post(store, Posting::debit("b", points(1))).await),
        Refusal::InsufficientBalance { account: "b".into(), available: 0 }
    );
    let wrong_unit = Refusal::WrongUnit { account: account(), unit: "points".into() };
    assert_eq!(refusal(post(store, Posting::credit("a", Amount::new(1, "CNY"))).await), wrong_unit);
    post(store, Posting::credit("a", points(Amount::MAX))).await.unwrap();
    assert_eq!(
        refusal(post(store, Posting::credit("a", points(31))).await),
        Refusal::BalanceOverflow { account: account() }
    );
    assert_eq!(store.balance("a").await, Amount::MAX - 30);
}

async fn impossible_amounts_are_refused(store: &Store) {
    let entry = debit_of_100(store).await;
    for value in [0, -1, i64::MIN, Amount::MAX + 1] {
        for result in [
            post(store, Posting::credit("a", points(value))).await,
            post(store, Posting::debit("a", points(value))).await,
            compensate(store, entry, "cancel", "R", Some(value)).await.map(|done| done.entry),
        ] {
            assert!(matches!(refusal(result), Refusal::Invalid { field, .. } if field == "amount"), "{value}");
        }
    }
    assert_eq!(store.balance("a").await, 900);
}

async fn opposite_transfers_all_finish_and_conserve_the_total(store: &Store) {
    store.credit("a", 100, "points").await;
    store.credit("b", 100, "points").await;
    let transfer = async |n: usize| {
        let (from, to) = [("a", "b"), ("b", "a")][n % 2];
        let postings = &[Posting::debit(from, points(1)), Posting::credit(to, points(1))];
        store.db.transact(|tx| Box::pin(ledger::post_all(tx, postings))).await.unwrap();
    };
    join_all((0..200).map(transfer)).await;
    assert_eq!((store.balance("a").await, store.balance("b").await, store.count("ek_entries").await), (100, 100, 402));
}

async fn racing_first_credits_open_one_account(store: &Store) {
    join_all((0..16).map(|_| store.credit("new", 5, "points"))).await;
    assert_eq!(store.balance("new").await, 80);
}

async fn a_repeated_compensation_is_written_once(store: &Store) {
    let entry = debit_of_100(store).await;
    let replies =
        join_all((0..8).map(|_| async { compensate(store, entry, "cancel", "R1", Some(30)).await.unwrap() })).await;
    assert_eq!(replies.iter().filter(|reply| !reply.replayed).count(), 1);
    assert!(replies.iter().all(|reply| (reply.entry, reply.amount) == (replies[0].entry, 30)));
    assert_eq!(refusal(compensate(store, entry, "cancel", "R1", Some(31)).await), Refusal::KeyReused);
    assert_eq!(store.column::<i64>(sql!("SELECT amount FROM ek_entries WHERE original_id = ?", entry)).await, [30]);
}

async fn raced_compensations_never_exceed_the_entry(store: &Store) {
    let entry = debit_of_100(store).await;
    let sixty =
        async |n: usize| compensate(store, entry, ["cancel", "goodwill"][n % 2], &format!("R{n}"), Some(60)).await;
    let (won, lost): (Vec<_>, Vec<_>) = join_all((0..16).map(sixty)).await.into_iter().partition(Result::is_ok);
    assert_eq!((won.len(), store.balance("a").await), (1, 960));
    assert!(lost.into_iter().all(|result| refusal(result) == Refusal::ExceedsEntry { left: 40 }));
}

async fn returning_the_rest_twice_returns_it_once(store: &Store) {
    let entry = debit_of_100(store).await;
    compensate(store, entry, "goodwill", "R0", Some(25)).await.unwrap();
    assert_eq!(compensate(store, entry, "cancel", "R1", None).await.unwrap().amount, 75);
    assert!(compensate(store, entry, "cancel", "R1", None).await.unwrap().replayed);
    assert_eq!(refusal(compensate(store, entry, "cancel", "R2", None).await), Refusal::NothingLeft);
    assert_eq!(store.balance("a").await, 1000);
}

async fn some_entries_cannot_be_compensated(store: &Store) {
    let debit = debit_of_100(store).await;
    assert!(matches!(
        refusal(compensate(store, debit - 1, "cancel", "R", None).await),
        Refusal::InsufficientBalance { .. }
    ));
    let compensation = compensate(store, debit, "cancel", "R", Some(1)).await.unwrap().entry;
    let money = post(store, Posting::credit("paid:A", Amount::new(100, "CNY")).money()).await.unwrap();
    for (entry, expected) in
        [(compensation, Refusal::IsCompensation), (money, Refusal::MoneyEntry), (999, Refusal::NoSuchRecord)]
    {
        assert_eq!(refusal(compensate(store, entry, "cancel", "R", None).await), expected);
    }
}

async fn the_database_itself_keeps_entries_and_audit_append_only(store: &Store) {
    debit_of_100(store).await;
    evenkeel_tests::Staff::new(&store.db, evenkeel_protocol::Role::Viewer).await;
    for statement in [
        "UPDATE ek_entries SET amount = 1",
        "DELETE FROM ek_entries",
        "UPDATE ek_audit SET actor = ''",
        "DELETE FROM ek_audit",
    ] {
        let error = store.db.transact(|tx| Box::pin(tx.execute(statement))).await.unwrap_err();
        assert!(error.to_string().contains("append-only"), "{error}");
    }
}
