//! The pages: each is one file that asks the network for nothing.
//!
//! The Rust here works out what a page shows, and `templates/` lays it out. `style/` and `script/`
//! are copied into the page.

mod engine;
mod report;
mod sweep;
mod trend;

pub use report::render;
pub use sweep::render as render_sweep;
pub use trend::render as render_trend;

/// The class that colours a change.
fn tone(helps: bool) -> &'static str {
    if helps { "helped" } else { "hurt" }
}
