//! Creates intents and refunds, once for each idempotency key.

use std::sync::Arc;

use axum::response::{IntoResponse, Response};
use sqlx::Result;

use super::answer::{Answer, error, invalid, missing, respond};
use super::{Form, objects, refusal};
use crate::books::{Details, Extras, Metadata};
use crate::mischief::{Reply, broken, misbehave};
use crate::{Books, Operation, Quirk, Service, Shared};

/// An intent, or with a `payment` a refund of it.
pub(super) async fn create(shared: Arc<Shared>, key: Option<String>, form: Form, payment: Option<Operation>) -> Reply {
    if form.get("amount").is_some_and(|amount| !amount.parse::<i64>().is_ok_and(|amount| amount > 0)) {
        return Ok(respond(invalid(400, "parameter_invalid_integer", "Invalid positive integer")));
    }
    let key = key.unwrap_or_else(|| rand::random::<u64>().to_string());
    let quirk = match &payment {
        Some(payment) => shared.take_quirk(Service::Refunds, &payment.order_no),
        None => shared.take_quirk(Service::Payments, field(&form, "metadata[order_no]")),
    };
    misbehave(quirk, async move {
        if let Some(reply) = claim(&shared, &key, &form) {
            return Ok(reply);
        }
        let answer = match payment {
            _ if quirk == Some(Quirk::FailBefore) => crash(),
            Some(payment) => refund(&shared, &key, &form, payment, quirk).await.map_err(broken)?,
            None => intent(&shared, &key, &form, quirk).await.map_err(broken)?,
        };
        let answer = if quirk == Some(Quirk::FailAfter) { crash() } else { answer };
        shared.script().stripe.replies.insert(key, (form, Some(answer.clone())));
        Ok(respond(answer))
    })
    .await
}

/// Takes a key for this request, or returns the reply if the key is taken.
fn claim(shared: &Shared, key: &str, form: &Form) -> Option<Response> {
    let replies = &mut shared.script().stripe.replies;
    Some(match replies.get(key) {
        Some((first, _)) if first != form => respond(error(400, "idempotency_error", "", "Other parameters")),
        Some((_, None)) => respond(invalid(409, "idempotency_key_in_use", "It is in progress")),
        Some((_, Some(answer))) => ([("idempotent-replayed", "true")], respond(answer.clone())).into_response(),
        None => {
            replies.insert(key.into(), (form.clone(), None));
            return None;
        }
    })
}

async fn intent(shared: &Shared, key: &str, form: &Form, quirk: Option<Quirk>) -> Result<Answer> {
    let asked = Operation {
        reference: unused_reference(&shared.books, Service::Payments, key).await?,
        order_no: field(form, "metadata[order_no]").into(),
        amount: field(form, "amount").parse().unwrap_or_default(),
        currency: field(form, "currency").to_ascii_uppercase(),
        ..Operation::default()
    };
    let details = Details { description: form.get("description").cloned(), ..Details::default() };
    let extras = Extras { details, metadata: Some(metadata(form)), created_s: None };
    let made = shared.prepare(asked, &extras, quirk).await?;
    if made.status == "failed" {
        return Ok(invalid(400, "amount_too_large", "card declined"));
    }
    // Nobody can have paid before this reply.
    let unpaid = shared.books.story(made.id).await?.and_then(|story| Some(story.as_of(story.changes.first()?)));
    Ok(unpaid.map_or_else(missing, |story| (200, objects::intent(&story))))
}

async fn refund(shared: &Shared, key: &str, form: &Form, payment: Operation, quirk: Option<Quirk>) -> Result<Answer> {
    let _guard = shared.refund_lock.lock().await;
    let Some(story) = shared.books.story(payment.id).await? else { return Ok(missing()) };
    let amount = field(form, "amount").parse().unwrap_or(story.captured() - story.refunded());
    if let Some(refusal) = refusal(&story, amount) {
        shared.script().stripe.refused_refunds += 1;
        return Ok(refusal.answer());
    }
    let extras = Extras { metadata: Some(metadata(form)), ..Extras::refund_of(&payment) };
    let reference = unused_reference(&shared.books, Service::Refunds, key).await?;
    let made = shared.carry_out(Service::Refunds, Operation { reference, amount, ..payment }, &extras, quirk).await?;
    if made.status == "failed" {
        return Ok(invalid(400, "balance_insufficient", "merchant balance too low"));
    }
    let story = shared.books.story_with(&made).await?;
    let object = story.and_then(|story| Some(objects::refund(&story, story.refund(made.id)?)));
    Ok(object.map_or_else(missing, |object| (200, object)))
}

/// A key that has been forgotten makes another operation, which needs a reference of its own.
async fn unused_reference(books: &Books, service: Service, key: &str) -> Result<String> {
    let mut reference = key.to_owned();
    while books.find(service, &reference).await?.is_some() {
        reference += " again";
    }
    Ok(reference)
}

fn crash() -> Answer {
    error(500, "api_error", "", "An unknown error occurred")
}

fn field<'a>(form: &'a Form, name: &str) -> &'a str {
    form.get(name).map_or("", String::as_str)
}

fn metadata(form: &Form) -> Metadata {
    form.iter()
        .filter_map(|(name, value)| Some((name.strip_prefix("metadata[")?.strip_suffix(']')?.into(), value.clone())))
        .collect()
}
