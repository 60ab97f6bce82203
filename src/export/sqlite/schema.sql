CREATE TABLE meta (
    key TEXT PRIMARY KEY,
    value
);
CREATE TABLE types (
    name TEXT PRIMARY KEY,
    table_name TEXT NOT NULL,
    singleton INTEGER NOT NULL,
    doc TEXT
);
CREATE TABLE properties (
    type TEXT NOT NULL REFERENCES types (name),
    name TEXT NOT NULL,
    kind TEXT NOT NULL,
    of_type TEXT,
    is_set INTEGER NOT NULL,
    table_name TEXT NOT NULL,
    column_name TEXT NOT NULL,
    doc TEXT,
    PRIMARY KEY (type, name)
);
CREATE TABLE entities (
    key TEXT PRIMARY KEY,
    type TEXT NOT NULL REFERENCES types (name),
    id INTEGER NOT NULL,
    name TEXT NOT NULL,
    born INTEGER,
    died INTEGER
);
CREATE TABLE firings (
    id INTEGER PRIMARY KEY,
    year INTEGER NOT NULL,
    rule TEXT,
    cause TEXT NOT NULL,
    cause_firing INTEGER REFERENCES firings (id),
    cause_entity TEXT REFERENCES entities (key)
);
CREATE TABLE records (
    id INTEGER PRIMARY KEY,
    year INTEGER NOT NULL,
    text TEXT NOT NULL,
    weight REAL NOT NULL,
    rule TEXT,
    firing INTEGER REFERENCES firings (id),
    date TEXT NOT NULL
);
CREATE TABLE tags (
    record INTEGER NOT NULL REFERENCES records (id),
    tag TEXT NOT NULL,
    PRIMARY KEY (record, tag)
) WITHOUT ROWID;
CREATE TABLE participants (
    record INTEGER NOT NULL REFERENCES records (id),
    position INTEGER NOT NULL,
    entity TEXT NOT NULL REFERENCES entities (key),
    PRIMARY KEY (record, position)
) WITHOUT ROWID;
CREATE TABLE changes (
    id INTEGER PRIMARY KEY,
    year INTEGER NOT NULL,
    firing INTEGER REFERENCES firings (id),
    entity TEXT NOT NULL REFERENCES entities (key),
    action TEXT NOT NULL,
    property TEXT,
    value
);
