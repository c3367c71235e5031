-- The last publication that each engine was told of.
CREATE TABLE told (target TEXT PRIMARY KEY, run INTEGER NOT NULL) WITHOUT ROWID;

-- Google's latest word on a URL: a model.coverage.Evidence.
CREATE TABLE evidence (
    loc TEXT PRIMARY KEY,
    is_indexed INTEGER,  -- NULL if there is no verdict
    reason TEXT,
    source TEXT,
    at TEXT NOT NULL DEFAULT '',
    crawled TEXT,
    canonical TEXT,
    asked TEXT  -- when an inspection was last tried
) WITHOUT ROWID;
CREATE INDEX evidence_against ON evidence (loc) WHERE is_indexed = 0;

-- For a page that is not indexed, another with the same content.
CREATE TABLE copy (loc TEXT PRIMARY KEY, original TEXT NOT NULL) WITHOUT ROWID;

-- A crawler's last request for a known URL, from access logs. `at` is Unix time.
CREATE TABLE visit (
    loc TEXT NOT NULL,
    crawler TEXT NOT NULL,
    at INTEGER NOT NULL,
    status INTEGER NOT NULL,
    PRIMARY KEY (loc, crawler)
) WITHOUT ROWID;

-- Counted by the hour since 1970, so that overlapping logs are not counted twice.
CREATE TABLE crawler_hour (
    hour INTEGER NOT NULL,
    crawler TEXT NOT NULL,
    hits INTEGER NOT NULL,
    errors INTEGER NOT NULL,
    PRIMARY KEY (hour, crawler)
) WITHOUT ROWID;

-- Each day's last totals. The section '' is the whole site.
CREATE TABLE coverage_day (
    day TEXT NOT NULL,
    section TEXT NOT NULL,
    listed INTEGER NOT NULL,
    is_indexed INTEGER NOT NULL,
    not_indexed INTEGER NOT NULL,
    unknown INTEGER NOT NULL,
    PRIMARY KEY (section, day)
) WITHOUT ROWID;
