//! Marks, such as sensitive and ephemeral, which pass from a value to all that is derived from it.

use std::ops::{BitOr, BitOrAssign};

use crate::{Path, Value};

/// Labels that travel with a value to everything derived from it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Marks(u8);

impl Marks {
    pub const NONE: Marks = Marks(0);
    pub const SENSITIVE: Marks = Marks(1);
    pub const EPHEMERAL: Marks = Marks(2);
    /// Rests on built-in mock data. Terraform has no such mark, so it must never change a result.
    pub const MOCKED: Marks = Marks(4);
    /// Comes from the environment, a flag, or a variable with a secret's name.
    pub const FROM_OUTSIDE: Marks = Marks(8);
    /// May be sensitive in a schema that simulate lacks. It is not shown, but acts as any plain value.
    pub const HIDDEN: Marks = Marks(16);
    /// Mock data in answer to a question that the earlier side of `-from` did not ask.
    pub const REASKED: Marks = Marks(32);
    /// The result of a conditional in whose type a symbol has a say.
    pub const TYPE_UNSURE: Marks = Marks(64);
    /// Those that Terraform lacks. They follow only what a result was really made from.
    pub const ADDED: Marks =
        Marks(Marks::MOCKED.0 | Marks::REASKED.0 | Marks::FROM_OUTSIDE.0 | Marks::HIDDEN.0 | Marks::TYPE_UNSURE.0);
    /// Those that keep a value out of output for people.
    pub const SECRET: Marks = Marks(Marks::SENSITIVE.0 | Marks::EPHEMERAL.0 | Marks::HIDDEN.0);
    pub const ALL: Marks = Marks(Marks::ADDED.0 | Marks::SECRET.0);

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Whether any of `other` is present.
    pub fn has(self, other: Marks) -> bool {
        self.0 & other.0 != 0
    }

    pub fn without(self, other: Marks) -> Marks {
        Marks(self.0 & !other.0)
    }

    pub fn only(self, other: Marks) -> Marks {
        Marks(self.0 & other.0)
    }
}

impl BitOr for Marks {
    type Output = Marks;

    fn bitor(self, other: Marks) -> Marks {
        Marks(self.0 | other.0)
    }
}

impl BitOrAssign for Marks {
    fn bitor_assign(&mut self, other: Marks) {
        self.0 |= other.0;
    }
}

impl Value {
    /// The marks on this value itself.
    pub fn marks(&self) -> Marks {
        self.marks
    }

    /// The marks on this value and anywhere inside it, in constant time.
    pub fn deep_marks(&self) -> Marks {
        self.marks | self.summary().marks
    }

    /// Whether it is marked sensitive as a whole. A part of it may be so on its own.
    pub fn is_sensitive(&self) -> bool {
        self.marks.has(Marks::SENSITIVE)
    }

    /// Whether this value must stay out of output for people.
    pub fn is_secret(&self) -> bool {
        self.marks.has(Marks::SECRET)
    }

    /// The same value with `marks` added.
    #[must_use]
    pub fn with_marks(mut self, marks: Marks) -> Value {
        self.marks |= marks;
        self
    }

    /// Removes `marks` from this value itself; its members keep theirs.
    #[must_use]
    pub fn without_marks(mut self, marks: Marks) -> Value {
        self.marks = self.marks.without(marks);
        self
    }

    /// Removes `marks` at every depth.
    #[must_use]
    pub fn without_marks_deep(&self, marks: Marks) -> Value {
        match self.summary().marks.has(marks) {
            true => self.map_members(|_, member| member.without_marks_deep(marks)).without_marks(marks),
            false => self.clone().without_marks(marks),
        }
    }

    /// The value with no mark at any depth.
    #[must_use]
    pub fn unmarked(&self) -> Value {
        self.without_marks_deep(Marks::ALL)
    }

    /// Each place that has one of `marks`, with those that it has.
    pub fn marked_paths(&self, marks: Marks) -> Vec<(Path, Marks)> {
        let mut found = Vec::new();
        self.visit(&mut |path, value| {
            if value.marks.has(marks) {
                found.push((path.clone(), value.marks.only(marks)));
            }
            value.summary().marks.has(marks)
        });
        found
    }

    /// The reverse of [`Value::marked_paths`]. Paths that lead nowhere are skipped.
    #[must_use]
    pub fn with_marked_paths(&self, paths: &[(Path, Marks)]) -> Value {
        fn apply(value: &Value, paths: &[&(Path, Marks)], depth: usize) -> Value {
            let (here, mut deeper): (Vec<&(Path, Marks)>, Vec<_>) = paths.iter().partition(|(p, _)| p.len() == depth);
            let marks = here.iter().fold(Marks::NONE, |all, (_, marks)| all | *marks);
            if deeper.is_empty() {
                return value.clone().with_marks(marks);
            }
            deeper.sort_by(|a, b| a.0[depth].place().cmp(&b.0[depth].place()));
            let marked = value.map_members(|step, member| {
                let start = deeper.partition_point(|(path, _)| path[depth].place() < step.place());
                let count = deeper[start..].partition_point(|(path, _)| path[depth].place() == step.place());
                apply(member, &deeper[start..start + count], depth + 1)
            });
            marked.with_marks(marks)
        }
        if paths.is_empty() {
            return self.clone();
        }
        apply(self, &paths.iter().collect::<Vec<_>>(), 0)
    }
}
