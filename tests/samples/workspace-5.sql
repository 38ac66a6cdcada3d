BEGIN TRANSACTION;
CREATE TABLE asked (                  -- a lesson step as it was when the room first answered it
    room INTEGER NOT NULL REFERENCES rooms ON DELETE CASCADE,
    lesson TEXT NOT NULL,
    step INTEGER NOT NULL,
    title TEXT NOT NULL,
    question TEXT NOT NULL,
    right_choice TEXT NOT NULL,       -- empty if the step could not run
    mistake TEXT NOT NULL,            -- why it could not
    has_goal INTEGER NOT NULL,
    PRIMARY KEY (room, lesson, step)
);
INSERT INTO "asked" VALUES(1,'2-gaussian',2,'Step 2.2','Where in that range does the best ε lie?','At the very top','',1);
CREATE TABLE attempts (
    member INTEGER NOT NULL REFERENCES members ON DELETE CASCADE,
    lesson TEXT NOT NULL,
    step INTEGER NOT NULL,
    threshold TEXT NOT NULL,          -- as the student reads it, or empty
    goal_met INTEGER NOT NULL,        -- at any time
    PRIMARY KEY (member, lesson, step)
);
INSERT INTO "attempts" VALUES(1,'2-gaussian',2,'1.1',1);
CREATE TABLE comments (
    visitor TEXT NOT NULL REFERENCES visitors ON DELETE CASCADE,
    subject TEXT NOT NULL,
    sheet TEXT NOT NULL,
    record INTEGER NOT NULL,
    comment TEXT NOT NULL,
    PRIMARY KEY (visitor, subject, sheet, record)
);
CREATE TABLE entries (
    id INTEGER PRIMARY KEY,
    round INTEGER NOT NULL,
    player TEXT NOT NULL,
    method TEXT NOT NULL,
    public REAL NOT NULL,
    private REAL NOT NULL,
    at TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP, room INTEGER,
    FOREIGN KEY (round, player) REFERENCES players
);
CREATE TABLE experiments (
    visitor TEXT NOT NULL REFERENCES visitors ON DELETE CASCADE,
    subject TEXT NOT NULL, -- a file's digest, or a dataset's key
    experiment TEXT NOT NULL,
    PRIMARY KEY (visitor, subject)
);
CREATE TABLE files (
    visitor TEXT NOT NULL REFERENCES visitors ON DELETE CASCADE,
    digest TEXT NOT NULL,
    name TEXT NOT NULL,
    size INTEGER NOT NULL,
    used REAL NOT NULL,
    PRIMARY KEY (visitor, digest)
);
CREATE TABLE imports (name TEXT PRIMARY KEY);
CREATE TABLE marks (
    visitor TEXT NOT NULL REFERENCES visitors ON DELETE CASCADE,
    subject TEXT NOT NULL,
    sheet TEXT NOT NULL,
    record INTEGER NOT NULL,
    mark TEXT NOT NULL,
    PRIMARY KEY (visitor, subject, sheet, record)
);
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
CREATE TABLE name_codes (             -- they outlast a visitor's workspace while a room or a round holds the name
    visitor TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    code TEXT NOT NULL,
    code_digest TEXT NOT NULL
);
INSERT INTO "name_codes" VALUES('af2bdbe1aa9b6ec1e2ade1d694f41fc71a831d0268e9891562113d8a62add1bf','Team one','t6ty-vxms-seb6','5834229cc57dd79b2fd59998cc2099345bde962a302c8d5948766b4b2fd23be0');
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
CREATE TABLE used_marks (
    visitor TEXT NOT NULL REFERENCES visitors ON DELETE CASCADE,
    subject TEXT NOT NULL,
    sheet TEXT NOT NULL,
    record INTEGER NOT NULL,
    mark TEXT NOT NULL, -- as it was used as a label when the visitor last left these rows
    PRIMARY KEY (visitor, subject, sheet, record)
);
CREATE TABLE visitors (
    id TEXT PRIMARY KEY, -- the SHA-256 of the cookie, so that the database cannot sign anyone in
    used REAL NOT NULL   -- seconds since 1970
);
INSERT INTO "visitors" VALUES('af2bdbe1aa9b6ec1e2ade1d694f41fc71a831d0268e9891562113d8a62add1bf',1.79852261500549149512e+09);
CREATE TABLE votes (
    member INTEGER NOT NULL REFERENCES members ON DELETE CASCADE,
    lesson TEXT NOT NULL,
    step INTEGER NOT NULL,
    ballot INTEGER NOT NULL,          -- 2 is the vote after the discussion
    choice TEXT NOT NULL, is_prediction INTEGER NOT NULL DEFAULT 1,
    PRIMARY KEY (member, lesson, step, ballot)
);
INSERT INTO "votes" VALUES(1,'2-gaussian',2,1,'Near the low end',1);
INSERT INTO "votes" VALUES(1,'2-gaussian',2,2,'At the very top',1);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('rooms',1);
INSERT INTO "sqlite_sequence" VALUES('members',1);
COMMIT;
PRAGMA user_version = 5;
