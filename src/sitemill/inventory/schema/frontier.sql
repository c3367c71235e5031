-- The crawls that have not ended. Their visits lie in files: see journal.py.
CREATE TABLE journal (
    id INTEGER PRIMARY KEY,
    source INTEGER NOT NULL UNIQUE REFERENCES source ON DELETE CASCADE,
    crawl TEXT NOT NULL,  -- tells a crawl with other settings from this one
    at REAL NOT NULL,     -- Unix time of the last visit
    visits BLOB NOT NULL  -- MessagePack of the last few, less their links
);
