//! Where a package that is not in a registry is to be fetched from.

use super::Fetched;

#[derive(Debug, PartialEq)]
pub enum Location {
    Git {
        url: String,
        reference: Option<String>,
    },
    /// A tar file, compressed with gzip.
    Archive {
        url: String,
    },
}

impl Location {
    /// `package` has no sub-folder.
    pub fn parse(package: &str) -> Fetched<Location> {
        let (address, query) = package.split_once('?').unwrap_or((package, ""));
        let parameter = |name: &str| query.split('&').find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='));
        let unsupported =
            || Err("simulate fetches from registries, git and .tar.gz URLs. For this source, run terraform get".into());
        let is_hosted = ["github.com/", "gitlab.com/", "bitbucket.org/"].iter().any(|site| address.starts_with(site));
        let url = match address.strip_prefix("git::") {
            _ if parameter("sshkey").is_some() => return unsupported(),
            Some(url) => url.into(),
            None if address.starts_with("git@") => address.into(),
            None if is_hosted && address.trim_end_matches('/').split('/').count() > 3 => {
                return Err("Put two slashes between the repository and its sub-folder".into());
            }
            None if is_hosted => format!("https://{}.git", address.trim_end_matches('/').trim_end_matches(".git")),
            None => {
                let is_web = address.starts_with("https://") || address.starts_with("http://");
                // A private registry's links often have no extension, and lead to a tar file.
                let is_other = [".zip", ".bz2", ".xz", ".git"].iter().any(|ending| address.ends_with(ending));
                if !is_web || !parameter("archive").map_or(!is_other, |kind| matches!(kind, "tar.gz" | "tgz")) {
                    return unsupported();
                }
                let kept: Vec<_> =
                    query.split('&').filter(|pair| !pair.is_empty() && !pair.starts_with("archive=")).collect();
                let url = if kept.is_empty() { address.into() } else { format!("{address}?{}", kept.join("&")) };
                return Ok(Location::Archive { url });
            }
        };
        Ok(Location::Git { url, reference: parameter("ref").map(|name| name.replace("%2F", "/").replace("%2B", "+")) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shorthands_are_spelt_out() {
        let git = |url: &str, reference: Option<&str>| {
            Ok(Location::Git { url: url.into(), reference: reference.map(Into::into) })
        };
        assert_eq!(Location::parse("github.com/a/b?depth=1&ref=x%2Fy"), git("https://github.com/a/b.git", Some("x/y")));
        assert_eq!(Location::parse("git@example.com:a/b.git"), git("git@example.com:a/b.git", None));
        assert_eq!(
            Location::parse("https://example.com/a?archive=tgz&key=1"),
            Ok(Location::Archive { url: "https://example.com/a?key=1".into() })
        );
        for other in ["s3::https://example.com/a.tgz", "https://example.com/a.zip", "hg::https://example.com/a"] {
            assert!(Location::parse(other).is_err(), "{other}");
        }
    }
}
