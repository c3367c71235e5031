-- The last good look at each page of a crawl or a folder, and the date that it has earned.
CREATE TABLE page (
    id INTEGER PRIMARY KEY,
    source INTEGER NOT NULL REFERENCES source ON DELETE CASCADE,
    loc TEXT NOT NULL,
    key INTEGER NOT NULL,  -- stands for `loc` among the links of other pages
    reason TEXT,  -- what the source held against it
    detail TEXT NOT NULL DEFAULT '',
    found_on TEXT NOT NULL DEFAULT '',
    depth INTEGER NOT NULL DEFAULT 0,
    -- These six outlast a spell in which the page is gone or left out.
    extractor INTEGER,
    fingerprint INTEGER,
    wording INTEGER,
    declared TEXT,
    lastmod TEXT,
    dated_by TEXT,
    -- These three are NULL unless nothing else speaks against listing the page.
    canonical TEXT,    -- if it is another address
    expires TEXT,
    twin_key INTEGER,  -- the same for pages that have one path and one content
    observation BLOB NOT NULL,  -- MessagePack of model.observation.Observation, less loc and found_on
    UNIQUE (source, loc)
);
CREATE INDEX page_by_key ON page (key);
