-- Times are UTC, as 2025-03-04T09:30:00Z. Amounts are exact decimals as text.

CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE batches (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, created_at TEXT NOT NULL);

CREATE TABLE files (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    batch_id INTEGER NOT NULL,
    path TEXT NOT NULL,
    page_count INTEGER NOT NULL DEFAULT 0,
    needs_password INTEGER NOT NULL DEFAULT 0,
    awaits_ocr INTEGER NOT NULL DEFAULT 0,
    error TEXT,
    container TEXT,
    sha256 TEXT NOT NULL,
    imported_at TEXT NOT NULL
);
-- Hashes arrive in no order, so each touches another page of this index; a prefix keeps the pages few.
CREATE INDEX files_by_hash ON files (substr(sha256, 1, 8));
CREATE INDEX failed_files ON files (path) WHERE error IS NOT NULL;
CREATE INDEX files_awaiting_ocr ON files (id) WHERE awaits_ocr;

-- A file's bytes are its chunks in order.
CREATE TABLE originals (
    file_id INTEGER NOT NULL,
    chunk INTEGER NOT NULL,
    bytes BLOB NOT NULL,
    PRIMARY KEY (file_id, chunk)
);

-- The words that were read, so that nothing is read twice. Number 0 holds an e-invoice's own data.
CREATE TABLE pages (
    file_id INTEGER NOT NULL,
    number INTEGER NOT NULL,
    packed BLOB NOT NULL,
    PRIMARY KEY (file_id, number)
);

-- Files that gave no document of their own: skipped ones, and copies of file_id.
CREATE TABLE passed_over (
    batch_id INTEGER NOT NULL,
    path TEXT NOT NULL,
    cause TEXT NOT NULL,
    file_id INTEGER,
    PRIMARY KEY (batch_id, path)
) WITHOUT ROWID;

-- One row for each current document, kept narrow so that scanning all of them is quick.
-- A document that was split, joined or removed has no row here or in document_values.
CREATE TABLE documents (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    batch_id INTEGER NOT NULL,
    class TEXT NOT NULL,
    status TEXT NOT NULL,
    party TEXT,
    number TEXT,
    date TEXT,
    total TEXT,
    currency TEXT,
    in_doubt INTEGER NOT NULL, -- by its own record, whatever other documents say
    flagged INTEGER NOT NULL DEFAULT 0, -- has rows in cross_findings
    skipped INTEGER NOT NULL,
    file_id INTEGER NOT NULL,
    first_page INTEGER NOT NULL,
    last_page INTEGER NOT NULL
);
CREATE INDEX documents_by_file ON documents (file_id);
CREATE INDEX documents_by_batch ON documents (batch_id, status);

-- Current values as JSON, for tables, exports and views: fields ->> 'total', json_each(lines).
CREATE TABLE document_values (
    document_id INTEGER PRIMARY KEY,
    fields TEXT NOT NULL, -- {"total": "12.50"}; empty fields are absent
    doubtful TEXT NOT NULL, -- ["total"]
    edited TEXT NOT NULL, -- ["total"]
    decision TEXT, -- {"verdict": "approved", "by": "...", "at": "...", "reason": null}
    note TEXT NOT NULL
);
CREATE TABLE document_lines (
    document_id INTEGER PRIMARY KEY,
    lines TEXT NOT NULL -- [{"description": "Toner", "amount": "3.00"}]; no row if there are none
);

-- JSON in LZ4 blocks. The record is the proposal with the edits applied and its own checks run.
CREATE TABLE records (
    document_id INTEGER PRIMARY KEY,
    edits BLOB NOT NULL,
    record BLOB NOT NULL,
    proposal BLOB NOT NULL
);

CREATE TABLE retired_documents (id INTEGER PRIMARY KEY, file_id INTEGER NOT NULL, cause TEXT NOT NULL);

-- So that a watched folder does not bring them back.
CREATE TABLE removed_files (sha256 TEXT PRIMARY KEY) WITHOUT ROWID;

-- The names, tax ids and domains on a document, each between line feeds.
CREATE TABLE issuer_marks (document_id INTEGER PRIMARY KEY, marks TEXT NOT NULL);

CREATE TABLE cross_findings (
    document_id INTEGER PRIMARY KEY,
    findings TEXT NOT NULL -- a JSON list
);

-- What each approved document taught, oldest first.
CREATE TABLE lessons (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    document_id INTEGER NOT NULL UNIQUE,
    issuer TEXT NOT NULL,
    profile TEXT NOT NULL
);
CREATE INDEX lessons_by_issuer ON lessons (issuer);

-- The marks of issuers whose lessons changed since their documents were last extracted.
CREATE TABLE stale_marks (id INTEGER PRIMARY KEY AUTOINCREMENT, mark TEXT NOT NULL);

-- Only ever appended to, except that removing a file empties the changes of its events.
CREATE TABLE history (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    document_id INTEGER,
    at TEXT NOT NULL,
    by TEXT NOT NULL,
    action TEXT NOT NULL,
    reason TEXT,
    changes_sha256 TEXT NOT NULL,
    hash TEXT NOT NULL,
    changes TEXT
);
CREATE INDEX history_by_document ON history (document_id);
