-- Times are milliseconds since 1970 on the database's clock. Text compares byte for byte by default.
-- Partial indexes hold only the open rows. Tables that are pruned have AUTOINCREMENT, so that no id is used twice.

-- The key comes first so that a request can be found by its number alone.
CREATE TABLE ek_requests (
    request_key TEXT NOT NULL,
    operation   TEXT NOT NULL,
    source      TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    result      TEXT,
    subject     TEXT,
    created_at  INTEGER NOT NULL,
    PRIMARY KEY (request_key, operation, source)
) STRICT, WITHOUT ROWID;

CREATE TABLE ek_accounts (
    name        TEXT PRIMARY KEY,
    unit        TEXT NOT NULL,
    balance     INTEGER NOT NULL,
    min_balance INTEGER NOT NULL,
    CONSTRAINT ek_accounts_bounds CHECK (balance BETWEEN min_balance AND 9007199254740991)
) STRICT, WITHOUT ROWID;

CREATE TABLE ek_entries (
    id          INTEGER PRIMARY KEY,
    account     TEXT NOT NULL,
    amount      INTEGER NOT NULL CHECK (amount <> 0),
    unit        TEXT NOT NULL,
    kind        TEXT NOT NULL,
    request_key TEXT NOT NULL,
    money       INTEGER NOT NULL,
    subject     TEXT,
    saga_id     TEXT,
    original_id INTEGER,
    created_at  INTEGER NOT NULL
) STRICT;
CREATE INDEX ek_entries_account ON ek_entries (account, created_at, id);
CREATE INDEX ek_entries_time ON ek_entries (created_at, id);
CREATE INDEX ek_entries_subject ON ek_entries (subject) WHERE subject IS NOT NULL;
CREATE UNIQUE INDEX ek_entries_original ON ek_entries (original_id, kind, request_key) WHERE original_id IS NOT NULL;

-- How much of an entry has been compensated, and how much is reserved for compensations in flight.
-- Apart from the entry, because entries never change. `paid_in` is the saga that booked it, if it is money.
CREATE TABLE ek_entry_returns (
    entry_id INTEGER PRIMARY KEY,
    cap      INTEGER NOT NULL,
    returned INTEGER NOT NULL,
    reserved INTEGER NOT NULL,
    paid_in  TEXT,
    CONSTRAINT ek_entry_returns_cap CHECK (returned >= 0 AND reserved >= 0 AND returned + reserved <= cap)
) STRICT;
CREATE INDEX ek_entry_returns_saga ON ek_entry_returns (paid_in) WHERE paid_in IS NOT NULL;

CREATE TABLE ek_outbox (
    id             INTEGER PRIMARY KEY AUTOINCREMENT,
    message_id     TEXT CHECK (length(CAST(message_id AS BLOB)) <= 32),
    topic          TEXT NOT NULL CHECK (length(CAST(topic AS BLOB)) <= 200),
    subject        TEXT CHECK (length(CAST(subject AS BLOB)) <= 200),
    ordering_key   TEXT CHECK (length(CAST(ordering_key AS BLOB)) <= 200),
    payload        TEXT NOT NULL CHECK (length(CAST(payload AS BLOB)) <= 1048576),
    correlation_id TEXT CHECK (length(CAST(correlation_id AS BLOB)) <= 200),
    traceparent    TEXT CHECK (length(CAST(traceparent AS BLOB)) <= 200),
    not_before     INTEGER,
    created_at     INTEGER NOT NULL DEFAULT (CAST(round((julianday('now') - 2440587.5) * 86400000) AS INTEGER)),
    routed_at      INTEGER
) STRICT;
CREATE INDEX ek_outbox_unrouted ON ek_outbox (id) WHERE routed_at IS NULL;
CREATE UNIQUE INDEX ek_outbox_message ON ek_outbox (message_id);
CREATE INDEX ek_outbox_subject ON ek_outbox (subject, id) WHERE subject IS NOT NULL;

-- Routers take turns by locking every row. Evenkeel's own subscription is always there.
CREATE TABLE ek_subscriptions (
    name   TEXT PRIMARY KEY,
    topics TEXT NOT NULL
) STRICT, WITHOUT ROWID;
INSERT INTO ek_subscriptions (name, topics) VALUES ('evenkeel', '["evenkeel.*"]');

-- The last sequence numbers given out and acknowledged, for each subscription and ordering key.
CREATE TABLE ek_streams (
    subscription TEXT NOT NULL,
    ordering_key TEXT NOT NULL,
    routed       INTEGER NOT NULL,
    acknowledged INTEGER NOT NULL,
    PRIMARY KEY (subscription, ordering_key)
) STRICT, WITHOUT ROWID;

CREATE TABLE ek_deliveries (
    id            INTEGER PRIMARY KEY AUTOINCREMENT,
    outbox_id     INTEGER NOT NULL,
    lane          TEXT NOT NULL,
    topic         TEXT NOT NULL,
    subject       TEXT NOT NULL,
    ordering_key  TEXT,
    seq           INTEGER,
    state         TEXT NOT NULL,
    cause         TEXT NOT NULL,
    detail        TEXT,
    version       INTEGER NOT NULL DEFAULT 0,
    attempts      INTEGER NOT NULL DEFAULT 0,
    since         INTEGER NOT NULL,
    stuck_at      INTEGER NOT NULL,
    failing_since INTEGER,
    due_at        INTEGER,
    lease         INTEGER,
    finished_at   INTEGER
) STRICT;
CREATE UNIQUE INDEX ek_deliveries_message ON ek_deliveries (outbox_id, lane);
CREATE UNIQUE INDEX ek_deliveries_stream ON ek_deliveries (lane, ordering_key, seq) WHERE ordering_key IS NOT NULL;
CREATE INDEX ek_deliveries_due ON ek_deliveries (lane, due_at) WHERE due_at IS NOT NULL;
CREATE INDEX ek_deliveries_open ON ek_deliveries (since) WHERE finished_at IS NULL;
CREATE INDEX ek_deliveries_ended ON ek_deliveries (state, since, id) WHERE finished_at IS NOT NULL;

CREATE TABLE ek_saga_definitions (
    id         TEXT PRIMARY KEY,
    name       TEXT NOT NULL,
    body       TEXT NOT NULL,
    created_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX ek_saga_definitions_name ON ek_saga_definitions (name, created_at);

CREATE TABLE ek_sagas (
    id             TEXT PRIMARY KEY,
    name           TEXT NOT NULL,
    saga_key       TEXT NOT NULL,
    subject        TEXT NOT NULL,
    definition_id  TEXT NOT NULL,
    input          TEXT NOT NULL,
    correlation_id TEXT NOT NULL,
    traceparent    TEXT,
    created_at     INTEGER NOT NULL,
    progress       TEXT NOT NULL,
    step           TEXT NOT NULL,
    direction      TEXT NOT NULL,
    state          TEXT NOT NULL,
    cause          TEXT NOT NULL,
    detail         TEXT,
    risk           TEXT,
    amount         INTEGER,
    unit           TEXT,
    version        INTEGER NOT NULL,
    attempts       INTEGER NOT NULL DEFAULT 0,
    since          INTEGER NOT NULL,
    stuck_at       INTEGER NOT NULL,
    lane           TEXT NOT NULL,
    due_at         INTEGER,
    lease          INTEGER,
    finished_at    INTEGER
) STRICT;
CREATE UNIQUE INDEX ek_sagas_key ON ek_sagas (saga_key, name);
CREATE INDEX ek_sagas_subject ON ek_sagas (subject);
CREATE INDEX ek_sagas_due ON ek_sagas (lane, due_at) WHERE due_at IS NOT NULL;
CREATE INDEX ek_sagas_open ON ek_sagas (since) WHERE finished_at IS NULL;
CREATE INDEX ek_sagas_ended ON ek_sagas (name, state, created_at, id) WHERE finished_at IS NOT NULL;

-- Attempts that end alike share a line, so a day of retries is one row.
CREATE TABLE ek_saga_log (
    saga_id   TEXT NOT NULL,
    line      INTEGER NOT NULL,
    step      TEXT NOT NULL,
    action    TEXT NOT NULL,
    happening TEXT NOT NULL,
    reference TEXT,
    remote_id TEXT,
    detail    TEXT,
    took_ms   INTEGER,
    repeats   INTEGER NOT NULL,
    first_at  INTEGER NOT NULL,
    last_at   INTEGER NOT NULL,
    PRIMARY KEY (saga_id, line)
) STRICT, WITHOUT ROWID;
CREATE INDEX ek_saga_log_remote ON ek_saga_log (remote_id) WHERE remote_id IS NOT NULL;

-- An outcome that a person has recorded, while its remote is asked about it all the same.
CREATE TABLE ek_attestations (
    id          INTEGER PRIMARY KEY,
    saga_id     TEXT NOT NULL,
    subject     TEXT NOT NULL,
    body        TEXT NOT NULL,
    step        TEXT NOT NULL,
    amount      INTEGER,
    unit        TEXT,
    risk        TEXT,
    state       TEXT NOT NULL,
    answer      TEXT,
    remote_id   TEXT,
    version     INTEGER NOT NULL DEFAULT 0,
    attempts    INTEGER NOT NULL DEFAULT 0,
    created_at  INTEGER NOT NULL,
    since       INTEGER NOT NULL,
    lane        TEXT NOT NULL,
    due_at      INTEGER,
    lease       INTEGER,
    finished_at INTEGER
) STRICT;
CREATE INDEX ek_attestations_subject ON ek_attestations (subject);
CREATE INDEX ek_attestations_remote ON ek_attestations (remote_id) WHERE remote_id IS NOT NULL;
CREATE INDEX ek_attestations_due ON ek_attestations (lane, due_at) WHERE due_at IS NOT NULL;
CREATE INDEX ek_attestations_open ON ek_attestations (saga_id) WHERE finished_at IS NULL;

-- The remotes and subscriptions that no worker may call for now.
CREATE TABLE ek_pauses (
    name       TEXT PRIMARY KEY,
    actor      TEXT NOT NULL,
    created_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE ek_workers (
    id         TEXT PRIMARY KEY,
    host       TEXT NOT NULL,
    process    INTEGER NOT NULL,
    started_at INTEGER NOT NULL,
    seen_at    INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE ek_orders (
    order_no    TEXT PRIMARY KEY,
    customer    TEXT NOT NULL,
    amount      INTEGER NOT NULL CHECK (amount >= 0),
    currency    TEXT NOT NULL,
    points      INTEGER NOT NULL CHECK (points >= 0),
    request_key TEXT NOT NULL,
    created_at  INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX ek_orders_customer ON ek_orders (customer, created_at);

CREATE TABLE ek_order_lines (
    order_no   TEXT NOT NULL REFERENCES ek_orders (order_no),
    line       INTEGER NOT NULL,
    sku        TEXT NOT NULL,
    quantity   INTEGER NOT NULL CHECK (quantity > 0),
    unit_price INTEGER NOT NULL CHECK (unit_price >= 0),
    PRIMARY KEY (order_no, line)
) STRICT, WITHOUT ROWID;

-- A user without a password hash cannot sign in with any password.
CREATE TABLE ek_users (
    name          TEXT PRIMARY KEY,
    role          TEXT NOT NULL,
    password_hash TEXT,
    disabled      INTEGER NOT NULL DEFAULT 0,
    created_at    INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

-- The attempts to sign in since the last success, by name and address. A name is hashed, as it may be a mistyped password.
CREATE TABLE ek_sign_ins (
    hash     TEXT PRIMARY KEY,
    attempts INTEGER NOT NULL,
    last_at  INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX ek_sign_ins_age ON ek_sign_ins (last_at);

CREATE TABLE ek_sessions (
    token_hash TEXT PRIMARY KEY,
    user_name  TEXT NOT NULL,
    expires_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX ek_sessions_expiry ON ek_sessions (expires_at);

-- What an admin has set, as one JSON document. An empty one has the defaults.
CREATE TABLE ek_policy (
    id      INTEGER PRIMARY KEY,
    body    TEXT NOT NULL,
    version INTEGER NOT NULL
) STRICT;
INSERT INTO ek_policy (id, body, version) VALUES (1, '{}', 0);

CREATE TABLE ek_limits (
    unit      TEXT PRIMARY KEY,
    per_order INTEGER NOT NULL,
    per_day   INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE ek_limit_usage (
    scope TEXT NOT NULL,
    unit  TEXT NOT NULL,
    used  INTEGER NOT NULL,
    PRIMARY KEY (scope, unit)
) STRICT, WITHOUT ROWID;

CREATE TABLE ek_audit (
    seq        INTEGER PRIMARY KEY,
    created_at INTEGER NOT NULL,
    actor      TEXT NOT NULL,
    subject    TEXT,
    kind       TEXT NOT NULL,
    event      TEXT NOT NULL,
    hash       TEXT NOT NULL
) STRICT;
CREATE INDEX ek_audit_subject ON ek_audit (subject, seq) WHERE subject IS NOT NULL;
CREATE INDEX ek_audit_actor ON ek_audit (actor, created_at, seq);
CREATE INDEX ek_audit_time ON ek_audit (created_at, seq);
CREATE INDEX ek_audit_kind ON ek_audit (kind, created_at, seq);
CREATE INDEX ek_audit_actor_kind ON ek_audit (actor, kind, created_at, seq);

CREATE TABLE ek_audit_head (
    id   INTEGER PRIMARY KEY,
    seq  INTEGER NOT NULL,
    hash TEXT NOT NULL
) STRICT;
INSERT INTO ek_audit_head (id, seq, hash) VALUES (1, 0, '');

CREATE TABLE ek_samples (
    sampled_at INTEGER PRIMARY KEY,
    in_flight  INTEGER NOT NULL,
    in_doubt   INTEGER NOT NULL,
    backlog    INTEGER NOT NULL,
    stuck      INTEGER NOT NULL
) STRICT;

-- What one person has proposed, and a second must approve.
CREATE TABLE ek_approvals (
    id         TEXT PRIMARY KEY,
    subject    TEXT,
    proposal   TEXT NOT NULL,
    created_at INTEGER NOT NULL,
    decided_at INTEGER
) STRICT, WITHOUT ROWID;
CREATE INDEX ek_approvals_open ON ek_approvals (created_at) WHERE decided_at IS NULL;

-- Who has a case, and until when it is snoozed. Its notes are in the audit log.
CREATE TABLE ek_cases (
    case_key      TEXT PRIMARY KEY,
    assignee      TEXT,
    snoozed_until INTEGER,
    version       INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

-- One action on many records, which are fixed when it is previewed. It has no `started_at` until it is confirmed.
CREATE TABLE ek_bulks (
    id          TEXT PRIMARY KEY,
    actor       TEXT NOT NULL,
    action      TEXT NOT NULL,
    per_second  INTEGER NOT NULL,
    created_at  INTEGER NOT NULL,
    started_at  INTEGER,
    stopped_by  TEXT,
    result      TEXT,
    due_at      INTEGER,
    finished_at INTEGER
) STRICT, WITHOUT ROWID;
CREATE INDEX ek_bulks_open ON ek_bulks (created_at) WHERE finished_at IS NULL;

CREATE TABLE ek_bulk_records (
    bulk_id  TEXT NOT NULL,
    line     INTEGER NOT NULL,
    case_key TEXT NOT NULL,
    body     TEXT NOT NULL,
    version  INTEGER NOT NULL,
    attempts INTEGER NOT NULL DEFAULT 0,
    state    TEXT NOT NULL,
    detail   TEXT,
    PRIMARY KEY (bulk_id, line)
) STRICT, WITHOUT ROWID;
CREATE INDEX ek_bulk_records_state ON ek_bulk_records (bulk_id, state, line);

CREATE TABLE ek_alerts (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    body        TEXT NOT NULL,
    created_at  INTEGER NOT NULL,
    finished_at INTEGER
) STRICT;
CREATE INDEX ek_alerts_open ON ek_alerts (finished_at);

-- The blocked records that an alert has announced. It ends when none of them is blocked any more.
CREATE TABLE ek_alert_records (
    hash     TEXT PRIMARY KEY,
    alert_id INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

-- When the alerts were last looked at. Whoever moves it on has that turn.
CREATE TABLE ek_alert_turn (
    id      INTEGER PRIMARY KEY,
    last_at INTEGER NOT NULL
) STRICT;
INSERT INTO ek_alert_turn (id, last_at) VALUES (1, 0);

-- The remotes that workers have been started with. Only one that can be asked about a payment has a step.
-- Each also has its last test, and the last day whose statement was downloaded, counted from 1970.
CREATE TABLE ek_remotes (
    name          TEXT PRIMARY KEY,
    step_spec     TEXT,
    listens       INTEGER NOT NULL,
    metadata_key  TEXT,
    next_check_at INTEGER NOT NULL DEFAULT 0,
    is_wanted     INTEGER NOT NULL DEFAULT 0,
    probed_at     INTEGER,
    took_ms       INTEGER,
    detail        TEXT,
    bill_day      INTEGER,
    bill_due_at   INTEGER NOT NULL DEFAULT 0,
    bill_detail   TEXT
) STRICT, WITHOUT ROWID;

-- A source's mapping, and never its password. A source from a file has no URL here either.
CREATE TABLE ek_sources (
    name         TEXT PRIMARY KEY,
    mapping      TEXT NOT NULL,
    fingerprint  TEXT NOT NULL,
    in_file      INTEGER NOT NULL,
    address      TEXT,
    has_password INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

-- Each query with which a source is read: when it is next due, and how it went last time.
CREATE TABLE ek_readings (
    source    TEXT NOT NULL,
    name      TEXT NOT NULL,
    part      TEXT NOT NULL,
    due_at    INTEGER NOT NULL,
    rested_at INTEGER NOT NULL,
    woken     INTEGER NOT NULL DEFAULT 0,
    lease     INTEGER,
    outcome   TEXT,
    read_at   INTEGER,
    took_ms   INTEGER,
    PRIMARY KEY (source, name, part)
) STRICT, WITHOUT ROWID;

-- The watched rows that were open when they were last read. A row without a case stands for `weight` unlisted ones.
CREATE TABLE ek_watched (
    source     TEXT NOT NULL,
    name       TEXT NOT NULL,
    row_key    TEXT NOT NULL,
    part       TEXT NOT NULL,
    digest     TEXT NOT NULL,
    weight     INTEGER NOT NULL,
    case_key   TEXT,
    kind       TEXT NOT NULL,
    label      TEXT NOT NULL,
    state      TEXT NOT NULL,
    since      INTEGER,
    not_before INTEGER,
    stuck_at   INTEGER,
    amount     INTEGER,
    unit       TEXT,
    risk       TEXT,
    PRIMARY KEY (source, name, row_key)
) STRICT, WITHOUT ROWID;
CREATE INDEX ek_watched_case ON ek_watched (case_key);
CREATE INDEX ek_watched_key ON ek_watched (row_key);

-- What a watched row says of one payment, beside what the provider says. The lane is the provider.
CREATE TABLE ek_checks (
    id            INTEGER PRIMARY KEY AUTOINCREMENT,
    source        TEXT NOT NULL,
    name          TEXT NOT NULL,
    row_key       TEXT NOT NULL,
    reference     TEXT NOT NULL,
    case_key      TEXT NOT NULL,
    lane          TEXT NOT NULL,
    version       INTEGER NOT NULL DEFAULT 0,
    belief        TEXT,
    answer        TEXT,
    happening     TEXT,
    remote_id     TEXT,
    detail        TEXT,
    asked_at      INTEGER,
    answered_at   INTEGER,
    failing_since INTEGER,
    ask_until     INTEGER NOT NULL,
    wanted        INTEGER,
    compare_until INTEGER,
    compared_at   INTEGER,
    attempts      INTEGER NOT NULL DEFAULT 0,
    due_at        INTEGER,
    lease         INTEGER
) STRICT;
CREATE UNIQUE INDEX ek_checks_row ON ek_checks (source, name, row_key, reference);
CREATE INDEX ek_checks_case ON ek_checks (case_key);
CREATE INDEX ek_checks_reference ON ek_checks (reference);
CREATE INDEX ek_checks_window ON ek_checks (source, name, ask_until);
CREATE INDEX ek_checks_compare ON ek_checks (compare_until) WHERE compare_until IS NOT NULL;
CREATE INDEX ek_checks_failing ON ek_checks (failing_since) WHERE failing_since IS NOT NULL;
CREATE INDEX ek_checks_remote ON ek_checks (remote_id) WHERE remote_id IS NOT NULL;
CREATE INDEX ek_checks_due ON ek_checks (lane, due_at) WHERE due_at IS NOT NULL;

-- A row that breaks a rule, or a check that found a mismatch. Only the holder of that reading's lease opens one.
CREATE TABLE ek_findings (
    id          INTEGER PRIMARY KEY,
    source      TEXT NOT NULL,
    name        TEXT NOT NULL,
    row_key     TEXT NOT NULL,
    case_key    TEXT NOT NULL,
    check_id    INTEGER,
    cause       TEXT NOT NULL,
    label       TEXT NOT NULL,
    amount      INTEGER,
    unit        TEXT,
    risk        TEXT,
    evidence    TEXT NOT NULL,
    version     INTEGER NOT NULL DEFAULT 0,
    since       INTEGER NOT NULL,
    stuck_at    INTEGER NOT NULL,
    abandoned   INTEGER NOT NULL DEFAULT 0,
    written_off INTEGER NOT NULL DEFAULT 0,
    finished_at INTEGER
) STRICT;
CREATE INDEX ek_findings_open ON ek_findings (source, name) WHERE finished_at IS NULL;
CREATE INDEX ek_findings_case ON ek_findings (case_key);
CREATE INDEX ek_findings_key ON ek_findings (row_key);
CREATE INDEX ek_findings_time ON ek_findings (since);

-- The repairs that may still be sent, so that one can be withdrawn when what it was for has gone.
CREATE TABLE ek_repairs (
    delivery_id INTEGER PRIMARY KEY,
    source      TEXT NOT NULL,
    name        TEXT NOT NULL,
    row_key     TEXT NOT NULL,
    finding_id  INTEGER,
    version     INTEGER NOT NULL
) STRICT;

-- A provider's statement, with the times for which it lists every payment and every refund.
CREATE TABLE ek_statements (
    id            TEXT PRIMARY KEY,
    remote        TEXT NOT NULL,
    name          TEXT NOT NULL,
    actor         TEXT NOT NULL,
    zone          TEXT,
    stage         TEXT NOT NULL,
    done          INTEGER NOT NULL DEFAULT 0,
    total         INTEGER NOT NULL DEFAULT 0,
    attempts      INTEGER NOT NULL DEFAULT 0,
    outcome       TEXT,
    payments_from INTEGER,
    payments_to   INTEGER,
    refunds_from  INTEGER,
    refunds_to    INTEGER,
    created_at    INTEGER NOT NULL,
    finished_at   INTEGER
) STRICT, WITHOUT ROWID;
CREATE INDEX ek_statements_time ON ek_statements (created_at);
CREATE INDEX ek_statements_remote ON ek_statements (remote);
CREATE INDEX ek_statements_open ON ek_statements (created_at) WHERE finished_at IS NULL;

-- An uploaded file, in base64, until a worker has read it.
CREATE TABLE ek_statement_parts (
    statement_id TEXT NOT NULL,
    line         INTEGER NOT NULL,
    body         TEXT NOT NULL,
    PRIMARY KEY (statement_id, line)
) STRICT, WITHOUT ROWID;

-- The unique key is what keeps a row that two files have from counting twice.
CREATE TABLE ek_statement_rows (
    id           INTEGER PRIMARY KEY,
    row_key      TEXT NOT NULL,
    remote       TEXT NOT NULL,
    party        TEXT NOT NULL,
    kind         TEXT NOT NULL,
    reference    TEXT,
    payment_id   TEXT,
    charge_id    TEXT,
    amount       INTEGER NOT NULL,
    unit         TEXT NOT NULL,
    happened_at  INTEGER NOT NULL,
    statement_id TEXT NOT NULL,
    line         INTEGER NOT NULL
) STRICT;
CREATE UNIQUE INDEX ek_statement_rows_row_key ON ek_statement_rows (row_key, remote);
CREATE INDEX ek_statement_rows_party ON ek_statement_rows (party);
CREATE INDEX ek_statement_rows_payment_id ON ek_statement_rows (payment_id) WHERE payment_id IS NOT NULL;
CREATE INDEX ek_statement_rows_charge_id ON ek_statement_rows (charge_id) WHERE charge_id IS NOT NULL;
CREATE INDEX ek_statement_rows_file ON ek_statement_rows (statement_id, id);

-- The earlier files that have a row, to which it goes back if the latest is withdrawn.
CREATE TABLE ek_statement_repeats (
    id           INTEGER PRIMARY KEY,
    row_id       INTEGER NOT NULL,
    statement_id TEXT NOT NULL,
    line         INTEGER NOT NULL
) STRICT;
CREATE UNIQUE INDEX ek_statement_repeats_row ON ek_statement_repeats (row_id, statement_id);
CREATE INDEX ek_statement_repeats_file ON ek_statement_repeats (statement_id);

CREATE TABLE ek_statement_mappings (
    name       TEXT PRIMARY KEY,
    body       TEXT NOT NULL,
    created_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

-- Which process is reconciling for a remote, and until when.
CREATE TABLE ek_statement_turns (
    name   TEXT PRIMARY KEY,
    lease  INTEGER,
    due_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

-- Where the statements and the books disagree about one order, or about money that no order has.
CREATE TABLE ek_differences (
    id           INTEGER PRIMARY KEY,
    party        TEXT NOT NULL,
    remote       TEXT NOT NULL,
    case_key     TEXT NOT NULL,
    cause        TEXT NOT NULL,
    amount       INTEGER NOT NULL,
    unit         TEXT NOT NULL,
    risk         TEXT NOT NULL,
    evidence     TEXT NOT NULL,
    statement_id TEXT,
    version      INTEGER NOT NULL,
    since        INTEGER NOT NULL,
    touched_at   INTEGER NOT NULL,
    due_at       INTEGER,
    written_off  INTEGER NOT NULL DEFAULT 0,
    finished_at  INTEGER
) STRICT;
CREATE UNIQUE INDEX ek_differences_party ON ek_differences (party, remote, case_key);
CREATE INDEX ek_differences_case ON ek_differences (case_key);
CREATE INDEX ek_differences_due ON ek_differences (due_at) WHERE due_at IS NOT NULL;
CREATE INDEX ek_differences_open ON ek_differences (since) WHERE finished_at IS NULL;

CREATE TRIGGER ek_entries_no_update BEFORE UPDATE ON ek_entries
BEGIN SELECT RAISE(ABORT, 'ek_entries is append-only'); END;
CREATE TRIGGER ek_entries_no_delete BEFORE DELETE ON ek_entries
BEGIN SELECT RAISE(ABORT, 'ek_entries is append-only'); END;
CREATE TRIGGER ek_audit_no_update BEFORE UPDATE ON ek_audit
BEGIN SELECT RAISE(ABORT, 'ek_audit is append-only'); END;
CREATE TRIGGER ek_audit_no_delete BEFORE DELETE ON ek_audit
BEGIN SELECT RAISE(ABORT, 'ek_audit is append-only'); END;
