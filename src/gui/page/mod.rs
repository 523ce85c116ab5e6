//! A document's pages on screen, for any screen that shows them.

mod crop;
mod pictures;
mod view;

pub use crop::crop;
pub use pictures::{Detail, Pictures};
pub use view::{Mark, MarkKind, PageFrame, PageView, Pointed};
