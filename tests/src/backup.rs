//! Backing up and restoring, with the commands that `docs/backups.md` gives.

use std::fs::File;
use std::path::Path;

use evenkeel_core::Engine;
use tokio::process::Command;
use url::Url;

use crate::{Store, output};

fn client(program: &str, options: &str, url: &str) -> Command {
    let mut command = Command::new(program);
    command.args(options.split_whitespace());
    match Engine::of_url(url).unwrap() {
        Engine::Sqlite => command.arg(url.trim_start_matches("sqlite:")),
        Engine::Postgres => command.arg(url),
        Engine::MySql => {
            let url = Url::parse(url).unwrap();
            command.args(["-h", url.host_str().unwrap(), "-P", &url.port().unwrap().to_string(), "-u", url.username()]);
            command.arg(&url.path()[1..]).env("MYSQL_PWD", url.password().unwrap())
        }
    };
    command
}

/// The whole database, as SQL.
pub async fn dump(url: &str) -> String {
    match Engine::of_url(url).unwrap() {
        Engine::Sqlite => output(client("sqlite3", "", url).arg(".dump")).await,
        Engine::Postgres => output(&mut client("pg_dump", "--no-owner --no-privileges", url)).await,
        Engine::MySql => {
            output(&mut client("mariadb-dump", "--single-transaction --hex-blob --no-tablespaces", url)).await
        }
    }
}

impl Store {
    /// A new database with what a [`dump`] holds, migrated.
    pub async fn restored(engine: Engine, file: &Path) -> Self {
        let store = Self::loaded(engine, file).await;
        store.db.migrate().await.unwrap();
        store
    }

    /// As the fixture's version left it.
    pub async fn of_old_fixture(name: &str, version: i64, engine: Engine) -> Self {
        Self::loaded(engine, &fixture(name, version, engine)).await
    }

    /// Adds shipped orders to version 1's fixture of orders, as far as an upgrade reads them: a checkout and three
    /// entries for each. Their number is of whole thousands.
    pub async fn add_old_orders(&self, orders: i64) {
        self.excuse();
        let copied =
            |column| format!("(SELECT {column} FROM (SELECT * FROM ek_sagas WHERE saga_key = '订单-1') first)");
        let [definition, input, progress, lane] = ["definition_id", "input", "progress", "lane"].map(copied);
        let sagas = "ek_sagas (id, name, saga_key, subject, definition_id, input, correlation_id, created_at, progress,
                               step, direction, state, cause, version, since, stuck_at, lane, finished_at)";
        let values = format!(
            "k, 'checkout', k, k, {definition}, {input}, k, n, {progress}, 'fulfil', 'forward', 'done', 'queued', 8, n, n, {lane}, n"
        );
        let numbers = 10_000_000..10_000_000 + orders;
        self.make_up(sagas, &values, numbers.clone()).await;
        let paid = if self.engine == Engine::MySql { "CONCAT('paid:', k)" } else { "'paid:' || k" };
        for (place, entry) in [
            "'stock:TEA', -2, 'item', 'reserve_stock', 0",
            "'stock:POT', -1, 'item', 'reserve_stock', 0",
            &format!("{paid}, 16800, 'CNY', 'payment', 1"),
        ]
        .into_iter()
        .enumerate()
        {
            let entries =
                "ek_entries (id, account, amount, unit, kind, money, request_key, subject, saga_id, created_at)";
            self.make_up(entries, &format!("3 * n + {place}, {entry}, k, k, k, n"), numbers.clone()).await;
        }
    }

    async fn loaded(engine: Engine, file: &Path) -> Self {
        let store = Self::empty(engine).await;
        let (program, options) = match engine {
            Engine::Sqlite => ("sqlite3", "-bail"),
            Engine::Postgres => ("psql", "--single-transaction -v ON_ERROR_STOP=1"),
            Engine::MySql => ("mariadb", ""),
        };
        output(client(program, options, &store.url).stdin(File::open(file).unwrap())).await;
        store
    }

    /// Its clock is where it was when the fixture was saved.
    pub async fn of_fixture(name: &str, version: i64, engine: Engine) -> Self {
        let store = Self::restored(engine, &fixture(name, version, engine)).await;
        store.set_clock(store.db.last_written_at().await.unwrap().unwrap()).await;
        store
    }

    pub async fn save_as_fixture(&self, name: &str) {
        // Comments, and commands that only the newest clients know.
        let left_out = ["--", "\\restrict", "\\unrestrict", "/*M!"];
        let is_kept = |line: &&str| !line.is_empty() && !left_out.iter().any(|start| line.starts_with(start));
        let (text, path) = (dump(&self.url).await, fixture(name, evenkeel_core::db::SCHEMA_VERSION, self.engine));
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, Vec::from_iter(text.lines().filter(is_kept)).join("\n") + "\n").unwrap();
    }
}

fn fixture(name: &str, version: i64, engine: Engine) -> std::path::PathBuf {
    crate::repository(&format!("tests/formats/{version}/{name}.{engine:?}.sql").to_lowercase())
}
