BEGIN TRANSACTION;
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
INSERT INTO "experiments" VALUES('af2bdbe1aa9b6ec1e2ade1d694f41fc71a831d0268e9891562113d8a62add1bf','wine','{"version":1,"dataset":{"key":"wine","params":{}},"file":null,"split":{"key":"three-way","params":{"train":0.6,"validation":0.2,"leak":0.1,"stratify":true}},"steps":[{"key":"standard","params":{}}],"detector":{"key":"knn","params":{"neighbours":5}},"rule":{"key":"best-f1","params":{}},"seed":42,"costs":{"miss":10.0,"false_alarm":1.0,"capacity":50.0,"prevalence":null},"marks":{}}');
CREATE TABLE files (
    visitor TEXT NOT NULL REFERENCES visitors ON DELETE CASCADE,
    digest TEXT NOT NULL,
    name TEXT NOT NULL,
    size INTEGER NOT NULL,
    used REAL NOT NULL,
    PRIMARY KEY (visitor, digest)
);
INSERT INTO "files" VALUES('af2bdbe1aa9b6ec1e2ade1d694f41fc71a831d0268e9891562113d8a62add1bf','35348c20d6c2d51cd426dad2bb4c95903a9a8f94b4580e27c0f0eced9dbcd2a4','pumps.csv',989,1.79830226993410635001e+09);
CREATE TABLE imports (name TEXT PRIMARY KEY);
CREATE TABLE marks (
    visitor TEXT NOT NULL REFERENCES visitors ON DELETE CASCADE,
    subject TEXT NOT NULL,
    sheet TEXT NOT NULL,
    record INTEGER NOT NULL,
    mark TEXT NOT NULL,
    PRIMARY KEY (visitor, subject, sheet, record)
);
INSERT INTO "marks" VALUES('af2bdbe1aa9b6ec1e2ade1d694f41fc71a831d0268e9891562113d8a62add1bf','35348c20d6c2d51cd426dad2bb4c95903a9a8f94b4580e27c0f0eced9dbcd2a4','',4,'anomaly');
INSERT INTO "marks" VALUES('af2bdbe1aa9b6ec1e2ade1d694f41fc71a831d0268e9891562113d8a62add1bf','35348c20d6c2d51cd426dad2bb4c95903a9a8f94b4580e27c0f0eced9dbcd2a4','',2,'unsure');
CREATE TABLE notes (
    visitor TEXT NOT NULL REFERENCES visitors ON DELETE CASCADE,
    key TEXT NOT NULL,
    value TEXT NOT NULL, -- JSON
    PRIMARY KEY (visitor, key)
);
INSERT INTO "notes" VALUES('af2bdbe1aa9b6ec1e2ade1d694f41fc71a831d0268e9891562113d8a62add1bf','challenge/nickname','"Team one"');
INSERT INTO "notes" VALUES('af2bdbe1aa9b6ec1e2ade1d694f41fc71a831d0268e9891562113d8a62add1bf','challenge/0/code','"tssg-pmjy-v6ts"');
INSERT INTO "notes" VALUES('af2bdbe1aa9b6ec1e2ade1d694f41fc71a831d0268e9891562113d8a62add1bf','challenge/practice','{"secret": 8500044348867624580, "closed": 0, "players": [[0, "teamone", "Team one", "52c0e5a7e98d6238344d9342dee0e8c2182aabc2612ec7611ce23ff9ac4b764c"]], "entries": [[0, "teamone", "A file of scores", 0.5, 0.5, "2026-12-26 16:24:30"]]}');
INSERT INTO "notes" VALUES('af2bdbe1aa9b6ec1e2ade1d694f41fc71a831d0268e9891562113d8a62add1bf','challenge/0/receipt','"Recorded: ROC-AUC 0.5000 on the public rows. 4 entries left."');
CREATE TABLE players (
    round INTEGER NOT NULL REFERENCES rounds,
    key TEXT NOT NULL,       -- the nickname without case or spaces
    nickname TEXT NOT NULL,
    code_digest TEXT NOT NULL,
    PRIMARY KEY (round, key)
);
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
INSERT INTO "visitors" VALUES('af2bdbe1aa9b6ec1e2ade1d694f41fc71a831d0268e9891562113d8a62add1bf',1.79830227042571043965e+09);
COMMIT;
PRAGMA user_version = 2;
