-- Each room becomes a course, which keeps the state of its one live room.
ALTER TABLE rooms RENAME TO courses;
ALTER TABLE members RENAME COLUMN room TO course;
ALTER TABLE phases RENAME COLUMN room TO course;
ALTER TABLE courses ADD COLUMN name TEXT NOT NULL DEFAULT '';
ALTER TABLE courses ADD COLUMN code TEXT NOT NULL DEFAULT '';
ALTER TABLE courses ADD COLUMN zone TEXT NOT NULL DEFAULT 'UTC';
-- 0 for the room that was open before there were codes. Its address keeps working until it is closed.
ALTER TABLE courses ADD COLUMN needs_code INTEGER NOT NULL DEFAULT 1;
UPDATE courses SET name = 'Room ' || id, needs_code = NOT is_open,
    code = lower(hex(randomblob(2)) || '-' || hex(randomblob(2)));

ALTER TABLE members ADD COLUMN student_id TEXT NOT NULL DEFAULT '';
ALTER TABLE members ADD COLUMN seed INTEGER NOT NULL DEFAULT 0;
-- When the student last chose this course. Their work alone goes to the newest one.
ALTER TABLE members ADD COLUMN chosen REAL NOT NULL DEFAULT 0;
UPDATE members SET seed = 1 + abs(random() % 999999);
CREATE INDEX members_by_code ON members (code_digest);
CREATE TABLE name_codes (             -- they outlast a visitor's workspace while a course or a round holds the name
    visitor TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    code TEXT NOT NULL,
    code_digest TEXT NOT NULL
);
INSERT INTO name_codes SELECT code.visitor, json_extract(name.value, '$'), json_extract(code.value, '$'), ''
    FROM notes AS code JOIN notes AS name ON name.visitor = code.visitor AND name.key = 'challenge/nickname'
    WHERE code.key = 'challenge/code';
UPDATE name_codes SET code_digest = sha256(lower(code));

ALTER TABLE rounds ADD COLUMN course INTEGER REFERENCES courses;  -- NULL if every visitor may play
ALTER TABLE rounds ADD COLUMN has_board INTEGER NOT NULL DEFAULT 1;
ALTER TABLE rounds ADD COLUMN has_own_order INTEGER NOT NULL DEFAULT 0;
ALTER TABLE entries ADD COLUMN member INTEGER REFERENCES members ON DELETE CASCADE;
-- An entry goes to the newest room that its player had joined by then, or else to their first one.
WITH theirs AS (SELECT entries.id AS entry, members.id AS member, opened <= at AS is_earlier FROM entries
    JOIN players ON players.round = entries.round AND players.key = player
    JOIN members ON members.code_digest = players.code_digest JOIN courses ON courses.id = members.course)
UPDATE entries SET member = coalesce((SELECT max(member) FROM theirs WHERE entry = entries.id AND is_earlier),
                                     (SELECT min(member) FROM theirs WHERE entry = entries.id));

CREATE TABLE course_lessons (         -- uploaded by the lecturer
    course INTEGER NOT NULL REFERENCES courses ON DELETE CASCADE,
    lesson TEXT NOT NULL,
    source TEXT NOT NULL,             -- TOML
    PRIMARY KEY (course, lesson)
);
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
CREATE TABLE extensions (
    assignment INTEGER NOT NULL REFERENCES assignments ON DELETE CASCADE,
    member INTEGER NOT NULL REFERENCES members ON DELETE CASCADE,
    due REAL NOT NULL,
    PRIMARY KEY (assignment, member)
);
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
CREATE INDEX answers_by_step ON answers (lesson, step, assignment, ballot);
-- These votes get their question from the lesson's file when the server starts. A member's first one has always counted.
INSERT INTO answers (member, assignment, lesson, step, ballot, setting, answer, counts)
    SELECT member, 0, lesson, step, ballot, 'room', choice,
        ballot = min(ballot) OVER (PARTITION BY member, lesson, step) FROM votes ORDER BY rowid;
DROP TABLE votes;
-- Two bundled steps ask something else by now, so their votes get the question and the grade of that time.
UPDATE answers SET points = answer = 'About equal', question = json_object(
        'title', CASE step WHEN 1 THEN 'As in the chapter' ELSE 'Both tuned in the same way' END,
        'wording', CASE step WHEN 1 THEN 'Which has the better F1?' ELSE 'Which has the better F1 now?' END,
        'choices', json_array('The Gaussian', 'About equal', 'Isolation Forest'), 'right', 'About equal')
    WHERE lesson = '4-fair-comparison' AND step IN (1, 3)
        AND answer IN ('The Gaussian', 'About equal', 'Isolation Forest');

ALTER TABLE attempts RENAME TO earlier_attempts;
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
INSERT INTO attempts SELECT *, 0, NULL FROM earlier_attempts;
DROP TABLE earlier_attempts;
CREATE INDEX entries_by_member ON entries (member, round);
