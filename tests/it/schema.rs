//! Migrations.

use evenkeel_core::db::{Access, SCHEMA_VERSION};
use evenkeel_core::{Db, Engine, Error};
use evenkeel_tests::{Store, on_engines, on_every_engine, repository, script};
use futures_util::future::join_all;

on_every_engine!(
    many_migrators_at_once_migrate_once,
    a_newer_or_different_schema_is_refused,
    every_table_carries_the_prefix
);
on_engines!([mysql MySql]: an_interrupted_migration_is_finished_by_the_next);

async fn many_migrators_at_once_migrate_once(store: &Store) {
    let fresh = Store::empty(store.engine).await;
    assert!(matches!(Db::open(&fresh.url).await, Err(Error::NotMigrated)));
    let migrate = async |_| Db::connect(&fresh.url, Access::Create).await.unwrap().migrate().await.unwrap();
    let mut found = join_all((0..6).map(migrate)).await;
    found.sort_unstable();
    assert_eq!(found, [0, SCHEMA_VERSION, SCHEMA_VERSION, SCHEMA_VERSION, SCHEMA_VERSION, SCHEMA_VERSION]);
    fresh.finish().await;
}

async fn a_newer_or_different_schema_is_refused(store: &Store) {
    store.execute("INSERT INTO ek_migrations VALUES (99, 'later', 0)").await;
    assert!(matches!(Db::open(&store.url).await, Err(Error::SchemaNewer { found: 99, known: SCHEMA_VERSION })));
    assert!(matches!(store.db.migrate().await, Err(Error::SchemaNewer { .. })));
    store.execute("DELETE FROM ek_migrations WHERE version = 99").await;
    store.execute("UPDATE ek_migrations SET checksum = 'edited'").await;
    assert!(matches!(store.db.migrate().await, Err(Error::SchemaDiffers { version: 1 })));
}

async fn every_table_carries_the_prefix(store: &Store) {
    let tables: Vec<String> = store
        .column(match store.engine {
            Engine::Sqlite => "SELECT name FROM sqlite_schema WHERE name NOT LIKE 'sqlite%'",
            Engine::Postgres => "SELECT relname FROM pg_class WHERE relnamespace = 'public'::regnamespace",
            Engine::MySql => "SELECT table_name FROM information_schema.tables WHERE table_schema = DATABASE()",
        })
        .await;
    assert!(tables.len() > 20 && tables.iter().all(|name| name.starts_with("ek_")), "{tables:?}");
}

/// DDL commits by itself on MySQL, so this is what a crash in the middle leaves.
async fn an_interrupted_migration_is_finished_by_the_next(_: &Store) {
    let store = Store::empty(Engine::MySql).await;
    let first = std::fs::read_to_string(repository("migrations/mysql/0001_schema.sql")).unwrap();
    script(&store.url, first[..first.find("CREATE TABLE IF NOT EXISTS ek_samples").unwrap()].into()).await.unwrap();
    assert_eq!(store.db.migrate().await.unwrap(), 0);
    assert_eq!((store.count("ek_samples").await, store.count("ek_audit_head").await), (0, 1));
    store.finish().await;
}
