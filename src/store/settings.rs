//! Named values that belong to the whole store.

use anyhow::Result;
use rusqlite::OptionalExtension;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Db;

const KNOWLEDGE_VERSION: &str = "knowledge_version";

impl Db {
    pub fn setting<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>> {
        let mut select = self.sql.prepare_cached("SELECT value FROM settings WHERE name = ?")?;
        let text: Option<String> = select.query_row([name], |row| row.get(0)).optional()?;
        Ok(text.map(|text| serde_json::from_str(&text)).transpose()?)
    }

    pub fn set_setting(&self, name: &str, value: &impl Serialize) -> Result<()> {
        let mut replace = self.sql.prepare_cached("REPLACE INTO settings VALUES (?, ?)")?;
        replace.execute((name, serde_json::to_string(value)?))?;
        Ok(())
    }

    /// Changes whenever classes, lessons or the company change, in any process.
    pub fn knowledge_version(&self) -> Result<u64> {
        Ok(self.setting(KNOWLEDGE_VERSION)?.unwrap_or(0))
    }

    pub fn knowledge_changed(&self) -> Result<()> {
        // A counter would repeat a number that a transaction used and then gave up.
        self.set_setting(KNOWLEDGE_VERSION, &fastrand::u64(1..))
    }
}
