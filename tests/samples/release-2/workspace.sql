BEGIN TRANSACTION;
CREATE TABLE attempts (
    member INTEGER NOT NULL REFERENCES members ON DELETE CASCADE,
    lesson TEXT NOT NULL,
    step INTEGER NOT NULL,
    threshold TEXT NOT NULL,          -- as the student reads it, or empty
    goal_met INTEGER NOT NULL,        -- at any time
    PRIMARY KEY (member, lesson, step)
);
INSERT INTO "attempts" VALUES(1,'2-gaussian',2,'1.1',1);
CREATE TABLE entries (
    id INTEGER PRIMARY KEY,
    round INTEGER NOT NULL,
    player TEXT NOT NULL,
    method TEXT NOT NULL,
    public REAL NOT NULL,
    private REAL NOT NULL,
    at TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
    FOREIGN KEY (round, player) REFERENCES players
);
CREATE TABLE experiments (
    visitor TEXT NOT NULL REFERENCES visitors ON DELETE CASCADE,
    subject TEXT NOT NULL, -- a file's digest, or a dataset's key
    experiment TEXT NOT NULL,
    PRIMARY KEY (visitor, subject)
);
INSERT INTO "experiments" VALUES('af2bdbe1aa9b6ec1e2ade1d694f41fc71a831d0268e9891562113d8a62add1bf','0cde04225623a144cc6f725090b037112d2b30f048292d35f4ebaa82b3c74762','{"version":2,"dataset":null,"file":{"name":"flow.csv","digest":"0cde04225623a144cc6f725090b037112d2b30f048292d35f4ebaa82b3c74762","reading":{"encoding":null,"separator":null,"decimal":null,"sheet":null,"header":null,"keep_totals":false,"keep_na":false,"roles":{},"categories":[],"anomalies":null,"missing_codes":[]},"guesses":{"encoding":"cp1252","separator":",","decimal":".","sheet":null,"header":1,"roles":{"Time":"time","label":"label"},"categories":[],"anomalies":["1"]}},"split":{"key":"in-order","params":{"train":0.6,"validation":0.2}},"steps":[{"key":"usual-for-time","params":{}},{"key":"windows","params":{"longest":24}},{"key":"soft-scale","params":{}},{"key":"surprise","params":{}},{"key":"within-category","params":{}}],"detector":{"key":"lof","params":{"neighbours":20}},"rule":{"key":"best-f1","params":{}},"seed":42,"costs":{"miss":10.0,"false_alarm":1.0,"capacity":50.0,"prevalence":null},"marks":{},"gap":5,"nouns":null,"auto":{"why":"Auto chose LOF on a soft scale, because it was the best of 13 recipes on 96 validation rows. The rows form a series, so it looks at the rows before each one, and the split keeps the order of time.","rule":"best-f1"}}');
INSERT INTO "experiments" VALUES('af2bdbe1aa9b6ec1e2ade1d694f41fc71a831d0268e9891562113d8a62add1bf','efe285c61ac57c35ed27bef46a4e0dd3def4ddc8a08eb6f6e82b2c18d1cbfc64','{"version":2,"dataset":null,"file":{"name":"payments.csv","digest":"efe285c61ac57c35ed27bef46a4e0dd3def4ddc8a08eb6f6e82b2c18d1cbfc64","reading":{"encoding":null,"separator":null,"decimal":null,"sheet":null,"header":null,"keep_totals":false,"keep_na":false,"roles":{"Card":"group"},"categories":[],"anomalies":null,"missing_codes":[]},"guesses":{"encoding":"cp1252","separator":",","decimal":".","sheet":null,"header":1,"roles":{"label":"label"},"categories":[],"anomalies":["1"]}},"split":{"key":"three-way","params":{"train":0.6,"validation":0.2,"leak":0.1,"stratify":true}},"steps":[{"key":"within-group","params":{}},{"key":"standard","params":{}},{"key":"surprise","params":{}},{"key":"within-category","params":{}}],"detector":{"key":"gaussian","params":{"combine":"product"}},"rule":{"key":"best-f1","params":{}},"seed":42,"costs":{"miss":10.0,"false_alarm":1.0,"capacity":50.0,"prevalence":null},"marks":{},"gap":5,"nouns":null,"auto":{"why":"Auto chose the Gaussian on standardised features, because it was the best of 13 recipes on 79 validation rows.","rule":"best-f1"}}');
INSERT INTO "experiments" VALUES('af2bdbe1aa9b6ec1e2ade1d694f41fc71a831d0268e9891562113d8a62add1bf','wisconsin','{"version":2,"dataset":{"key":"wisconsin","params":{}},"file":null,"split":{"key":"three-way","params":{"train":0.6,"validation":0.2,"leak":0.1,"stratify":false}},"steps":[{"key":"chapter-log","params":{}},{"key":"row-minmax","params":{}}],"detector":{"key":"lof","params":{"neighbours":20}},"rule":{"key":"fewest-errors","params":{}},"seed":5,"costs":{"miss":10.0,"false_alarm":1.0,"capacity":50.0,"prevalence":null},"marks":{},"gap":5,"nouns":null,"auto":null}');
CREATE TABLE files (
    visitor TEXT NOT NULL REFERENCES visitors ON DELETE CASCADE,
    digest TEXT NOT NULL,
    name TEXT NOT NULL,
    size INTEGER NOT NULL,
    used REAL NOT NULL,
    PRIMARY KEY (visitor, digest)
);
INSERT INTO "files" VALUES('af2bdbe1aa9b6ec1e2ade1d694f41fc71a831d0268e9891562113d8a62add1bf','0cde04225623a144cc6f725090b037112d2b30f048292d35f4ebaa82b3c74762','flow.csv',17495,1.79851255435622978213e+09);
INSERT INTO "files" VALUES('af2bdbe1aa9b6ec1e2ade1d694f41fc71a831d0268e9891562113d8a62add1bf','efe285c61ac57c35ed27bef46a4e0dd3def4ddc8a08eb6f6e82b2c18d1cbfc64','payments.csv',7912,1.79851255435790133479e+09);
CREATE TABLE imports (name TEXT PRIMARY KEY);
CREATE TABLE marks (
    visitor TEXT NOT NULL REFERENCES visitors ON DELETE CASCADE,
    subject TEXT NOT NULL,
    sheet TEXT NOT NULL,
    record INTEGER NOT NULL,
    mark TEXT NOT NULL,
    PRIMARY KEY (visitor, subject, sheet, record)
);
INSERT INTO "marks" VALUES('af2bdbe1aa9b6ec1e2ade1d694f41fc71a831d0268e9891562113d8a62add1bf','efe285c61ac57c35ed27bef46a4e0dd3def4ddc8a08eb6f6e82b2c18d1cbfc64','',3,'normal');
INSERT INTO "marks" VALUES('af2bdbe1aa9b6ec1e2ade1d694f41fc71a831d0268e9891562113d8a62add1bf','efe285c61ac57c35ed27bef46a4e0dd3def4ddc8a08eb6f6e82b2c18d1cbfc64','',7,'anomaly');
CREATE TABLE members (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    room INTEGER NOT NULL REFERENCES rooms ON DELETE CASCADE,
    key TEXT NOT NULL,                -- the name without case or spaces
    name TEXT NOT NULL,
    code_digest TEXT NOT NULL,        -- as in `players`
    UNIQUE (room, key),
    UNIQUE (room, code_digest)
);
INSERT INTO "members" VALUES(1,1,'teamone','Team one','5834229cc57dd79b2fd59998cc2099345bde962a302c8d5948766b4b2fd23be0');
CREATE TABLE notes (
    visitor TEXT NOT NULL REFERENCES visitors ON DELETE CASCADE,
    key TEXT NOT NULL,
    value TEXT NOT NULL, -- JSON
    PRIMARY KEY (visitor, key)
);
INSERT INTO "notes" VALUES('af2bdbe1aa9b6ec1e2ade1d694f41fc71a831d0268e9891562113d8a62add1bf','challenge/code','"t6ty-vxms-seb6"');
INSERT INTO "notes" VALUES('af2bdbe1aa9b6ec1e2ade1d694f41fc71a831d0268e9891562113d8a62add1bf','challenge/nickname','"Team one"');
CREATE TABLE phases (
    room INTEGER NOT NULL REFERENCES rooms ON DELETE CASCADE,
    lesson TEXT NOT NULL,
    step INTEGER NOT NULL,
    phase TEXT NOT NULL,              -- JSON: what the lecturer has opened or revealed
    PRIMARY KEY (room, lesson, step)
);
INSERT INTO "phases" VALUES(1,'2-gaussian',2,'{"ballot":2,"tallies_shown":0,"may_try":false,"is_revealed":false,"test_shown":false}');
CREATE TABLE players (
    round INTEGER NOT NULL REFERENCES rounds,
    key TEXT NOT NULL,       -- the nickname without case or spaces
    nickname TEXT NOT NULL,
    code_digest TEXT NOT NULL,
    PRIMARY KEY (round, key)
);
CREATE TABLE rooms (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    opened TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
    is_open INTEGER NOT NULL DEFAULT 1,
    moves INTEGER NOT NULL DEFAULT 0, -- how often the lecturer has moved the room
    lesson TEXT NOT NULL DEFAULT '',
    step INTEGER NOT NULL DEFAULT 0,
    view TEXT NOT NULL DEFAULT ''     -- a page and its query, while the room is not at its lesson step
);
INSERT INTO "rooms" VALUES(1,'2026-12-26 20:51:25',1,1,'2-gaussian',2,'');
CREATE TABLE rounds (
    id INTEGER PRIMARY KEY,
    title TEXT NOT NULL,
    entry_limit INTEGER NOT NULL,
    closed INTEGER NOT NULL DEFAULT 0,
    secret TEXT NOT NULL,
    train BLOB NOT NULL,     -- Parquet
    test BLOB NOT NULL,      -- Parquet
    anomalous BLOB NOT NULL, -- a byte for each test row
    public BLOB NOT NULL     -- a byte for each test row
);
CREATE TABLE visitors (
    id TEXT PRIMARY KEY, -- the SHA-256 of the cookie, so that the database cannot sign anyone in
    used REAL NOT NULL   -- seconds since 1970
);
INSERT INTO "visitors" VALUES('af2bdbe1aa9b6ec1e2ade1d694f41fc71a831d0268e9891562113d8a62add1bf',1.79851255437731957437e+09);
CREATE TABLE votes (
    member INTEGER NOT NULL REFERENCES members ON DELETE CASCADE,
    lesson TEXT NOT NULL,
    step INTEGER NOT NULL,
    ballot INTEGER NOT NULL,          -- 2 is the vote after the discussion
    choice TEXT NOT NULL,
    PRIMARY KEY (member, lesson, step, ballot)
);
INSERT INTO "votes" VALUES(1,'2-gaussian',2,1,'Near the low end');
INSERT INTO "votes" VALUES(1,'2-gaussian',2,2,'At the very top');
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('rooms',1);
INSERT INTO "sqlite_sequence" VALUES('members',1);
COMMIT;
PRAGMA user_version = 3;
