//! Fetching with the user's own `git`, which knows their keys and settings.

use std::path::Path;
use std::process::{Command, Stdio};

use super::Fetched;

/// Leaves the files of `reference`, or of the default branch, in the empty `folder`.
pub fn check_out(url: &str, reference: Option<&str>, folder: &Path) -> Fetched {
    let git = |arguments: &[&str]| run(folder, arguments);
    let reference = reference.unwrap_or("HEAD");
    git(&["init", "--quiet"])?;
    git(&["remote", "add", "--", "origin", url])?;
    let commit = match git(&["fetch", "--quiet", "--depth=1", "--", "origin", reference]) {
        // A shortened id can be looked up only in the whole history.
        Err(_) if !reference.is_empty() && reference.chars().all(|c| c.is_ascii_hexdigit()) => {
            git(&["fetch", "--quiet", "--tags", "origin"]).map(|()| reference)?
        }
        fetched => fetched.map(|()| "FETCH_HEAD")?,
    };
    git(&["checkout", "--quiet", commit, "--"])?;
    if folder.join(".gitmodules").exists() {
        git(&["submodule", "--quiet", "update", "--init", "--recursive"])?;
    }
    std::fs::remove_dir_all(folder.join(".git")).map_err(|error| format!("{}: {error}", folder.display()))
}

fn run(folder: &Path, arguments: &[&str]) -> Fetched {
    let mut command = Command::new("git");
    // In a hook, these point at the user's own repository.
    for name in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY"] {
        command.env_remove(name);
    }
    let output = command.args(arguments).current_dir(folder).stdin(Stdio::null()).output();
    let output = output.map_err(|error| format!("git could not be run: {error}"))?;
    match output.status.success() {
        true => Ok(()),
        false => Err(format!("git says: {}", String::from_utf8_lossy(&output.stderr).trim().trim_end_matches('.'))),
    }
}
