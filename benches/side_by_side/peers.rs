//! Terraform and OpenTofu, with moto for AWS, in a network that has only loopback.

use std::fs;
use std::net::TcpStream;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use crate::measure::{self, Cost};
use crate::work::Work;

const MOTO: &str = "127.0.0.1:5000";

/// Starts this program again in a network namespace of its own, and returns only there.
pub fn enter_private_network() {
    const MARKER: &str = "SIDE_BY_SIDE_IS_ISOLATED";
    if std::env::var_os(MARKER).is_none() {
        let mut isolated = Command::new("unshare");
        isolated.args(["-rn", "sh", "-c", r#"ip link set lo up && exec "$@""#, "-"]).args(std::env::args_os());
        std::process::exit(isolated.env(MARKER, "1").status().expect("unshare starts").code().unwrap_or(1));
    }
}

pub struct Peers {
    settings: PathBuf,
    moto: Child,
}

impl Peers {
    pub fn start(plugins: &Path, scratch: &Path) -> Peers {
        let first_in = |folder: &Path| entries(folder).next().expect("the provider has a build");
        let mut overrides = String::new();
        for provider in entries(&plugins.join("registry.terraform.io/hashicorp")) {
            let (name, build) = (provider.file_name().unwrap().display(), first_in(&first_in(&provider)));
            for registry in ["registry.terraform.io", "registry.opentofu.org"] {
                overrides += &format!("\"{registry}/hashicorp/{name}\" = {build:?}\n");
            }
        }
        // Development overrides spare the peers both init and a checksum of the provider on each run.
        let settings = scratch.join("cli.tfrc");
        fs::write(&settings, format!("provider_installation {{\ndev_overrides {{\n{overrides}}}\n}}\n")).unwrap();
        let mut moto = Command::new("moto_server");
        moto.args(["-H", "127.0.0.1"]).env("MOTO_IAM_LOAD_MANAGED_POLICIES", "true");
        let moto = moto.stdout(Stdio::null()).stderr(Stdio::null()).spawn().expect("moto_server starts");
        let mut peers = Peers { settings, moto };
        while TcpStream::connect(MOTO).is_err() {
            assert!(peers.moto.try_wait().unwrap().is_none(), "moto_server stopped");
            std::thread::sleep(Duration::from_millis(200));
        }
        peers
    }

    /// The cost for Terraform, and for OpenTofu.
    pub fn run(&self, work: &Work, mut after_each: impl FnMut()) -> [Cost; 2] {
        // What a recorded case expects to find in the account.
        let account = Some(work.folder.join("cloud")).filter(|folder| folder.exists());
        let change_account =
            |verb| account.iter().for_each(|at| self.prepare("terraform", at, &[verb, "-auto-approve"]));
        change_account("apply");
        let costs = ["terraform", "tofu"].map(|program| {
            self.prepare(program, &work.folder, &["get"]);
            let cost = measure::once(self.command(program, &work.folder).args(&work.arguments));
            after_each();
            cost
        });
        change_account("destroy");
        costs
    }

    fn prepare(&self, program: &str, folder: &Path, arguments: &[&str]) {
        let output = self.command(program, folder).args(arguments).output().expect("the peer starts");
        if !output.status.success() {
            eprintln!("{program} {arguments:?} fails in {}", folder.display());
        }
    }

    fn command(&self, program: &str, folder: &Path) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(folder)
            .env("TF_CLI_CONFIG_FILE", &self.settings)
            .env("TF_DATA_DIR", format!(".{program}-data"));
        command.env("AWS_ENDPOINT_URL", format!("http://{MOTO}")).envs([
            ("CHECKPOINT_DISABLE", "1"),
            ("AWS_REGION", "us-east-1"),
            ("AWS_ACCESS_KEY_ID", "test"),
            ("AWS_SECRET_ACCESS_KEY", "test"),
            ("AWS_EC2_METADATA_DISABLED", "true"),
            ("AWS_MAX_ATTEMPTS", "1"),
        ]);
        command
    }
}

impl Drop for Peers {
    fn drop(&mut self) {
        self.moto.kill().and_then(|()| self.moto.wait()).expect("moto_server stops");
    }
}

pub fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let listing = fs::read_dir(folder).unwrap_or_else(|error| panic!("{}: {error}", folder.display()));
    listing.map(|entry| entry.unwrap().path())
}
