//! Which edits a provider has been asked about, so that a run can spend its time on the others.
//!
//! Random pairs mostly repeat the edits of small types, and reach a given argument of a large one seldom.

use std::collections::{BTreeMap, HashMap};
use std::io;
use std::path::PathBuf;

use serde_json::Value as Json;

use super::record;
use crate::dice::Dice;

/// An edit that is offered this often and never answered is taken to be invalid.
const MOST_OFFERS: u8 = 6;
const ANSWERED: u8 = u8::MAX;

/// A value that comes or goes in an edit, with its place.
pub type Facet = u64;

#[derive(Default)]
pub struct Coverage {
    offers: HashMap<Facet, u8>,
}

impl Coverage {
    pub fn read(recordings: &[PathBuf]) -> io::Result<Coverage> {
        let mut coverage = Coverage::default();
        for file in recordings {
            for line in record::open(file)?.1 {
                let pair: Json = serde_json::from_str(&line?)?;
                let edits: Vec<_> = serde_json::from_value(pair["edits"].clone())?;
                let type_name = pair["type"].as_str().unwrap_or_default();
                coverage
                    .add(&facets(type_name, &edits, |name| ["before", "after"].map(|side| pair[side][name].clone())));
            }
        }
        Ok(coverage)
    }

    /// Whether an edit with these facets is worth an object.
    pub fn offer(&mut self, facets: &[Facet]) -> bool {
        let mut is_new = false;
        for facet in facets {
            let offers = self.offers.entry(*facet).or_default();
            if *offers < MOST_OFFERS {
                *offers += 1;
                is_new = true;
            }
        }
        is_new
    }

    pub fn lacks(&self, facets: &[Facet]) -> bool {
        facets.iter().any(|facet| self.offers.get(facet) != Some(&ANSWERED))
    }

    pub fn add(&mut self, facets: &[Facet]) {
        self.offers.extend(facets.iter().map(|facet| (*facet, ANSWERED)));
    }
}

/// `sides` gives a top-level member before and after. Two edits at once have none, since one may hide what the other does.
pub fn facets(type_name: &str, edits: &[(String, String)], sides: impl Fn(&str) -> [Json; 2]) -> Vec<Facet> {
    let [edit @ (member, _)] = edits else { return Vec::new() };
    let top = member.split('.').next().unwrap_or_default();
    let sides = sides(top).map(|member| {
        let mut found = BTreeMap::new();
        gather(&member, String::new(), &mut found);
        found
    });
    let facets_of = |side: usize| {
        let other = &sides[1 - side];
        let differing = sides[side].iter().filter(move |(path, value)| other.get(*path) != Some(value));
        differing
            .map(move |(path, value)| Dice::new((type_name, edit, side, path, value, other.contains_key(path))).roll())
    };
    facets_of(0).chain(facets_of(1)).collect()
}

fn gather(json: &Json, path: String, found: &mut BTreeMap<String, String>) {
    match json {
        Json::Null => {}
        Json::Array(items) => items.iter().zip(0..).for_each(|(item, at)| gather(item, format!("{path}.{at}"), found)),
        Json::Object(members) => {
            members.iter().for_each(|(name, member)| gather(member, format!("{path}.{name}"), found));
            found.insert(path, String::new());
        }
        primitive => {
            found.insert(path, primitive.to_string());
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn of_sizes(old: i64, new: i64) -> Vec<Facet> {
        facets("disk", &[("volume.size".into(), "changed".into())], |_| {
            [old, new].map(|size| json!([{ "size": size }]))
        })
    }

    #[test]
    fn an_edit_is_covered_once_both_of_its_values_are() {
        let mut coverage = Coverage::default();
        coverage.add(&of_sizes(1, 2));
        coverage.add(&of_sizes(3, 4));
        assert!(!coverage.lacks(&of_sizes(1, 4)));
        assert!(coverage.lacks(&of_sizes(2, 1)) && coverage.lacks(&of_sizes(1, 5)));
    }

    #[test]
    fn an_edit_that_is_never_answered_is_given_up() {
        let mut coverage = Coverage::default();
        assert_eq!((0..100).filter(|_| coverage.offer(&of_sizes(1, 2))).count(), usize::from(MOST_OFFERS));
    }
}
