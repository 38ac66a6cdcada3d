CREATE TABLE visitors (
    id TEXT PRIMARY KEY, -- the SHA-256 of the cookie, so that the database cannot sign anyone in
    used REAL NOT NULL   -- seconds since 1970
);
CREATE TABLE files (
    visitor TEXT NOT NULL REFERENCES visitors ON DELETE CASCADE,
    digest TEXT NOT NULL,
    name TEXT NOT NULL,
    size INTEGER NOT NULL,
    used REAL NOT NULL,
    PRIMARY KEY (visitor, digest)
);
CREATE TABLE experiments (
    visitor TEXT NOT NULL REFERENCES visitors ON DELETE CASCADE,
    subject TEXT NOT NULL, -- a file's digest, or a dataset's key
    experiment TEXT NOT NULL,
    PRIMARY KEY (visitor, subject)
);
CREATE TABLE marks (
    visitor TEXT NOT NULL REFERENCES visitors ON DELETE CASCADE,
    subject TEXT NOT NULL,
    sheet TEXT NOT NULL,
    record INTEGER NOT NULL,
    mark TEXT NOT NULL,
    PRIMARY KEY (visitor, subject, sheet, record)
);
CREATE TABLE notes (
    visitor TEXT NOT NULL REFERENCES visitors ON DELETE CASCADE,
    key TEXT NOT NULL,
    value TEXT NOT NULL, -- JSON
    PRIMARY KEY (visitor, key)
);
CREATE TABLE imports (name TEXT PRIMARY KEY);
