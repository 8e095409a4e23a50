//! `simulate get`: fetching remote modules into the shared cache, the only place that it writes to.

mod git;
mod location;
mod registry;
mod web;

use std::fs;
use std::path::Path;
use std::rc::Rc;

use rustc_hash::FxHashSet;

use crate::LoadOptions;
use crate::config::{Config, Inputs, Leniency, PlacedModule, cache, is_local_source};
use crate::diag::Diagnostic;
use crate::host::Host;
use location::Location;
use registry::RegistryModule;

/// A failure, in words.
type Fetched<T = ()> = Result<T, String>;

const ESCAPES: &str = "The sub-folder leads out of the package";

/// Installs what is missing, and with `update` the newest of everything. `progress` is told of each module.
pub fn install(
    host: &Rc<dyn Host>,
    options: &LoadOptions,
    update: bool,
    progress: &dyn Fn(&str),
) -> Result<(), Vec<Diagnostic>> {
    let mut errors = Vec::new();
    let inputs = Inputs::gather(&**host, &options.variables, true, &mut errors);
    let (leniency, mut tried) = (Leniency { is_partial: true, ..options.leniency() }, FxHashSet::default());
    // What a round installs may call further modules.
    while errors.iter().all(|error| !error.is_error()) {
        let mut diagnostics = Vec::new();
        let config = Config::load(host, Path::new("."), &inputs, leniency, &mut diagnostics).ok_or(diagnostics)?;
        let before = tried.len();
        for (id, placed) in config.modules.iter().enumerate() {
            let Some(call) = config.call_of(id).filter(|_| !is_local_source(&placed.source)) else { continue };
            let package = cache::split_source(&placed.source).map_or(placed.source.to_string(), |(package, _)| package);
            if (placed.is_missing || update)
                && tried.insert((package, placed.version.as_ref().map(ToString::to_string)))
            {
                let failed = |cause: String| {
                    Diagnostic::error("Failed to download module", format!("{}.", without_secrets(&cause)))
                        .at(&call.span)
                };
                errors.extend(install_one(&**host, placed, progress).err().map(failed));
            }
        }
        if tried.len() == before {
            return Ok(());
        }
    }
    Err(errors)
}

fn install_one(host: &dyn Host, placed: &PlacedModule, progress: &dyn Fn(&str)) -> Fetched {
    let (package, _) = cache::split_source(&placed.source).ok_or(ESCAPES)?;
    let folder = cache::package_folder(host, &package).ok_or("There is no cache folder. Set HOME or XDG_CACHE_HOME")?;
    let folder = host.root().join(folder);
    let announce =
        |what: &str| progress(&format!("Downloading {} for {}...", without_secrets(what), placed.path.join(".")));
    let Some(module) = RegistryModule::parse(&package) else {
        if placed.version.is_some() {
            return Err("Only a registry's modules have a version. For git, add ?ref= to the source".into());
        }
        announce(&package);
        return store(&placed.source, false, &folder, cache::UNVERSIONED);
    };
    let registry = module.connect(host)?;
    let version = registry.newest(placed.version.as_ref())?;
    if folder.join(&version).is_dir() {
        return Ok(());
    }
    announce(&format!("{package} {version}"));
    store(&registry.source_of(&version)?, true, &folder, &version)
}

/// An entry appears whole or not at all.
fn store(source: &str, keeps_sub_folder: bool, folder: &Path, name: &str) -> Fetched {
    let (package, sub_folder) = cache::split_source(source).ok_or(ESCAPES)?;
    let location = Location::parse(&package)?;
    let unwritable = |error: std::io::Error| format!("{}: {error}", folder.display());
    let scratch = fs::create_dir_all(folder).and_then(|()| tempfile::tempdir_in(folder)).map_err(unwritable)?;
    let (staged, entry) = (scratch.path().join("new"), folder.join(name));
    let files = staged.join(cache::FILES);
    fs::create_dir_all(&files).map_err(unwritable)?;
    match location {
        Location::Git { url, reference } => git::check_out(&url, reference.as_deref(), &files)?,
        Location::Archive { url } => web::unpack(&url, &files)?,
    }
    let sub_folder = match sub_folder {
        _ if !keeps_sub_folder => String::new(),
        // A registry writes a star for the one folder that an archive is wrapped in.
        "*" => {
            let first = fs::read_dir(&files).map_err(unwritable)?.flatten().find(|entry| entry.path().is_dir());
            first.ok_or("The package has no folder")?.file_name().to_string_lossy().into_owned()
        }
        named => named.into(),
    };
    fs::write(staged.join(cache::SUB_FOLDER), sub_folder).map_err(unwritable)?;
    if entry.exists() {
        fs::rename(&entry, scratch.path().join("old")).map_err(unwritable)?;
    }
    // Another run may have installed it meanwhile.
    fs::rename(&staged, &entry).or_else(|error| if entry.is_dir() { Ok(()) } else { Err(unwritable(error)) })
}

/// Leaves out of each URL its user and password, and every parameter but `ref`.
fn without_secrets(text: &str) -> String {
    let clean = |word: &str| {
        let (address, query) = word.split_once('?').unwrap_or((word, ""));
        let reference = query.split('&').find(|parameter| parameter.starts_with("ref="));
        let address = match address.split_once("://") {
            Some((scheme, rest)) => format!("{scheme}://{}", rest.rsplit('@').next().unwrap_or(rest)),
            None => address.into(),
        };
        reference.map_or_else(|| address.clone(), |reference| format!("{address}?{reference}"))
    };
    text.split(' ').map(clean).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    #[test]
    fn secrets_in_urls_are_not_shown() {
        let shown = super::without_secrets("at git::https://me:pw@example.com/a?sshkey=k&ref=v1 it failed");
        assert_eq!(shown, "at git::https://example.com/a?ref=v1 it failed");
    }
}
