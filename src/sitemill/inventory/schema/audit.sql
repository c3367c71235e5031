-- The latest audit. Its totals are in `meta`, under "audit". No build reads these tables.
CREATE TABLE audit_page (
    id INTEGER PRIMARY KEY,
    -- A model.audit.AuditedPage.
    url TEXT NOT NULL UNIQUE,
    reason TEXT,
    title TEXT NOT NULL,
    words INTEGER NOT NULL,
    depth INTEGER,
    rank REAL NOT NULL,
    links_in INTEGER NOT NULL,
    links_out INTEGER NOT NULL,
    terms TEXT NOT NULL,
    terms_in TEXT NOT NULL,
    -- For the next audit, to tell whether the date has moved without the content.
    extractor INTEGER,
    fingerprint INTEGER,
    declared TEXT
);

-- Links are packed, since a row for each would take longer to write than the crawl takes.
CREATE TABLE audit_link (
    page INTEGER PRIMARY KEY,
    sources BLOB NOT NULL,  -- the ids of the pages that link here, 4 bytes each
    keys BLOB NOT NULL,     -- the link keys of this page's addresses, 4 bytes each
    anchors BLOB NOT NULL   -- this page's own links: see model.detail.pack_anchors
);

-- Ids count from 0 in the order of the summary's rules, which holds their severities and fixes.
CREATE TABLE audit_finding (
    id INTEGER PRIMARY KEY,
    rule TEXT NOT NULL,
    url TEXT NOT NULL,
    message TEXT NOT NULL,
    count INTEGER NOT NULL
);
CREATE INDEX audit_finding_by_url ON audit_finding (url);
