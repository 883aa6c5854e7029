//! Records the statements that a submit really sends, and has pgbench send them to the same tables.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use evenkeel_bench::Database;
use evenkeel_core::Engine;
use evenkeel_core::db::{Sql, Value};
use evenkeel_orders::stock_account;
use tokio::process::Command;

use crate::submit::{self, CLIENTS, Stock};

/// pgbench can only work out numbers. Like our ids, its keys are random within a second or so.
const KEY: &str = "\\set n :n + 1\n\\set key (1000 + :n / 200) * 10000000000000 + random(0, 9999999999999)";
/// A longer text that differs from order to order is JSON or a hash. It is in no index, and is sent as it was.
const LONGEST_KEY: usize = 32;

pub async fn run(database: &Database, stock: Stock, balance_first: bool, length: Duration) -> Result<f64> {
    database.db.migrate().await?;
    submit::fill(&database.db, (0..stock.skus()).map(|sku| sku.to_string())).await?;
    let (mut statements, constants) = statements(database).await?;
    let balance = statements.iter().position(|it| it.starts_with("UPDATE ek_accounts")).context("no stock is taken")?;
    if balance_first {
        statements[..=balance].rotate_right(1);
    }
    let (script, last_sku) = (database.folder().join("submit.sql"), stock.skus() - 1);
    std::fs::write(&script, format!("{KEY}\n\\set sku random(0, {last_sku})\nBEGIN;\n{};", statements.join(";\n")))?;

    let options = format!("-n -M prepared -c {CLIENTS} -j 2 -T {} -D n=0", length.as_secs());
    let mut pgbench = Command::new("pgbench");
    pgbench.args(options.split(' ')).args(constants).arg("-f").arg(script).arg(&database.url);
    let output = pgbench.output().await.context("pgbench cannot be run")?;
    ensure!(output.status.success(), "pgbench failed: {}", String::from_utf8_lossy(&output.stderr));
    let report = String::from_utf8(output.stdout)?;
    Ok(report
        .split("tps = ")
        .nth(1)
        .and_then(|rest| rest.split(' ').next())
        .context("pgbench gave no rate")?
        .parse()?)
}

/// The statements with a variable for each argument, and the options that define the constant ones.
async fn statements(database: &Database) -> Result<(Vec<String>, Vec<String>)> {
    let sent = Arc::new(Mutex::new(Vec::<Sql>::new()));
    let (log, take) = (sent.clone(), || std::mem::take(&mut *sent.lock().unwrap()));
    let db = database.db.observed(move |sql| log.lock().unwrap().push(sql.clone()));
    let orders = submit::open_shop(&db, Stock::Hot).await?;
    take();
    let first = submit::submit(&orders, 0, None).await.map(|()| take())?;
    let second = submit::submit(&orders, 0, None).await.map(|()| take())?;

    let (mut statements, mut constants) = (Vec::new(), Vec::new());
    for (one, other) in first.iter().zip(&second) {
        let mut text = one.render(Engine::Postgres);
        for (index, (arg, other)) in one.args.iter().zip(&other.args).enumerate().rev() {
            let mut constant = |value: String| {
                constants.push(format!("-Dc{}={value}", constants.len()));
                format!(":c{}", constants.len() - 1)
            };
            let variable = match arg {
                Value::Text(Some(name)) if *name == stock_account("0") => ":sku".into(),
                Value::Text(Some(key)) if arg != other && key.len() <= LONGEST_KEY => ":key".into(),
                Value::Text(Some(text)) => constant(text.clone()),
                Value::Int(Some(number)) => constant(number.to_string()),
                _ => "NULL".into(),
            };
            text = text.replace(&format!("${}", index + 1), &variable);
        }
        statements.push(text);
    }
    Ok((statements, constants))
}
