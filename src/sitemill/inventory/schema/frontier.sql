-- The visits of a crawl that has not ended, a batch a row. A new run replays them and goes on.
CREATE TABLE journal (
    id INTEGER PRIMARY KEY,
    source INTEGER NOT NULL REFERENCES source ON DELETE CASCADE,
    crawl TEXT NOT NULL,  -- tells a crawl with other settings from this one
    at REAL NOT NULL,     -- Unix time
    visits BLOB NOT NULL
);
