-- A question is known by its hash, or as doubt:<field>. A row holds the answer or why there is none.
CREATE TABLE answers (
    document_id INTEGER NOT NULL,
    question TEXT NOT NULL,
    answer TEXT,
    failure TEXT,
    PRIMARY KEY (document_id, question)
);
CREATE INDEX answers_by_question ON answers (question) WHERE answer IS NOT NULL;
