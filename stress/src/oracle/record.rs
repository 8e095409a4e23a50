//! A real provider's answers in a file, so that simulate can be compared with them again without the provider.
//!
//! The first line names the provider, and each other line is one pair as JSON. Null attributes are left out.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, BufWriter, Error, Lines, Write};
use std::path::{Path, PathBuf};

use serde_json::{Value as Json, json};
use simulate::PROVIDERS;
use simulate_eval::addr::Mode;
use simulate_provider::pack::Pack;
use simulate_value::json::{from_typed_json, to_json};
use simulate_value::{Kind, Marks, Type, Value, convert};

use super::tally::{Pair, Tally};
use super::trial::mock_object;
use super::verdict::{Action, Verdict};

const UNKNOWN: &str = "(known after apply)";

#[derive(clap::Args)]
pub struct Arguments {
    /// A file of answers that `oracle` has written
    answers: PathBuf,
    /// Fail unless every pair has the provider's action, or is doubted
    #[arg(long)]
    exact: bool,
}

pub struct Recorder(BufWriter<File>);

impl Recorder {
    pub fn create(file: &Path, pack: &Pack) -> io::Result<Recorder> {
        let mut file = BufWriter::new(File::create(file)?);
        writeln!(file, "{}", name_of(pack)).map(|()| Recorder(file))
    }

    pub fn add(&mut self, Pair { type_name, edits, before, prior, after, real, .. }: &Pair) -> io::Result<()> {
        let [before, prior, after, planned] = [before, prior, after, &&real.planned].map(|value| write(value));
        let line = json!({
            "type": type_name, "edits": edits, "before": before, "prior": prior, "after": after,
            "action": format!("{:?}", real.action), "reason": real.reason, "planned": planned,
        });
        writeln!(self.0, "{line}")
    }
}

/// Plans each recorded pair again. Those with another action and no doubt go to a file of their own.
pub fn replay(arguments: &Arguments, output: &Path) -> io::Result<bool> {
    let (name, lines) = open(&arguments.answers)?;
    let pack = PROVIDERS.packs().iter().find(|pack| name_of(pack) == name);
    let pack = pack.ok_or_else(|| Error::other(format!("No built-in pack is for {name:?}.")))?;
    let (_, provider) = super::model(pack, &super::hints(None, pack)?)?;
    let (mut tally, mut wrong) = (Tally::default(), vec![name.clone()]);
    for line in lines {
        let line = line?;
        let damaged = || Error::other(format!("This is no recorded pair: {line:.200}"));
        let json: Json = serde_json::from_str(&line)?;
        let type_name = json["type"].as_str().ok_or_else(damaged)?;
        let schema = &pack.get(Mode::Managed, type_name).ok_or_else(damaged)?.schema.block;
        let ty = schema.ty();
        let [Some(before), Some(prior), Some(after), Some(planned)] =
            ["before", "prior", "after", "planned"].map(|key| read(&json[key], &ty))
        else {
            return Err(damaged());
        };
        let action = Action::ALL.into_iter().find(|action| json["action"] == format!("{action:?}"));
        let reason = json["reason"].as_str().unwrap_or_default().into();
        let real = Verdict { action: action.ok_or_else(damaged)?, planned, reason, is_doubted: false };
        let model = Verdict::of_model(&*provider, type_name, schema, &prior, &after);
        if model.action != real.action && !model.is_doubted {
            wrong.push(line.clone());
        }
        let (before, prior, after) = (&before, &prior, &after);
        let is_created = real.action == Action::Create && model.action == Action::Create && after.is_wholly_known();
        if let Some(object) = is_created.then(|| mock_object(&*provider, type_name, &model.planned, after)).flatten() {
            let object = &object.without_marks_deep(Marks::MOCKED);
            tally.plan_again(
                type_name,
                after,
                object,
                &Verdict::of_model(&*provider, type_name, schema, object, after),
            );
        }
        let edits = serde_json::from_value(json["edits"].clone())?;
        tally.meet(type_name);
        tally.count(&Pair { type_name, edits, before, prior, after, real, model, asked_the_cloud: false });
    }
    let report = output.join("replay.txt");
    fs::write(&report, format!("{}{tally}", tally.examples()))?;
    fs::write(output.join("replay-wrong.jsonl"), wrong.join("\n") + "\n")?;
    println!("{}{tally}Examples are in {}.", tally.disagreements(), report.display());
    Ok(if arguments.exact { wrong.len() == 1 && tally.pairs() > 0 } else { tally.passes() })
}

/// The line that names the provider, and those of the pairs.
pub fn open(file: &Path) -> io::Result<(String, Lines<BufReader<File>>)> {
    let mut lines = BufReader::new(File::open(file)?).lines();
    Ok((lines.next().transpose()?.unwrap_or_default(), lines))
}

fn name_of(pack: &Pack) -> String {
    json!({ "provider": &*pack.source.name, "version": pack.version.to_string() }).to_string()
}

pub fn write(value: &Value) -> Json {
    let entry = |(name, member): &(_, Value)| (ToString::to_string(name), write(member));
    match value.kind() {
        Kind::Unknown(_) => UNKNOWN.into(),
        Kind::Object(members) => members.iter().filter(|(_, member)| !member.is_null()).map(entry).collect(),
        Kind::Map(members) => members.iter().map(entry).collect(),
        Kind::List(items) | Kind::Set(items) | Kind::Tuple(items) => items.iter().map(write).collect(),
        _ => to_json(value),
    }
}

fn read(json: &Json, ty: &Type) -> Option<Value> {
    let whole = match (json, ty) {
        _ if json == UNKNOWN => return Some(Value::unknown(ty.clone())),
        (Json::Object(_), Type::Object(object)) => {
            let attributes =
                object.attributes().iter().map(|(name, ty)| Some((name.clone(), read(&json[&**name], ty)?)));
            return attributes.collect::<Option<Vec<_>>>().map(Value::object);
        }
        (Json::Object(entries), Type::Map(element)) => {
            let entries = entries.iter().map(|(key, entry)| Some((key.clone(), read(entry, element)?)));
            Value::object(entries.collect::<Option<Vec<_>>>()?)
        }
        (Json::Array(items), Type::List(element) | Type::Set(element)) => {
            Value::tuple(items.iter().map(|item| read(item, element)).collect::<Option<Vec<_>>>()?)
        }
        _ => return from_typed_json(json, ty).ok(),
    };
    convert(&whole, ty).ok()
}
