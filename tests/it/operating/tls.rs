//! Databases and remotes behind a private certificate authority. `peers` has gRPC and RabbitMQ.

use std::time::Duration;

use evenkeel_app::config::Config;
use evenkeel_core::db::Access;
use evenkeel_core::{Db, Engine};
use evenkeel_sandbox::{Sandbox, Service};
use evenkeel_tests::{Authority, OwnServer, Store, on_servers};
use url::Url;

on_servers!(a_database_is_trusted_only_with_its_authority_and_under_its_name);

async fn a_database_is_trusted_only_with_its_authority_and_under_its_name(without_tls: &Store) {
    let authority = Authority::new().await;
    let (folder, at) = (authority.folder(), authority.folder().display());
    let server = if without_tls.engine == Engine::Postgres {
        OwnServer::postgres(folder, &format!("--ssl=on --ssl_cert_file={at}/server.pem --ssl_key_file={at}/server.key"))
            .await
    } else {
        OwnServer::mariadb(folder, "data", &format!("--ssl-cert={at}/server.pem --ssl-key={at}/server.key")).await
    };
    let as_own = async |url: &str| Db::connect(url, Access::Existing).await?.migrate().await;
    let as_source = async |url: &str| {
        let config =
            Config::parse(&format!("sources.it = {{ preset = 'dtm', timezone = 'UTC', url = '{url}' }}")).unwrap();
        config.sources()[0].lag().await
    };
    let named = server.url.replace("127.0.0.1", "localhost");
    as_own(&format!("{named}?ssl-ca={at}/ca.pem")).await.unwrap();
    as_source(&format!("{named}?ssl-ca={at}/ca.pem")).await.unwrap();
    for (url, file) in [(&named, "other.pem"), (&server.url, "ca.pem"), (&without_tls.url, "ca.pem")] {
        let url = &format!("{url}?ssl-ca={at}/{file}");
        for error in [as_own(url).await.unwrap_err().to_string(), as_source(url).await.unwrap_err().to_string()] {
            assert!(error.contains("for a private certificate authority"), "{url}: {error}");
        }
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn an_http_remote_is_trusted_only_with_its_authority_and_under_its_name() {
    let folder = tempfile::TempDir::new().unwrap();
    let sandbox = Sandbox::start(&folder.path().join("sandbox.db")).await.unwrap();
    let port = Url::parse(&sandbox.url(Service::Payments)).unwrap().port().unwrap();
    let table = format!("kind = 'http'\nurl = 'https://HOST/payments'\nsecret = '{}'", sandbox.secret());
    Authority::assert_verified(&table, port, &[]).await;
}

#[test]
fn an_authority_that_cannot_be_used_is_refused_at_once() {
    let error = |url, authorities| {
        let line = evenkeel_remotes::Line {
            authorities: Some(authorities),
            ..evenkeel_remotes::Line::new(url, Duration::MAX / 4)
        };
        evenkeel_remotes::Chat::new(evenkeel_remotes::ChatFormat::Slack, line).err().unwrap().to_string()
    };
    assert_eq!(error("https://localhost", "not a certificate"), "its ca_file must be one or more certificates in PEM");
    assert_eq!(error("http://localhost", ""), "its URL must be https:// or amqps://, since it has a ca_file");
}
