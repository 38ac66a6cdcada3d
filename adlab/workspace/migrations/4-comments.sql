CREATE TABLE comments (
    visitor TEXT NOT NULL REFERENCES visitors ON DELETE CASCADE,
    subject TEXT NOT NULL,
    sheet TEXT NOT NULL,
    record INTEGER NOT NULL,
    comment TEXT NOT NULL,
    PRIMARY KEY (visitor, subject, sheet, record)
);
CREATE TABLE used_marks (
    visitor TEXT NOT NULL REFERENCES visitors ON DELETE CASCADE,
    subject TEXT NOT NULL,
    sheet TEXT NOT NULL,
    record INTEGER NOT NULL,
    mark TEXT NOT NULL, -- as it was used as a label when the visitor last left these rows
    PRIMARY KEY (visitor, subject, sheet, record)
);
