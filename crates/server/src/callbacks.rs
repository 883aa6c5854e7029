//! What remotes report by themselves.

use axum::Json;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode};
use evenkeel_domain::CallbackError;
use serde_json::{Value, json};

use crate::extract::{At, Raw};
use crate::problem::Problems;
use crate::{Api, Problem};

/// A remote's news of a step or a refund, signed as a Standard Webhook, or in WeChat Pay's or Stripe's own way. It is acknowledged only after its commit.
#[utoipa::path(
    post, path = "/v1/callbacks/{remote}", params(("remote" = String, Path)), security(()),
    request_body(content = Value, description = "A step's reply, with its `reference` and for a refund its `refund_reference`"),
    responses((status = 200, description = "It is committed", body = Value), Problems)
)]
pub(crate) async fn callback(
    State(api): State<Api>,
    At(name): At<String>,
    headers: HeaderMap,
    Raw(body): Raw,
) -> Result<Json<Value>, Problem> {
    let header = |name: &str| Some(headers.get(name)?.to_str().ok()?.to_owned());
    // Without its secret, nobody learns which remotes there are.
    let notice =
        &match api.flows.remote(&name).map_or(Err(CallbackError::Unsigned), |remote| remote.notice(&header, &body)) {
            Ok(notice) => notice,
            Err(error @ CallbackError::Unsigned) => {
                return Err(Problem::new(StatusCode::UNAUTHORIZED, "bad_signature", error));
            }
            Err(error @ CallbackError::Malformed(_)) => return Err(Problem::invalid("body", error)),
        };
    if notice.callback.is_some() || notice.report.is_some() {
        api.flows.db().transact(|tx| Box::pin(api.flows.take_callback(tx, &name, notice))).await?;
    }
    Ok(Json(json!({"received": true})))
}
