//! The program as its users meet it.

mod bad_input;
mod earlier;
mod file_forms;
mod folder;
#[cfg(feature = "get")]
mod get;
mod mock_state;
mod partial;
mod plan;
mod repository;
mod secrets;
mod testing;
mod testing_guide;
