//! The folders that are planned. Those made here stay in the scratch folder, for profiling.

use std::fs;
use std::path::{Path, PathBuf};

use crate::peers::entries;
use crate::shapes::{self, Shape};

pub struct Work {
    pub name: String,
    pub folder: PathBuf,
    pub arguments: Vec<String>,
}

fn plan(name: String, folder: PathBuf, flags: &str) -> Work {
    let words = ["plan", "-refresh=false", "-input=false", "-no-color"].into_iter().chain(flags.split_whitespace());
    Work { name, folder, arguments: words.map(String::from).collect() }
}

fn testdata(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("testdata").join(path)
}

fn empty_folder(folder: PathBuf) -> PathBuf {
    if folder.exists() {
        fs::remove_dir_all(&folder).unwrap();
    }
    fs::create_dir_all(&folder).unwrap();
    folder
}

/// Copies a recorded case, with its prior state where the programs look for it.
fn copy(case: &Path, target: PathBuf) -> PathBuf {
    let target = empty_folder(target);
    for entry in entries(case) {
        let name = entry.file_name().unwrap();
        let destination = target.join(if name == "prior.tfstate" { "terraform.tfstate".as_ref() } else { name });
        if entry.is_dir() {
            copy(&entry, destination);
        } else {
            fs::copy(&entry, destination).unwrap();
        }
    }
    target
}

pub fn stories(scratch: &Path) -> Vec<Work> {
    let mut cases: Vec<PathBuf> = entries(&testdata("plans")).collect();
    cases.sort();
    let story = |case: &PathBuf| {
        let name = case.file_name()?.to_str()?.strip_prefix("aws-story-")?;
        let flags = fs::read_to_string(case.join("args")).unwrap_or_default();
        Some(plan(name.into(), copy(case, scratch.join(name)), &flags))
    };
    cases.iter().filter_map(story).collect()
}

pub fn instances(scratch: &Path) -> Vec<Work> {
    [&shapes::WIDE, &shapes::NESTED].map(|shape| generated(scratch, shape, 1000)).into()
}

pub fn mocked_test(scratch: &Path) -> Work {
    let name = "aws-mock-provider-basics";
    let folder = copy(&testdata("tests").join(name), scratch.join(name));
    Work { name: name.into(), folder, arguments: vec!["test".into(), "-no-color".into()] }
}

/// A root module of the user's, planned where it is.
pub fn root_module(folder: &Path) -> Work {
    plan(folder.display().to_string(), folder.into(), "")
}

pub fn generated(scratch: &Path, shape: &Shape, size: usize) -> Work {
    let folder = empty_folder(scratch.join(format!("{}-{size}", shape.name.replace(' ', "-"))));
    for (path, text) in (shape.files)(size) {
        let file = folder.join(path);
        fs::create_dir_all(file.parent().unwrap()).and_then(|()| fs::write(file, text)).unwrap();
    }
    plan(shape.name.into(), folder, shape.flags)
}
