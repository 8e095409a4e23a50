//! `simulate get`, against a local git repository and a registry on the loopback interface.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;

use crate::folder::{Folder, resource};

fn call(source: &str, more: &str) -> String {
    format!("module \"m\" {{\n  source = \"{source}\"\n  {more}\n}}\n")
}

/// A repository whose `sub` folder has a resource `one` at the tag `v1`, and `two` after it.
fn repository() -> (Folder, String) {
    let repository = Folder::with(&[("sub/main.tf", &resource("one", "1"))]);
    ["init -q", "add .", "commit -qm one", "tag v1"].iter().for_each(|line| drop(repository.git(line)));
    repository.write("sub/main.tf", resource("two", "1"));
    repository.git("commit -qam two");
    let url = format!("git::file://{}", repository.path("").display().to_string().trim_end_matches('/'));
    (repository, url)
}

/// Serves `a/b/c` to the token `secret`: 1.0.0 from `git_source`, and 2.0.0 as `archive`. Gives the hostname.
fn registry(git_source: String, archive: Vec<u8>) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let hostname = listener.local_addr().unwrap().to_string();
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let lines = BufReader::new(&stream).lines().map_while(Result::ok);
            let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
            let has_token = head.iter().any(|line| line.ends_with("Bearer secret"));
            let link = |link: &str| format!("200 OK\r\nX-Terraform-Get: {link}");
            let versions =
                br#"{"modules":[{"versions":[{"version":"1.0.0"},{"version":"2.0.0"},{"version":"3.0.0-rc1"}]}]}"#;
            let (status, body): (String, &[u8]) = match (head[0].split(' ').nth(1).unwrap(), has_token) {
                ("/.well-known/terraform.json", _) => ("200 OK".into(), br#"{"modules.v1":"/api/"}"#),
                ("/api/a/b/c/versions", true) => ("200 OK".into(), versions),
                ("/api/a/b/c/1.0.0/download", true) => (link(&git_source), b""),
                ("/api/a/b/c/2.0.0/download", true) => (link("../files.tgz//*"), b""),
                ("/api/a/b/c/files.tgz", false) => ("200 OK".into(), &archive),
                _ => ("401 Unauthorized".into(), b""),
            };
            let head = format!("HTTP/1.1 {status}\r\nConnection: close\r\nContent-Length: {}\r\n\r\n", body.len());
            stream.write_all(&[head.as_bytes(), body].concat()).unwrap();
        }
    });
    hostname
}

#[test]
fn git_sources_are_installed_by_ref_and_sub_folder() {
    let (repository, url) = repository();
    let short_id = repository.git("rev-parse --short v1");
    let folder = Folder::with(&[]);
    for (query, name) in
        [("?ref=v1".into(), "one"), (format!("?ref={}", short_id.trim()), "one"), (String::new(), "two")]
    {
        folder.write("live/main.tf", call(&format!("{url}//sub{query}"), ""));
        folder.run("-chdir=live plan").fails(&["Module not installed", "simulate get"]);
        folder.run("-chdir=live get").exits(0).says(&["Downloading"]);
        assert_eq!(folder.actions("-chdir=live plan"), [format!("create module.m.terraform_data.{name}")]);
    }
    assert_eq!(std::fs::read_dir(folder.path("live")).unwrap().count(), 1);

    repository.write("sub/main.tf", call(&format!("{url}//sub?ref=v1"), ""));
    repository.git("commit -qam three");
    assert!(!folder.ok("-chdir=live get").contains("Downloading"));
    folder.ok("-chdir=live init -upgrade");
    assert_eq!(folder.actions("-chdir=live plan"), ["create module.m.module.m.terraform_data.one"]);
}

#[test]
fn bad_git_sources_are_errors() {
    let (_repository, url) = repository();
    for (ending, cause) in [("?ref=v9", "v9"), ("//../out", "leads out of the package"), ("//absent", "cannot be read")]
    {
        Folder::with(&[("main.tf", &call(&format!("{url}{ending}"), ""))]).run("get").fails(&[cause]);
    }
}

#[test]
fn a_private_registry_gives_the_newest_version_that_is_wanted() {
    let (repository, url) = repository();
    repository.git("archive -o files.tgz HEAD");
    let hostname = registry(format!("{url}//sub?ref=v1"), std::fs::read(repository.path("files.tgz")).unwrap());
    let source = format!("{hostname}/a/b/c");
    let folder = Folder::with(&[("main.tf", &call(&source, "version = \"~> 1.0\""))]);
    folder.run("get").fails(&["401", "terraform login"]);
    folder.write(".terraformrc", format!("credentials \"{hostname}\" {{\n  token = \"secret\"\n}}\n"));
    for (version, name) in [("~> 1.0", "one"), (">= 1.1", "two")] {
        folder.write("main.tf", call(&source, &format!("version = \"{version}\"")));
        folder.ok("get");
        assert_eq!(folder.actions("plan"), [format!("create module.m.terraform_data.{name}")]);
    }
    folder.write("main.tf", call(&source, "version = \">= 3\""));
    folder.run("get").fails(&["The newest is 2.0.0"]);
}
