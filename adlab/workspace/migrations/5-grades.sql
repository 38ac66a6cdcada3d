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
-- 0 for a vote that was cast after the tally or the answer could be seen.
ALTER TABLE votes ADD COLUMN is_prediction INTEGER NOT NULL DEFAULT 1;
-- The newest room at the time, in whose gradebook the entry counts.
ALTER TABLE entries ADD COLUMN room INTEGER;
UPDATE entries SET room = coalesce((SELECT max(id) FROM rooms WHERE opened <= entries.at), (SELECT min(id) FROM rooms));
CREATE TABLE name_codes (             -- they outlast a visitor's workspace while a room or a round holds the name
    visitor TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    code TEXT NOT NULL,
    code_digest TEXT NOT NULL
);
