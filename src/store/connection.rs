//! Opens and migrates the store's file, and runs transactions on it.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use rusqlite::{Connection, ErrorCode, OpenFlags};

/// "VOUC", which tells a store from any other SQLite file.
const APPLICATION_ID: i32 = 0x564f_5543;
const BUSY_TIMEOUT: Duration = Duration::from_secs(60);

/// A store's version is the number of migrations it has had.
const MIGRATIONS: &[&[&str]] = &[&[
    include_str!("schema.sql"),
    include_str!("audit/schema.sql"),
    include_str!("classes/schema.sql"),
    include_str!("language_model/schema.sql"),
]];

pub struct Store {
    path: PathBuf,
    idle_readers: Mutex<Vec<Db>>,
    writer: Mutex<Db>,
}

/// A connection inside a transaction.
pub struct Db {
    pub(super) sql: Connection,
}

impl Store {
    /// Opens the store, or makes it if there is no such file.
    pub fn open(path: &Path) -> Result<Self> {
        let open = || {
            let writer = connect(path, OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_CREATE)?;
            migrate(&writer)?;
            Ok(Self { path: path.to_owned(), idle_readers: Mutex::default(), writer: Mutex::new(writer) })
        };
        open().map_err(explained).with_context(|| format!("cannot open the store {}", path.display()))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Runs `work` on one unchanging view of the store. It never waits for a writer.
    pub fn read<T>(&self, work: impl FnOnce(&Db) -> Result<T>) -> Result<T> {
        let idle = locked(&self.idle_readers).pop();
        let db = idle.map_or_else(|| self.connect_read_only(), Ok)?;
        let result = db.transaction("BEGIN", work);
        locked(&self.idle_readers).push(db);
        result.map_err(explained)
    }

    /// Runs `work` and keeps all of its changes or none. Others wait meanwhile, so keep it short.
    pub fn write<T>(&self, work: impl FnOnce(&Db) -> Result<T>) -> Result<T> {
        locked(&self.writer).transaction("BEGIN IMMEDIATE", work).map_err(explained)
    }

    /// A new connection that cannot write, outside any transaction.
    pub(super) fn connect_read_only(&self) -> Result<Db> {
        connect(&self.path, OpenFlags::SQLITE_OPEN_READ_ONLY)
    }
}

impl Db {
    fn transaction<T>(&self, begin: &str, work: impl FnOnce(&Self) -> Result<T>) -> Result<T> {
        self.sql.execute_batch(begin)?;
        let _rollback = Rollback(&self.sql);
        let value = work(self)?;
        self.sql.execute_batch("COMMIT")?;
        Ok(value)
    }
}

/// Ends a transaction that an error or a panic left open.
struct Rollback<'a>(&'a Connection);

impl Drop for Rollback<'_> {
    fn drop(&mut self) {
        if !self.0.is_autocommit() {
            self.0.execute_batch("ROLLBACK").ok();
        }
    }
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn connect(path: &Path, flags: OpenFlags) -> Result<Db> {
    let sql = Connection::open_with_flags(path, flags | OpenFlags::SQLITE_OPEN_NO_MUTEX)?;
    sql.busy_timeout(BUSY_TIMEOUT)?;
    sql.set_prepared_statement_cache_capacity(128);
    Ok(Db { sql })
}

fn migrate(db: &Db) -> Result<()> {
    let version = |db: &Db| -> Result<usize> {
        let pragma = |name| db.sql.pragma_query_value(None, name, |row| row.get::<_, i32>(0));
        if pragma("application_id")? != APPLICATION_ID && pragma("schema_version")? != 0 {
            bail!("it is a database of another program; choose another file");
        }
        let version = pragma("user_version")? as usize;
        if version > MIGRATIONS.len() {
            bail!("a newer version of Vouch wrote it; update Vouch to open it");
        }
        Ok(version)
    };
    if db.transaction("BEGIN", version)? == MIGRATIONS.len() {
        return Ok(());
    }
    db.sql.execute_batch("PRAGMA page_size = 16384; PRAGMA journal_mode = WAL")?;
    db.transaction("BEGIN IMMEDIATE", |db| {
        for statements in MIGRATIONS[version(db)?..].iter().copied().flatten() {
            db.sql.execute_batch(statements)?;
        }
        db.sql.pragma_update(None, "application_id", APPLICATION_ID)?;
        Ok(db.sql.pragma_update(None, "user_version", MIGRATIONS.len() as i32)?)
    })
}

/// Puts SQLite's errors into words that say what to do.
fn explained(error: anyhow::Error) -> anyhow::Error {
    let advice = match error.downcast_ref::<rusqlite::Error>().and_then(rusqlite::Error::sqlite_error_code) {
        Some(ErrorCode::DiskFull | ErrorCode::SystemIoFailure) => {
            "the disk is full or cannot be written; all that was saved before is safe, so free some space and try again"
        }
        Some(ErrorCode::ReadOnly | ErrorCode::CannotOpen | ErrorCode::PermissionDenied) => {
            "the store or its folder is read-only or out of reach; check its permissions or choose another place"
        }
        Some(ErrorCode::DatabaseBusy) => "another program keeps the store locked; close it and try again",
        Some(ErrorCode::NotADatabase) => "the file is not a Vouch store",
        Some(ErrorCode::DatabaseCorrupt) => "the store is damaged; go back to a backup",
        _ => return error,
    };
    error.context(advice)
}
