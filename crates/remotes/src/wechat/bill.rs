//! Downloads a day's trade bill.

use std::io::{self, Write};
use std::time::Duration;

use async_trait::async_trait;
use aws_lc_rs::digest::{Context, SHA1_FOR_LEGACY_USE_ONLY};
use chrono::DateTime;
use evenkeel_domain::{Bill, Bills, Fault, Timestamp};
use flate2::write::GzDecoder;
use serde::Deserialize;
use url::Url;

use super::{Operation, WeChatPay};
use crate::provider::parse;
use crate::response;

const DOWNLOAD_WITHIN: Duration = Duration::from_mins(10);
const MOST_BYTES: usize = 1 << 31;
/// China's offset from UTC.
const ZONE_S: i64 = 8 * 3600;
const DAY_S: i64 = 86_400;
/// A day's bill is ready at 10:00 of the next, in UTC+8.
const READY_AFTER_S: i64 = DAY_S + (10 - 8) * 3600;

#[derive(Deserialize)]
struct Ticket {
    hash_value: String,
    download_url: Url,
}

/// The file itself is not signed. The signed ticket has the hash of its unpacked bytes.
struct Hashed<'w> {
    into: &'w mut (dyn Write + Send),
    hash: Context,
    bytes: usize,
}

impl Write for Hashed<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.bytes += bytes.len();
        if self.bytes > MOST_BYTES {
            return Err(io::Error::other("it is larger than 2 GiB"));
        }
        self.hash.update(bytes);
        self.into.write_all(bytes).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.into.flush()
    }
}

#[async_trait]
impl Bills for WeChatPay {
    fn last_day(&self, now: Timestamp) -> i64 {
        (now.0 / 1000 - READY_AFTER_S).div_euclid(DAY_S)
    }

    async fn download(&self, day: i64, into: &mut (dyn Write + Send)) -> Result<Bill, Fault> {
        let date = DateTime::from_timestamp(day * DAY_S, 0).unwrap_or_default().date_naive().to_string();
        let url =
            self.address(&["bill", "tradebill"], &[("bill_date", &date), ("bill_type", "ALL"), ("tar_type", "GZIP")]);
        let (name, start) = (format!("tradebill-{date}.csv"), |day| Timestamp((day * DAY_S - ZONE_S) * 1000));
        let Ok(ticket) = self.call(Operation::Bill, url, None).await? else {
            return Ok(Bill { name, quiet: Some(start(day)..start(day + 1)) });
        };
        let Ticket { hash_value, download_url } = parse(&ticket)?;
        // Our signature goes to the configured host, and to no other that a reply may name.
        let mut url = self.url.clone();
        url.set_path(download_url.path());
        url.set_query(download_url.query());
        let mut response =
            self.signed(url, None).await?.timeout(DOWNLOAD_WITHIN).send().await.map_err(response::fault)?;
        if !response.status().is_success() {
            return Err(Fault::BadReply(format!("HTTP {}", response.status())));
        }
        let spoiled = |error: io::Error| Fault::BadReply(format!("the bill could not be unpacked: {error}"));
        let mut file = GzDecoder::new(Hashed { into, hash: Context::new(&SHA1_FOR_LEGACY_USE_ONLY), bytes: 0 });
        while let Some(chunk) = response.chunk().await.map_err(response::fault)? {
            file.write_all(&chunk).map_err(spoiled)?;
        }
        if !hex::encode(file.finish().map_err(spoiled)?.hash.finish()).eq_ignore_ascii_case(&hash_value) {
            return Err(Fault::BadReply("the bill does not have the hash that was announced".into()));
        }
        Ok(Bill { name, quiet: None })
    }
}
