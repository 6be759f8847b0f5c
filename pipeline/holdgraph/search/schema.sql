-- One reader's passage index. Raise INDEX_VERSION in building.py with any change here.

CREATE TABLE document (
  id INTEGER PRIMARY KEY,     -- the ledger's number for the version
  name TEXT, sha256 TEXT, state TEXT, chunks TEXT,
  latest INTEGER,             -- the document that is its source's latest version
  first INTEGER, last INTEGER, -- its passages
  source INTEGER,             -- the number from which its source's passages are counted
  fingerprint TEXT            -- of its source, with all that the passages depend on
);
CREATE TABLE passage (
  id INTEGER PRIMARY KEY, document INTEGER, start INTEGER, end INTEGER, line INTEGER,
  sheet TEXT, row INTEGER, page INTEGER, prose INTEGER, labels TEXT, ids TEXT, quote TEXT, columns TEXT,
  body TEXT, context TEXT, about TEXT, marks TEXT
);
CREATE VIRTUAL TABLE search USING fts5(
  body, context, about, marks, content = passage, content_rowid = id, tokenize = 'porter unicode61 remove_diacritics 2'
);
CREATE VIRTUAL TABLE search_terms USING fts5vocab(search, row);

-- The passage that states a record, an event, a hold or a schedule item.
CREATE TABLE subject (key TEXT, kind TEXT, name TEXT, passage INTEGER);
CREATE INDEX subject_by_key ON subject (key);
CREATE TABLE hold (key TEXT, facts TEXT);
CREATE INDEX hold_by_key ON hold (key);

-- Other ways to say a phrase. `others` is JSON; `passage` is where an alias is stated.
-- Those that no passage states have a rowid below 0.
CREATE VIRTUAL TABLE synonym USING fts5(
  phrase, words UNINDEXED, relation UNINDEXED, others UNINDEXED, passage UNINDEXED,
  tokenize = 'porter unicode61 remove_diacritics 2'
);
