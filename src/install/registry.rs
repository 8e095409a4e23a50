//! The module registry protocol: discovery, the list of versions, and where to download one.

use std::path::PathBuf;

use serde_json::Value as Json;

use super::web::Response;
use super::{Fetched, web};
use crate::config::cache;
use crate::diag::Source;
use crate::host::Host;
use crate::syntax::parse_file;
use crate::version::Constraints;

pub struct RegistryModule {
    hostname: String,
    /// `namespace/name/system`
    path: String,
}

/// One module in a registry that has been found.
pub struct Registry {
    url: String,
    hostname: String,
    token: Option<String>,
}

impl RegistryModule {
    pub fn parse(package: &str) -> Option<RegistryModule> {
        let parts: Vec<&str> = package.split('/').collect();
        let (hostname, names) = match &parts[..] {
            [_, _, _] => ("registry.terraform.io", &parts[..]),
            [hostname, names @ ..] if names.len() == 3 && !matches!(*hostname, "github.com" | "bitbucket.org") => {
                (*hostname, names)
            }
            _ => return None,
        };
        let is_made_of = |text: &str, signs: &str| {
            !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || signs.contains(c))
        };
        let is_valid =
            is_made_of(hostname, "-.:") && !hostname.contains("::") && names.iter().all(|name| is_made_of(name, "-_"));
        is_valid.then(|| RegistryModule { hostname: hostname.to_lowercase(), path: names.join("/") })
    }

    pub fn connect(self, host: &dyn Host) -> Fetched<Registry> {
        let RegistryModule { hostname, path } = self;
        let scheme = if hostname.split(':').next() == Some("127.0.0.1") { "http" } else { "https" };
        let url = format!("{scheme}://{hostname}/.well-known/terraform.json");
        let registry = Registry { token: token(host, &hostname), hostname, url };
        let services = json(registry.get(&registry.url)?)?;
        let base =
            services["modules.v1"].as_str().ok_or_else(|| format!("{} is no module registry", registry.hostname))?;
        Ok(Registry { url: format!("{}/{path}", web::resolve(&registry.url, base).trim_end_matches('/')), ..registry })
    }
}

impl Registry {
    pub fn newest(&self, wanted: Option<&Constraints>) -> Fetched<String> {
        let answer = json(self.get(&format!("{}/versions", self.url))?)?;
        let listed = answer["modules"][0]["versions"].as_array().into_iter().flatten();
        let versions = listed.filter_map(|entry| entry["version"].as_str());
        cache::newest(versions.clone(), wanted).map(String::from).ok_or_else(|| match cache::newest(versions, None) {
            Some(newest) => format!("No version in the registry is one that is wanted. The newest is {newest}"),
            None => "The registry has no release of this module".into(),
        })
    }

    pub fn source_of(&self, version: &str) -> Fetched<String> {
        let url = format!("{}/{version}/download", self.url);
        let response = self.get(&url)?;
        let header = response.header("X-Terraform-Get").map(String::from);
        let link = header.or_else(|| Some(json(response).ok()?["location"].as_str()?.into()));
        Ok(web::resolve(&url, &link.ok_or("The registry does not say where the module is")?))
    }

    fn get(&self, url: &str) -> Fetched<Response> {
        let response = web::get(url, self.token.as_deref())?;
        match response.status {
            200..300 => Ok(response),
            status @ (401 | 403 | 404) => Err(format!(
                "{url} answers {status}. If the module is private, run terraform login, or set {}",
                token_variable(&self.hostname)
            )),
            status => Err(format!("{url} answers {status}")),
        }
    }
}

fn json(response: Response) -> Fetched<Json> {
    serde_json::from_slice(&response.body).map_err(|_| "The registry's answer is not JSON".into())
}

fn token_variable(hostname: &str) -> String {
    format!("TF_TOKEN_{}", hostname.replace('.', "_").replace('-', "__"))
}

/// From the environment, Terraform's settings, or what `terraform login` saved.
fn token(host: &dyn Host, hostname: &str) -> Option<String> {
    let in_home = |name: &str| Some(PathBuf::from(host.variable("HOME")?).join(name));
    let configured = || {
        let path = host.variable("TF_CLI_CONFIG_FILE").map(PathBuf::from).or_else(|| in_home(".terraformrc"))?;
        let settings = parse_file(&Source::read(host, &path).ok()?, &mut Vec::new());
        let mut credentials = settings.blocks.iter().filter(|block| &*block.name == "credentials");
        let block = credentials.find(|block| block.labels.first().is_some_and(|label| &*label.text == hostname))?;
        Some(block.body.argument("token")?.value.plain_text()?.to_string())
    };
    let saved = || {
        let saved: Json =
            serde_json::from_slice(&host.read(&in_home(".terraform.d/credentials.tfrc.json")?).ok()?).ok()?;
        saved["credentials"][hostname]["token"].as_str().map(String::from)
    };
    let variable = token_variable(hostname);
    host.variable(&variable).or_else(|| host.variable(&variable.replace("__", "-"))).or_else(configured).or_else(saved)
}
