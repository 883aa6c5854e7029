-- Times are milliseconds since 1970 on the database's clock. Keys are VARBINARY, because every collation that MySQL
-- and MariaDB share merges some keys. Each statement commits by itself, so each must be safe to run again.
-- There are no append-only triggers here: hosted servers often withhold the privilege to create them.
-- Columns copied from ek_outbox are three times as wide, which fits bytes that are not UTF-8 once they are replaced.

-- The key comes first so that a request can be found by its number alone.
CREATE TABLE IF NOT EXISTS ek_requests (
    request_key VARBINARY(200) NOT NULL,
    operation   VARBINARY(200) NOT NULL,
    source      VARBINARY(200) NOT NULL,
    fingerprint VARBINARY(64) NOT NULL,
    result      MEDIUMTEXT,
    subject     VARBINARY(200),
    created_at  BIGINT NOT NULL,
    PRIMARY KEY (request_key, operation, source)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4;

CREATE TABLE IF NOT EXISTS ek_accounts (
    name        VARBINARY(200) PRIMARY KEY,
    unit        VARBINARY(32) NOT NULL,
    balance     BIGINT NOT NULL,
    min_balance BIGINT NOT NULL,
    CONSTRAINT ek_accounts_bounds CHECK (balance BETWEEN min_balance AND 9007199254740991)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4;

CREATE TABLE IF NOT EXISTS ek_entries (
    id          BIGINT AUTO_INCREMENT PRIMARY KEY,
    account     VARBINARY(200) NOT NULL,
    amount      BIGINT NOT NULL CHECK (amount <> 0),
    unit        VARBINARY(32) NOT NULL,
    kind        VARBINARY(200) NOT NULL,
    request_key VARBINARY(200) NOT NULL,
    money       BIGINT NOT NULL,
    subject     VARBINARY(200),
    saga_id     VARBINARY(32),
    original_id BIGINT,
    created_at  BIGINT NOT NULL,
    KEY ek_entries_account (account, created_at, id),
    KEY ek_entries_time (created_at, id),
    KEY ek_entries_subject (subject),
    UNIQUE KEY ek_entries_original (original_id, kind, request_key)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4;

-- How much of an entry has been compensated, and how much is reserved for compensations in flight.
-- Apart from the entry, because entries never change. `paid_in` is the saga that booked it, if it is money.
CREATE TABLE IF NOT EXISTS ek_entry_returns (
    entry_id BIGINT PRIMARY KEY,
    cap      BIGINT NOT NULL,
    returned BIGINT NOT NULL,
    reserved BIGINT NOT NULL,
    paid_in  VARBINARY(200),
    CONSTRAINT ek_entry_returns_cap CHECK (returned >= 0 AND reserved >= 0 AND returned + reserved <= cap),
    KEY ek_entry_returns_saga (paid_in)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4;

CREATE TABLE IF NOT EXISTS ek_outbox (
    id             BIGINT AUTO_INCREMENT PRIMARY KEY,
    message_id     VARBINARY(32),
    topic          VARBINARY(200) NOT NULL,
    subject        VARBINARY(200),
    ordering_key   VARBINARY(200),
    payload        MEDIUMTEXT NOT NULL CHECK (octet_length(payload) <= 1048576),
    correlation_id VARBINARY(200),
    traceparent    VARBINARY(200),
    not_before     BIGINT,
    created_at     BIGINT NOT NULL DEFAULT (TIMESTAMPDIFF(MICROSECOND, '1970-01-01', UTC_TIMESTAMP(6)) DIV 1000),
    routed_at      BIGINT,
    KEY ek_outbox_unrouted (routed_at),
    UNIQUE KEY ek_outbox_message (message_id),
    KEY ek_outbox_subject (subject, id)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4;

-- Routers take turns by locking every row. Evenkeel's own subscription is always there.
CREATE TABLE IF NOT EXISTS ek_subscriptions (
    name   VARBINARY(200) PRIMARY KEY,
    topics MEDIUMTEXT NOT NULL
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4;
INSERT IGNORE INTO ek_subscriptions (name, topics) VALUES ('evenkeel', '["evenkeel.*"]');

-- The last sequence numbers given out and acknowledged, for each subscription and ordering key.
CREATE TABLE IF NOT EXISTS ek_streams (
    subscription VARBINARY(200) NOT NULL,
    ordering_key VARBINARY(600) NOT NULL,
    routed       BIGINT NOT NULL,
    acknowledged BIGINT NOT NULL,
    PRIMARY KEY (subscription, ordering_key)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4;

CREATE TABLE IF NOT EXISTS ek_deliveries (
    id            BIGINT AUTO_INCREMENT PRIMARY KEY,
    outbox_id     BIGINT NOT NULL,
    lane          VARBINARY(200) NOT NULL,
    topic         VARBINARY(600) NOT NULL,
    subject       VARBINARY(600) NOT NULL,
    ordering_key  VARBINARY(600),
    seq           BIGINT,
    state         VARBINARY(32) NOT NULL,
    cause         VARBINARY(32) NOT NULL,
    detail        MEDIUMTEXT,
    version       BIGINT NOT NULL DEFAULT 0,
    attempts      BIGINT NOT NULL DEFAULT 0,
    since         BIGINT NOT NULL,
    stuck_at      BIGINT NOT NULL,
    failing_since BIGINT,
    due_at        BIGINT,
    lease         BIGINT,
    finished_at   BIGINT,
    UNIQUE KEY ek_deliveries_message (outbox_id, lane),
    UNIQUE KEY ek_deliveries_stream (lane, ordering_key, seq),
    KEY ek_deliveries_due (lane, due_at),
    KEY ek_deliveries_open (finished_at, since),
    KEY ek_deliveries_ended (state, since, id)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4;

CREATE TABLE IF NOT EXISTS ek_saga_definitions (
    id         VARBINARY(64) PRIMARY KEY,
    name       VARBINARY(200) NOT NULL,
    body       MEDIUMTEXT NOT NULL,
    created_at BIGINT NOT NULL,
    KEY ek_saga_definitions_name (name, created_at)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4;

CREATE TABLE IF NOT EXISTS ek_sagas (
    id             VARBINARY(32) PRIMARY KEY,
    name           VARBINARY(200) NOT NULL,
    saga_key       VARBINARY(200) NOT NULL,
    subject        VARBINARY(200) NOT NULL,
    definition_id  VARBINARY(64) NOT NULL,
    input          MEDIUMTEXT NOT NULL,
    correlation_id VARBINARY(200) NOT NULL,
    traceparent    VARBINARY(200),
    created_at     BIGINT NOT NULL,
    progress       MEDIUMTEXT NOT NULL,
    step           VARBINARY(200) NOT NULL,
    direction      VARBINARY(32) NOT NULL,
    state          VARBINARY(32) NOT NULL,
    cause          VARBINARY(32) NOT NULL,
    detail         MEDIUMTEXT,
    risk           VARBINARY(32),
    amount         BIGINT,
    unit           VARBINARY(32),
    version        BIGINT NOT NULL,
    attempts       BIGINT NOT NULL DEFAULT 0,
    since          BIGINT NOT NULL,
    stuck_at       BIGINT NOT NULL,
    lane           VARBINARY(255) NOT NULL,
    due_at         BIGINT,
    lease          BIGINT,
    finished_at    BIGINT,
    UNIQUE KEY ek_sagas_key (saga_key, name),
    KEY ek_sagas_subject (subject),
    KEY ek_sagas_due (lane, due_at),
    KEY ek_sagas_open (finished_at, since),
    KEY ek_sagas_ended (name, state, created_at, id)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4;

-- Attempts that end alike share a line, so a day of retries is one row.
CREATE TABLE IF NOT EXISTS ek_saga_log (
    saga_id   VARBINARY(32) NOT NULL,
    line      BIGINT NOT NULL,
    step      VARBINARY(200) NOT NULL,
    action    VARBINARY(32) NOT NULL,
    happening VARBINARY(32) NOT NULL,
    reference VARBINARY(32),
    remote_id VARBINARY(200),
    detail    MEDIUMTEXT,
    took_ms   BIGINT,
    repeats   BIGINT NOT NULL,
    first_at  BIGINT NOT NULL,
    last_at   BIGINT NOT NULL,
    PRIMARY KEY (saga_id, line),
    KEY ek_saga_log_remote (remote_id)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4;

-- An outcome that a person has recorded, while its remote is asked about it all the same.
CREATE TABLE IF NOT EXISTS ek_attestations (
    id          BIGINT AUTO_INCREMENT PRIMARY KEY,
    saga_id     VARBINARY(32) NOT NULL,
    subject     VARBINARY(200) NOT NULL,
    body        MEDIUMTEXT NOT NULL,
    step        VARBINARY(200) NOT NULL,
    amount      BIGINT,
    unit        VARBINARY(32),
    risk        VARBINARY(32),
    state       VARBINARY(32) NOT NULL,
    answer      MEDIUMTEXT,
    remote_id   VARBINARY(200),
    version     BIGINT NOT NULL DEFAULT 0,
    attempts    BIGINT NOT NULL DEFAULT 0,
    created_at  BIGINT NOT NULL,
    since       BIGINT NOT NULL,
    lane        VARBINARY(255) NOT NULL,
    due_at      BIGINT,
    lease       BIGINT,
    finished_at BIGINT,
    KEY ek_attestations_subject (subject),
    KEY ek_attestations_remote (remote_id),
    KEY ek_attestations_due (lane, due_at),
    KEY ek_attestations_open (finished_at, saga_id)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4;

-- The remotes and subscriptions that no worker may call for now.
CREATE TABLE IF NOT EXISTS ek_pauses (
    name       VARBINARY(200) PRIMARY KEY,
    actor      VARBINARY(200) NOT NULL,
    created_at BIGINT NOT NULL
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4;

CREATE TABLE IF NOT EXISTS ek_workers (
    id         VARBINARY(32) PRIMARY KEY,
    host       MEDIUMTEXT NOT NULL,
    process    BIGINT NOT NULL,
    started_at BIGINT NOT NULL,
    seen_at    BIGINT NOT NULL
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4;

CREATE TABLE IF NOT EXISTS ek_orders (
    order_no    VARBINARY(200) PRIMARY KEY,
    customer    VARBINARY(200) NOT NULL,
    amount      BIGINT NOT NULL CHECK (amount >= 0),
    currency    VARBINARY(32) NOT NULL,
    points      BIGINT NOT NULL CHECK (points >= 0),
    request_key VARBINARY(200) NOT NULL,
    created_at  BIGINT NOT NULL,
    KEY ek_orders_customer (customer, created_at)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4;

CREATE TABLE IF NOT EXISTS ek_order_lines (
    order_no   VARBINARY(200) NOT NULL,
    line       BIGINT NOT NULL,
    sku        VARBINARY(200) NOT NULL,
    quantity   BIGINT NOT NULL CHECK (quantity > 0),
    unit_price BIGINT NOT NULL CHECK (unit_price >= 0),
    PRIMARY KEY (order_no, line),
    FOREIGN KEY (order_no) REFERENCES ek_orders (order_no)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4;

-- A user without a password hash cannot sign in with any password.
CREATE TABLE IF NOT EXISTS ek_users (
    name          VARBINARY(200) PRIMARY KEY,
    role          VARBINARY(32) NOT NULL,
    password_hash VARBINARY(200),
    disabled      BIGINT NOT NULL DEFAULT 0,
    created_at    BIGINT NOT NULL
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4;

-- The attempts to sign in since the last success, by name and address. A name is hashed, as it may be a mistyped password.
CREATE TABLE IF NOT EXISTS ek_sign_ins (
    hash     VARBINARY(64) PRIMARY KEY,
    attempts BIGINT NOT NULL,
    last_at  BIGINT NOT NULL,
    KEY ek_sign_ins_age (last_at)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4;

CREATE TABLE IF NOT EXISTS ek_sessions (
    token_hash VARBINARY(64) PRIMARY KEY,
    user_name  VARBINARY(200) NOT NULL,
    expires_at BIGINT NOT NULL,
    KEY ek_sessions_expiry (expires_at)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4;

-- What an admin has set, as one JSON document. An empty one has the defaults.
CREATE TABLE IF NOT EXISTS ek_policy (
    id      BIGINT PRIMARY KEY,
    body    MEDIUMTEXT NOT NULL,
    version BIGINT NOT NULL
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4;
INSERT IGNORE INTO ek_policy (id, body, version) VALUES (1, '{}', 0);

CREATE TABLE IF NOT EXISTS ek_limits (
    unit      VARBINARY(32) PRIMARY KEY,
    per_order BIGINT NOT NULL,
    per_day   BIGINT NOT NULL
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4;

CREATE TABLE IF NOT EXISTS ek_limit_usage (
    scope VARBINARY(255) NOT NULL,
    unit  VARBINARY(32) NOT NULL,
    used  BIGINT NOT NULL,
    PRIMARY KEY (scope, unit)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4;

CREATE TABLE IF NOT EXISTS ek_audit (
    seq        BIGINT PRIMARY KEY,
    created_at BIGINT NOT NULL,
    actor      VARBINARY(200) NOT NULL,
    subject    VARBINARY(200),
    kind       VARBINARY(32) NOT NULL,
    event      MEDIUMTEXT NOT NULL,
    hash       VARBINARY(64) NOT NULL,
    KEY ek_audit_subject (subject, seq),
    KEY ek_audit_actor (actor, created_at, seq),
    KEY ek_audit_time (created_at, seq),
    KEY ek_audit_kind (kind, created_at, seq),
    KEY ek_audit_actor_kind (actor, kind, created_at, seq)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4;

CREATE TABLE IF NOT EXISTS ek_audit_head (
    id   BIGINT PRIMARY KEY,
    seq  BIGINT NOT NULL,
    hash VARBINARY(64) NOT NULL
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4;
INSERT IGNORE INTO ek_audit_head (id, seq, hash) VALUES (1, 0, '');

CREATE TABLE IF NOT EXISTS ek_samples (
    sampled_at BIGINT PRIMARY KEY,
    in_flight  BIGINT NOT NULL,
    in_doubt   BIGINT NOT NULL,
    backlog    BIGINT NOT NULL,
    stuck      BIGINT NOT NULL
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4;

-- What one person has proposed, and a second must approve.
CREATE TABLE IF NOT EXISTS ek_approvals (
    id         VARBINARY(32) PRIMARY KEY,
    subject    VARBINARY(200),
    proposal   MEDIUMTEXT NOT NULL,
    created_at BIGINT NOT NULL,
    decided_at BIGINT,
    KEY ek_approvals_open (decided_at, created_at)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4;

-- Who has a case, and until when it is snoozed. Its notes are in the audit log.
CREATE TABLE IF NOT EXISTS ek_cases (
    case_key      VARBINARY(200) PRIMARY KEY,
    assignee      VARBINARY(200),
    snoozed_until BIGINT,
    version       BIGINT NOT NULL
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4;

-- One action on many records, which are fixed when it is previewed. It has no `started_at` until it is confirmed.
CREATE TABLE IF NOT EXISTS ek_bulks (
    id          VARBINARY(32) PRIMARY KEY,
    actor       VARBINARY(200) NOT NULL,
    action      VARBINARY(32) NOT NULL,
    per_second  BIGINT NOT NULL,
    created_at  BIGINT NOT NULL,
    started_at  BIGINT,
    stopped_by  VARBINARY(200),
    result      MEDIUMTEXT,
    due_at      BIGINT,
    finished_at BIGINT,
    KEY ek_bulks_open (finished_at, created_at)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4;

CREATE TABLE IF NOT EXISTS ek_bulk_records (
    bulk_id  VARBINARY(32) NOT NULL,
    line     BIGINT NOT NULL,
    case_key VARBINARY(200) NOT NULL,
    body     MEDIUMTEXT NOT NULL,
    version  BIGINT NOT NULL,
    attempts BIGINT NOT NULL DEFAULT 0,
    state    VARBINARY(32) NOT NULL,
    detail   MEDIUMTEXT,
    PRIMARY KEY (bulk_id, line),
    KEY ek_bulk_records_state (bulk_id, state, line)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4;

CREATE TABLE IF NOT EXISTS ek_alerts (
    id          BIGINT AUTO_INCREMENT PRIMARY KEY,
    body        MEDIUMTEXT NOT NULL,
    created_at  BIGINT NOT NULL,
    finished_at BIGINT,
    KEY ek_alerts_open (finished_at)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4;

-- The blocked records that an alert has announced. It ends when none of them is blocked any more.
CREATE TABLE IF NOT EXISTS ek_alert_records (
    hash     VARBINARY(64) PRIMARY KEY,
    alert_id BIGINT NOT NULL
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4;

-- When the alerts were last looked at. Whoever moves it on has that turn.
CREATE TABLE IF NOT EXISTS ek_alert_turn (
    id      BIGINT PRIMARY KEY,
    last_at BIGINT NOT NULL
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4;
INSERT IGNORE INTO ek_alert_turn (id, last_at) VALUES (1, 0);

-- The remotes that workers have been started with. Only one that can be asked about a payment has a step.
-- Each also has its last test, and the last day whose statement was downloaded, counted from 1970.
CREATE TABLE IF NOT EXISTS ek_remotes (
    name          VARBINARY(200) PRIMARY KEY,
    step_spec     MEDIUMTEXT,
    listens       BIGINT NOT NULL,
    metadata_key  MEDIUMTEXT,
    next_check_at BIGINT NOT NULL DEFAULT 0,
    is_wanted     BIGINT NOT NULL DEFAULT 0,
    probed_at     BIGINT,
    took_ms       BIGINT,
    detail        MEDIUMTEXT,
    bill_day      BIGINT,
    bill_due_at   BIGINT NOT NULL DEFAULT 0,
    bill_detail   MEDIUMTEXT
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4;

-- A source's mapping, and never its password. A source from a file has no URL here either.
CREATE TABLE IF NOT EXISTS ek_sources (
    name         VARBINARY(200) PRIMARY KEY,
    mapping      MEDIUMTEXT NOT NULL,
    fingerprint  VARBINARY(64) NOT NULL,
    in_file      BIGINT NOT NULL,
    address      MEDIUMTEXT,
    has_password BIGINT NOT NULL
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4;

-- Each query with which a source is read: when it is next due, and how it went last time.
CREATE TABLE IF NOT EXISTS ek_readings (
    source    VARBINARY(200) NOT NULL,
    name      VARBINARY(200) NOT NULL,
    part      VARBINARY(32) NOT NULL,
    due_at    BIGINT NOT NULL,
    rested_at BIGINT NOT NULL,
    woken     BIGINT NOT NULL DEFAULT 0,
    lease     BIGINT,
    outcome   MEDIUMTEXT,
    read_at   BIGINT,
    took_ms   BIGINT,
    PRIMARY KEY (source, name, part)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4;

-- The watched rows that were open when they were last read. A row without a case stands for `weight` unlisted ones.
CREATE TABLE IF NOT EXISTS ek_watched (
    source     VARBINARY(200) NOT NULL,
    name       VARBINARY(200) NOT NULL,
    row_key    VARBINARY(200) NOT NULL,
    part       VARBINARY(32) NOT NULL,
    digest     VARBINARY(32) NOT NULL,
    weight     BIGINT NOT NULL,
    case_key   VARBINARY(200),
    kind       VARBINARY(200) NOT NULL,
    label      VARBINARY(200) NOT NULL,
    state      VARBINARY(32) NOT NULL,
    since      BIGINT,
    not_before BIGINT,
    stuck_at   BIGINT,
    amount     BIGINT,
    unit       VARBINARY(32),
    risk       VARBINARY(32),
    PRIMARY KEY (source, name, row_key),
    KEY ek_watched_case (case_key),
    KEY ek_watched_key (row_key)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4;

-- What a watched row says of one payment, beside what the provider says. The lane is the provider.
CREATE TABLE IF NOT EXISTS ek_checks (
    id            BIGINT AUTO_INCREMENT PRIMARY KEY,
    source        VARBINARY(200) NOT NULL,
    name          VARBINARY(200) NOT NULL,
    row_key       VARBINARY(200) NOT NULL,
    reference     VARBINARY(200) NOT NULL,
    case_key      VARBINARY(200) NOT NULL,
    lane          VARBINARY(200) NOT NULL,
    version       BIGINT NOT NULL DEFAULT 0,
    belief        MEDIUMTEXT,
    answer        MEDIUMTEXT,
    happening     VARBINARY(32),
    remote_id     VARBINARY(200),
    detail        MEDIUMTEXT,
    asked_at      BIGINT,
    answered_at   BIGINT,
    failing_since BIGINT,
    ask_until     BIGINT NOT NULL,
    wanted        BIGINT,
    compare_until BIGINT,
    compared_at   BIGINT,
    attempts      BIGINT NOT NULL DEFAULT 0,
    due_at        BIGINT,
    lease         BIGINT,
    UNIQUE KEY ek_checks_row (source, name, row_key, reference),
    KEY ek_checks_case (case_key),
    KEY ek_checks_reference (reference),
    KEY ek_checks_window (source, name, ask_until),
    KEY ek_checks_compare (compare_until),
    KEY ek_checks_failing (failing_since),
    KEY ek_checks_remote (remote_id),
    KEY ek_checks_due (lane, due_at)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4;

-- A row that breaks a rule, or a check that found a mismatch. Only the holder of that reading's lease opens one.
CREATE TABLE IF NOT EXISTS ek_findings (
    id          BIGINT AUTO_INCREMENT PRIMARY KEY,
    source      VARBINARY(200) NOT NULL,
    name        VARBINARY(200) NOT NULL,
    row_key     VARBINARY(200) NOT NULL,
    case_key    VARBINARY(200) NOT NULL,
    check_id    BIGINT,
    cause       VARBINARY(32) NOT NULL,
    label       VARBINARY(200) NOT NULL,
    amount      BIGINT,
    unit        VARBINARY(32),
    risk        VARBINARY(32),
    evidence    MEDIUMTEXT NOT NULL,
    version     BIGINT NOT NULL DEFAULT 0,
    since       BIGINT NOT NULL,
    stuck_at    BIGINT NOT NULL,
    abandoned   BIGINT NOT NULL DEFAULT 0,
    written_off BIGINT NOT NULL DEFAULT 0,
    finished_at BIGINT,
    KEY ek_findings_open (finished_at, source, name),
    KEY ek_findings_case (case_key),
    KEY ek_findings_key (row_key),
    KEY ek_findings_time (since)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4;

-- The repairs that may still be sent, so that one can be withdrawn when what it was for has gone.
CREATE TABLE IF NOT EXISTS ek_repairs (
    delivery_id BIGINT PRIMARY KEY,
    source      VARBINARY(200) NOT NULL,
    name        VARBINARY(200) NOT NULL,
    row_key     VARBINARY(200) NOT NULL,
    finding_id  BIGINT,
    version     BIGINT NOT NULL
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4;

-- A provider's statement, with the times for which it lists every payment and every refund.
CREATE TABLE IF NOT EXISTS ek_statements (
    id            VARBINARY(32) PRIMARY KEY,
    remote        VARBINARY(200) NOT NULL,
    name          VARBINARY(255) NOT NULL,
    actor         VARBINARY(200) NOT NULL,
    zone          VARBINARY(200),
    stage         VARBINARY(32) NOT NULL,
    done          BIGINT NOT NULL DEFAULT 0,
    total         BIGINT NOT NULL DEFAULT 0,
    attempts      BIGINT NOT NULL DEFAULT 0,
    outcome       MEDIUMTEXT,
    payments_from BIGINT,
    payments_to   BIGINT,
    refunds_from  BIGINT,
    refunds_to    BIGINT,
    created_at    BIGINT NOT NULL,
    finished_at   BIGINT,
    KEY ek_statements_time (created_at),
    KEY ek_statements_remote (remote),
    KEY ek_statements_open (finished_at, created_at)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4;

-- An uploaded file, in base64, until a worker has read it.
CREATE TABLE IF NOT EXISTS ek_statement_parts (
    statement_id VARBINARY(32) NOT NULL,
    line         BIGINT NOT NULL,
    body         MEDIUMTEXT NOT NULL,
    PRIMARY KEY (statement_id, line)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4;

-- The unique key is what keeps a row that two files have from counting twice.
CREATE TABLE IF NOT EXISTS ek_statement_rows (
    id           BIGINT AUTO_INCREMENT PRIMARY KEY,
    row_key      VARBINARY(200) NOT NULL,
    remote       VARBINARY(200) NOT NULL,
    party        VARBINARY(200) NOT NULL,
    kind         VARBINARY(200) NOT NULL,
    reference    VARBINARY(200),
    payment_id   VARBINARY(200),
    charge_id    VARBINARY(200),
    amount       BIGINT NOT NULL,
    unit         VARBINARY(32) NOT NULL,
    happened_at  BIGINT NOT NULL,
    statement_id VARBINARY(32) NOT NULL,
    line         BIGINT NOT NULL,
    UNIQUE KEY ek_statement_rows_row_key (row_key, remote),
    KEY ek_statement_rows_party (party),
    KEY ek_statement_rows_payment_id (payment_id),
    KEY ek_statement_rows_charge_id (charge_id),
    KEY ek_statement_rows_file (statement_id, id)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4;

-- The earlier files that have a row, to which it goes back if the latest is withdrawn.
CREATE TABLE IF NOT EXISTS ek_statement_repeats (
    id           BIGINT AUTO_INCREMENT PRIMARY KEY,
    row_id       BIGINT NOT NULL,
    statement_id VARBINARY(32) NOT NULL,
    line         BIGINT NOT NULL,
    UNIQUE KEY ek_statement_repeats_row (row_id, statement_id),
    KEY ek_statement_repeats_file (statement_id)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4;

CREATE TABLE IF NOT EXISTS ek_statement_mappings (
    name       VARBINARY(200) PRIMARY KEY,
    body       MEDIUMTEXT NOT NULL,
    created_at BIGINT NOT NULL
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4;

-- Which process is reconciling for a remote, and until when.
CREATE TABLE IF NOT EXISTS ek_statement_turns (
    name   VARBINARY(200) PRIMARY KEY,
    lease  BIGINT,
    due_at BIGINT NOT NULL
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4;

-- Where the statements and the books disagree about one order, or about money that no order has.
CREATE TABLE IF NOT EXISTS ek_differences (
    id           BIGINT AUTO_INCREMENT PRIMARY KEY,
    party        VARBINARY(200) NOT NULL,
    remote       VARBINARY(200) NOT NULL,
    case_key     VARBINARY(200) NOT NULL,
    cause        VARBINARY(32) NOT NULL,
    amount       BIGINT NOT NULL,
    unit         VARBINARY(32) NOT NULL,
    risk         VARBINARY(32) NOT NULL,
    evidence     MEDIUMTEXT NOT NULL,
    statement_id VARBINARY(32),
    version      BIGINT NOT NULL,
    since        BIGINT NOT NULL,
    touched_at   BIGINT NOT NULL,
    due_at       BIGINT,
    written_off  BIGINT NOT NULL DEFAULT 0,
    finished_at  BIGINT,
    UNIQUE KEY ek_differences_party (party, remote, case_key),
    KEY ek_differences_case (case_key),
    KEY ek_differences_due (due_at),
    KEY ek_differences_open (finished_at, since)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4;
