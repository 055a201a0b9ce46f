"""The database's tables, as the steps that made them."""

APPLICATION_ID = 0x41465259  # "AFRY"

# Step N takes a database from version N to N + 1. A released step is never edited.
MIGRATIONS: tuple[tuple[str, ...], ...] = (
    (
        """CREATE TABLE campaigns (
            id TEXT PRIMARY KEY, name TEXT NOT NULL, game TEXT NOT NULL, origin TEXT NOT NULL,
            created TEXT NOT NULL, deleted INTEGER NOT NULL DEFAULT 0, settings TEXT NOT NULL,
            snapshot TEXT NOT NULL, snapshot_at INTEGER NOT NULL)""",
        """CREATE TABLE entries (
            campaign TEXT NOT NULL REFERENCES campaigns, number INTEGER NOT NULL, exchange INTEGER NOT NULL,
            kind TEXT NOT NULL, time TEXT NOT NULL, undone INTEGER NOT NULL, retry TEXT, body TEXT NOT NULL,
            UNIQUE (campaign, number))""",
        "CREATE INDEX entries_by_retry ON entries (campaign, retry) WHERE retry IS NOT NULL",
        """CREATE TABLE links (
            token TEXT PRIMARY KEY, campaign TEXT REFERENCES campaigns, seat TEXT NOT NULL,
            role TEXT NOT NULL, name TEXT NOT NULL, characters TEXT NOT NULL)""",
        "CREATE INDEX links_by_campaign ON links (campaign)",
        "CREATE TABLE preferences (key TEXT PRIMARY KEY, value TEXT NOT NULL)",
    ),
    (
        """CREATE TABLE shelf (
            campaign TEXT NOT NULL REFERENCES campaigns, title TEXT NOT NULL, encounter TEXT NOT NULL,
            UNIQUE (campaign, title))""",
    ),
    (
        """CREATE TABLE discord_tables (
            channel INTEGER PRIMARY KEY, campaign TEXT NOT NULL UNIQUE REFERENCES campaigns,
            gm INTEGER NOT NULL, token TEXT NOT NULL, mentions INTEGER NOT NULL, posted INTEGER NOT NULL,
            board INTEGER NOT NULL, cue INTEGER NOT NULL, waited TEXT NOT NULL)""",
        """CREATE TABLE discord_seats (
            campaign TEXT NOT NULL REFERENCES campaigns, user INTEGER NOT NULL, seat TEXT NOT NULL,
            UNIQUE (campaign, user))""",
        """CREATE TABLE discord_forms (
            id TEXT PRIMARY KEY, campaign TEXT NOT NULL REFERENCES campaigns, seat TEXT NOT NULL,
            body TEXT NOT NULL)""",
    ),
    ("CREATE TABLE drafts (campaign TEXT PRIMARY KEY REFERENCES campaigns, body BLOB NOT NULL)",),
    (
        "ALTER TABLE discord_tables ADD COLUMN posts TEXT NOT NULL DEFAULT '[]'",
        "ALTER TABLE discord_tables ADD COLUMN calls TEXT NOT NULL DEFAULT '[]'",
        "ALTER TABLE discord_tables ADD COLUMN untidy TEXT NOT NULL DEFAULT '[]'",
        """CREATE TABLE discord_gms (
            campaign TEXT PRIMARY KEY REFERENCES campaigns, user INTEGER NOT NULL, token TEXT NOT NULL)""",
        "INSERT INTO discord_gms SELECT campaign, gm, token FROM discord_tables",
    ),
)
