//! A database that the round may crash. Its commits are durable.

use std::path::Path;

use evenkeel_tests::{OwnServer, script};

const MEMORY: &str = "--innodb-buffer-pool-size=1G";

#[derive(Debug, Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Kind {
    Sqlite,
    Postgres,
    Mariadb,
    Mysql,
}

/// Its URL, and its server if it has one.
pub async fn start(kind: Kind, folder: &Path) -> (String, Option<OwnServer>) {
    let server = match kind {
        Kind::Sqlite => return (format!("sqlite:{}/shop.db", folder.display()), None),
        Kind::Postgres => OwnServer::postgres(folder, "").await,
        Kind::Mariadb => OwnServer::mariadb(folder, "data", MEMORY).await,
        Kind::Mysql => {
            let bin = std::env::var("EVENKEEL_TEST_MYSQL_BIN").expect("EVENKEEL_TEST_MYSQL_BIN names MySQL's folder");
            let run = format!("{bin}/mysqld --no-defaults --datadir={}/data --mysqlx=off", folder.display());
            OwnServer::prepare(folder, &format!("{run} --initialize-insecure")).await;
            let run = format!("{run} --socket=s --bind-address=127.0.0.1 {MEMORY}");
            OwnServer::start(folder, &run, "mysql://root@127.0.0.1:PORT/mysql").await
        }
    };
    script(&server.url, "CREATE DATABASE shop".into()).await.unwrap();
    (format!("{}/shop", server.url.rsplit_once('/').unwrap().0), Some(server))
}
