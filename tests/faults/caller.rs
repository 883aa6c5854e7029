//! Calls either server, as a careful client would: again and again under the same key, until there is an answer.

use std::time::{Duration, Instant};

use evenkeel_checker::Answer;
use evenkeel_tests::Api;
use reqwest::{Method, RequestBuilder};
use serde_json::Value;

use crate::world::World;

const PATIENCE: Duration = Duration::from_secs(3);
/// Far longer than any run of faults, so it fails the round.
const GIVE_UP_AFTER: Duration = Duration::from_mins(3);

pub struct Reply {
    pub status: u16,
    pub body: Value,
    /// An earlier attempt had no answer.
    pub after_doubt: bool,
}

impl World {
    /// `settles` says whether a reply is an answer.
    pub async fn insist(&self, request: impl Fn(&Api) -> RequestBuilder, settles: fn(&Reply) -> bool) -> Reply {
        let (mut after_doubt, began) = (false, Instant::now());
        loop {
            assert!(began.elapsed() < GIVE_UP_AFTER, "there is no answer to {:?}", request(&self.apis[0]));
            let attempt = async {
                let response = request(&self.apis[rand::random_range(0..2)]).timeout(PATIENCE).send().await?;
                let (status, bytes) = (response.status().as_u16(), response.bytes().await?);
                reqwest::Result::Ok(Reply {
                    status,
                    body: serde_json::from_slice(&bytes).unwrap_or_default(),
                    after_doubt,
                })
            };
            match attempt.await {
                Ok(reply) if settles(&reply) => return reply,
                Err(error) if error.is_connect() => {}
                _ => after_doubt = true,
            }
            self.count("requests sent again");
            tokio::time::sleep(Duration::from_millis(rand::random_range(50..500))).await;
        }
    }

    pub async fn post(&self, path: &str, key: &str, body: &Value) -> Answer {
        let request = |api: &Api| api.request(Method::POST, path).header("idempotency-key", key).body(body.to_string());
        let Reply { status, body, after_doubt } = self.insist(request, is_final).await;
        let text = |field: &str| body[field].as_str().unwrap_or_default().into();
        if status < 300 {
            Answer::Accepted(text("order_no"))
        } else {
            Answer::Refused { code: text("code"), after_doubt }
        }
    }

    /// Waits until the order has come as far as `until` says, or has ended.
    pub async fn follow(&self, order_no: &str, until: impl Fn(&Value) -> bool) -> Value {
        for pause in (1..).map(|round| Duration::from_millis(200 * round.min(10))) {
            let order = self.insist(|api| api.request(Method::GET, &format!("/v1/orders/{order_no}")), is_final).await;
            if until(&order.body)
                || order.status != 200
                || ["done", "undone"].iter().any(|it| order.body["state"] == *it)
            {
                return order.body;
            }
            tokio::time::sleep(pause).await;
        }
        unreachable!()
    }
}

/// The API's own rule. So a 500 is an answer, and a wrong one.
pub fn is_final(reply: &Reply) -> bool {
    reply.status != 503 && reply.body["code"] != "processing"
}
