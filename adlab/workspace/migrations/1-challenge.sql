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
CREATE TABLE players (
    round INTEGER NOT NULL REFERENCES rounds,
    key TEXT NOT NULL,       -- the nickname without case or spaces
    nickname TEXT NOT NULL,
    code_digest TEXT NOT NULL,
    PRIMARY KEY (round, key)
);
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
