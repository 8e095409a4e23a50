//! HTTP, with the user's own `curl`, which knows their proxy and certificates.

use std::io::{Read, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use super::Fetched;

const MOST_BYTES: u64 = 1 << 30;

pub struct Response {
    pub status: u16,
    head: String,
    pub body: Vec<u8>,
}

impl Response {
    pub fn header(&self, name: &str) -> Option<&str> {
        let mut headers = self.head.lines().filter_map(|line| line.split_once(':'));
        headers.find(|(other, _)| other.eq_ignore_ascii_case(name)).map(|(_, value)| value.trim())
    }
}

/// The token goes through standard input, where no other user sees it, and follows no redirect to another host.
pub fn get(url: &str, token: Option<&str>) -> Fetched<Response> {
    let failed = |error: std::io::Error| format!("curl could not be run: {error}");
    let mut command = Command::new("curl");
    command.args(["--silent", "--show-error", "--include", "--location", "--globoff", "--proto", "=http,https"]);
    command.args(["--max-time", "300", "--max-filesize", &MOST_BYTES.to_string(), "--header", "@-", "--url", url]);
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().map_err(failed)?;
    if let Some((mut input, token)) = child.stdin.take().zip(token) {
        writeln!(input, "Authorization: Bearer {}", token.trim()).map_err(failed)?;
    }
    let output = child.wait_with_output().map_err(failed)?;
    if !output.status.success() {
        return Err(format!("{url} could not be fetched: {}", String::from_utf8_lossy(&output.stderr).trim()));
    }
    // A proxy and each redirect put a head of their own first.
    let (mut head, mut rest) = (&[][..], &output.stdout[..]);
    while rest.starts_with(b"HTTP/") {
        (head, rest) =
            rest.split_at(rest.windows(4).position(|end| end == b"\r\n\r\n").map_or(rest.len(), |at| at + 4));
    }
    let head = String::from_utf8_lossy(head).into_owned();
    let status = head.split_whitespace().nth(1).and_then(|status| status.parse().ok());
    Ok(Response { status: status.ok_or_else(|| format!("{url} does not answer in HTTP"))?, head, body: rest.to_vec() })
}

/// Entries that would land outside `folder` are not written.
pub fn unpack(url: &str, folder: &Path) -> Fetched {
    let Response { status, body, .. } = get(url, None)?;
    if status != 200 {
        return Err(format!("{url} answers {status}"));
    }
    let mut archive = tar::Archive::new(flate2::read::GzDecoder::new(&body[..]).take(MOST_BYTES));
    let unpacked = archive.unpack(folder);
    if archive.into_inner().limit() == 0 {
        return Err(format!("{url} unpacks to over {MOST_BYTES} bytes"));
    }
    unpacked.map_err(|error| format!("{url} could not be unpacked as .tar.gz: {error}. Try terraform get"))
}

/// `link` as a browser would follow it from `base`.
pub fn resolve(base: &str, link: &str) -> String {
    let host_start = base.find("://").map_or(0, |scheme| scheme + "://".len());
    let (origin, path) = base.split_at(base[host_start..].find('/').map_or(base.len(), |at| host_start + at));
    if link.starts_with('/') {
        return format!("{origin}{link}");
    }
    if !link.starts_with("./") && !link.starts_with("../") {
        return link.into();
    }
    let parent = |path: &str| path.rfind('/').unwrap_or(0);
    let (mut folder, mut rest) = (&path[..parent(path)], link.trim_start_matches("./"));
    while let Some(tail) = rest.strip_prefix("../") {
        (folder, rest) = (&folder[..parent(folder)], tail);
    }
    format!("{origin}{folder}/{rest}")
}
