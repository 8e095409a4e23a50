//! Converting a value to a type constraint.

use std::fmt;

use crate::unify::unify_with;
use crate::{Kind, Marks, Number, ObjectType, Path, Step, Str, Term, Type, Unknown, Value};

/// Why a value does not fit a type. The message never quotes the value, which may be sensitive.
#[derive(Clone, Debug, PartialEq)]
pub struct ConvertError {
    pub path: Path,
    pub message: String,
}

impl ConvertError {
    pub(crate) fn new(message: impl Into<String>) -> ConvertError {
        ConvertError { path: Path::default(), message: message.into() }
    }

    /// The same error, as seen from the value that holds this one at `step`.
    #[must_use]
    pub fn inside(mut self, step: Step) -> ConvertError {
        self.path.0.insert(0, step);
        self
    }
}

impl fmt::Display for ConvertError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.path.is_empty() {
            true => f.write_str(&self.message),
            false => write!(f, "at {}, {}", self.path, self.message),
        }
    }
}

impl std::error::Error for ConvertError {}

/// Converts `value` to `target`, keeping marks, origins and the refinements that still hold.
pub fn convert(value: &Value, target: &Type) -> Result<Value, ConvertError> {
    if matches!(
        (&value.kind, target),
        (_, Type::Dynamic) | (Kind::String(_), Type::String) | (Kind::Bool(_), Type::Bool)
    ) {
        return Ok(value.clone());
    }
    let source = value.ty();
    if source == *target {
        return Ok(value.clone());
    }
    // Types decide first, so that an empty or unknown value fails where a full one would.
    if !convertible(&source, target, true) {
        return Err(mismatch(&source, target));
    }
    convert_checked(value, target)
}

/// Whether some values of type `source` convert to `target`.
pub fn can_convert(source: &Type, target: &Type) -> bool {
    convertible(source, target, true)
}

/// Without `fallible`, whether every value of type `source` converts to `target`.
pub(crate) fn convertible(source: &Type, target: &Type, fallible: bool) -> bool {
    let fits = |source: &Type, target: &Type| convertible(source, target, fallible);
    match (source, target) {
        (_, Type::Dynamic) | (Type::Number | Type::Bool, Type::String) => true,
        _ if source == target => true,
        (Type::Dynamic, _) | (Type::String, Type::Number | Type::Bool) => fallible,
        (Type::List(a), Type::Set(b)) => fallible && fits(a, b),
        (Type::List(a) | Type::Set(a), Type::List(b)) | (Type::Set(a), Type::Set(b)) | (Type::Map(a), Type::Map(b)) => {
            fits(a, b)
        }
        (Type::Tuple(a), Type::Tuple(b)) => a.len() == b.len() && a.iter().zip(b.iter()).all(|(a, b)| fits(a, b)),
        (Type::Tuple(elements), Type::List(element) | Type::Set(element)) => {
            element_type(source, element, fallible).is_some_and(|element| elements.iter().all(|ty| fits(ty, &element)))
        }
        (Type::Object(object), Type::Map(element)) => element_type(source, element, fallible)
            .is_some_and(|element| object.attributes().iter().all(|(_, ty)| fits(ty, &element))),
        (Type::Object(given), Type::Object(wanted)) => wanted
            .attributes()
            .iter()
            .all(|(name, ty)| given.get(name).map_or(wanted.is_optional(name), |g| fits(g, ty))),
        (Type::Map(element), Type::Object(wanted)) => {
            fallible && wanted.attributes().iter().all(|(name, ty)| wanted.is_optional(name) || fits(element, ty))
        }
        _ => false,
    }
}

/// The element type that `source` gets in a collection declared with `declared`.
fn element_type(source: &Type, declared: &Type, fallible: bool) -> Option<Type> {
    match source {
        _ if *declared != Type::Dynamic => Some(declared.clone()),
        // An untyped null beside a structure unifies to no type at all, which no list can have.
        Type::Tuple(elements) if !elements.is_empty() => unify_with(elements.iter(), fallible)
            .filter(|unified| *unified != Type::Dynamic || elements.iter().all(|ty| *ty == Type::Dynamic)),
        Type::Object(object) if !object.attributes().is_empty() => {
            unify_with(object.attributes().iter().map(|(_, ty)| ty), fallible)
        }
        other => Some(other.element().unwrap_or(declared).clone()),
    }
}

fn convert_checked(value: &Value, target: &Type) -> Result<Value, ConvertError> {
    let converted = match (&value.kind, target) {
        (_, Type::Dynamic) | (Kind::String(_), Type::String) => return Ok(value.clone()),
        _ if value.ty() == *target => return Ok(value.clone()),
        (Kind::Null(source), _) => Value::null(resolve(source, &target.without_optional())),
        (Kind::Unknown(_), _) => convert_unknown(value, target),
        (Kind::Bool(flag), Type::String) => Value::string(flag.to_string()),
        (Kind::Number(number), Type::String) => Value::string(number.to_string()),
        (Kind::String(text), Type::Number) => {
            Number::parse(text).ok_or_else(|| ConvertError::new("a number is required"))?.into()
        }
        (Kind::String(text), Type::Bool) => parse_bool(text)?.into(),
        (Kind::Set(_), Type::List(_)) if !value.length().is_known() => {
            let list = Value::unknown(resolve(&value.ty(), &target.without_optional()));
            let term = value.is_determined().then(|| Term::call("tolist", [value.clone()]));
            list.with_origin(value.first_origin()).with_term(term)
        }
        (_, Type::List(element) | Type::Set(element) | Type::Map(element)) => to_collection(value, target, element)?,
        (Kind::Tuple(items), Type::Tuple(types)) => {
            let element = |(i, (item, ty))| convert_checked(item, ty).map_err(|e| e.inside(Step::Index(i)));
            Value::tuple(items.iter().zip(types.iter()).enumerate().map(element).collect::<Result<Vec<_>, _>>()?)
        }
        (Kind::Object(_) | Kind::Map(_), Type::Object(wanted)) => to_object(value, wanted)?,
        _ => return Err(mismatch(&value.ty(), target)),
    };
    Ok(converted.with_marks(value.marks))
}

fn parse_bool(text: &str) -> Result<bool, ConvertError> {
    match text {
        "true" | "1" => Ok(true),
        "false" | "0" => Ok(false),
        _ => Err(ConvertError::new("a bool is required: true or false, in lower case")),
    }
}

fn to_collection(value: &Value, target: &Type, declared: &Type) -> Result<Value, ConvertError> {
    let convert_all = |members: &mut dyn Iterator<Item = &Value>, ty: &Type| -> Result<Vec<Value>, ConvertError> {
        let steps = value.members().map(|(step, _)| step);
        members.zip(steps).map(|(member, step)| convert_checked(member, ty).map_err(|e| e.inside(step))).collect()
    };
    let element = element_type(&value.ty(), declared, true).ok_or_else(mixed_elements)?;
    let mut members = convert_all(&mut value.members().map(|(_, member)| member), &element)?;
    // Terraform's quirk: a set of unknown length becomes a list without converting its elements.
    let (is_undecided, mut has_unconverted) = (declared.has_dynamic() && matches!(element, Type::List(_)), false);
    for (given, member) in value.elements().iter().zip(&mut members).filter(|_| is_undecided) {
        if let (Kind::Set(_), false, Some(own)) = (&given.kind, member.is_known(), given.ty().element()) {
            *member = member.clone().refine(|unknown| unknown.ty = Type::list(own.clone()));
            has_unconverted = true;
        }
    }
    if (element.has_dynamic() || has_unconverted) && !have_one_type(&members) {
        // Each member filled in `any` in its own way. Terraform reconciles them for some kinds of collection only.
        let fallible = match (&value.kind, target) {
            (Kind::Tuple(_), Type::List(_)) | (Kind::Object(_), _) => true,
            (Kind::Map(_), _) => false,
            _ => return Err(mixed_elements()),
        };
        let types: Vec<Type> = members.iter().map(Value::ty).collect();
        members = convert_all(&mut members.iter(), &unify_with(types.iter(), fallible).ok_or_else(mixed_elements)?)?;
        if !have_one_type(&members) {
            return Err(mixed_elements());
        }
    }
    if !matches!((&value.kind, target), (_, Type::Map(_)) | (Kind::Tuple(_), Type::List(_))) {
        members = members.into_iter().map(unmark_null).collect();
    }
    let element = element.without_optional();
    Ok(match target {
        Type::List(_) => Value::list(element, members),
        Type::Set(_) => Value::set(element, members),
        _ => Value::map(element, value.entries().iter().map(|(key, _)| key.clone()).zip(members)),
    })
}

/// Terraform's quirk: most conversions rebuild a null member, and so lose its marks.
fn unmark_null(member: Value) -> Value {
    if member.is_null() { member.without_marks(Marks::SENSITIVE | Marks::EPHEMERAL) } else { member }
}

fn have_one_type(members: &[Value]) -> bool {
    let mut types = members.iter().filter(|member| !member.is_untyped()).map(Value::ty);
    types.next().is_none_or(|first| types.all(|ty| ty == first))
}

fn mixed_elements() -> ConvertError {
    ConvertError::new("all elements must have the same type")
}

fn to_object(value: &Value, wanted: &ObjectType) -> Result<Value, ConvertError> {
    let attribute = |(name, ty): &(Str, Type)| {
        let converted = match value.get(name) {
            // The type of a map says nothing about which optional attributes it fills.
            Some(given) if matches!(value.kind, Kind::Map(_)) => convert(given, ty),
            Some(given) => convert_checked(given, ty),
            None if wanted.is_optional(name) => Ok(Value::null(ty.without_optional())),
            None => return Err(ConvertError::new(format!("attribute {name:?} is required"))),
        };
        Ok((name.clone(), converted.map(unmark_null).map_err(|error| error.inside(Step::Attribute(name.clone())))?))
    };
    Ok(Value::object(wanted.attributes().iter().map(attribute).collect::<Result<Vec<_>, _>>()?))
}

fn convert_unknown(value: &Value, target: &Type) -> Value {
    let source = value.ty();
    let mut unknown = Unknown::new(resolve(&source, &target.without_optional()));
    (unknown.origin, unknown.not_null) = (value.first_origin(), value.is_never_null());
    unknown.term = match (&source, target) {
        (Type::Object(_), Type::Map(_)) if value.is_symbol() => Some(Term::call("tomap", [value.clone()])),
        _ => value.term().cloned(),
    };
    if target.is_collection() && source != Type::Dynamic {
        (unknown.min_length, unknown.max_length) = value.length_range();
        if matches!(target, Type::Set(_)) {
            unknown.min_length = unknown.min_length.min(1);
        }
    }
    unknown.into()
}

/// `target`, with each `any` filled in from the same place in `source`.
fn resolve(source: &Type, target: &Type) -> Type {
    match (source, target) {
        (Type::Dynamic, _) => target.clone(),
        (_, Type::Dynamic) => source.clone(),
        _ if !target.has_dynamic() => target.clone(),
        (_, Type::List(element) | Type::Set(element) | Type::Map(element)) => {
            let given = element_type(source, &Type::Dynamic, true).unwrap_or(Type::Dynamic);
            target.with_element(resolve(&given, element))
        }
        (Type::Tuple(given), Type::Tuple(wanted)) => {
            Type::tuple(given.iter().zip(wanted.iter()).map(|(given, wanted)| resolve(given, wanted)))
        }
        (_, Type::Object(wanted)) => Type::object(wanted.attributes().iter().map(|(name, ty)| {
            (name.clone(), resolve(source.attribute(name).or(source.element()).unwrap_or(&Type::Dynamic), ty))
        })),
        _ => target.clone(),
    }
}

/// Finds the first place where `source` cannot become `target`.
fn mismatch(source: &Type, target: &Type) -> ConvertError {
    let within = |step: Step, source: &Type, target: &Type| {
        (!can_convert(source, target)).then(|| mismatch(source, target).inside(step))
    };
    let found = match (source, target) {
        (Type::Object(given), Type::Object(wanted)) => {
            wanted.attributes().iter().find_map(|(name, ty)| match given.get(name) {
                Some(given) => within(Step::Attribute(name.clone()), given, ty),
                None => {
                    (!wanted.is_optional(name)).then(|| ConvertError::new(format!("attribute {name:?} is required")))
                }
            })
        }
        (Type::Object(given), Type::Map(element)) => (given.attributes().iter())
            .find_map(|(name, ty)| within(Step::Key(name.clone()), ty, element))
            .or_else(|| Some(mixed_elements())),
        (Type::Tuple(given), Type::List(element) | Type::Set(element)) => (given.iter().enumerate())
            .find_map(|(index, ty)| within(Step::Index(index), ty, element))
            .or_else(|| Some(mixed_elements())),
        (Type::Tuple(given), Type::Tuple(wanted)) if given.len() != wanted.len() => {
            Some(ConvertError::new(format!("a tuple of {} elements is required, not {}", wanted.len(), given.len())))
        }
        (Type::Tuple(given), Type::Tuple(wanted)) => {
            given.iter().zip(wanted.iter()).enumerate().find_map(|(i, (given, ty))| within(Step::Index(i), given, ty))
        }
        _ => None,
    };
    found.unwrap_or_else(|| {
        ConvertError::new(format!("{} is required, not {}", target.friendly_name(), source.friendly_name()))
    })
}
