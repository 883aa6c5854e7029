//! The provider, as its clients see it over loopback.

mod dialects;
mod history;
mod stripe;

use std::path::PathBuf;

use evenkeel_sandbox::{NewPayment, Operation, PaymentStatus, STRIPE_KEY, Sandbox, Service};
use serde_json::Value;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

/// 2026-12-30 00:00:00 UTC.
const START_S: i64 = 1_798_588_800;

struct Folder(PathBuf);

impl Folder {
    fn new() -> Self {
        let path = std::env::temp_dir().join(format!("evenkeel-sandbox-{:x}", rand::random::<u64>()));
        std::fs::create_dir(&path).unwrap();
        Self(path)
    }

    fn books(&self) -> PathBuf {
        self.0.join("books.db")
    }

    async fn start(&self) -> Sandbox {
        let sandbox = Sandbox::start(&self.books()).await.unwrap();
        sandbox.set_clock(START_S * 1000);
        sandbox
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        std::fs::remove_dir_all(&self.0).ok();
    }
}

/// Ten dollars for order A.
fn payment(reference: &str) -> NewPayment {
    NewPayment {
        reference: reference.into(),
        order_no: "A".into(),
        amount: 1000,
        currency: "USD".into(),
        metadata: vec![("cart".into(), "it's 7".into())],
        created: Some(START_S),
        ..NewPayment::default()
    }
}

async fn pay(sandbox: &Sandbox, reference: &str, status: PaymentStatus) -> Operation {
    sandbox.pay(NewPayment { status, ..payment(reference) }).await.unwrap()
}

/// `request` is a method and a path, and each of `headers` ends in CRLF.
async fn send(sandbox: &Sandbox, request: &str, headers: &str, body: &str) -> (u16, Value) {
    let url = url::Url::parse(&sandbox.url(Service::Payments)).unwrap();
    let mut stream = TcpStream::connect(url.authority()).await.unwrap();
    let message = format!("{request} HTTP/1.0\r\n{headers}content-length: {}\r\n\r\n{body}", body.len());
    stream.write_all(message.as_bytes()).await.unwrap();
    let mut reply = String::new();
    stream.read_to_string(&mut reply).await.unwrap();
    let (head, body) = reply.split_once("\r\n\r\n").unwrap();
    (head.split(' ').nth(1).unwrap().parse().unwrap(), serde_json::from_str(body).unwrap_or_default())
}

async fn stripe(sandbox: &Sandbox, request: &str, body: &str) -> (u16, Value) {
    send(sandbox, request, &format!("authorization: Bearer {STRIPE_KEY}\r\n"), body).await
}

async fn get(sandbox: &Sandbox, path: &str) -> Value {
    let (status, body) = stripe(sandbox, &format!("GET /v1/{path}"), "").await;
    assert_eq!(status, 200, "{path}: {body}");
    body
}

/// The values at some paths, such as `status latest_charge/paid`.
fn pick(object: &Value, paths: &str) -> Value {
    paths.split(' ').map(|path| object.pointer(&format!("/{path}")).cloned().unwrap_or_default()).collect()
}
