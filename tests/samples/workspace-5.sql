BEGIN TRANSACTION;
CREATE TABLE answers (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    member INTEGER NOT NULL REFERENCES members ON DELETE CASCADE,
    assignment INTEGER NOT NULL,      -- 0 for work in the room or alone
    lesson TEXT NOT NULL,
    step INTEGER NOT NULL,
    ballot INTEGER NOT NULL,          -- 2 is the vote after the discussion
    setting TEXT NOT NULL,            -- room, alone or homework
    answer TEXT NOT NULL,
    counts INTEGER NOT NULL,          -- 0 if the tally or the answer could be seen before
    question TEXT,                    -- JSON: what was asked, and what was right
    points REAL,                      -- NULL until it is graded
    comment TEXT NOT NULL DEFAULT '',
    at REAL,
    UNIQUE (member, assignment, lesson, step, ballot)
);
INSERT INTO "answers" VALUES(1,1,0,'2-gaussian',2,1,'room','Near the low end',1,'{"kind":"choice","title":"The chapter''s sweep","wording":"Where in that range does the best ε lie?","choices":["Near the low end","Somewhere in the middle","At the very top"],"right":"At the very top","tolerance":0.0,"is_share":false,"reasons":[],"explanation":"The sweep picked ε = 0.996, with 15 errors. A best value at the edge of a search means that the search was too narrow: p(x) is a density, and can exceed 1.\n\n(These figures are from the start of the step.)","is_markdown":true,"goal":"Drag ε until it makes at most 13 errors (misses plus false alarms).","mistake":""}',0.0,'',1.79878706510044598576e+09);
INSERT INTO "answers" VALUES(2,1,0,'2-gaussian',2,2,'room','At the very top',0,'{"kind":"choice","title":"The chapter''s sweep","wording":"Where in that range does the best ε lie?","choices":["Near the low end","Somewhere in the middle","At the very top"],"right":"At the very top","tolerance":0.0,"is_share":false,"reasons":[],"explanation":"The sweep picked ε = 0.996, with 15 errors. A best value at the edge of a search means that the search was too narrow: p(x) is a density, and can exceed 1.\n\n(These figures are from the start of the step.)","is_markdown":true,"goal":"Drag ε until it makes at most 13 errors (misses plus false alarms).","mistake":""}',1.0,'',1.79878706510085606571e+09);
INSERT INTO "answers" VALUES(3,1,1,'own/quiz',1,1,'homework','It falls',1,'{"kind":"choice","title":"Far from the mean","wording":"What happens to the density far from the mean?","choices":["It rises","It falls"],"right":"It falls","tolerance":0.0,"is_share":false,"reasons":["The curve is highest at the mean.","The exponent becomes more negative."],"explanation":"","is_markdown":true,"goal":"","mistake":""}',1.0,'',1797116340.0);
INSERT INTO "answers" VALUES(4,1,1,'own/quiz',2,1,'homework','0.24',1,'{"kind":"number","title":"By hand","wording":"What is the standard normal density at 1?","choices":[],"right":"0.242","tolerance":0.005,"is_share":false,"reasons":[],"explanation":"Put 1 into the formula.","is_markdown":true,"goal":"","mistake":""}',1.0,'',1797116340.0);
INSERT INTO "answers" VALUES(5,1,1,'own/quiz',3,1,'homework','Most rows are normal.
So it''s easy to be right.',1,'{"kind":"text","title":"In your own words","wording":"Why can accuracy mislead?","choices":[],"right":"","tolerance":0.0,"is_share":false,"reasons":[],"explanation":"It mostly counts the normal rows.","is_markdown":true,"goal":"","mistake":""}',0.5,'Give an example.',1797116340.0);
INSERT INTO "answers" VALUES(6,2,1,'own/quiz',1,1,'homework','It rises',1,'{"kind":"choice","title":"Far from the mean","wording":"What happens to the density far from the mean?","choices":["It rises","It falls"],"right":"It falls","tolerance":0.0,"is_share":false,"reasons":["The curve is highest at the mean.","The exponent becomes more negative."],"explanation":"","is_markdown":true,"goal":"","mistake":""}',0.0,'',1797116340.0);
INSERT INTO "answers" VALUES(7,2,1,'own/quiz',2,1,'homework','0.5',1,'{"kind":"number","title":"By hand","wording":"What is the standard normal density at 1?","choices":[],"right":"0.242","tolerance":0.005,"is_share":false,"reasons":[],"explanation":"Put 1 into the formula.","is_markdown":true,"goal":"","mistake":""}',0.0,'',1797116340.0);
INSERT INTO "answers" VALUES(8,2,1,'own/quiz',3,1,'homework','It hides the misses.',1,'{"kind":"text","title":"In your own words","wording":"Why can accuracy mislead?","choices":[],"right":"","tolerance":0.0,"is_share":false,"reasons":[],"explanation":"It mostly counts the normal rows.","is_markdown":true,"goal":"","mistake":""}',NULL,'',1797116340.0);
CREATE TABLE assignments (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    course INTEGER NOT NULL REFERENCES courses ON DELETE CASCADE,
    title TEXT NOT NULL,
    due REAL NOT NULL,                -- seconds since 1970
    has_own_seeds INTEGER NOT NULL,
    holds_answers INTEGER NOT NULL,
    round INTEGER REFERENCES rounds ON DELETE CASCADE,  -- NULL for a lesson
    lesson TEXT NOT NULL,
    source TEXT NOT NULL,             -- the lesson's TOML as it was when it was assigned
    questions INTEGER NOT NULL,
    goals INTEGER NOT NULL
);
INSERT INTO "assignments" VALUES(1,1,'Quiz',1797029940.0,1,1,NULL,'own/quiz','version = 2
title = "Quiz"

[[steps]]
kind = "choice"
title = "Far from the mean"
question = "What happens to the density far from the mean?"
choices = ["It rises", "It falls"]
answer = "It falls"
reasons = ["The curve is highest at the mean.", "The exponent becomes more negative."]

[[steps]]
kind = "number"
title = "By hand"
question = "What is the standard normal density at 1?"
answer = 0.242
tolerance = 0.005
reveal = "Put 1 into the formula."

[[steps]]
kind = "text"
title = "In your own words"
question = "Why can accuracy mislead?"
reveal = "It mostly counts the normal rows."
',3,0);
CREATE TABLE attempts (
    member INTEGER NOT NULL REFERENCES members ON DELETE CASCADE,
    lesson TEXT NOT NULL,
    step INTEGER NOT NULL,
    threshold TEXT NOT NULL,          -- as the student reads it, or empty
    goal_met INTEGER NOT NULL,        -- at any time
    assignment INTEGER NOT NULL,
    met_at REAL,
    PRIMARY KEY (member, assignment, lesson, step)
);
INSERT INTO "attempts" VALUES(1,'2-gaussian',2,'1.1',1,0,1.79878706510090208055e+09);
CREATE TABLE comments (
    visitor TEXT NOT NULL REFERENCES visitors ON DELETE CASCADE,
    subject TEXT NOT NULL,
    sheet TEXT NOT NULL,
    record INTEGER NOT NULL,
    comment TEXT NOT NULL,
    PRIMARY KEY (visitor, subject, sheet, record)
);
CREATE TABLE course_lessons (         -- uploaded by the lecturer
    course INTEGER NOT NULL REFERENCES courses ON DELETE CASCADE,
    lesson TEXT NOT NULL,
    source TEXT NOT NULL,             -- TOML
    PRIMARY KEY (course, lesson)
);
INSERT INTO "course_lessons" VALUES(1,'own/quiz','version = 2
title = "Quiz"

[[steps]]
kind = "choice"
title = "Far from the mean"
question = "What happens to the density far from the mean?"
choices = ["It rises", "It falls"]
answer = "It falls"
reasons = ["The curve is highest at the mean.", "The exponent becomes more negative."]

[[steps]]
kind = "number"
title = "By hand"
question = "What is the standard normal density at 1?"
answer = 0.242
tolerance = 0.005
reveal = "Put 1 into the formula."

[[steps]]
kind = "text"
title = "In your own words"
question = "Why can accuracy mislead?"
reveal = "It mostly counts the normal rows."
');
CREATE TABLE "courses" (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    opened TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
    is_open INTEGER NOT NULL DEFAULT 1,
    moves INTEGER NOT NULL DEFAULT 0, -- how often the lecturer has moved the room
    lesson TEXT NOT NULL DEFAULT '',
    step INTEGER NOT NULL DEFAULT 0,
    view TEXT NOT NULL DEFAULT ''     -- a page and its query, while the room is not at its lesson step
, name TEXT NOT NULL DEFAULT '', code TEXT NOT NULL DEFAULT '', zone TEXT NOT NULL DEFAULT 'UTC', needs_code INTEGER NOT NULL DEFAULT 1);
INSERT INTO "courses" VALUES(1,'2027-01-01 07:04:23',1,2,'2-gaussian',2,'','Section A','hf9d-yt7p','Europe/Berlin',1);
CREATE TABLE entries (
    id INTEGER PRIMARY KEY,
    round INTEGER NOT NULL,
    player TEXT NOT NULL,
    method TEXT NOT NULL,
    public REAL NOT NULL,
    private REAL NOT NULL,
    at TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP, member INTEGER REFERENCES members ON DELETE CASCADE,
    FOREIGN KEY (round, player) REFERENCES players
);
CREATE TABLE experiments (
    visitor TEXT NOT NULL REFERENCES visitors ON DELETE CASCADE,
    subject TEXT NOT NULL, -- a file's digest, or a dataset's key
    experiment TEXT NOT NULL,
    PRIMARY KEY (visitor, subject)
);
CREATE TABLE extensions (
    assignment INTEGER NOT NULL REFERENCES assignments ON DELETE CASCADE,
    member INTEGER NOT NULL REFERENCES members ON DELETE CASCADE,
    due REAL NOT NULL,
    PRIMARY KEY (assignment, member)
);
INSERT INTO "extensions" VALUES(1,1,1797202740.0);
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
    course INTEGER NOT NULL REFERENCES "courses" ON DELETE CASCADE,
    key TEXT NOT NULL,                -- the name without case or spaces
    name TEXT NOT NULL,
    code_digest TEXT NOT NULL, student_id TEXT NOT NULL DEFAULT '', seed INTEGER NOT NULL DEFAULT 0, chosen REAL NOT NULL DEFAULT 0,        -- as in `players`
    UNIQUE (course, key),
    UNIQUE (course, code_digest)
);
INSERT INTO "members" VALUES(1,1,'teamone','Team one','8028262e59653fc36988794761437b963c762a589140842a6c4fc238b2dc6fd6','s001',859013,1.79878706391822671892e+09);
INSERT INTO "members" VALUES(2,1,'teamtwo','Team two','2a71ac768e68ea5dfccbaee6b2e3dbf77ca76fa78dc61f6c497d75e0506dba25','s002',425323,1798787063.91878);
CREATE TABLE name_codes (             -- they outlast a visitor's workspace while a course or a round holds the name
    visitor TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    code TEXT NOT NULL,
    code_digest TEXT NOT NULL
);
INSERT INTO "name_codes" VALUES('af2bdbe1aa9b6ec1e2ade1d694f41fc71a831d0268e9891562113d8a62add1bf','Team one','9nyr-584j-by2v','8028262e59653fc36988794761437b963c762a589140842a6c4fc238b2dc6fd6');
INSERT INTO "name_codes" VALUES('d9298a10d1b0735837dc4bd85dac641b0f3cef27a47e5d53a54f2f3f5b2fcffa','Team two','maur-eemt-ueh9','2a71ac768e68ea5dfccbaee6b2e3dbf77ca76fa78dc61f6c497d75e0506dba25');
CREATE TABLE notes (
    visitor TEXT NOT NULL REFERENCES visitors ON DELETE CASCADE,
    key TEXT NOT NULL,
    value TEXT NOT NULL, -- JSON
    PRIMARY KEY (visitor, key)
);
INSERT INTO "notes" VALUES('af2bdbe1aa9b6ec1e2ade1d694f41fc71a831d0268e9891562113d8a62add1bf','challenge/code','"9nyr-584j-by2v"');
INSERT INTO "notes" VALUES('af2bdbe1aa9b6ec1e2ade1d694f41fc71a831d0268e9891562113d8a62add1bf','challenge/nickname','"Team one"');
INSERT INTO "notes" VALUES('d9298a10d1b0735837dc4bd85dac641b0f3cef27a47e5d53a54f2f3f5b2fcffa','challenge/code','"maur-eemt-ueh9"');
INSERT INTO "notes" VALUES('d9298a10d1b0735837dc4bd85dac641b0f3cef27a47e5d53a54f2f3f5b2fcffa','challenge/nickname','"Team two"');
CREATE TABLE phases (
    course INTEGER NOT NULL REFERENCES "courses" ON DELETE CASCADE,
    lesson TEXT NOT NULL,
    step INTEGER NOT NULL,
    phase TEXT NOT NULL,              -- JSON: what the lecturer has opened or revealed
    PRIMARY KEY (course, lesson, step)
);
INSERT INTO "phases" VALUES(1,'2-gaussian',2,'{"ballot":2,"tallies_shown":0,"may_try":false,"is_revealed":false,"test_shown":false}');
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
, course INTEGER REFERENCES courses, has_board INTEGER NOT NULL DEFAULT 1, has_own_order INTEGER NOT NULL DEFAULT 0);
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
INSERT INTO "visitors" VALUES('af2bdbe1aa9b6ec1e2ade1d694f41fc71a831d0268e9891562113d8a62add1bf',1.79878706391771268848e+09);
INSERT INTO "visitors" VALUES('d9298a10d1b0735837dc4bd85dac641b0f3cef27a47e5d53a54f2f3f5b2fcffa',1.79878706391857314111e+09);
CREATE INDEX members_by_code ON members (code_digest);
CREATE INDEX answers_by_step ON answers (lesson, step, assignment, ballot);
CREATE INDEX entries_by_member ON entries (member, round);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('answers',8);
INSERT INTO "sqlite_sequence" VALUES('courses',1);
INSERT INTO "sqlite_sequence" VALUES('members',2);
INSERT INTO "sqlite_sequence" VALUES('assignments',1);
COMMIT;
PRAGMA user_version = 5;
