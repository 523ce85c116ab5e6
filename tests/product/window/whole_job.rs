//! The main job from folder to export.
