//! Whether two access policies say the same.

use serde_json::{Map, Value as Json};

use super::json_text;

/// Statements and their lists may be in any order, and a list of one is the same as its element.
pub fn same(a: &str, b: &str) -> bool {
    let is_empty = |text: &str| matches!(text.trim(), "" | "{}");
    (is_empty(a) && is_empty(b)) || canonical(a).is_some_and(|a| Some(a) == canonical(b))
}

fn canonical(text: &str) -> Option<(String, String, Vec<String>)> {
    let policy = json_text::parse(text)?;
    let policy = policy.as_object()?;
    let mut statements: Vec<String> = match member(policy, "Statement") {
        Json::Null => Vec::new(),
        Json::Array(statements) => statements.iter().map(statement).collect::<Option<_>>()?,
        one => vec![statement(one)?],
    };
    statements.sort();
    Some((scalar(member(policy, "Version")), scalar(member(policy, "Id")), statements))
}

/// The provider reads member names without regard to case.
fn member<'a>(object: &'a Map<String, Json>, name: &str) -> &'a Json {
    object.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map_or(&Json::Null, |(_, value)| value)
}

fn statement(statement: &Json) -> Option<String> {
    let statement = statement.as_object()?;
    let part = |name| member(statement, name);
    let lists = ["Action", "NotAction", "Resource", "NotResource"].map(|name| list(part(name), scalar));
    let principals = ["Principal", "NotPrincipal"].map(|name| match part(name) {
        Json::Object(_) => keyed(part(name), |names| list(names, principal)),
        Json::Null => Vec::new(),
        everyone => vec![(String::new(), vec![principal(everyone)])],
    });
    let conditions = keyed(part("Condition"), |tests| keyed(tests, |values| list(values, scalar)));
    Some(format!("{:?}", (scalar(part("Sid")), scalar(part("Effect")).to_lowercase(), lists, principals, conditions)))
}

/// The members of an object that are not empty, by name.
fn keyed<T: Ord>(object: &Json, read: impl Fn(&Json) -> Vec<T>) -> Vec<(String, Vec<T>)> {
    let members = object.as_object().into_iter().flatten().map(|(key, value)| (key.clone(), read(value)));
    let mut members: Vec<_> = members.filter(|(_, values)| !values.is_empty()).collect();
    members.sort();
    members
}

fn list(json: &Json, read: fn(&Json) -> String) -> Vec<String> {
    let mut items = match json {
        Json::Null => Vec::new(),
        Json::Array(items) => items.iter().map(read).collect(),
        one => vec![read(one)],
    };
    items.sort();
    items
}

fn scalar(json: &Json) -> String {
    match json {
        Json::Null => String::new(),
        Json::String(text) => text.clone(),
        other => other.to_string(),
    }
}

/// An account's root user is the same as its number.
fn principal(json: &Json) -> String {
    let name = scalar(json);
    match name.split(':').collect::<Vec<_>>()[..] {
        ["arn", _, "iam", "", account, "root"] => account.to_owned(),
        _ => name,
    }
}

#[cfg(test)]
mod tests {
    use super::same;

    #[test]
    fn form_does_not_count_but_meaning_does() {
        let policy = |statement: &str| format!(r#"{{"Version": "2012-10-17", "Statement": {statement}}}"#);
        let first = policy(r#"[{"Effect": "Allow", "Action": ["a", "b"], "Principal": {"AWS": ["123456789012"]}}]"#);
        let root = r#""Principal": {"AWS": "arn:aws:iam::123456789012:root"}"#;
        assert!(same(&first, &policy(&format!(r#"{{"Sid": "", "Effect": "Allow", "Action": ["b", "a"], {root}}}"#))));
        assert!(!same(&first, &policy(&format!(r#"{{"Effect": "Allow", "Action": "a", {root}}}"#))));
        assert!(!same(&first, &policy(&format!(r#"{{"Effect": "Deny", "Action": ["a", "b"], {root}}}"#))));
        assert!(same("", "{}") && !same("", &first));
    }
}
