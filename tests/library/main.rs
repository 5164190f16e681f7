//! The public API.

#[path = "../support/mod.rs"]
mod support;

mod api;
mod crrl_peer;
mod layers;
mod rfc;
