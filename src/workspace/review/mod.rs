//! What people do to documents. Each call is one step to undo.

mod decisions;
mod editing;
mod lines;
mod regrouping;
mod undo;

pub use editing::typed;
pub(super) use undo::Steps;
pub use undo::Undone;
