//! What must hold for every stored payment.

use evenkeel_core::verify::Rule;

pub const RULES: &[Rule] = &[
    Rule {
        name: "payment-recorded",
        breach: "the checkout has booked a payment that has no record",
        select: "SELECT e.id FROM ek_entries e JOIN ek_sagas s ON s.id = e.saga_id
                 WHERE s.name = 'checkout' AND e.money = 1 AND e.original_id IS NULL
                    AND NOT EXISTS (SELECT 1 FROM ek_payments p WHERE p.case_key = e.subject AND p.account = e.account)",
    },
    Rule {
        name: "refund-reserved",
        breach: "what is reserved of the payment is not the sum of the refunds in flight",
        select: "SELECT p.id FROM ek_payments p JOIN ek_entries e ON e.account = p.account AND e.original_id IS NULL
                 JOIN ek_entry_returns r ON r.entry_id = e.id
                 WHERE r.reserved <> COALESCE((SELECT SUM(f.amount) FROM ek_refunds f JOIN ek_sagas s ON s.id = f.saga_id
                    WHERE f.payment = p.id AND s.finished_at IS NULL AND (f.requester <> 'checkout' OR f.state = 'sent')), 0)",
    },
    Rule {
        name: "refund-booked",
        breach: "the payment's refunds that have succeeded are not those that the ledger has",
        select: "SELECT p.id FROM ek_payments p WHERE p.account IS NOT NULL
                 AND COALESCE((SELECT SUM(f.amount) FROM ek_refunds f WHERE f.payment = p.id AND f.state = 'succeeded'), 0)
                    <> COALESCE((SELECT SUM(-e.amount) FROM ek_entries e
                                 WHERE e.account = p.account AND e.kind IN ('refund', 'refund_failed')), 0)",
    },
];
