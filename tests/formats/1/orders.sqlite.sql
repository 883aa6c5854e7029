PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE ek_migrations (version BIGINT PRIMARY KEY, checksum VARCHAR(64) NOT NULL, applied_at BIGINT NOT NULL);
INSERT INTO ek_migrations VALUES(1,'fe54e4b71dd3eef5bc14833c591ee3a347b80e4b2329f26750b6eda805612a39',1798883191081);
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
INSERT INTO ek_requests VALUES('5BFDHZ5X3JKEF99G1G74','act','console','594e3475aeb6ffcbfc5a4ec90967beb3bb320ab41132b236023b95dece1853d0','{"case":"blocked","states":["blocked","compensating"],"movements":[{"original":11,"account":"paid:blocked","change":{"value":-16800,"unit":"CNY"},"balance_before":16800},{"original":10,"account":"stock:POT","change":{"value":1,"unit":"item"},"balance_before":98},{"original":9,"account":"stock:TEA","change":{"value":2,"unit":"item"},"balance_before":96},{"original":8,"account":"points:•••0442","change":{"value":200,"unit":"points"},"balance_before":4620}],"calls":[{"remote":"warehouse","step":"fulfil","action":"compensate","reference":"1NKHHVQP1ZQMFVV44VYQ4ZPP4Q530","refund":null,"refund_if_charged":null},{"remote":"payments","step":"payment","action":"compensate","reference":"1NKHHVQP1ZQMFVV44VYQ4ZPP4Q520R00","refund":{"value":16800,"unit":"CNY"},"refund_if_charged":null}],"repair":null,"attested":null,"written_off":null,"is_a_correction":false,"waived":false,"needs_approval":{"code":"no_limit","unit":"CNY"}}',NULL,1798883191352);
INSERT INTO ek_requests VALUES('GQWD9E7DFSJWZERZPB0P','act','console','a2b2c1e3895451c186f8002f4353614edb981c41d625ecd54f9839d0efb057b7','{"case":"订单-1","states":null,"movements":[{"original":4,"account":"points:•••0442","change":{"value":20,"unit":"points"},"balance_before":4600}],"calls":[],"repair":null,"attested":null,"written_off":null,"is_a_correction":false,"waived":false,"needs_approval":null}',NULL,1798883191322);
INSERT INTO ek_requests VALUES('R','refund_order','storefront','2f031156f3d83c07c1eb9940afbdc2bffd9d32f681d357c8fad9c83685422909','{"refund_id":"1NKHHVQCFNN2ED6VMZCESK0J6X9","amount":500}',NULL,1798883191318);
INSERT INTO ek_requests VALUES('ZFZ89B4DEXZQN47GPBCX','act','console','9249a0c41bc5ccbbf502a660c08ef8a6ea1212c363edc61384c8eeb33979f720','{"case":"blocked","states":null,"movements":[],"calls":[],"repair":null,"attested":null,"written_off":null,"is_a_correction":false,"waived":false,"needs_approval":null}',NULL,1798883191325);
INSERT INTO ek_requests VALUES('request-blocked','submit_order','storefront','5337076ec44a2f2f662d73a7698de3d60bd8c2f23a8e307fa11404dd38fdfdb7','{"order_no":"blocked"}','blocked',1798883191213);
INSERT INTO ek_requests VALUES('request-declined','submit_order','storefront','38c26cb1ef6541762b22e694c0da5f1a1a0c511c8b475a40e5ebcddbf063ae29','{"order_no":"declined"}','declined',1798883191240);
INSERT INTO ek_requests VALUES('request-queued','submit_order','storefront','424d6dff594eaa2ed02a69efb96a73dd2f5a476b8b123adc5df1bee54a844440','{"order_no":"queued"}','queued',1798883191399);
INSERT INTO ek_requests VALUES('request-订单-1','submit_order','storefront','b9e8e4a5d9930e2d2e231e38d9bfd5484f2a23ed0b67e49a595c812defdb8a1e','{"order_no":"订单-1"}','订单-1',1798883191170);
CREATE TABLE ek_accounts (
    name        TEXT PRIMARY KEY,
    unit        TEXT NOT NULL,
    balance     INTEGER NOT NULL,
    min_balance INTEGER NOT NULL,
    CONSTRAINT ek_accounts_bounds CHECK (balance BETWEEN min_balance AND 9007199254740991)
) STRICT, WITHOUT ROWID;
INSERT INTO ek_accounts VALUES('paid:blocked','CNY',16800,0);
INSERT INTO ek_accounts VALUES('paid:订单-1','CNY',16300,0);
INSERT INTO ek_accounts VALUES('points:customer-10442','points',4420,0);
INSERT INTO ek_accounts VALUES('stock:POT','item',97,0);
INSERT INTO ek_accounts VALUES('stock:TEA','item',94,0);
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
INSERT INTO ek_entries VALUES(1,'stock:TEA',100,'item','credit','-',0,NULL,NULL,NULL,1798883191107);
INSERT INTO ek_entries VALUES(2,'stock:POT',100,'item','credit','-',0,NULL,NULL,NULL,1798883191109);
INSERT INTO ek_entries VALUES(3,'points:customer-10442',5000,'points','credit','-',0,NULL,NULL,NULL,1798883191110);
INSERT INTO ek_entries VALUES(4,'points:customer-10442',-200,'points','create_order','1NKHHVQET7A8RW5JS44K39YV53E00',0,'订单-1','1NKHHVQET7A8RW5JS44K39YV53E',NULL,1798883191170);
INSERT INTO ek_entries VALUES(5,'stock:TEA',-2,'item','reserve_stock','1NKHHVQET7A8RW5JS44K39YV53E10',0,'订单-1','1NKHHVQET7A8RW5JS44K39YV53E',NULL,1798883191170);
INSERT INTO ek_entries VALUES(6,'stock:POT',-1,'item','reserve_stock','1NKHHVQET7A8RW5JS44K39YV53E10',0,'订单-1','1NKHHVQET7A8RW5JS44K39YV53E',NULL,1798883191170);
INSERT INTO ek_entries VALUES(7,'paid:订单-1',16800,'CNY','payment','1NKHHVQET7A8RW5JS44K39YV53E20',1,'订单-1','1NKHHVQET7A8RW5JS44K39YV53E',NULL,1798883191180);
INSERT INTO ek_entries VALUES(8,'points:customer-10442',-200,'points','create_order','1NKHHVQP1ZQMFVV44VYQ4ZPP4Q500',0,'blocked','1NKHHVQP1ZQMFVV44VYQ4ZPP4Q5',NULL,1798883191213);
INSERT INTO ek_entries VALUES(9,'stock:TEA',-2,'item','reserve_stock','1NKHHVQP1ZQMFVV44VYQ4ZPP4Q510',0,'blocked','1NKHHVQP1ZQMFVV44VYQ4ZPP4Q5',NULL,1798883191213);
INSERT INTO ek_entries VALUES(10,'stock:POT',-1,'item','reserve_stock','1NKHHVQP1ZQMFVV44VYQ4ZPP4Q510',0,'blocked','1NKHHVQP1ZQMFVV44VYQ4ZPP4Q5',NULL,1798883191213);
INSERT INTO ek_entries VALUES(11,'paid:blocked',16800,'CNY','payment','1NKHHVQP1ZQMFVV44VYQ4ZPP4Q520',1,'blocked','1NKHHVQP1ZQMFVV44VYQ4ZPP4Q5',NULL,1798883191218);
INSERT INTO ek_entries VALUES(12,'points:customer-10442',-200,'points','create_order','1NKHHVQQSJPXGVKVRFYXNEVW30B00',0,'declined','1NKHHVQQSJPXGVKVRFYXNEVW30B',NULL,1798883191240);
INSERT INTO ek_entries VALUES(13,'stock:TEA',-2,'item','reserve_stock','1NKHHVQQSJPXGVKVRFYXNEVW30B10',0,'declined','1NKHHVQQSJPXGVKVRFYXNEVW30B',NULL,1798883191240);
INSERT INTO ek_entries VALUES(14,'stock:POT',-1,'item','reserve_stock','1NKHHVQQSJPXGVKVRFYXNEVW30B10',0,'declined','1NKHHVQQSJPXGVKVRFYXNEVW30B',NULL,1798883191240);
INSERT INTO ek_entries VALUES(15,'stock:TEA',2,'item','cancel','1NKHHVQQSJPXGVKVRFYXNEVW30B10',0,'declined','1NKHHVQQSJPXGVKVRFYXNEVW30B',13,1798883191262);
INSERT INTO ek_entries VALUES(16,'stock:POT',1,'item','cancel','1NKHHVQQSJPXGVKVRFYXNEVW30B10',0,'declined','1NKHHVQQSJPXGVKVRFYXNEVW30B',14,1798883191262);
INSERT INTO ek_entries VALUES(17,'points:customer-10442',200,'points','cancel','1NKHHVQQSJPXGVKVRFYXNEVW30B00',0,'declined','1NKHHVQQSJPXGVKVRFYXNEVW30B',12,1798883191272);
INSERT INTO ek_entries VALUES(18,'points:customer-10442',20,'points','manual','GQWD9E7DFSJWZERZPB0P',0,'订单-1',NULL,4,1798883191322);
INSERT INTO ek_entries VALUES(19,'paid:订单-1',-500,'CNY','refund','1NKHHVQFY3E18J9A1857J0QKJDM10',1,'订单-1','1NKHHVQFY3E18J9A1857J0QKJDM',7,1798883191331);
INSERT INTO ek_entries VALUES(20,'points:customer-10442',-200,'points','create_order','1NKHHVQHJ1M81H0PM7H8AX288HP00',0,'queued','1NKHHVQHJ1M81H0PM7H8AX288HP',NULL,1798883191399);
INSERT INTO ek_entries VALUES(21,'stock:TEA',-2,'item','reserve_stock','1NKHHVQHJ1M81H0PM7H8AX288HP10',0,'queued','1NKHHVQHJ1M81H0PM7H8AX288HP',NULL,1798883191399);
INSERT INTO ek_entries VALUES(22,'stock:POT',-1,'item','reserve_stock','1NKHHVQHJ1M81H0PM7H8AX288HP10',0,'queued','1NKHHVQHJ1M81H0PM7H8AX288HP',NULL,1798883191399);
CREATE TABLE ek_entry_returns (
    entry_id INTEGER PRIMARY KEY,
    cap      INTEGER NOT NULL,
    returned INTEGER NOT NULL,
    reserved INTEGER NOT NULL,
    paid_in  TEXT,
    CONSTRAINT ek_entry_returns_cap CHECK (returned >= 0 AND reserved >= 0 AND returned + reserved <= cap)
) STRICT;
INSERT INTO ek_entry_returns VALUES(4,200,20,0,NULL);
INSERT INTO ek_entry_returns VALUES(7,16800,500,0,'1NKHHVQET7A8RW5JS44K39YV53E');
INSERT INTO ek_entry_returns VALUES(12,200,200,0,NULL);
INSERT INTO ek_entry_returns VALUES(13,2,2,0,NULL);
INSERT INTO ek_entry_returns VALUES(14,1,1,0,NULL);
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
INSERT INTO ek_outbox VALUES(1,'1NKHHVQAQJ87S0WHAFXDT04T066','order.created','订单-1','订单-1','{"amount":16800,"currency":"CNY","customer":"customer-10442","lines":[{"quantity":2,"sku":"TEA","unit_price":1900},{"quantity":1,"sku":"POT","unit_price":13000}],"order_no":"订单-1","points":200}','订单-1',NULL,NULL,1798883191170,1798883191183);
INSERT INTO ek_outbox VALUES(2,'1NKHHVQ0QP60SET1WY7WDR3HQM8','order.paid','订单-1','订单-1','{"amount":16800,"currency":"CNY","customer":"customer-10442","metadata":null,"order_no":"订单-1"}','订单-1',NULL,NULL,1798883191180,1798883191183);
INSERT INTO ek_outbox VALUES(3,'1NKHHVQ53SPBSBTBZ72REJE58N2','order.fulfilled','订单-1','订单-1','{"amount":16800,"currency":"CNY","customer":"customer-10442","metadata":null,"order_no":"订单-1"}','订单-1',NULL,NULL,1798883191195,1798883191197);
INSERT INTO ek_outbox VALUES(4,'1NKHHVQKHF3X18DFX416QYX8VCE','order.created','blocked','blocked','{"amount":16800,"currency":"CNY","customer":"customer-10442","lines":[{"quantity":2,"sku":"TEA","unit_price":1900},{"quantity":1,"sku":"POT","unit_price":13000}],"order_no":"blocked","points":200}','blocked',NULL,NULL,1798883191213,1798883191221);
INSERT INTO ek_outbox VALUES(5,'1NKHHVQ38B2DJN1XCVR67Y9TS2F','order.paid','blocked','blocked','{"amount":16800,"currency":"CNY","customer":"customer-10442","metadata":null,"order_no":"blocked"}','blocked',NULL,NULL,1798883191218,1798883191221);
INSERT INTO ek_outbox VALUES(6,'1NKHHVQ2JXRVAJ42H25CQ55WW8C','order.created','declined','declined','{"amount":16800,"currency":"CNY","customer":"customer-10442","lines":[{"quantity":2,"sku":"TEA","unit_price":1900},{"quantity":1,"sku":"POT","unit_price":13000}],"order_no":"declined","points":200}','declined',NULL,NULL,1798883191240,1798883191247);
INSERT INTO ek_outbox VALUES(7,'1NKHHVQRBC5ECFYGETFGHGHTHJR','order.cancelled','declined','declined','{"amount":16800,"currency":"CNY","customer":"customer-10442","metadata":null,"order_no":"declined"}','declined',NULL,NULL,1798883191272,1798883191277);
INSERT INTO ek_outbox VALUES(8,'1NKHHVQZFJW7RZD50GWHXAEHPK7','order.refunded','订单-1','订单-1','{"amount":500,"currency":"CNY","order_no":"订单-1","reason":null,"refund_id":"1NKHHVQCFNN2ED6VMZCESK0J6X9"}','订单-1',NULL,NULL,1798883191331,1798883191333);
INSERT INTO ek_outbox VALUES(9,'1NKHHVQ1NEPGVYSEN6ZVPKGMX46','alert.started',NULL,'alert:1','{"alarm":{"group":{"at_risk":[{"unit":"CNY","value":16800}],"cause":"refused","count":1,"direction":"forward","flow":"checkout","kind":"order","oldest":1798883191218,"source":null,"state":"blocked","step":"fulfil"},"kind":"blocked"},"id":1,"text":"1 record needs a person\nWarehouse refused a paid order (¥168.00 at risk)"}',NULL,NULL,NULL,1798883191396,NULL);
INSERT INTO ek_outbox VALUES(10,'1NKHHVQ3QYJJ7A9E9QRQ131V7DR','alert.started',NULL,'alert:2','{"alarm":{"group":{"at_risk":[{"unit":"CNY","value":900}],"cause":"statement_differs","count":1,"direction":"forward","flow":"payments","kind":"finding","oldest":1798883191380,"source":null,"state":"blocked","step":"paid_there"},"kind":"blocked"},"id":2,"text":"1 record needs a person\nPaid there, not here (statement of payments) (¥9.00 at risk)"}',NULL,NULL,NULL,1798883191396,NULL);
INSERT INTO ek_outbox VALUES(11,'1NKHHVQC1B5VWJBXKTCTCTVEV5H','order.created','queued','queued','{"amount":16800,"currency":"CNY","customer":"customer-10442","lines":[{"quantity":2,"sku":"TEA","unit_price":1900},{"quantity":1,"sku":"POT","unit_price":13000}],"order_no":"queued","points":200}','queued',NULL,NULL,1798883191399,NULL);
CREATE TABLE ek_subscriptions (
    name   TEXT PRIMARY KEY,
    topics TEXT NOT NULL
) STRICT, WITHOUT ROWID;
INSERT INTO ek_subscriptions VALUES('crm','["order.*"]');
INSERT INTO ek_subscriptions VALUES('evenkeel','["evenkeel.*"]');
CREATE TABLE ek_streams (
    subscription TEXT NOT NULL,
    ordering_key TEXT NOT NULL,
    routed       INTEGER NOT NULL,
    acknowledged INTEGER NOT NULL,
    PRIMARY KEY (subscription, ordering_key)
) STRICT, WITHOUT ROWID;
INSERT INTO ek_streams VALUES('crm','blocked',2,2);
INSERT INTO ek_streams VALUES('crm','declined',2,2);
INSERT INTO ek_streams VALUES('crm','订单-1',4,4);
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
INSERT INTO ek_deliveries VALUES(1,1,'crm','order.created','订单-1','订单-1',1,'done','queued',NULL,1,1,1798883191170,1798883491170,NULL,NULL,NULL,1798883191186);
INSERT INTO ek_deliveries VALUES(2,2,'crm','order.paid','订单-1','订单-1',2,'done','queued',NULL,1,1,1798883191180,1798883491180,NULL,NULL,NULL,1798883191200);
INSERT INTO ek_deliveries VALUES(3,3,'crm','order.fulfilled','订单-1','订单-1',3,'done','queued',NULL,1,1,1798883191195,1798883491195,NULL,NULL,NULL,1798883191206);
INSERT INTO ek_deliveries VALUES(4,4,'crm','order.created','blocked','blocked',1,'done','queued',NULL,1,1,1798883191213,1798883491213,NULL,NULL,NULL,1798883191223);
INSERT INTO ek_deliveries VALUES(5,5,'crm','order.paid','blocked','blocked',2,'done','queued',NULL,1,1,1798883191218,1798883491218,NULL,NULL,NULL,1798883191233);
INSERT INTO ek_deliveries VALUES(6,6,'crm','order.created','declined','declined',1,'done','queued',NULL,1,1,1798883191240,1798883491240,NULL,NULL,NULL,1798883191250);
INSERT INTO ek_deliveries VALUES(7,7,'crm','order.cancelled','declined','declined',2,'done','queued',NULL,1,1,1798883191272,1798883491272,NULL,NULL,NULL,1798883191280);
INSERT INTO ek_deliveries VALUES(8,8,'crm','order.refunded','订单-1','订单-1',4,'done','queued',NULL,1,1,1798883191331,1798883491331,NULL,NULL,NULL,1798883191336);
CREATE TABLE ek_saga_definitions (
    id         TEXT PRIMARY KEY,
    name       TEXT NOT NULL,
    body       TEXT NOT NULL,
    created_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
INSERT INTO ek_saga_definitions VALUES('0ae5aafddfde786b9239dc88d4f1e8f8cdc2bec71b7a5445e211d61ca7a4d064','checkout','{"name":"checkout","steps":[{"name":"create_order","remote":null,"timeout":"10s","stuck_after":"5m","pending_stuck_after":"3days","give_up_after":"1day","resend_within":null,"expire_after":null,"on_failure":"compensate","takes_money":false,"returns_money":false,"signals":null},{"name":"reserve_stock","remote":null,"timeout":"10s","stuck_after":"5m","pending_stuck_after":"3days","give_up_after":"1day","resend_within":null,"expire_after":null,"on_failure":"compensate","takes_money":false,"returns_money":false,"signals":null},{"name":"payment","remote":"payments","timeout":"1s","stuck_after":"5m","pending_stuck_after":"3days","give_up_after":"1day","resend_within":null,"expire_after":"30m","on_failure":"compensate","takes_money":true,"returns_money":false,"signals":null},{"name":"fulfil","remote":"warehouse","timeout":"1s","stuck_after":"5m","pending_stuck_after":"3days","give_up_after":"1day","resend_within":null,"expire_after":null,"on_failure":"block","takes_money":false,"returns_money":false,"signals":null}]}',1798883191121);
INSERT INTO ek_saga_definitions VALUES('5db1e93ab505903c6cc8af5693818909b5198c5b8e0467aad183bd8b0b31ded6','refund','{"name":"refund","steps":[{"name":"reserve_refund","remote":null,"timeout":"10s","stuck_after":"5m","pending_stuck_after":"3days","give_up_after":"1day","resend_within":null,"expire_after":null,"on_failure":"compensate","takes_money":false,"returns_money":false,"signals":null},{"name":"refund","remote":"payments","timeout":"1s","stuck_after":"5m","pending_stuck_after":"3days","give_up_after":"1day","resend_within":null,"expire_after":null,"on_failure":"compensate","takes_money":false,"returns_money":true,"signals":null}]}',1798883191120);
INSERT INTO ek_saga_definitions VALUES('66c6def704d162aa3cb80f622a20414bbe4f6fc80454df8a588a5aa41ca7dac1','refund','{"name":"refund","steps":[{"name":"reserve_refund","remote":null,"timeout":"10s","stuck_after":"5m","pending_stuck_after":"3days","give_up_after":"1day","resend_within":null,"expire_after":null,"on_failure":"compensate","takes_money":false,"returns_money":false,"signals":null},{"name":"refund","remote":"stock","timeout":"1s","stuck_after":"5m","pending_stuck_after":"3days","give_up_after":"1day","resend_within":null,"expire_after":null,"on_failure":"compensate","takes_money":false,"returns_money":true,"signals":null}]}',1798883191118);
INSERT INTO ek_saga_definitions VALUES('774b7a82562cb896fb4a2356c20ca9e315060471a999c9aaa4204d58b8f993a0','refund','{"name":"refund","steps":[{"name":"reserve_refund","remote":null,"timeout":"10s","stuck_after":"5m","pending_stuck_after":"3days","give_up_after":"1day","resend_within":null,"expire_after":null,"on_failure":"compensate","takes_money":false,"returns_money":false,"signals":null},{"name":"refund","remote":"warehouse","timeout":"1s","stuck_after":"5m","pending_stuck_after":"3days","give_up_after":"1day","resend_within":null,"expire_after":null,"on_failure":"compensate","takes_money":false,"returns_money":true,"signals":null}]}',1798883191118);
INSERT INTO ek_saga_definitions VALUES('e04d24f3510dcd7a70a841c637d353f2b7b46a30992d6439accefb45c9faf2d2','refund','{"name":"refund","steps":[{"name":"reserve_refund","remote":null,"timeout":"10s","stuck_after":"5m","pending_stuck_after":"3days","give_up_after":"1day","resend_within":null,"expire_after":null,"on_failure":"compensate","takes_money":false,"returns_money":false,"signals":null},{"name":"refund","remote":"crm","timeout":"1s","stuck_after":"5m","pending_stuck_after":"3days","give_up_after":"1day","resend_within":null,"expire_after":null,"on_failure":"compensate","takes_money":false,"returns_money":true,"signals":null}]}',1798883191115);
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
INSERT INTO ek_sagas VALUES('1NKHHVQET7A8RW5JS44K39YV53E','checkout','订单-1','订单-1','0ae5aafddfde786b9239dc88d4f1e8f8cdc2bec71b7a5445e211d61ca7a4d064','{"order_no":"订单-1","customer":"customer-10442","amount":16800,"currency":"CNY","points":200,"lines":[{"sku":"TEA","quantity":2,"unit_price":1900},{"sku":"POT","quantity":1,"unit_price":13000}]}','订单-1',NULL,1798883191170,'{"step":3,"next":"execute","knowledge":"nothing","tries":0,"failing_since":null,"steps":[{"mark":"done","receipt":{}},{"mark":"done","receipt":{}},{"mark":"done","receipt":{"id":"42007654321987","amount":{"value":16800,"unit":"CNY"}}},{"mark":"done","receipt":{"id":"SF42015308643974"}}],"log":{"line":4,"last":[3,"execute","succeeded"]}}','fulfil','forward','done','queued',NULL,NULL,16800,'CNY',8,2,1798883191195,1798883491195,'checkout/fulfil@warehouse',NULL,NULL,1798883191195);
INSERT INTO ek_sagas VALUES('1NKHHVQP1ZQMFVV44VYQ4ZPP4Q5','checkout','blocked','blocked','0ae5aafddfde786b9239dc88d4f1e8f8cdc2bec71b7a5445e211d61ca7a4d064','{"order_no":"blocked","customer":"customer-10442","amount":16800,"currency":"CNY","points":200,"lines":[{"sku":"TEA","quantity":2,"unit_price":1900},{"sku":"POT","quantity":1,"unit_price":13000}]}','blocked',NULL,1798883191213,'{"step":3,"next":"execute","knowledge":"nothing","tries":0,"failing_since":null,"steps":[{"mark":"done","receipt":{}},{"mark":"done","receipt":{}},{"mark":"done","receipt":{"id":"42022962965961","amount":{"value":16800,"unit":"CNY"}}},{"mark":"open"}],"log":{"line":5,"last":[3,"execute","blocked"]}}','fulfil','forward','blocked','refused','address outside the delivery area','undelivered',16800,'CNY',7,2,1798883191218,1798883491218,'checkout/fulfil@warehouse',NULL,NULL,NULL);
INSERT INTO ek_sagas VALUES('1NKHHVQQSJPXGVKVRFYXNEVW30B','checkout','declined','declined','0ae5aafddfde786b9239dc88d4f1e8f8cdc2bec71b7a5445e211d61ca7a4d064','{"order_no":"declined","customer":"customer-10442","amount":16800,"currency":"CNY","points":200,"lines":[{"sku":"TEA","quantity":2,"unit_price":1900},{"sku":"POT","quantity":1,"unit_price":13000}]}','declined',NULL,1798883191240,'{"step":0,"next":"compensate","knowledge":"nothing","tries":0,"failing_since":null,"steps":[{"mark":"undone","receipt":{}},{"mark":"undone","receipt":{}},{"mark":"undone"},{"mark":"open"}],"log":{"line":6,"last":[0,"compensate","undone"]},"turned_back_for":"card declined"}','create_order','backward','undone','queued',NULL,NULL,16800,'CNY',8,4,1798883191272,1798883491272,'checkout/create_order@',NULL,NULL,1798883191272);
INSERT INTO ek_sagas VALUES('1NKHHVQFY3E18J9A1857J0QKJDM','refund','1NKHHVQCFNN2ED6VMZCESK0J6X9','订单-1','5db1e93ab505903c6cc8af5693818909b5198c5b8e0467aad183bd8b0b31ded6','{"refund_id":"1NKHHVQCFNN2ED6VMZCESK0J6X9","order_no":"订单-1","payment":"1NKHHVQET7A8RW5JS44K39YV53E20","payment_id":"42007654321987","entry":7,"amount":{"value":500,"unit":"CNY"},"reason":null}','订单-1',NULL,1798883191318,'{"step":1,"next":"execute","knowledge":"nothing","tries":0,"failing_since":null,"steps":[{"mark":"done","receipt":{}},{"mark":"done","receipt":{"id":"42045925931922","amount":{"value":500,"unit":"CNY"}}}],"log":{"line":2,"last":[1,"execute","succeeded"]}}','refund','forward','done','queued',NULL,NULL,500,'CNY',4,1,1798883191331,1798883491331,'refund/refund@payments',NULL,NULL,1798883191331);
INSERT INTO ek_sagas VALUES('1NKHHVQHJ1M81H0PM7H8AX288HP','checkout','queued','queued','0ae5aafddfde786b9239dc88d4f1e8f8cdc2bec71b7a5445e211d61ca7a4d064','{"order_no":"queued","customer":"customer-10442","amount":16800,"currency":"CNY","points":200,"lines":[{"sku":"TEA","quantity":2,"unit_price":1900},{"sku":"POT","quantity":1,"unit_price":13000}]}','queued',NULL,1798883191399,'{"step":2,"next":"execute","knowledge":"nothing","tries":0,"failing_since":null,"steps":[{"mark":"done","receipt":{}},{"mark":"done","receipt":{}},{"mark":"open"},{"mark":"open"}],"log":{"line":2,"last":[1,"execute","succeeded"]}}','payment','forward','waiting','queued',NULL,'unconfirmed',16800,'CNY',4,0,1798883191399,1798883491399,'checkout/payment@payments',1798883191399,NULL,NULL);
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
INSERT INTO ek_saga_log VALUES('1NKHHVQET7A8RW5JS44K39YV53E',1,'create_order','execute','succeeded',NULL,NULL,NULL,NULL,1,1798883191170,1798883191170);
INSERT INTO ek_saga_log VALUES('1NKHHVQET7A8RW5JS44K39YV53E',2,'reserve_stock','execute','succeeded',NULL,NULL,NULL,NULL,1,1798883191170,1798883191170);
INSERT INTO ek_saga_log VALUES('1NKHHVQET7A8RW5JS44K39YV53E',3,'payment','execute','succeeded','1NKHHVQET7A8RW5JS44K39YV53E20','42007654321987',NULL,1,1,1798883191180,1798883191180);
INSERT INTO ek_saga_log VALUES('1NKHHVQET7A8RW5JS44K39YV53E',4,'fulfil','execute','succeeded','1NKHHVQET7A8RW5JS44K39YV53E30','SF42015308643974',NULL,1,1,1798883191195,1798883191195);
INSERT INTO ek_saga_log VALUES('1NKHHVQFY3E18J9A1857J0QKJDM',1,'reserve_refund','execute','succeeded',NULL,NULL,NULL,NULL,1,1798883191318,1798883191318);
INSERT INTO ek_saga_log VALUES('1NKHHVQFY3E18J9A1857J0QKJDM',2,'refund','execute','succeeded','1NKHHVQFY3E18J9A1857J0QKJDM10','42045925931922',NULL,1,1,1798883191331,1798883191331);
INSERT INTO ek_saga_log VALUES('1NKHHVQHJ1M81H0PM7H8AX288HP',1,'create_order','execute','succeeded',NULL,NULL,NULL,NULL,1,1798883191399,1798883191399);
INSERT INTO ek_saga_log VALUES('1NKHHVQHJ1M81H0PM7H8AX288HP',2,'reserve_stock','execute','succeeded',NULL,NULL,NULL,NULL,1,1798883191399,1798883191399);
INSERT INTO ek_saga_log VALUES('1NKHHVQP1ZQMFVV44VYQ4ZPP4Q5',1,'create_order','execute','succeeded',NULL,NULL,NULL,NULL,1,1798883191213,1798883191213);
INSERT INTO ek_saga_log VALUES('1NKHHVQP1ZQMFVV44VYQ4ZPP4Q5',2,'reserve_stock','execute','succeeded',NULL,NULL,NULL,NULL,1,1798883191213,1798883191213);
INSERT INTO ek_saga_log VALUES('1NKHHVQP1ZQMFVV44VYQ4ZPP4Q5',3,'payment','execute','succeeded','1NKHHVQP1ZQMFVV44VYQ4ZPP4Q520','42022962965961',NULL,0,1,1798883191218,1798883191218);
INSERT INTO ek_saga_log VALUES('1NKHHVQP1ZQMFVV44VYQ4ZPP4Q5',4,'fulfil','execute','failed','1NKHHVQP1ZQMFVV44VYQ4ZPP4Q530',NULL,'address outside the delivery area',0,1,1798883191228,1798883191228);
INSERT INTO ek_saga_log VALUES('1NKHHVQP1ZQMFVV44VYQ4ZPP4Q5',5,'fulfil','execute','blocked','1NKHHVQP1ZQMFVV44VYQ4ZPP4Q530',NULL,'refused',NULL,1,1798883191228,1798883191228);
INSERT INTO ek_saga_log VALUES('1NKHHVQQSJPXGVKVRFYXNEVW30B',1,'create_order','execute','succeeded',NULL,NULL,NULL,NULL,1,1798883191240,1798883191240);
INSERT INTO ek_saga_log VALUES('1NKHHVQQSJPXGVKVRFYXNEVW30B',2,'reserve_stock','execute','succeeded',NULL,NULL,NULL,NULL,1,1798883191240,1798883191240);
INSERT INTO ek_saga_log VALUES('1NKHHVQQSJPXGVKVRFYXNEVW30B',3,'payment','execute','failed','1NKHHVQQSJPXGVKVRFYXNEVW30B20',NULL,'card declined',0,1,1798883191245,1798883191245);
INSERT INTO ek_saga_log VALUES('1NKHHVQQSJPXGVKVRFYXNEVW30B',4,'payment','compensate','undone','1NKHHVQQSJPXGVKVRFYXNEVW30B20',NULL,NULL,1,1,1798883191256,1798883191256);
INSERT INTO ek_saga_log VALUES('1NKHHVQQSJPXGVKVRFYXNEVW30B',5,'reserve_stock','compensate','undone',NULL,NULL,NULL,NULL,1,1798883191262,1798883191262);
INSERT INTO ek_saga_log VALUES('1NKHHVQQSJPXGVKVRFYXNEVW30B',6,'create_order','compensate','undone',NULL,NULL,NULL,NULL,1,1798883191272,1798883191272);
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
INSERT INTO ek_orders VALUES('blocked','customer-10442',16800,'CNY',200,'request-blocked',1798883191213);
INSERT INTO ek_orders VALUES('declined','customer-10442',16800,'CNY',200,'request-declined',1798883191240);
INSERT INTO ek_orders VALUES('queued','customer-10442',16800,'CNY',200,'request-queued',1798883191399);
INSERT INTO ek_orders VALUES('订单-1','customer-10442',16800,'CNY',200,'request-订单-1',1798883191170);
CREATE TABLE ek_order_lines (
    order_no   TEXT NOT NULL REFERENCES ek_orders (order_no),
    line       INTEGER NOT NULL,
    sku        TEXT NOT NULL,
    quantity   INTEGER NOT NULL CHECK (quantity > 0),
    unit_price INTEGER NOT NULL CHECK (unit_price >= 0),
    PRIMARY KEY (order_no, line)
) STRICT, WITHOUT ROWID;
INSERT INTO ek_order_lines VALUES('blocked',1,'TEA',2,1900);
INSERT INTO ek_order_lines VALUES('blocked',2,'POT',1,13000);
INSERT INTO ek_order_lines VALUES('declined',1,'TEA',2,1900);
INSERT INTO ek_order_lines VALUES('declined',2,'POT',1,13000);
INSERT INTO ek_order_lines VALUES('queued',1,'TEA',2,1900);
INSERT INTO ek_order_lines VALUES('queued',2,'POT',1,13000);
INSERT INTO ek_order_lines VALUES('订单-1',1,'TEA',2,1900);
INSERT INTO ek_order_lines VALUES('订单-1',2,'POT',1,13000);
CREATE TABLE ek_users (
    name          TEXT PRIMARY KEY,
    role          TEXT NOT NULL,
    password_hash TEXT,
    disabled      INTEGER NOT NULL DEFAULT 0,
    created_at    INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
INSERT INTO ek_users VALUES('admin','admin',NULL,0,1798883191128);
INSERT INTO ek_users VALUES('approver','approver',NULL,0,1798883191128);
INSERT INTO ek_users VALUES('desk-1','admin','$argon2id$v=19$m=19456,t=2,p=1$1nan15YHzCrSl77UWp5PZA$PWekUbV+Avy4RQNF+5qfYYQu0ti3dJk0Q0vGLo2bw5A',0,1798883191168);
INSERT INTO ek_users VALUES('finance','finance',NULL,0,1798883191128);
INSERT INTO ek_users VALUES('operator','operator',NULL,0,1798883191128);
INSERT INTO ek_users VALUES('support','support',NULL,0,1798883191128);
INSERT INTO ek_users VALUES('viewer','viewer',NULL,0,1798883191128);
CREATE TABLE ek_sign_ins (
    hash     TEXT PRIMARY KEY,
    attempts INTEGER NOT NULL,
    last_at  INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE TABLE ek_sessions (
    token_hash TEXT PRIMARY KEY,
    user_name  TEXT NOT NULL,
    expires_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
INSERT INTO ek_sessions VALUES('23bd4f7855ccbc80a41ec24efc19a7873738d13a7221d73124c71127f860f058','finance',1798926391354);
INSERT INTO ek_sessions VALUES('960b42563084b2ea9807922ba4eaa44d13610508b2747f1861e0fcf133b890a4','operator',1798926391130);
CREATE TABLE ek_policy (
    id      INTEGER PRIMARY KEY,
    body    TEXT NOT NULL,
    version INTEGER NOT NULL
) STRICT;
INSERT INTO ek_policy VALUES(1,'{}',0);
CREATE TABLE ek_limits (
    unit      TEXT PRIMARY KEY,
    per_order INTEGER NOT NULL,
    per_day   INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
INSERT INTO ek_limits VALUES('points',50,50);
CREATE TABLE ek_limit_usage (
    scope TEXT NOT NULL,
    unit  TEXT NOT NULL,
    used  INTEGER NOT NULL,
    PRIMARY KEY (scope, unit)
) STRICT, WITHOUT ROWID;
INSERT INTO ek_limit_usage VALUES('case:订单-1','points',20);
INSERT INTO ek_limit_usage VALUES('day:20820:operator','points',20);
CREATE TABLE ek_audit (
    seq        INTEGER PRIMARY KEY,
    created_at INTEGER NOT NULL,
    actor      TEXT NOT NULL,
    subject    TEXT,
    kind       TEXT NOT NULL,
    event      TEXT NOT NULL,
    hash       TEXT NOT NULL
) STRICT;
INSERT INTO ek_audit VALUES(1,1798883191128,'test',NULL,'settings','{"user_added":{"name":"viewer","role":"viewer"}}','9890247461e7c230fa8b74091e4769634ba76bbf3e962c61da70d5e47011c009');
INSERT INTO ek_audit VALUES(2,1798883191128,'test',NULL,'settings','{"user_added":{"name":"support","role":"support"}}','4f66044533ac98231aa28c0b607b2a0d3820a71733916193abaa99459f1df18d');
INSERT INTO ek_audit VALUES(3,1798883191128,'test',NULL,'settings','{"user_added":{"name":"finance","role":"finance"}}','191a7dff073753326fa8043ff1180839097439eedf9bf51eb0534e7e524a92a3');
INSERT INTO ek_audit VALUES(4,1798883191128,'test',NULL,'settings','{"user_added":{"name":"operator","role":"operator"}}','0e74a486cbec40c12697c5589c12558108a2e13846c65c86ae61893b297337bc');
INSERT INTO ek_audit VALUES(5,1798883191128,'test',NULL,'settings','{"user_added":{"name":"approver","role":"approver"}}','2c69e9dbd10a221d2356bc609a65f67f1b594ebcae8074d8487e905d7296db65');
INSERT INTO ek_audit VALUES(6,1798883191128,'test',NULL,'settings','{"user_added":{"name":"admin","role":"admin"}}','58410ab457b7b28e47dd6e378d072b8f0ac6e03ab7ca2f62dfbc18f42c0e31cd');
INSERT INTO ek_audit VALUES(7,1798883191130,'operator',NULL,'sign_in','"signed_in"','41d8c90b36a4cbf53b2051ffa4ff41dbe36248dd4644c68984c99860614e24af');
INSERT INTO ek_audit VALUES(8,1798883191168,'test',NULL,'settings','{"user_added":{"name":"desk-1","role":"admin"}}','11ad4ccf281f9db84e28ff36408a39fa76491f04c8498aaa4bde12d324fc851f');
INSERT INTO ek_audit VALUES(9,1798883191169,'test',NULL,'settings','{"limit_set":{"unit":"points","per_order":50,"per_day":50,"before":null}}','d63331a38261475a0b0afd5f4ed4566e4bc388f406994456ca38117671c142df');
INSERT INTO ek_audit VALUES(10,1798883191322,'operator','订单-1','compensation','{"acted":{"command":"GQWD9E7DFSJWZERZPB0P","deed":{"compensate":{"entry":4,"amount":20}},"reason":"the customer rang","effect":{"case":"订单-1","states":null,"movements":[{"original":4,"account":"points:•••0442","change":{"value":20,"unit":"points"},"balance_before":4600}],"calls":[],"repair":null,"attested":null,"written_off":null,"is_a_correction":false,"waived":false,"needs_approval":null}}}','8a7bb549d83e6301beb35b60d951db6622aec4acae50e6a45bde6bc57d997694');
INSERT INTO ek_audit VALUES(11,1798883191325,'operator','blocked','note','{"acted":{"command":"ZFZ89B4DEXZQN47GPBCX","deed":{"note":{"case":"blocked"}},"reason":"the customer rang","effect":{"case":"blocked","states":null,"movements":[],"calls":[],"repair":null,"attested":null,"written_off":null,"is_a_correction":false,"waived":false,"needs_approval":null}}}','975efd1fd5caeede583ba6c53e355fb0dc810ade9a4894841f68e24dedfa4506');
INSERT INTO ek_audit VALUES(12,1798883191352,'operator','blocked','approval','{"proposed":{"proposal":"1NKHHVQ9FBB2ZYH69N81M8THTAQ","deed":{"undo":{"saga":"1NKHHVQP1ZQMFVV44VYQ4ZPP4Q5"}},"reason":"the customer rang","effect":{"case":"blocked","states":["blocked","compensating"],"movements":[{"original":11,"account":"paid:blocked","change":{"value":-16800,"unit":"CNY"},"balance_before":16800},{"original":10,"account":"stock:POT","change":{"value":1,"unit":"item"},"balance_before":98},{"original":9,"account":"stock:TEA","change":{"value":2,"unit":"item"},"balance_before":96},{"original":8,"account":"points:•••0442","change":{"value":200,"unit":"points"},"balance_before":4620}],"calls":[{"remote":"warehouse","step":"fulfil","action":"compensate","reference":"1NKHHVQP1ZQMFVV44VYQ4ZPP4Q530","refund":null,"refund_if_charged":null},{"remote":"payments","step":"payment","action":"compensate","reference":"1NKHHVQP1ZQMFVV44VYQ4ZPP4Q520R00","refund":{"value":16800,"unit":"CNY"},"refund_if_charged":null}],"repair":null,"attested":null,"written_off":null,"is_a_correction":false,"waived":false,"needs_approval":{"code":"no_limit","unit":"CNY"}}}}','c1ec4650f5765eb6e41d669b8ab4ec555a41aead1d8fabb814ae5ad66198d865');
INSERT INTO ek_audit VALUES(13,1798883191354,'finance',NULL,'sign_in','"signed_in"','38e53817f73ffcbc5b25d4c09626e5d0b12b7ea2592790e5d9df5d568e92d8f6');
INSERT INTO ek_audit VALUES(14,1798883191362,'finance',NULL,'statement','{"statement_handed_in":{"remote":"payments","name":"bill.csv"}}','ff456483c44f7b01d792258451e26182a3b607041b29d182be01c467fead071d');
CREATE TABLE ek_audit_head (
    id   INTEGER PRIMARY KEY,
    seq  INTEGER NOT NULL,
    hash TEXT NOT NULL
) STRICT;
INSERT INTO ek_audit_head VALUES(1,14,'ff456483c44f7b01d792258451e26182a3b607041b29d182be01c467fead071d');
CREATE TABLE ek_samples (
    sampled_at INTEGER PRIMARY KEY,
    in_flight  INTEGER NOT NULL,
    in_doubt   INTEGER NOT NULL,
    backlog    INTEGER NOT NULL,
    stuck      INTEGER NOT NULL
) STRICT;
INSERT INTO ek_samples VALUES(1798883160000,1,0,0,2);
CREATE TABLE ek_approvals (
    id         TEXT PRIMARY KEY,
    subject    TEXT,
    proposal   TEXT NOT NULL,
    created_at INTEGER NOT NULL,
    decided_at INTEGER
) STRICT, WITHOUT ROWID;
INSERT INTO ek_approvals VALUES('1NKHHVQ9FBB2ZYH69N81M8THTAQ','blocked','{"id":"1NKHHVQ9FBB2ZYH69N81M8THTAQ","proposer":"operator","at":1798883191352,"deed":{"undo":{"saga":"1NKHHVQP1ZQMFVV44VYQ4ZPP4Q5"}},"version":7,"reason":"the customer rang","effect":{"case":"blocked","states":["blocked","compensating"],"movements":[{"original":11,"account":"paid:blocked","change":{"value":-16800,"unit":"CNY"},"balance_before":16800},{"original":10,"account":"stock:POT","change":{"value":1,"unit":"item"},"balance_before":98},{"original":9,"account":"stock:TEA","change":{"value":2,"unit":"item"},"balance_before":96},{"original":8,"account":"points:•••0442","change":{"value":200,"unit":"points"},"balance_before":4620}],"calls":[{"remote":"warehouse","step":"fulfil","action":"compensate","reference":"1NKHHVQP1ZQMFVV44VYQ4ZPP4Q530","refund":null,"refund_if_charged":null},{"remote":"payments","step":"payment","action":"compensate","reference":"1NKHHVQP1ZQMFVV44VYQ4ZPP4Q520R00","refund":{"value":16800,"unit":"CNY"},"refund_if_charged":null}],"repair":null,"attested":null,"written_off":null,"is_a_correction":false,"waived":false,"needs_approval":{"code":"no_limit","unit":"CNY"}}}',1798883191352,NULL);
CREATE TABLE ek_cases (
    case_key      TEXT PRIMARY KEY,
    assignee      TEXT,
    snoozed_until INTEGER,
    version       INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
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
CREATE TABLE ek_alerts (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    body        TEXT NOT NULL,
    created_at  INTEGER NOT NULL,
    finished_at INTEGER
) STRICT;
INSERT INTO ek_alerts VALUES(1,'{"kind":"blocked","group":{"source":null,"kind":"order","flow":"checkout","step":"fulfil","direction":"forward","cause":"refused","state":"blocked","count":1,"at_risk":[{"value":16800,"unit":"CNY"}],"oldest":1798883191218}}',1798883191396,NULL);
INSERT INTO ek_alerts VALUES(2,'{"kind":"blocked","group":{"source":null,"kind":"finding","flow":"payments","step":"paid_there","direction":"forward","cause":"statement_differs","state":"blocked","count":1,"at_risk":[{"value":900,"unit":"CNY"}],"oldest":1798883191380}}',1798883191396,NULL);
CREATE TABLE ek_alert_records (
    hash     TEXT PRIMARY KEY,
    alert_id INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
INSERT INTO ek_alert_records VALUES('579c81fc342e1457e0fca58d70333504803abe2d0a0ab7c5f5c40a0ebfdb73d6',1);
INSERT INTO ek_alert_records VALUES('cd6e308a1a554eba0253f976a862e1868d6ef31216b9bf0d3684c947a1f14c06',2);
CREATE TABLE ek_alert_turn (
    id      INTEGER PRIMARY KEY,
    last_at INTEGER NOT NULL
) STRICT;
INSERT INTO ek_alert_turn VALUES(1,1798883191396);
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
INSERT INTO ek_remotes VALUES('crm','{"name":"payment","remote":"crm","timeout":"1s","stuck_after":"5m","pending_stuck_after":"3days","give_up_after":"1day","resend_within":null,"expire_after":"30m","on_failure":"compensate","takes_money":true,"returns_money":false,"signals":null}',1,NULL,0,0,NULL,NULL,NULL,NULL,0,NULL);
INSERT INTO ek_remotes VALUES('payments','{"name":"payment","remote":"payments","timeout":"1s","stuck_after":"5m","pending_stuck_after":"3days","give_up_after":"1day","resend_within":null,"expire_after":"30m","on_failure":"compensate","takes_money":true,"returns_money":false,"signals":null}',1,NULL,0,0,NULL,NULL,NULL,NULL,0,NULL);
INSERT INTO ek_remotes VALUES('stock','{"name":"payment","remote":"stock","timeout":"1s","stuck_after":"5m","pending_stuck_after":"3days","give_up_after":"1day","resend_within":null,"expire_after":"30m","on_failure":"compensate","takes_money":true,"returns_money":false,"signals":null}',1,NULL,0,0,NULL,NULL,NULL,NULL,0,NULL);
INSERT INTO ek_remotes VALUES('warehouse','{"name":"payment","remote":"warehouse","timeout":"1s","stuck_after":"5m","pending_stuck_after":"3days","give_up_after":"1day","resend_within":null,"expire_after":"30m","on_failure":"compensate","takes_money":true,"returns_money":false,"signals":null}',1,NULL,0,0,NULL,NULL,NULL,NULL,0,NULL);
CREATE TABLE ek_sources (
    name         TEXT PRIMARY KEY,
    mapping      TEXT NOT NULL,
    fingerprint  TEXT NOT NULL,
    in_file      INTEGER NOT NULL,
    address      TEXT,
    has_password INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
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
CREATE TABLE ek_repairs (
    delivery_id INTEGER PRIMARY KEY,
    source      TEXT NOT NULL,
    name        TEXT NOT NULL,
    row_key     TEXT NOT NULL,
    finding_id  INTEGER,
    version     INTEGER NOT NULL
) STRICT;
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
INSERT INTO ek_statements VALUES('XB07REJAKF00SC38WHSW','payments','bill.csv','finance',NULL,'done',4,4,1,'{"Ok":{"summary":{"format":"wechat","totals":[{"currency":"CNY","payments":3,"paid":34500,"refunds":1,"refunded":500}],"totals_checked":true,"period":[1798883191000,1798883191000],"other_rows":0,"repeated_rows":0,"damaged_rows":0,"damaged":[],"matchable":true,"lists_payments":{"start":1798819200000,"end":1798905600000},"lists_refunds":{"start":1798819200000,"end":1798905600000}},"known_rows":0,"matched":[{"currency":"CNY","payments":2,"paid":33600,"refunds":1,"refunded":500}],"unmatched":[{"currency":"CNY","payments":1,"paid":900,"refunds":0,"refunded":0}],"differences":[["paid_there",1,[{"value":900,"unit":"CNY"}]]],"undated_tables":[]}}',1798819200000,1798905600000,1798819200000,1798905600000,1798883191356,1798883191385);
CREATE TABLE ek_statement_parts (
    statement_id TEXT NOT NULL,
    line         INTEGER NOT NULL,
    body         TEXT NOT NULL,
    PRIMARY KEY (statement_id, line)
) STRICT, WITHOUT ROWID;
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
INSERT INTO ek_statement_rows VALUES(1,'payment:42191660201 1NKHHVQET7A8RW5JS44K39YV53E20','payments','订单-1','payment','1NKHHVQET7A8RW5JS44K39YV53E20','42191660201',NULL,16800,'CNY',1798883191000,'XB07REJAKF00SC38WHSW',2);
INSERT INTO ek_statement_rows VALUES(2,'payment:42690174392 STRAY','payments','STRAY','payment','STRAY','42690174392',NULL,900,'CNY',1798883191000,'XB07REJAKF00SC38WHSW',5);
INSERT INTO ek_statement_rows VALUES(3,'payment:42740180950 1NKHHVQP1ZQMFVV44VYQ4ZPP4Q520','payments','blocked','payment','1NKHHVQP1ZQMFVV44VYQ4ZPP4Q520','42740180950',NULL,16800,'CNY',1798883191000,'XB07REJAKF00SC38WHSW',4);
INSERT INTO ek_statement_rows VALUES(4,'refund:550042191660201 1NKHHVQET7A8RW5JS44K39YV53E20','payments','订单-1','refund','1NKHHVQET7A8RW5JS44K39YV53E20','42191660201',NULL,500,'CNY',1798883191000,'XB07REJAKF00SC38WHSW',3);
CREATE TABLE ek_statement_repeats (
    id           INTEGER PRIMARY KEY,
    row_id       INTEGER NOT NULL,
    statement_id TEXT NOT NULL,
    line         INTEGER NOT NULL
) STRICT;
CREATE TABLE ek_statement_mappings (
    name       TEXT PRIMARY KEY,
    body       TEXT NOT NULL,
    created_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE TABLE ek_statement_turns (
    name   TEXT PRIMARY KEY,
    lease  INTEGER,
    due_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
INSERT INTO ek_statement_turns VALUES('payments',958651172323361019,0);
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
INSERT INTO ek_differences VALUES(1,'STRAY','payments','STRAY','paid_there',900,'CNY','unconfirmed','[null,{"paid":[{"value":900,"unit":"CNY"}],"refunded":null}]','XB07REJAKF00SC38WHSW',0,1798883191380,1798883191380,1798883193380,0,NULL);
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence VALUES('ek_outbox',11);
INSERT INTO sqlite_sequence VALUES('ek_deliveries',8);
INSERT INTO sqlite_sequence VALUES('ek_alerts',2);
CREATE INDEX ek_entries_account ON ek_entries (account, created_at, id);
CREATE INDEX ek_entries_time ON ek_entries (created_at, id);
CREATE INDEX ek_entries_subject ON ek_entries (subject) WHERE subject IS NOT NULL;
CREATE UNIQUE INDEX ek_entries_original ON ek_entries (original_id, kind, request_key) WHERE original_id IS NOT NULL;
CREATE INDEX ek_entry_returns_saga ON ek_entry_returns (paid_in) WHERE paid_in IS NOT NULL;
CREATE INDEX ek_outbox_unrouted ON ek_outbox (id) WHERE routed_at IS NULL;
CREATE UNIQUE INDEX ek_outbox_message ON ek_outbox (message_id);
CREATE INDEX ek_outbox_subject ON ek_outbox (subject, id) WHERE subject IS NOT NULL;
CREATE UNIQUE INDEX ek_deliveries_message ON ek_deliveries (outbox_id, lane);
CREATE UNIQUE INDEX ek_deliveries_stream ON ek_deliveries (lane, ordering_key, seq) WHERE ordering_key IS NOT NULL;
CREATE INDEX ek_deliveries_due ON ek_deliveries (lane, due_at) WHERE due_at IS NOT NULL;
CREATE INDEX ek_deliveries_open ON ek_deliveries (since) WHERE finished_at IS NULL;
CREATE INDEX ek_deliveries_ended ON ek_deliveries (state, since, id) WHERE finished_at IS NOT NULL;
CREATE INDEX ek_saga_definitions_name ON ek_saga_definitions (name, created_at);
CREATE UNIQUE INDEX ek_sagas_key ON ek_sagas (saga_key, name);
CREATE INDEX ek_sagas_subject ON ek_sagas (subject);
CREATE INDEX ek_sagas_due ON ek_sagas (lane, due_at) WHERE due_at IS NOT NULL;
CREATE INDEX ek_sagas_open ON ek_sagas (since) WHERE finished_at IS NULL;
CREATE INDEX ek_sagas_ended ON ek_sagas (name, state, created_at, id) WHERE finished_at IS NOT NULL;
CREATE INDEX ek_saga_log_remote ON ek_saga_log (remote_id) WHERE remote_id IS NOT NULL;
CREATE INDEX ek_attestations_subject ON ek_attestations (subject);
CREATE INDEX ek_attestations_remote ON ek_attestations (remote_id) WHERE remote_id IS NOT NULL;
CREATE INDEX ek_attestations_due ON ek_attestations (lane, due_at) WHERE due_at IS NOT NULL;
CREATE INDEX ek_attestations_open ON ek_attestations (saga_id) WHERE finished_at IS NULL;
CREATE INDEX ek_orders_customer ON ek_orders (customer, created_at);
CREATE INDEX ek_sign_ins_age ON ek_sign_ins (last_at);
CREATE INDEX ek_sessions_expiry ON ek_sessions (expires_at);
CREATE INDEX ek_audit_subject ON ek_audit (subject, seq) WHERE subject IS NOT NULL;
CREATE INDEX ek_audit_actor ON ek_audit (actor, created_at, seq);
CREATE INDEX ek_audit_time ON ek_audit (created_at, seq);
CREATE INDEX ek_audit_kind ON ek_audit (kind, created_at, seq);
CREATE INDEX ek_audit_actor_kind ON ek_audit (actor, kind, created_at, seq);
CREATE INDEX ek_approvals_open ON ek_approvals (created_at) WHERE decided_at IS NULL;
CREATE INDEX ek_bulks_open ON ek_bulks (created_at) WHERE finished_at IS NULL;
CREATE INDEX ek_bulk_records_state ON ek_bulk_records (bulk_id, state, line);
CREATE INDEX ek_alerts_open ON ek_alerts (finished_at);
CREATE INDEX ek_watched_case ON ek_watched (case_key);
CREATE INDEX ek_watched_key ON ek_watched (row_key);
CREATE UNIQUE INDEX ek_checks_row ON ek_checks (source, name, row_key, reference);
CREATE INDEX ek_checks_case ON ek_checks (case_key);
CREATE INDEX ek_checks_reference ON ek_checks (reference);
CREATE INDEX ek_checks_window ON ek_checks (source, name, ask_until);
CREATE INDEX ek_checks_compare ON ek_checks (compare_until) WHERE compare_until IS NOT NULL;
CREATE INDEX ek_checks_failing ON ek_checks (failing_since) WHERE failing_since IS NOT NULL;
CREATE INDEX ek_checks_remote ON ek_checks (remote_id) WHERE remote_id IS NOT NULL;
CREATE INDEX ek_checks_due ON ek_checks (lane, due_at) WHERE due_at IS NOT NULL;
CREATE INDEX ek_findings_open ON ek_findings (source, name) WHERE finished_at IS NULL;
CREATE INDEX ek_findings_case ON ek_findings (case_key);
CREATE INDEX ek_findings_key ON ek_findings (row_key);
CREATE INDEX ek_findings_time ON ek_findings (since);
CREATE INDEX ek_statements_time ON ek_statements (created_at);
CREATE INDEX ek_statements_remote ON ek_statements (remote);
CREATE INDEX ek_statements_open ON ek_statements (created_at) WHERE finished_at IS NULL;
CREATE UNIQUE INDEX ek_statement_rows_row_key ON ek_statement_rows (row_key, remote);
CREATE INDEX ek_statement_rows_party ON ek_statement_rows (party);
CREATE INDEX ek_statement_rows_payment_id ON ek_statement_rows (payment_id) WHERE payment_id IS NOT NULL;
CREATE INDEX ek_statement_rows_charge_id ON ek_statement_rows (charge_id) WHERE charge_id IS NOT NULL;
CREATE INDEX ek_statement_rows_file ON ek_statement_rows (statement_id, id);
CREATE UNIQUE INDEX ek_statement_repeats_row ON ek_statement_repeats (row_id, statement_id);
CREATE INDEX ek_statement_repeats_file ON ek_statement_repeats (statement_id);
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
COMMIT;
