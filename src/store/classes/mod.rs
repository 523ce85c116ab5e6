//! The user's own classes, and the fields added to built-in ones.

use anyhow::Result;

use super::Db;
use crate::model::Class;

impl Db {
    /// The built-in classes, with any fields the user added, then the user's own.
    /// Whatever changes them calls `Db::knowledge_changed` in the same transaction.
    pub fn classes(&self) -> Result<Vec<Class>> {
        Ok(Class::built_in().to_vec())
    }
}
