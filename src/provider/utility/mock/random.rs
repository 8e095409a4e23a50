//! Values of the random provider, which obey their arguments and are the same in every run.

use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD, Engine};
use simulate_value::{Type, Value};

use crate::provider::checksum::hex;
use crate::provider::mock::{ALPHANUMERIC, DIGITS, Draft, LOWER, Seed, UPPER};
use crate::provider::{Outcome, Problem};

const LONGEST: i64 = 10_000;
const SPECIAL: &str = "!@#$%&*()-_=+[]{}<>:?";
const ADVERBS: &str =
    "boldly calmly deeply fairly gladly kindly lately mostly neatly openly rarely simply truly vastly";
const ADJECTIVES: &str = "able brave calm clever eager fair fond gentle happy keen lively lucky merry modest neat \
    noble polite proud quick quiet ready sharp smart steady sunny tidy upright vivid warm wise witty young";
const ANIMALS: &str = "ant badger bison crane dingo dove eel elk falcon ferret gecko goat heron ibex jay koala lemur \
    lynx marten mole newt otter owl panda quail raven seal stork tapir toad walrus wren yak zebra";

pub fn create(kind: &str, draft: &mut Draft) -> Outcome<()> {
    if let Some(seed) = draft.text("seed") {
        draft.seed = Seed::new(seed);
    }
    match kind {
        "bytes" => {
            let adopted = draft.text("base64").and_then(|text| BASE64_STANDARD.decode(text).ok());
            let bytes = adopted.unwrap_or(draft.seed.bytes(count(draft, "length")?));
            draft.fill("base64", BASE64_STANDARD.encode(&bytes));
            draft.fill("hex", hex(&bytes));
        }
        "id" => id(draft)?,
        "integer" => integer(draft)?,
        "password" | "string" => characters(draft)?,
        "pet" => pet(draft)?,
        "shuffle" => shuffle(draft)?,
        "uuid7" => draft.fill("result", draft.seed.uuid(7)),
        _ => draft.fill("result", draft.seed.uuid(4)),
    }
    draft.fill("id", if kind == "password" { "none".into() } else { draft.get("result").clone() });
    Ok(())
}

fn count(draft: &Draft, name: &str) -> Outcome<usize> {
    match draft.get(name).as_i64().unwrap_or(0) {
        count if count > LONGEST => {
            let detail = format!("simulate makes up random values with a {name} of at most {LONGEST}.");
            Err(vec![Problem::error("Too large to simulate", detail)])
        }
        count => Ok(count.max(0) as usize),
    }
}

fn id(draft: &mut Draft) -> Outcome<()> {
    let adopted = draft.text("id").and_then(|text| BASE64_URL_SAFE_NO_PAD.decode(text).ok());
    let bytes = adopted.unwrap_or(draft.seed.bytes(count(draft, "byte_length")?));
    let prefix = draft.text("prefix").unwrap_or_default().to_owned();
    let url = BASE64_URL_SAFE_NO_PAD.encode(&bytes);
    draft.fill("b64_url", format!("{prefix}{url}"));
    draft.fill("b64_std", format!("{prefix}{}", BASE64_STANDARD.encode(&bytes)));
    draft.fill("hex", format!("{prefix}{}", hex(&bytes)));
    draft.fill("dec", format!("{prefix}{}", dashu_int::UBig::from_be_bytes(&bytes)));
    draft.fill("id", url);
    Ok(())
}

fn integer(draft: &mut Draft) -> Outcome<()> {
    let [least, most] = ["min", "max"].map(|name| draft.get(name).as_i64().unwrap_or(0));
    if most < least {
        return Err(vec![Problem::error("Create Random Integer Error", "The value of min is greater than max.")]);
    }
    draft.fill("result", least.wrapping_add_unsigned(draft.seed.below(most.abs_diff(least).saturating_add(1))));
    Ok(())
}

fn characters(draft: &mut Draft) -> Outcome<()> {
    let special = draft.text("override_special").unwrap_or(SPECIAL);
    let (mut chosen, mut allowed) = (Vec::new(), String::new());
    for (class, alphabet) in [("upper", UPPER), ("lower", LOWER), ("numeric", DIGITS), ("special", special)] {
        chosen.extend(draft.seed.with(class).text(alphabet, count(draft, &format!("min_{class}"))?).chars());
        if draft.get(class).as_bool() != Some(false) {
            allowed += alphabet;
        }
    }
    chosen.extend(draft.seed.text(&allowed, count(draft, "length")?.saturating_sub(chosen.len())).chars());
    draft.seed.with("order").shuffle(&mut chosen);
    draft.fill("result", String::from_iter(chosen));
    draft.fill("bcrypt_hash", format!("$2a$10${}", draft.seed.with("hash").text(ALPHANUMERIC, 53)));
    // An ephemeral password has had no plan to give it these defaults.
    ["upper", "lower", "numeric", "special"].into_iter().for_each(|class| draft.fill(class, true));
    Ok(())
}

fn pet(draft: &mut Draft) -> Outcome<()> {
    let word = |from_end: usize| {
        let words = [ANIMALS, ADJECTIVES].get(from_end).unwrap_or(&ADVERBS).split(' ').collect::<Vec<_>>();
        draft.seed.nth(from_end as u64).pick(&words).copied()
    };
    // The provider takes a length of less than one for two.
    let length = Some(count(draft, "length")?).filter(|length| *length > 0).unwrap_or(2);
    let words = (0..length).rev().filter_map(word);
    let words: Vec<&str> = draft.text("prefix").into_iter().chain(words).collect();
    draft.fill("id", words.join(draft.get("separator").as_str().unwrap_or("-")));
    Ok(())
}

fn shuffle(draft: &mut Draft) -> Outcome<()> {
    let mut input = draft.get("input").elements().to_vec();
    let wanted = if draft.get("result_count").is_null() { input.len() } else { count(draft, "result_count")? };
    draft.seed.shuffle(&mut input);
    draft.fill("result", Value::list(Type::String, input.into_iter().cycle().take(wanted)));
    draft.fill("id", "-");
    Ok(())
}
