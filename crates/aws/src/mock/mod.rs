//! The computed attributes that a mock apply gives AWS resources: tables for what follows a pattern, and code for the
//! rest.

mod derived;
pub(super) mod network;
pub(super) mod regional;
mod stages;

use std::sync::LazyLock;

use simulate_eval::schema::Block;
use simulate_provider::ApplyRequest;
use simulate_provider::mock::{Filler, MockObject, Table, Word};
use simulate_value::{Type, Value};

use super::Aws;
use super::account::Account;
use super::arn::Arn;

pub(super) static TABLE: LazyLock<Table> = LazyLock::new(|| {
    Table::parse(&[
        include_str!("tables/by-name.txt"),
        include_str!("tables/applications.txt"),
        include_str!("tables/compute.txt"),
        include_str!("tables/databases.txt"),
        include_str!("tables/network.txt"),
        include_str!("tables/operations.txt"),
        include_str!("tables/security.txt"),
        include_str!("tables/storage.txt"),
        include_str!("tables/defaults.txt"),
        include_str!("../data/answers.txt"),
    ])
});

pub fn apply(aws: &Aws, schema: &Block, request: &ApplyRequest) -> Value {
    let type_name = &request.address.resource.type_name;
    let mut mock = MockObject::of_apply(schema, request);
    let site = Placement::new(&aws.account, type_name, &mut mock);
    mock.keep_prior(|name| name == "tags_all" || TABLE.changes_on_update(&site.type_name, name));
    site.create(aws, mock)
}

/// An object that agrees with the configuration that adopts it, except where the id says otherwise.
pub fn import(aws: &Aws, schema: &Block, request: &ApplyRequest, id: &str) -> Value {
    let mut mock = MockObject::of_apply(schema, request);
    let is_region = |text: &str| super::account::Region::named(text).is_some();
    let id = match id.rsplit_once('@') {
        Some((id, region)) if is_region(region) => {
            mock.set("region", region);
            id
        }
        _ => id,
    };
    let site = Placement::new(&aws.account, &request.address.resource.type_name, &mut mock);
    let id_line = TABLE.section(&site.type_name).iter().find(|line| line.path == "id");
    let name = id_line.and_then(|line| line.template.strip_prefix("${.")?.strip_suffix('}'));
    match (Arn::parse(id), name) {
        (Some(_), _) => mock.fill("arn", id),
        // Arguments that only hold another object's id are imported under other spellings too.
        (None, Some(name)) if !id.contains([',', ':', '|']) && mock.get(name).ty() == Type::String => {
            mock.set(name, id)
        }
        (None, _) => mock.fill("id", id),
    }
    site.create(aws, mock)
}

/// Whether a mock apply may have guessed `text` for the place that `names` lead to.
pub fn guesses(type_name: &str, names: &[&str], text: &str) -> bool {
    let is_there = |path: &str| path.split('.').filter(|step| *step != "0").eq(names.iter().copied());
    let mut lines = TABLE.section(type_name).iter().filter(|line| line.is_guess && is_there(line.path));
    lines.any(|line| line.template.split([' ', '|', '}']).any(|word| word == text))
}

/// Whether it is what `by-name.txt` gives an id or a text whose real form is not known.
pub fn is_placeholder(text: &str) -> bool {
    let (digits, length) = text.strip_prefix("example-").map_or((text, 32), |digits| (digits, 8));
    digits.len() == length && digits.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
}

/// Where an object lives, and its type.
pub(super) struct Placement<'a> {
    pub account: &'a Account,
    pub region: String,
    /// With `aws_lb` for its other name, `aws_alb`.
    pub type_name: String,
}

impl<'a> Placement<'a> {
    pub fn new(account: &'a Account, type_name: &str, mock: &mut MockObject) -> Placement<'a> {
        mock.fill("region", &*account.region);
        let region = mock.text("region").unwrap_or(&account.region).to_owned();
        mock.seed = mock.seed.with(&region);
        Placement { account, region, type_name: type_name.replacen("aws_alb", "aws_lb", 1) }
    }

    fn create(&self, aws: &Aws, mut mock: MockObject) -> Value {
        derived::tags(aws, &mut mock);
        derived::names(&self.type_name, &mut mock);
        derived::collections(self, &mut mock);
        self.finish(&[&self.type_name], &mut mock)
    }

    /// Follows these sections of the table, and then fills the rest by name.
    pub fn finish(&self, sections: &[&str], mock: &mut MockObject) -> Value {
        let words = &|word: &Word, mock: &MockObject| stages::word(self, word, mock);
        let filler = Filler { table: &TABLE, words, is_exact: &|word| stages::is_exact(self, word) };
        sections.iter().for_each(|section| filler.follow(section, mock));
        filler.finish(mock)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use simulate_eval::addr::Mode;
    use simulate_provider::NoObjects;

    use super::*;
    use crate::tests::{address, provider};

    fn has_path(ty: &Type, path: &str) -> bool {
        let step = |ty: &Type, step: &str| ty.element().or(ty.attribute(step)).cloned();
        path.split('.').try_fold(ty.clone(), |ty, name| step(&ty, name)).is_some()
    }

    #[test]
    fn only_what_is_invented_is_marked() {
        let (aws, type_name) = (provider("aws"), "aws_cloudwatch_log_group");
        let schema = &aws.schema(Mode::Managed, type_name).unwrap().block;
        let open = schema.attributes.iter().map(|(name, attribute)| match attribute.computed {
            true => (name.clone(), Value::unknown(attribute.ty.clone())),
            false => (name.clone(), Value::null(attribute.ty.clone())),
        });
        let (address, open, prior) = (&address(Mode::Managed, type_name), Value::object(open), &Value::NULL);
        let invented = |planned: &Value| {
            let request = ApplyRequest { address, generation: 0, prior, planned, config: prior, objects: &NoObjects };
            let object = aws.apply(&request).unwrap();
            ["name", "id", "log_group_class", "tags_all"].map(|name| !object.get_or_null(name).deep_marks().is_empty())
        };
        assert_eq!(invented(&open), [true, true, false, false]);
        assert_eq!(invented(&open.with_attribute("name", "logs".into())), [false; 4]);
    }

    #[test]
    fn every_line_fills_an_attribute_of_one_of_its_types() {
        let aws = provider("aws");
        let mut is_used = BTreeMap::new();
        for (section, lines) in TABLE.sections().filter(|(section, _)| section.contains("aws_")) {
            let modes =
                if section.starts_with("data.") { [Mode::Data, Mode::Ephemeral] } else { [Mode::Managed, Mode::Data] };
            let schemas = modes.iter().filter_map(|mode| aws.schema(*mode, section.trim_start_matches("data.")));
            let types: Vec<Type> = schemas.map(|schema| schema.block.ty()).collect();
            assert!(!types.is_empty(), "{section} is no type");
            for line in lines {
                let entry = is_used.entry(line.path.as_ptr()).or_insert((false, format!("{section} {}", line.path)));
                entry.0 |= types.iter().any(|ty| has_path(ty, line.path));
            }
        }
        assert_eq!(is_used.into_values().filter(|(is_used, _)| !is_used).collect::<Vec<_>>(), []);
    }

    #[test]
    #[cfg(debug_assertions)]
    fn every_word_is_known() {
        let (account, schema, address) = (Account::default(), Block::default(), &address(Mode::Managed, "aws_vpc"));
        let null = &Value::NULL;
        let request =
            ApplyRequest { address, generation: 0, prior: null, planned: null, config: null, objects: &NoObjects };
        let mut mock = MockObject::of_apply(&schema, &request);
        let site = Placement::new(&account, "aws_vpc", &mut mock);
        let words = &|word: &Word, mock: &MockObject| stages::word(&site, word, mock);
        let filler = Filler { table: &TABLE, words, is_exact: &|_| false };
        let render = |stage: &str| filler.render(&format!("${{{stage}}}"), mock.seed, &mock);
        let stages = TABLE
            .sections()
            .flat_map(|(_, lines)| lines)
            .flat_map(|line| line.pipelines())
            .flat_map(|all| all.split('|'));
        assert!(stages.filter_map(render).count() > 500);
        assert!(std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| render("misspelt"))).is_err());
    }
}
