//! `--target DRIVER:GPU`. The tests with `mesa_26` in their names run under `.ci/with-mesa-26`.

mod cache;
mod capture;
mod checkout;
mod code;
mod fixture;
mod gl;
mod names;
mod targets;
