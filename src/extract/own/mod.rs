//! The user's own classes, and the fields that users added to the built-in ones.

use super::text::Text;
use super::weights::Judge;
use crate::model::{Class, Profile, Record};

/// The user's class that the document belongs to rather than to `built_in` (the likeliest built-in class and its
/// probability), with its confidence.
pub fn recognise<'a>(_text: &Text, _classes: &'a [Class], _built_in: (&str, f32)) -> Option<(&'a Class, f32)> {
    None
}

/// Fills the fields and columns of `class` that are not built in. `record` has every field, and the built-in ones are filled.
pub fn fill(_judge: &Judge, _text: &Text, _class: &Class, _profile: Option<&Profile>, _record: &mut Record) {}
