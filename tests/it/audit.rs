//! The audit log's chain.

use evenkeel_console::audit;
use evenkeel_core::sql;
use evenkeel_protocol::{AuditEvent, ChainState};
use evenkeel_tests::{Store, on_every_engine};
use futures_util::future::join_all;

on_every_engine!(
    concurrent_entries_form_one_chain,
    a_changed_or_missing_entry_is_named,
    only_an_earlier_head_exposes_a_cut_off_tail
);

async fn append(store: &Store, entries: usize) {
    let one = |_| store.db.transact(|tx| Box::pin(audit::append(tx, "desk-1", Some("A"), &AuditEvent::SignedIn)));
    assert!(join_all((0..entries).map(one)).await.iter().all(Result::is_ok));
}

async fn verify(store: &Store, earlier: Option<&ChainState>) -> ChainState {
    let earlier = earlier.map(|head| (head.seq, head.hash.as_str()));
    store.db.snapshot(|tx| Box::pin(audit::verify(tx, earlier))).await.unwrap()
}

async fn concurrent_entries_form_one_chain(store: &Store) {
    append(store, 10).await;
    let earlier = verify(store, None).await;
    append(store, 30).await;
    let chain = verify(store, Some(&earlier)).await;
    assert_eq!((chain.seq, chain.broken_at), (40, None));
}

async fn a_changed_or_missing_entry_is_named(store: &Store) {
    append(store, 8).await;
    for (seq, tampering) in [
        (8, "DELETE FROM ek_audit"),
        (7, "UPDATE ek_audit SET kind = 'note'"),
        (6, "UPDATE ek_audit SET actor = 'desk-2'"),
        (5, "UPDATE ek_audit SET created_at = 0"),
        (4, "UPDATE ek_audit SET subject = NULL"),
        (3, "UPDATE ek_audit SET event = '{}'"),
        (2, "DELETE FROM ek_audit"),
    ] {
        store.tamper(format!("{tampering} WHERE seq = {seq}")).await;
        assert_eq!(verify(store, None).await.broken_at, Some(seq), "{tampering}");
    }
}

async fn only_an_earlier_head_exposes_a_cut_off_tail(store: &Store) {
    append(store, 3).await;
    let kept = verify(store, None).await;
    append(store, 2).await;
    let noted = verify(store, None).await;
    store.tamper("DELETE FROM ek_audit WHERE seq > 3").await;
    store.tamper(sql!("UPDATE ek_audit_head SET seq = 3, hash = ?", kept.hash)).await;
    assert_eq!((verify(store, None).await.broken_at, verify(store, Some(&noted)).await.broken_at), (None, Some(4)));
    store.later(std::time::Duration::from_secs(1));
    append(store, 4).await;
    assert_eq!(verify(store, Some(&noted)).await.broken_at, Some(5), "nor do new entries hide it");
}
