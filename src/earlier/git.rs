//! The files of a commit, read through `git cat-file` without touching the work tree.

use std::cell::RefCell;
use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::diag::Diagnostic;
use crate::host::{DirectoryEntry, Host, clean_path};

/// A commit laid over the disk. What git ignores (often `terraform.tfvars`) or does not cover is read from the disk.
pub struct Commit {
    id: String,
    /// The top of the work tree.
    top: PathBuf,
    process: Child,
    pipes: RefCell<(ChildStdin, BufReader<ChildStdout>)>,
    listings: RefCell<FxHashMap<PathBuf, Vec<DirectoryEntry>>>,
}

enum Object {
    File(Vec<u8>),
    Tree(Vec<u8>),
    OnDisk(PathBuf),
    Missing,
}

fn git(directory: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new("git");
    // A partial clone would otherwise go to the network for what it lacks.
    command.current_dir(directory).args(arguments).env("GIT_NO_LAZY_FETCH", "1").stdin(Stdio::null());
    command
}

/// What git prints, or else why it failed.
fn ask(directory: &Path, arguments: &[&str]) -> Result<String, String> {
    let output = git(directory, arguments).output().map_err(|error| format!("git cannot be run: {error}"))?;
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).lines().next().unwrap_or_default().to_string();
    if output.status.success() { Ok(text(&output.stdout)) } else { Err(text(&output.stderr)) }
}

fn commit_id(directory: &Path, revision: &str) -> Option<String> {
    let revision = (!revision.starts_with(['-', '^'])).then(|| format!("{revision}^{{commit}}"))?;
    let id = ask(directory, &["rev-parse", "--verify", "--quiet", "--end-of-options", &revision]).ok()?;
    id.bytes().all(|byte| byte.is_ascii_hexdigit()).then_some(id)
}

pub fn is_revision(directory: &Path, revision: &str) -> bool {
    commit_id(directory, revision).is_some()
}

/// `a...b` is the merge base of the two, and a side left out is `HEAD`.
fn resolve(directory: &Path, revision: &str) -> Result<String, String> {
    let one = |revision: &str| {
        commit_id(directory, revision)
            .ok_or_else(|| format!("{revision:?} is neither a folder nor a commit that git knows here"))
    };
    let Some((left, right)) = revision.split_once("...") else { return one(revision) };
    let [left, right] = [left, right].map(|side| if side.is_empty() { "HEAD" } else { side });
    ask(directory, &["merge-base", &one(left)?, &one(right)?])
        .map_err(|_| format!("{left} and {right} have no commit in common"))
}

impl Commit {
    pub fn open(directory: &Path, revision: &str) -> Result<Commit, Diagnostic> {
        let refuse = |detail: String| Diagnostic::error("Invalid -from option", detail);
        let way_up = ask(directory, &["rev-parse", "--show-cdup"]).map_err(|cause| {
            refuse(format!("{revision:?} is not a folder, and git cannot look for such a commit ({cause})."))
        })?;
        let id = resolve(directory, revision).map_err(|cause| {
            let is_shallow = ask(directory, &["rev-parse", "--is-shallow-repository"]).is_ok_and(|answer| answer == "true");
            let advice = " This is a shallow clone, so fetch its history: git fetch --unshallow, or fetch-depth: 0 in GitHub Actions.";
            refuse(format!("{cause}.{}", if is_shallow { advice } else { "" }))
        })?;
        let top = clean_path(&directory.join(way_up));
        let (process, pipes) = spawn(git(&top, &["cat-file", "--batch", "--follow-symlinks"]))
            .map_err(|error| refuse(format!("git cannot be run: {error}.")))?;
        Ok(Commit { id, top, process, pipes: RefCell::new(pipes), listings: RefCell::default() })
    }

    pub fn short_id(&self) -> &str {
        self.id.get(..7).unwrap_or(&self.id)
    }

    pub fn read(&self, path: &Path, disk: &dyn Host) -> io::Result<Vec<u8>> {
        match self.find(path, disk)? {
            Object::File(bytes) => Ok(bytes),
            Object::Tree(_) => Err(ErrorKind::IsADirectory.into()),
            Object::OnDisk(path) => disk.read(&path),
            Object::Missing => Err(self.not_found()),
        }
    }

    pub fn is_directory(&self, path: &Path, disk: &dyn Host) -> io::Result<bool> {
        match self.find(path, disk)? {
            Object::File(_) => Ok(false),
            Object::Tree(_) => Ok(true),
            Object::OnDisk(path) => disk.is_directory(&path),
            Object::Missing => Err(self.not_found()),
        }
    }

    pub fn list(&self, directory: &Path, disk: &dyn Host) -> io::Result<Vec<DirectoryEntry>> {
        if let Some(entries) = self.listings.borrow().get(directory) {
            return Ok(entries.clone());
        }
        let mut entries = match self.find(directory, disk)? {
            Object::File(_) => return Err(ErrorKind::NotADirectory.into()),
            Object::Tree(bytes) => self.tree_entries(&bytes, directory, disk).ok_or(ErrorKind::InvalidData)?,
            Object::OnDisk(path) => return disk.list(&path),
            Object::Missing => return Err(self.not_found()),
        };
        let committed: FxHashSet<&str> = entries.iter().map(|entry| entry.name.as_str()).collect();
        let mut others = disk.list(directory).unwrap_or_default();
        others.retain(|entry| !committed.contains(entry.name.as_str()) && entry.name != ".git");
        let ignored = self.ignored(others.iter().map(|entry| directory.join(&entry.name)))?;
        entries.extend(others.into_iter().filter(|entry| ignored.contains(&directory.join(&entry.name))));
        entries.sort();
        self.listings.borrow_mut().insert(directory.into(), entries.clone());
        Ok(entries)
    }

    fn not_found(&self) -> io::Error {
        io::Error::new(ErrorKind::NotFound, format!("not in commit {}", self.short_id()))
    }

    /// Each entry is `MODE NAME`, a zero byte, and an id in binary.
    fn tree_entries(&self, mut tree: &[u8], directory: &Path, disk: &dyn Host) -> Option<Vec<DirectoryEntry>> {
        let mut entries = Vec::new();
        while let Some(end) = tree.iter().position(|byte| *byte == 0) {
            let heading = String::from_utf8_lossy(&tree[..end]);
            let (mode, name) = heading.split_once(' ')?;
            let is_directory = match mode {
                "40000" | "160000" => true,
                "120000" => self.is_directory(&directory.join(name), disk).unwrap_or(false),
                _ => false,
            };
            entries.push(DirectoryEntry { name: name.into(), is_directory });
            tree = tree.get(end + 1 + self.id.len() / 2..)?;
        }
        Some(entries)
    }

    fn find(&self, path: &Path, disk: &dyn Host) -> io::Result<Object> {
        let Ok(inside) = path.strip_prefix(&self.top) else { return Ok(Object::OnDisk(path.into())) };
        match self.look_up(inside)? {
            Object::Missing if disk.is_directory(path).is_ok() && self.ignored([path.into()])?.contains(path) => {
                Ok(Object::OnDisk(path.into()))
            }
            object => Ok(object),
        }
    }

    fn look_up(&self, path: &Path) -> io::Result<Object> {
        let parts: Vec<_> = path.iter().map(|part| part.to_string_lossy()).collect();
        // A line break would end the request early.
        if parts.iter().any(|part| part.contains(['\n', '\r'])) {
            return Err(ErrorKind::InvalidFilename.into());
        }
        let (requests, answers) = &mut *self.pipes.borrow_mut();
        requests.write_all(format!("{}:{}\n", self.id, parts.join("/")).as_bytes())?;
        let mut heading = String::new();
        if answers.read_line(&mut heading)? == 0 {
            return Err(io::Error::other("git stopped answering"));
        }
        let mut words = heading.trim_end().rsplit(' ');
        let Some(Ok(size)) = words.next().map(str::parse::<u64>) else { return Ok(Object::Missing) };
        let mut bytes = Vec::new();
        answers.take(size).read_to_end(&mut bytes)?;
        answers.read_exact(&mut [0])?;
        Ok(match words.next() {
            Some("blob") => Object::File(bytes),
            Some("tree") => Object::Tree(bytes),
            // A link that leads out of the repository.
            Some("symlink") => Object::OnDisk(self.top.join(&*String::from_utf8_lossy(&bytes))),
            _ => Object::Missing,
        })
    }

    /// Those of `paths` that git ignores.
    fn ignored(&self, paths: impl IntoIterator<Item = PathBuf>) -> io::Result<FxHashSet<PathBuf>> {
        let question: String = paths.into_iter().map(|path| format!("{}\0", path.display())).collect();
        if question.is_empty() {
            return Ok(FxHashSet::default());
        }
        let (mut process, (mut requests, mut answers)) = spawn(git(&self.top, &["check-ignore", "-z", "--stdin"]))?;
        let mut answer = String::new();
        // Written on the side, or both pipes could fill.
        std::thread::scope(|scope| {
            scope.spawn(move || requests.write_all(question.as_bytes()));
            answers.read_to_string(&mut answer)
        })?;
        process.wait()?;
        Ok(answer.split_terminator('\0').map(PathBuf::from).collect())
    }
}

fn spawn(mut command: Command) -> io::Result<(Child, (ChildStdin, BufReader<ChildStdout>))> {
    let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
    let (requests, answers) = process.stdin.take().zip(process.stdout.take()).ok_or(ErrorKind::BrokenPipe)?;
    Ok((process, (requests, BufReader::new(answers))))
}

impl Drop for Commit {
    fn drop(&mut self) {
        drop(self.process.kill().and_then(|()| self.process.wait()));
    }
}
