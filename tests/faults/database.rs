//! A database that the round may crash. Its commits are durable.

use std::path::Path;

use evenkeel_tests::{OwnServer, script};

#[derive(Debug, Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Kind {
    Sqlite,
    Postgres,
    Mariadb,
    Mysql,
}

/// Its URL, and its server if it has one.
pub async fn start(kind: Kind, folder: &Path) -> (String, Option<OwnServer>) {
    let data = format!("--datadir={}/data", folder.display());
    let (prepare, run, url) = match kind {
        Kind::Sqlite => return (format!("sqlite:{}/shop.db", folder.display()), None),
        Kind::Postgres => (
            "initdb -D data -U shop --auth=trust --no-sync --locale=C -E UTF8".into(),
            "postgres -D data --unix_socket_directories= -h 127.0.0.1".into(),
            "postgres://shop@127.0.0.1:PORT/postgres",
        ),
        Kind::Mariadb => (
            format!("mariadb-install-db --no-defaults {data} --auth-root-authentication-method=normal"),
            format!("mariadbd --no-defaults {data}"),
            "mysql://root@127.0.0.1:PORT/mysql",
        ),
        Kind::Mysql => {
            let bin = std::env::var("EVENKEEL_TEST_MYSQL_BIN").expect("EVENKEEL_TEST_MYSQL_BIN names MySQL's folder");
            let run = format!("{bin}/mysqld --no-defaults {data} --mysqlx=off");
            (format!("{run} --initialize-insecure"), run, "mysql://root@127.0.0.1:PORT/mysql")
        }
    };
    let more =
        if kind == Kind::Postgres { "" } else { "--socket=s --bind-address=127.0.0.1 --innodb-buffer-pool-size=1G" };
    OwnServer::prepare(folder, &prepare).await;
    let server = OwnServer::start(folder, &format!("{run} {more}"), url).await;
    script(&server.url, "CREATE DATABASE shop".into()).await.unwrap();
    (format!("{}/shop", server.url.rsplit_once('/').unwrap().0), Some(server))
}
