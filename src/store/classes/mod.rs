//! The user's own classes, and the fields added to built-in ones.

use anyhow::Result;
use rusqlite::OptionalExtension;

use super::Db;
use crate::model::review::{Action, Change};
use crate::model::{Class, class_file};

impl Db {
    /// The built-in classes, with any fields the user added, then the user's own.
    pub fn classes(&self) -> Result<Vec<Class>> {
        let mut select = self.sql.prepare_cached("SELECT file FROM classes ORDER BY id")?;
        let files = select.query_map([], |row| row.get::<_, String>(0))?;
        let own: Result<Vec<Class>> = files.map(|file| Ok(toml::from_str(&file?)?)).collect();
        Ok(class_file::all_classes(own?))
    }

    /// Keeps `class` under `name`, or drops what is kept there, and says whether that changed anything.
    pub fn set_class(&self, name: &str, class: Option<&Class>) -> Result<bool> {
        let old = self.sql.query_row("SELECT file FROM classes WHERE name = ?", [name], |row| row.get(0)).optional()?;
        let new = class.map(|class| class_file::write(&class_file::additions(class)));
        if old == new {
            return Ok(false);
        }
        match &new {
            Some(file) => self.sql.execute(
                "INSERT INTO classes (name, file) VALUES (?1, ?2) ON CONFLICT (name) DO UPDATE SET file = ?2",
                (name, file),
            )?,
            None => self.sql.execute("DELETE FROM classes WHERE name = ?", [name])?,
        };
        self.knowledge_changed()?;
        self.add_event(None, Action::Configured, None, &[Change::new(format!("@class_{name}"), old, new)])?;
        Ok(true)
    }
}
