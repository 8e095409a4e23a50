//! The modules that `simulate get` has installed, which all of a user's configurations share.
//!
//! A package's folder has an entry for each registry version, or else one named [`UNVERSIONED`]. An entry holds the
//! package's files, and the sub-folder of them that the registry pointed at.

use std::path::{Component, Path, PathBuf};

use sha2::{Digest, Sha256};

use crate::host::Host;
use crate::version::{Constraints, Version};

pub const UNVERSIONED: &str = "fetched";
pub const FILES: &str = "files";
pub const SUB_FOLDER: &str = "sub-folder";

/// Splits `package//folder?query` into `package?query` and `folder`. `None` if the folder leaves the package.
pub fn split_source(source: &str) -> Option<(String, &str)> {
    let (address, query) = source.split_at(source.find('?').unwrap_or(source.len()));
    let start = address.find("://").map_or(0, |scheme| scheme + "://".len());
    let (package, folder) = address.split_at(address[start..].find("//").map_or(address.len(), |at| start + at));
    let folder = folder.trim_start_matches('/');
    let stays_inside =
        Path::new(folder).components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
    stays_inside.then(|| (format!("{package}{query}"), folder))
}

/// `None` if the environment names no home.
pub fn package_folder(host: &dyn Host, package: &str) -> Option<PathBuf> {
    let caches = ["XDG_CACHE_HOME", "LOCALAPPDATA"].into_iter().find_map(|name| host.variable(name)).map(PathBuf::from);
    let caches = caches.or_else(|| Some(PathBuf::from(host.variable("HOME")?).join(".cache")))?;
    let name: String = Sha256::digest(package).iter().take(12).map(|byte| format!("{byte:02x}")).collect();
    Some(caches.join("simulate/modules-v1").join(name))
}

/// The folder of the newest installed version that is wanted.
pub fn find(host: &dyn Host, source: &str, wanted: Option<&Constraints>) -> Option<PathBuf> {
    let (package, folder) = split_source(source)?;
    let package = package_folder(host, &package)?;
    let entries = host.list(&package).ok()?;
    let name = newest(entries.iter().map(|entry| &*entry.name), wanted);
    let entry = package.join(name.or(wanted.is_none().then_some(UNVERSIONED))?);
    let pointed_at = String::from_utf8(host.read(&entry.join(SUB_FOLDER)).ok()?).ok()?;
    Some(entry.join(FILES).join(pointed_at).join(folder).components().collect())
}

pub fn newest<'a>(versions: impl Iterator<Item = &'a str>, wanted: Option<&Constraints>) -> Option<&'a str> {
    let wanted = wanted.cloned().unwrap_or_default();
    let allowed =
        versions.filter_map(|text| Some((Version::parse(text).filter(|version| wanted.allows(version))?, text)));
    allowed.max().map(|(_, text)| text)
}
