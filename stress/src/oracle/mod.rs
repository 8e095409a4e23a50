//! Putting generated edits to a real provider and to simulate's model of it, with no cloud.

mod coverage;
mod generator;
pub mod record;
mod scenes;
mod tally;
mod texts;
mod trial;
mod verdict;

use std::io::{self, Error};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{fs, sync::Arc};

use simulate::{Host, MemoryHost, PROVIDERS};
use simulate_eval::addr::Mode;
use simulate_learn::plugin::Plugin;
use simulate_learn::{Hints, identify, provider_config};
use simulate_provider::pack::Pack;
use simulate_provider::{ConfigureRequest, Provider};
use simulate_value::Value;

use self::coverage::Coverage;
use self::generator::Generator;
use self::record::Recorder;
use self::tally::Tally;
use self::trial::Bench;
use crate::dice::Dice;

/// With `--beyond`, a type whose answers are slower than this sits out rounds, since its edits never run out.
const TIME_FOR_A_PAIR: Duration = Duration::from_millis(15);

#[derive(clap::Args)]
pub struct Arguments {
    /// The provider's program, where Terraform would keep it
    binary: PathBuf,
    /// Stop after the round over all types that reaches this many pairs
    #[arg(long, default_value_t = 200_000)]
    pairs: usize,
    /// Stop after this many seconds, even within a round
    #[arg(long)]
    seconds: Option<u64>,
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Only the types whose names start so
    #[arg(long, value_delimiter = ',')]
    only: Vec<String>,
    /// Only the 100 types of google or azurerm that public repositories use most
    #[arg(long)]
    most_used: bool,
    /// Only the scenes, which are where the provider decides from values
    #[arg(long)]
    scenes: bool,
    /// Only edits that these recordings lack. Such a run finds faults, and does not measure how common they are
    #[arg(long, num_args = 1..)]
    beyond: Vec<PathBuf>,
    /// The provider's pack, if it is not built in
    #[arg(long)]
    pack: Option<PathBuf>,
    /// As for `provider learn`
    #[arg(long)]
    hints: Option<PathBuf>,
}

pub fn run(arguments: &Arguments, output: &Path) -> io::Result<bool> {
    refuse_a_network()?;
    let pack = pack(arguments)?;
    let hints = hints(arguments.hints.as_deref(), &pack)?;
    let recorder = Recorder::create(&output.join(format!("oracle-{}.jsonl", arguments.seed)), &pack)?;
    let mut bench = bench(&arguments.binary, &pack, &hints, recorder)?;
    if !arguments.beyond.is_empty() {
        bench.coverage = Some(Coverage::read(&arguments.beyond)?);
    }

    let scenes = scenes::of(&pack.source.name);
    let mut generators = Vec::new();
    for name in pack.type_names(Mode::Managed) {
        let is_wanted = arguments.only.is_empty() || arguments.only.iter().any(|start| name.starts_with(start));
        let is_wanted = is_wanted && (!arguments.most_used || scenes::is_much_used(name));
        let Some(learned) = pack.get(Mode::Managed, name).filter(|_| is_wanted) else { continue };
        let own = scenes.iter().filter(|scene| scene.types.contains(&name)).map(Some);
        let plain = (!arguments.scenes).then_some(None);
        generators.extend(own.chain(plain).map(|scene| Generator::new(name, &learned, &hints, scene)));
    }

    let (start, report) = (Instant::now(), output.join(format!("oracle-{}.txt", arguments.seed)));
    let is_late = || arguments.seconds.is_some_and(|limit| start.elapsed() > Duration::from_secs(limit));
    let (mut tally, mut spent) = (Tally::default(), vec![Duration::ZERO; generators.len()]);
    for round in 0.. {
        let known = tally.pairs();
        for (position, generator) in generators.iter_mut().enumerate().take_while(|_| !is_late()) {
            let allowed = TIME_FOR_A_PAIR * (generator.seen.len() + round) as u32;
            if bench.coverage.is_some() && spent[position] > allowed {
                continue;
            }
            let (mut dice, began) =
                (Dice::new((arguments.seed, round, &generator.type_name, position)), Instant::now());
            bench.try_edits(generator, round, &mut dice, &mut tally);
            spent[position] += began.elapsed();
            if let Some(reason) = bench.real.fatal() {
                return Err(Error::other(format!("The provider cannot be asked: {reason}")));
            }
        }
        fs::write(&report, format!("{}{tally}", tally.examples()))?;
        if tally.pairs() >= arguments.pairs || is_late() || (tally.pairs() == known && round > 8) {
            break;
        }
    }
    bench.recorded?;
    println!("{}{tally}Examples are in {}.", tally.disagreements(), report.display());
    Ok(tally.passes())
}

/// The proxy that refuses requests is no sandbox, and a namespace with no routes is.
fn refuse_a_network() -> io::Result<()> {
    match fs::read_to_string("/proc/net/route") {
        Ok(routes) if routes.lines().count() <= 1 => Ok(()),
        _ => Err(Error::other("Run this with no network: unshare -rn sh -c 'ip link set lo up && …'")),
    }
}

fn pack(arguments: &Arguments) -> io::Result<Arc<Pack>> {
    if let Some(file) = &arguments.pack {
        return Pack::open(fs::read(file)?).map(Arc::new).map_err(Error::other);
    }
    let (source, version) = identify(&arguments.binary);
    let fits = |pack: &&Arc<Pack>| Some(&pack.source) == source.as_ref() && Some(&pack.version) == version.as_ref();
    let pack = PROVIDERS.packs().iter().find(fits).cloned();
    pack.ok_or_else(|| Error::other("No built-in pack has the source and version of this program. Give --pack."))
}

fn hints(file: Option<&Path>, pack: &Pack) -> io::Result<Hints> {
    let text = match file {
        Some(file) => fs::read_to_string(file)?,
        None => PROVIDERS.exactly(&pack.source).and_then(|support| support.hints).unwrap_or("{}").to_owned(),
    };
    Hints::parse(&text).map_err(Error::other)
}

/// A provider block, and simulate's provider with it.
fn model(pack: &Arc<Pack>, hints: &Hints) -> io::Result<(Value, Arc<dyn Provider>)> {
    let host = MemoryHost::default();
    let config = provider_config(&pack.config().schema.block, hints).map_err(Error::other)?;
    let request = ConfigureRequest { config: &config, host: &host, prior_objects: &[] };
    let model = PROVIDERS.with_pack(pack.clone(), host.now()).configure(&request);
    Ok((config, model.map_err(|problems| Error::other(format!("{problems:?}")))?))
}

/// Both providers, with the same provider block.
fn bench(binary: &Path, pack: &Arc<Pack>, hints: &Hints, recorder: Recorder) -> io::Result<Bench> {
    let (config, model) = model(pack, hints)?;
    let mut real = Plugin::new(binary, hints)?;
    let started = real.schemas().and_then(|_| real.configure(&pack.config().schema.block, &config));
    started.map_err(|failure| Error::other(format!("The provider could not be configured: {failure}")))?;
    Ok(Bench { real, model, recorder, recorded: Ok(()), coverage: None })
}
