-- A document's rows, table by table: [{"description": "Toner", "amount": "3.00"}]. A table without rows is absent.
-- A long one is in parts, each with the rows of one of `row_blocks`, so that an edit writes only its own.
ALTER TABLE document_lines RENAME TO line_items_alone;
CREATE TABLE document_lines (
    document_id INTEGER NOT NULL,
    table_name TEXT NOT NULL,
    rows_before INTEGER NOT NULL,
    block INTEGER,
    lines TEXT NOT NULL,
    PRIMARY KEY (document_id, table_name, rows_before)
);
INSERT INTO document_lines SELECT document_id, 'line_items', 0, NULL, lines FROM line_items_alone;
DROP TABLE line_items_alone;

-- These names were free before, so a class that has one is the user's own.
UPDATE classes SET file = 'replaces_built_in = true' || char(10) || file
WHERE name IN ('bank_statement', 'statement', 'delivery_note');
