//! Times whole `plan` runs of simulate and of Terraform on the same folders. `docs/performance.md` says how to run it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

/// With these, the provider makes no request while it plans.
const OFFLINE_PROVIDER: &str = r#"
provider "aws" {
  region                      = "us-east-1"
  access_key                  = "test"
  secret_key                  = "test"
  skip_credentials_validation = true
  skip_requesting_account_id  = true
  skip_metadata_api_check     = true
}
"#;

const STORIES: [&str; 2] = ["first-subnet-removed-count", "count-to-for-each-unmoved"];

fn median_plan(folder: &Path, runs: usize, command: impl Fn() -> Command) -> Duration {
    let once = |_| {
        let start = Instant::now();
        let status =
            command().args(["plan", "-refresh=false", "-no-color"]).current_dir(folder).stdout(Stdio::null()).status();
        assert!(status.expect("the program starts").success(), "the plan fails in {}", folder.display());
        start.elapsed()
    };
    let mut times: Vec<Duration> = (0..runs).map(once).collect();
    times.sort();
    times[runs / 2]
}

fn main() {
    let Some(plugins) = std::env::var_os("TERRAFORM_PLUGINS").map(PathBuf::from) else {
        return println!("Skipped: TERRAFORM_PLUGINS does not name a folder of providers.");
    };
    let provider = plugins.join("registry.terraform.io/hashicorp/aws/6.46.0");
    let provider =
        fs::read_dir(provider).expect("aws 6.46.0 is there").flatten().next().expect("it has a build").path();
    let home = tempfile::tempdir().expect("a temporary folder");
    // A development override spares Terraform both init and a checksum of the provider on each run.
    let settings = home.path().join("cli.tfrc");
    fs::write(
        &settings,
        format!("provider_installation {{\n dev_overrides {{\n \"hashicorp/aws\" = {provider:?}\n }}\n}}\n"),
    )
    .unwrap();
    let terraform = || {
        let mut command = Command::new("unshare");
        command.args(["-rn", "terraform"]).env("TF_CLI_CONFIG_FILE", &settings).env("CHECKPOINT_DISABLE", "1");
        command
    };
    let story = |name: &str| {
        let case = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("testdata/plans/aws-story-{name}"));
        let text = fs::read_to_string(case.join("main.tf")).unwrap() + OFFLINE_PROVIDER;
        (name.to_string(), text, fs::read(case.join("prior.tfstate")).ok())
    };
    println!("| Work | simulate | Terraform | Ratio |\n|---|---|---|---|");
    for (name, text, state) in STORIES.map(story) {
        let folder = home.path().join(&name);
        fs::create_dir(&folder).unwrap();
        fs::write(folder.join("main.tf"), text).unwrap();
        state.into_iter().for_each(|state| fs::write(folder.join("terraform.tfstate"), state).unwrap());
        let ours = median_plan(&folder, 21, || Command::new(env!("CARGO_BIN_EXE_simulate"))).as_secs_f64();
        let theirs = median_plan(&folder, 3, terraform).as_secs_f64();
        println!("| {name} | {:.1} ms | {theirs:.1} s | {:.0}× |", ours * 1000.0, theirs / ours);
    }
}
