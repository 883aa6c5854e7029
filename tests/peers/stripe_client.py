"""Stripe's own package as a client of the sandbox. Usage: stripe_client.py URL KEY SECRET REFERENCE HEADER EVENT.

It finds the intent that Evenkeel made, verifies the sandbox's event, and prints an event that it has signed itself.
"""

import json
import sys
import time

import stripe

url, key, secret, reference, header, event = sys.argv[1:]
api = stripe.StripeClient(key, base_addresses={"api": url}, max_network_retries=0).v1

[intent] = api.payment_intents.search({"query": f"metadata['evenkeel_reference']:'{reference}'"}).data
assert (intent.amount_received, intent.metadata["order_no"]) == (16800, "A")
assert stripe.Webhook.construct_event(event, header, secret).data.object.id == intent.id

new = {"amount": 500, "currency": "eur", "metadata": {"order_no": "B"}}
first, again = (api.payment_intents.create(new, {"idempotency_key": "k"}) for _ in range(2))
assert first.id == again.id and api.payment_intents.cancel(first.id).status == "canceled"
try:
    api.payment_intents.create(new | {"amount": 501}, {"idempotency_key": "k"})
    sys.exit("a key was taken with other parameters")
except stripe.IdempotencyError:
    pass
refunds = [api.refunds.create({"payment_intent": intent.id, "amount": amount}).id for amount in (1, 2)]
assert [refund.id for refund in api.refunds.list({"payment_intent": intent.id}).auto_paging_iter()] == refunds[::-1]

body, now = json.dumps(json.loads(event) | {"description": "茶"}, ensure_ascii=False, indent=2), int(time.time())
signature = stripe.WebhookSignature._compute_signature(f"{now}.{body}", secret)
print(json.dumps({"header": f"t={now},v1={'0' * 64},v1={signature},v0=old", "body": body}))
