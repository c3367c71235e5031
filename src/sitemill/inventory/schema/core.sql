-- Facts about the whole state: base_url, output, sitemap_url, and keys that we made.
CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT) WITHOUT ROWID;

-- One row for each build. `outcome` is published, unchanged, held or failed.
CREATE TABLE run (
    id INTEGER PRIMARY KEY,
    at TEXT NOT NULL,
    outcome TEXT NOT NULL,
    listed INTEGER NOT NULL,
    added INTEGER NOT NULL,
    changed INTEGER NOT NULL,
    removed INTEGER NOT NULL,
    report TEXT  -- the whole report as JSON, kept for the latest runs only
);

-- Rows that belong to a source reference it ON DELETE CASCADE.
CREATE TABLE source (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, kind TEXT NOT NULL);

-- What each source says of each URL.
CREATE TABLE claim (
    loc TEXT NOT NULL,
    source INTEGER NOT NULL,
    lastmod TEXT,
    changefreq TEXT,
    priority TEXT,
    extras TEXT,    -- JSON of model.entry.Extras
    title TEXT,
    found_on,       -- the linking page, the file, or the line of the list
    reason TEXT,    -- a model.reason.Reason, or NULL if the source would list it
    detail TEXT,
    dated_by TEXT,  -- where a page's date comes from; NULL where the owner stated it
    PRIMARY KEY (loc, source)
) WITHOUT ROWID;
CREATE INDEX claim_with_extras ON claim (loc) WHERE extras IS NOT NULL;

-- The decision on each URL, as last published. A URL gets a new id when it becomes listed.
CREATE TABLE url (
    id INTEGER PRIMARY KEY,
    loc TEXT NOT NULL UNIQUE,
    reason TEXT,  -- NULL if listed
    detail TEXT,
    lastmod TEXT,
    changefreq TEXT,
    priority TEXT,
    extras TEXT,
    section TEXT NOT NULL DEFAULT ''
);
CREATE INDEX url_left_out ON url (reason) WHERE reason IS NOT NULL;

-- A sitemap file holds the listed URLs of its section from `first_id` up to the next file's.
CREATE TABLE file (
    name TEXT PRIMARY KEY,
    section TEXT NOT NULL,
    first_id INTEGER NOT NULL,
    urls INTEGER NOT NULL,
    lastmod TEXT,
    digest TEXT,  -- of its entries
    stamp TEXT    -- tells whether the published file is still the one that we wrote
) WITHOUT ROWID;

-- History since the first publication. `kind` is added, changed or removed.
CREATE TABLE change (
    run INTEGER NOT NULL,
    loc TEXT NOT NULL,
    kind TEXT NOT NULL,
    lastmod TEXT,
    PRIMARY KEY (loc, run)
) WITHOUT ROWID;
CREATE INDEX change_by_run ON change (run);

-- Changes that IndexNow has not yet accepted. Each publication adds its own.
CREATE TABLE outbox (loc TEXT PRIMARY KEY, run INTEGER NOT NULL) WITHOUT ROWID;

-- What the owner set in the dashboard.
CREATE TABLE edit (
    loc TEXT PRIMARY KEY,
    exclude INTEGER NOT NULL DEFAULT 0,
    changefreq TEXT,
    priority TEXT
) WITHOUT ROWID;
