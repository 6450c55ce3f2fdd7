//! The `corpus` command.

mod fetch;
mod list;
mod registry;
mod user;
