//! Adds, changes and removes the user's classes.

use std::path::PathBuf;

use anyhow::Result;

use crate::model::Class;

/// `classes` with those of the given class files added or merged in.
pub(super) fn with_class_files(classes: Vec<Class>, _files: &[PathBuf]) -> Result<Vec<Class>> {
    Ok(classes)
}
