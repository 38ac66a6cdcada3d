CREATE TABLE rooms (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    opened TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
    is_open INTEGER NOT NULL DEFAULT 1,
    moves INTEGER NOT NULL DEFAULT 0, -- how often the lecturer has moved the room
    lesson TEXT NOT NULL DEFAULT '',
    step INTEGER NOT NULL DEFAULT 0,
    view TEXT NOT NULL DEFAULT ''     -- a page and its query, while the room is not at its lesson step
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
CREATE TABLE phases (
    room INTEGER NOT NULL REFERENCES rooms ON DELETE CASCADE,
    lesson TEXT NOT NULL,
    step INTEGER NOT NULL,
    phase TEXT NOT NULL,              -- JSON: what the lecturer has opened or revealed
    PRIMARY KEY (room, lesson, step)
);
CREATE TABLE votes (
    member INTEGER NOT NULL REFERENCES members ON DELETE CASCADE,
    lesson TEXT NOT NULL,
    step INTEGER NOT NULL,
    ballot INTEGER NOT NULL,          -- 2 is the vote after the discussion
    choice TEXT NOT NULL,
    PRIMARY KEY (member, lesson, step, ballot)
);
CREATE TABLE attempts (
    member INTEGER NOT NULL REFERENCES members ON DELETE CASCADE,
    lesson TEXT NOT NULL,
    step INTEGER NOT NULL,
    threshold TEXT NOT NULL,          -- as the student reads it, or empty
    goal_met INTEGER NOT NULL,        -- at any time
    PRIMARY KEY (member, lesson, step)
);
