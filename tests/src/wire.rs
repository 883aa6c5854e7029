//! A TCP relay to the test's database server, which cuts the connection when told to.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;
use url::Url;

use crate::Store;

/// What happens to the next `COMMIT`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Cut {
    /// It never reaches the server.
    Request,
    /// The server carries it out, and its reply is lost.
    Reply,
    /// The client is cut off, and the `COMMIT` reaches the server only at the next [`Wire::set_up`].
    Delayed,
}

pub struct Wire {
    pub url: String,
    cut: Arc<Mutex<Option<Cut>>>,
    up: watch::Sender<bool>,
    requests: Arc<AtomicUsize>,
}

impl Wire {
    pub async fn to(store: &Store) -> Self {
        Self::to_url(&store.url).await
    }

    pub async fn to_url(url: &str) -> Self {
        let mut url = Url::parse(url).unwrap();
        let server = format!("{}:{}", url.host_str().unwrap(), url.port().unwrap());
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        url.set_host(Some("127.0.0.1")).unwrap();
        url.set_port(Some(listener.local_addr().unwrap().port())).unwrap();
        url.set_query(Some(if url.scheme() == "mysql" { "ssl-mode=disabled" } else { "sslmode=disable" }));
        let wire =
            Self { url: url.into(), cut: Arc::default(), up: watch::Sender::new(true), requests: Arc::default() };
        let (cut, up, requests) = (wire.cut.clone(), wire.up.clone(), wire.requests.clone());
        tokio::spawn(async move {
            while let Ok((client, _)) = listener.accept().await {
                let is_up = *up.borrow();
                if is_up && let Ok(server) = TcpStream::connect(&server).await {
                    tokio::spawn(relay(client, server, cut.clone(), up.subscribe(), requests.clone()));
                }
            }
        });
        wire
    }

    pub fn cut_next_commit(&self, cut: Cut) {
        *self.cut.lock().unwrap() = Some(cut);
    }

    /// How many round trips clients have begun.
    pub fn requests(&self) -> usize {
        self.requests.load(Ordering::Relaxed)
    }

    pub fn is_yet_to_cut(&self) -> bool {
        self.cut.lock().unwrap().is_some()
    }

    /// While it is down, every connection is dropped.
    pub fn set_up(&self, up: bool) {
        self.up.send_replace(up);
    }
}

async fn relay(
    mut client: TcpStream,
    mut server: TcpStream,
    cut: Arc<Mutex<Option<Cut>>>,
    mut up: watch::Receiver<bool>,
    requests: Arc<AtomicUsize>,
) -> std::io::Result<()> {
    let (mut request, mut reply) = (vec![0; 1 << 16], vec![0; 1 << 16]);
    client.set_nodelay(true).and(server.set_nodelay(true))?;
    loop {
        tokio::select! {
            _ = up.changed() => if !*up.borrow() { return Ok(()) },
            read = server.read(&mut reply) => match read? {
                0 => return Ok(()),
                length => client.write_all(&reply[..length]).await?,
            },
            read = client.read(&mut request) => {
                let sent = &request[..read?];
                requests.fetch_add(1, Ordering::Relaxed);
                let is_commit = sent.strip_suffix(b"\0").unwrap_or(sent).ends_with(b"COMMIT");
                let cut = cut.lock().unwrap().take_if(|_| is_commit);
                if sent.is_empty() || cut == Some(Cut::Request) {
                    return Ok(());
                }
                if cut == Some(Cut::Delayed) {
                    client.shutdown().await?;
                    let _ = up.changed().await;
                }
                server.write_all(sent).await?;
                if cut.is_some() {
                    return server.read(&mut reply).await.map(drop);
                }
            }
        }
    }
}
