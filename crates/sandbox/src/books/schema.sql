-- Files from earlier versions are opened with this script, so add tables and never columns.
CREATE TABLE IF NOT EXISTS operations (
    id INTEGER PRIMARY KEY, service TEXT NOT NULL, reference TEXT NOT NULL, order_no TEXT NOT NULL,
    status TEXT NOT NULL, amount INTEGER NOT NULL, currency TEXT NOT NULL, lookups_left INTEGER NOT NULL,
    UNIQUE (service, reference));
CREATE INDEX IF NOT EXISTS operations_order ON operations (order_no);

CREATE TABLE IF NOT EXISTS events (id TEXT NOT NULL, topic TEXT NOT NULL, subject TEXT, body TEXT NOT NULL);

CREATE TABLE IF NOT EXISTS details (operation_id INTEGER PRIMARY KEY, json TEXT NOT NULL);

CREATE TABLE IF NOT EXISTS metadata (
    operation_id INTEGER NOT NULL, key TEXT NOT NULL, value TEXT NOT NULL, PRIMARY KEY (operation_id, key));
CREATE INDEX IF NOT EXISTS metadata_value ON metadata (key, value);

CREATE TABLE IF NOT EXISTS disputes (id INTEGER PRIMARY KEY, payment_id INTEGER NOT NULL, amount INTEGER NOT NULL);
CREATE INDEX IF NOT EXISTS disputes_payment ON disputes (payment_id);

-- Every status that a payment, a refund or a dispute has had. The rows of a dispute, and the row that closes a
-- review, are filed under their payment.
CREATE TABLE IF NOT EXISTS changes (
    id INTEGER PRIMARY KEY, operation_id INTEGER NOT NULL, dispute_id INTEGER, status TEXT NOT NULL,
    at_s INTEGER NOT NULL);
CREATE INDEX IF NOT EXISTS changes_operation ON changes (operation_id);
