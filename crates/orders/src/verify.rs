//! What must hold for every stored order.

use evenkeel_core::verify::Rule;

pub const RULES: &[Rule] = &[
    Rule {
        name: "order-whole",
        breach: "the order lacks its lines, its checkout or its request",
        select: "SELECT o.order_no FROM ek_orders o
                 WHERE NOT EXISTS (SELECT 1 FROM ek_order_lines l WHERE l.order_no = o.order_no)
                    OR NOT EXISTS (SELECT 1 FROM ek_sagas s WHERE s.saga_key = o.order_no AND s.name = 'checkout')
                    OR NOT EXISTS (SELECT 1 FROM ek_requests r WHERE r.request_key = o.request_key AND r.subject = o.order_no)",
    },
    Rule {
        name: "order-paid",
        breach: "the order is done, and what was paid is not its total",
        select: "SELECT o.order_no FROM ek_orders o JOIN ek_sagas s ON s.saga_key = o.order_no AND s.name = 'checkout'
                 WHERE s.state = 'done' AND o.amount <> COALESCE((SELECT SUM(e.amount) FROM ek_entries e
                    WHERE e.subject = o.order_no AND e.saga_id = s.id AND e.money = 1 AND e.unit = o.currency), 0)",
    },
];
