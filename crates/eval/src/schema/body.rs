//! A body, matched against its schema once, so that each instance only has to evaluate it.

use std::collections::BTreeMap;
use std::sync::Arc;

use simulate_syntax::diag::{Diagnostic, Span};
use simulate_syntax::{self as syntax, Argument, Body, Expr, Reference};
use simulate_value::{Step, Str, Type};

use super::{Attribute, Block, NestedBlock, Nesting};
use crate::schema::fields::{
    BodySchema, Fields, check_labels, missing_argument, unsupported_argument, unsupported_block,
};

pub struct BoundBody {
    pub schema: Arc<Block>,
    pub arguments: Vec<Argument>,
    pub blocks: Vec<BoundBlock>,
    pub start: Span,
    /// Reported when the body is decoded, since a `dynamic` block with no elements is never looked at.
    pub(super) errors: Vec<Diagnostic>,
    /// How many of them are about a member that the schema lacks.
    extras: usize,
}

pub struct BoundBlock {
    pub name: Str,
    pub label: Str,
    pub nested: NestedBlock,
    pub dynamic: Option<Dynamic>,
    pub body: BoundBody,
}

pub struct Dynamic {
    pub for_each: Expr,
    pub iterator: Str,
    pub label: Option<Expr>,
}

impl BoundBody {
    pub fn new(body: &Body, schema: &Arc<Block>) -> BoundBody {
        let mut errors = Vec::new();
        let label_count = |nested: &NestedBlock| usize::from(nested.nesting == Nesting::Map);
        let body = body.with_json_blocks(
            |name| if name == "dynamic" { Some(1) } else { schema.blocks.get(name).map(label_count) },
            &mut errors,
        );
        let mut bound = BoundBody {
            schema: schema.clone(),
            arguments: Vec::new(),
            blocks: Vec::new(),
            start: body.start.clone(),
            errors,
            extras: 0,
        };
        let names = || {
            (
                schema.attributes.keys().map(|k| &**k).collect::<Vec<_>>(),
                schema.blocks.keys().map(|k| &**k).collect::<Vec<_>>(),
            )
        };
        for argument in &body.arguments {
            match schema.attributes.contains_key(&argument.name) {
                true => bound.arguments.push(argument.clone()),
                false if body.ignores_extras() => {}
                false => bound.refuse_extra(unsupported_argument(argument, &names().0, &names().1)),
            }
        }
        for block in &body.blocks {
            let name = block.produced_name();
            let as_blocks =
                || schema.attributes.get(name).filter(|_| body.argument(name).is_none()).and_then(attribute_as_blocks);
            let Some(nested) = schema.blocks.get(name).cloned().or_else(as_blocks) else {
                if !body.ignores_extras() {
                    bound.refuse_extra(unsupported_block(block, &names().0, &names().1));
                }
                continue;
            };
            match check_labels(block, if &*block.name == "dynamic" { 1 } else { label_count(&nested) }) {
                Ok(()) => bound
                    .blocks
                    .extend(simulate_syntax::stack::with_room(|| BoundBlock::new(block, nested, &mut bound.errors))),
                Err(error) => bound.errors.push(error),
            }
        }
        let is_missing = |name: &Str| !body.has_required(name) && bound.blocks.iter().all(|block| block.name != *name);
        let missing = schema.attributes.iter().filter(|(name, attribute)| attribute.required && is_missing(name));
        bound.errors.extend(missing.map(|(name, _)| missing_argument(name, &body.start)));
        bound
    }

    fn refuse_extra(&mut self, error: Diagnostic) {
        self.errors.push(error);
        self.extras += 1;
    }

    /// Drops its errors, at any depth, and tells whether all were about members that the schema lacks.
    pub fn overlook_extras(&mut self) -> bool {
        std::mem::take(&mut self.errors).len() == self.extras
            && self.blocks.iter_mut().all(|block| block.body.overlook_extras())
    }

    /// The names that lead to each member which `other`, the same body with another schema, has left out.
    pub fn names_beyond(&self, other: &BoundBody) -> Vec<Vec<Str>> {
        let arguments = self.arguments.iter().filter(|argument| other.argument(&argument.name).is_none());
        let mut found = Vec::from_iter(arguments.map(|argument| vec![argument.name.clone()]));
        for block in &self.blocks {
            let twin = other.blocks.iter().find(|twin| twin.body.start == block.body.start);
            let inside = twin.map_or_else(|| vec![Vec::new()], |twin| block.body.names_beyond(&twin.body));
            found.extend(inside.into_iter().map(|names| [vec![block.name.clone()], names].concat()));
        }
        found
    }

    /// For a provider with no pack: the schema is whatever the body happens to set.
    pub fn inferred(body: &Body) -> BoundBody {
        BoundBody::new(body, &Arc::new(infer(&[body])))
    }

    /// Shows `amend` each way in which the body does not fit the schema, at any depth.
    pub fn amend_errors(&mut self, amend: &mut dyn FnMut(&mut Diagnostic)) {
        self.errors.iter_mut().for_each(&mut *amend);
        self.blocks.iter_mut().for_each(|block| block.body.amend_errors(amend));
    }

    pub fn argument(&self, name: &str) -> Option<&Argument> {
        self.arguments.iter().find(|argument| &*argument.name == name)
    }

    /// Whether an argument or a block named `name` is written.
    pub fn sets(&self, name: &str) -> bool {
        self.argument(name).is_some() || self.blocks.iter().any(|block| &*block.name == name)
    }

    /// Every expression, at any depth of blocks.
    pub fn expressions(&self) -> Vec<&Expr> {
        let nested = self
            .blocks
            .iter()
            .flat_map(|block| block.dynamic.iter().map(|dynamic| &dynamic.for_each).chain(block.body.expressions()));
        self.arguments.iter().map(|argument| &argument.value).chain(nested).collect()
    }

    pub fn for_each_reference<'a>(&'a self, bound: &mut Vec<Str>, visit: &mut dyn FnMut(&'a Expr, &'a Reference)) {
        self.for_each_reference_in(None, bound, visit);
    }

    /// With `only`, just the references in the argument or the blocks of that name.
    pub fn for_each_reference_in<'a>(
        &'a self,
        only: Option<&str>,
        bound: &mut Vec<Str>,
        visit: &mut dyn FnMut(&'a Expr, &'a Reference),
    ) {
        let is_wanted = |name: &str| only.is_none_or(|only| only == name);
        self.arguments
            .iter()
            .filter(|a| is_wanted(&a.name))
            .for_each(|argument| argument.value.for_each_reference(bound, visit));
        for block in self.blocks.iter().filter(|block| is_wanted(&block.name)) {
            let outer = bound.len();
            if let Some(dynamic) = &block.dynamic {
                dynamic.for_each.for_each_reference(bound, visit);
                bound.push(dynamic.iterator.clone());
                dynamic.label.iter().for_each(|label| label.for_each_reference(bound, visit));
            }
            block.body.for_each_reference(bound, visit);
            bound.truncate(outer);
        }
    }

    /// The references in the arguments of `dynamic` blocks, which are never looked at if there are no elements.
    pub fn for_each_dormant_reference<'a>(&'a self, is_dynamic: bool, visit: &mut dyn FnMut(&'a Expr, &'a Reference)) {
        for argument in self.arguments.iter().filter(|_| is_dynamic) {
            argument.value.for_each_reference(&mut Vec::new(), visit);
        }
        for block in &self.blocks {
            block.body.for_each_dormant_reference(is_dynamic || block.dynamic.is_some(), visit);
        }
    }

    /// Where `path` is written, or else the nearest block around it that can be told.
    pub fn span_of(&self, path: &[Step]) -> &Span {
        let Some((name, rest)) = path.split_first().and_then(|(first, rest)| Some((first.name()?, rest))) else {
            return &self.start;
        };
        if let Some(argument) = self.argument(name) {
            return &argument.value.span;
        }
        let mut blocks = self.blocks.iter().filter(|block| &*block.name == name && block.dynamic.is_none());
        let found = match rest {
            [Step::Index(index), rest @ ..] => {
                blocks.nth(*index).filter(|b| b.nested.nesting == Nesting::List).map(|b| b.body.span_of(rest))
            }
            _ => blocks.next().map(|block| block.body.span_of(rest)),
        };
        found.unwrap_or(&self.start)
    }
}

impl BoundBlock {
    fn new(block: &syntax::Block, nested: NestedBlock, errors: &mut Vec<Diagnostic>) -> Option<BoundBlock> {
        let name = block.produced_name().clone();
        if &*block.name != "dynamic" {
            let label = block.labels.first().map(|label| label.text.clone()).unwrap_or_default();
            return Some(BoundBlock {
                name,
                label,
                body: BoundBody::new(&block.body, &nested.block),
                nested,
                dynamic: None,
            });
        }
        let mut fields = Fields::read(&block.body, &DYNAMIC, errors);
        let iterator = fields.expr("iterator").map_or(Some(name.clone()), |expr| {
            let iterator = expr.as_code().keyword().cloned();
            if iterator.is_none() {
                fields.error(
                    &expr.span,
                    "Invalid dynamic iterator name",
                    "The iterator is a bare name, with no quotes.",
                );
            }
            iterator
        })?;
        let dynamic = Dynamic {
            for_each: fields.required("for_each")?,
            iterator,
            label: fields.list("labels").into_iter().next(),
        };
        let contents = fields.take_blocks("content");
        match &contents[..] {
            [] => fields.error(
                &block.body.start,
                "Missing dynamic content block",
                "A dynamic block needs a content block.",
            ),
            [_] => {}
            [_, extra, ..] => fields.error(
                &extra.header,
                "Extraneous dynamic content block",
                "A dynamic block has one content block.",
            ),
        }
        let body = BoundBody::new(&contents.first()?.body, &nested.block);
        Some(BoundBlock { name, label: Str::default(), nested, dynamic: Some(dynamic), body })
    }
}

const DYNAMIC: BodySchema = BodySchema { arguments: &["for_each", "iterator", "labels"], blocks: &[("content", 0)] };

/// For the old plugin SDK's sake, a list or set of objects can also be written as blocks.
fn attribute_as_blocks(attribute: &Attribute) -> Option<NestedBlock> {
    let (nesting, Type::Object(object)) = (match &attribute.ty {
        _ if attribute.nested.is_some() => return None,
        Type::List(element) => (Nesting::List, &**element),
        Type::Set(element) => (Nesting::Set, &**element),
        _ => return None,
    }) else {
        return None;
    };
    let attributes = object.attributes().iter().map(|(name, ty)| (name.clone(), Attribute::optional(ty.clone())));
    Some(NestedBlock { nesting, block: Arc::new(Block::new(attributes, [])), min_items: 0, max_items: 0 })
}

fn infer(bodies: &[&Body]) -> Block {
    let (mut attributes, mut nested) = (BTreeMap::new(), BTreeMap::<Str, Vec<Body>>::new());
    for body in bodies {
        let body = body.with_json_blocks(|name| (name == "dynamic").then_some(1), &mut Vec::new());
        attributes
            .extend(body.arguments.iter().map(|argument| (argument.name.clone(), Attribute::optional(Type::Dynamic))));
        for block in &body.blocks {
            let contents = match &*block.name {
                "dynamic" => Fields::read(&block.body, &DYNAMIC, &mut Vec::new()).into_blocks(),
                _ => vec![block.clone()],
            };
            nested
                .entry(block.produced_name().clone())
                .or_default()
                .extend(contents.into_iter().map(|block| block.body));
        }
    }
    attributes.retain(|name, _| !nested.contains_key(name));
    let blocks = nested.into_iter().map(|(name, bodies)| {
        let block = Arc::new(simulate_syntax::stack::with_room(|| infer(&bodies.iter().collect::<Vec<_>>())));
        (name, NestedBlock { nesting: Nesting::List, block, min_items: 0, max_items: 0 })
    });
    Block::new(attributes, blocks)
}
