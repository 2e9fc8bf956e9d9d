//! Compiles the recorder outside the SDK, so that it is linted. tests/suite/test_cargo.py runs it.

#[allow(dead_code, unexpected_cfgs)]
#[path = "../recorder/hooks.rs"]
mod hooks;
