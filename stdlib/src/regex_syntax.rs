//! Rewrites a regular expression from Terraform's syntax, RE2, to that of the `regex` crate.
//!
//! The two look alike but differ in many corners, so every literal is written anew and nothing is passed through.

const MOST_REPEATS: u32 = 1000;

pub(crate) struct Translation {
    pub pattern: String,
    /// The name of each capture group. Names may repeat, so the rewritten groups have none.
    pub groups: Vec<Option<String>>,
}

type Parsed<T> = Result<T, &'static str>;

pub(crate) fn translate(pattern: &str) -> Parsed<Translation> {
    let mut reader = Reader { rest: pattern, out: String::new(), groups: Vec::new() };
    // Counted repeats multiply when nested: this has the greatest product in each open group.
    let mut open_groups: Vec<u32> = Vec::new();
    // The same for the item that an operator would repeat, if there is one.
    let mut item: Option<u32> = None;
    let mut after_repeat = false;
    while !reader.rest.is_empty() {
        let repeat = reader.repeat()?;
        item = match repeat {
            Some(_) if after_repeat => return Err("a repetition cannot itself be repeated"),
            Some(times) => match item.ok_or("a repetition has nothing to repeat")? * times.max(1) {
                product @ ..=MOST_REPEATS => Some(product),
                _ => return Err("a repetition count is above 1000"),
            },
            None => reader.item(item, &mut open_groups)?,
        };
        after_repeat = repeat.is_some();
        if let Some((greatest, item)) = open_groups.last_mut().zip(item) {
            *greatest = item.max(*greatest);
        }
    }
    match open_groups.is_empty() {
        true => Ok(Translation { pattern: reader.out, groups: reader.groups }),
        false => Err("a parenthesis is never closed"),
    }
}

struct Reader<'a> {
    rest: &'a str,
    out: String,
    groups: Vec<Option<String>>,
}

impl<'a> Reader<'a> {
    fn next(&mut self) -> Option<char> {
        let character = self.rest.chars().next()?;
        self.rest = &self.rest[character.len_utf8()..];
        Some(character)
    }

    fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    fn until(&mut self, end: &str) -> Option<&'a str> {
        let (taken, rest) = self.rest.split_once(end)?;
        self.rest = rest;
        Some(taken)
    }

    fn literal(&mut self, character: char) {
        match character.is_ascii_alphanumeric() {
            true => self.out.push(character),
            false => self.out += &format!("\\x{{{:x}}}", u32::from(character)),
        }
    }

    /// Reads a repetition operator, and gives its count. A brace that starts no valid count is a literal.
    fn repeat(&mut self) -> Parsed<Option<u32>> {
        let count = |digits: &str| {
            let is_plain =
                digits.bytes().all(|byte| byte.is_ascii_digit()) && (digits == "0" || !digits.starts_with('0'));
            (is_plain && !digits.is_empty()).then(|| digits.parse().unwrap_or(u32::MAX).min(MOST_REPEATS + 1))
        };
        let counted = || {
            let inside = self.rest.strip_prefix('{')?.split_once('}')?.0;
            let (least, most) = inside.split_once(',').unwrap_or((inside, ""));
            Some((inside.len() + 2, count(least)?, count(if most.is_empty() { least } else { most })?))
        };
        let operator = if self.rest.starts_with(['*', '+', '?']) { Some((1, 1, 1)) } else { counted() };
        let Some((length, least, most)) = operator else { return Ok(None) };
        if least > most {
            return Err("a repetition's least count is above its greatest");
        }
        let (operator, rest) = self.rest.split_at(length + usize::from(self.rest[length..].starts_with('?')));
        self.out += operator;
        self.rest = rest;
        Ok(Some(most))
    }

    fn item(&mut self, previous: Option<u32>, open_groups: &mut Vec<u32>) -> Parsed<Option<u32>> {
        if self.eat("\\Q") {
            let quoted = self.until("\\E").unwrap_or_else(|| std::mem::take(&mut self.rest));
            quoted.chars().for_each(|character| self.literal(character));
            return Ok(if quoted.is_empty() { previous } else { Some(1) });
        }
        let assertions = [("\\A", "\\A"), ("\\z", "\\z"), ("\\b", "(?-u:\\b)"), ("\\B", "(?-u:\\B)")];
        if let Some((_, rewritten)) = assertions.iter().find(|(written, _)| self.eat(written)) {
            self.out += rewritten;
        } else if self.eat("(") {
            open_groups.extend(self.group()?.then_some(1));
            return Ok(None);
        } else if self.eat(")") {
            self.out.push(')');
            return open_groups.pop().map(Some).ok_or("a parenthesis closes nothing");
        } else if self.eat("|") {
            self.out.push('|');
            return Ok(None);
        } else if self.eat("[") {
            self.class()?;
        } else if let Some(special) = [".", "^", "$"].iter().find(|special| self.eat(special)) {
            self.out += special;
        } else if !self.named_class()? {
            let character = self.character()?;
            self.literal(character);
        }
        Ok(Some(1))
    }

    /// Reads what follows an opening parenthesis. False if that only sets flags, and opens no group.
    fn group(&mut self) -> Parsed<bool> {
        let is_named = self.eat("?P<") || self.eat("?<");
        if is_named || !self.eat("?") {
            let is_name =
                |name: &&str| !name.is_empty() && name.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'_');
            let name = is_named
                .then(|| self.until(">").filter(is_name).ok_or("a group's name is not valid, or it looks behind"));
            self.groups.push(name.transpose()?.map(String::from));
            self.out.push('(');
            return Ok(true);
        }
        const UNKNOWN: &str = "after (? only the flags i, m, s and U may come; there is no look-around";
        let (flags, rest) = self.rest.split_at(self.rest.find([':', ')']).ok_or(UNKNOWN)?);
        let (on, off) = flags.split_once('-').unwrap_or((flags, ""));
        if flags.ends_with('-') || !on.chars().chain(off.chars()).all(|flag| "imsU".contains(flag)) {
            return Err(UNKNOWN);
        }
        let on: String = "imsU".chars().filter(|flag| on.contains(*flag) && !off.contains(*flag)).collect();
        let off: String = "imsU".chars().filter(|flag| off.contains(*flag)).collect();
        // Unicode mode is on anyway. Naming it keeps the list from being empty.
        self.out += &format!("(?u{on}{}{off}{}", if off.is_empty() { "" } else { "-" }, &rest[..1]);
        self.rest = &rest[1..];
        Ok(rest.starts_with(':'))
    }

    fn class(&mut self) -> Parsed<()> {
        let opening = if self.eat("^") { "[^" } else { "[" };
        self.out += opening;
        loop {
            if !self.posix_class()? && !self.named_class()? {
                let first = self.character()?;
                self.literal(first);
                if !self.rest.starts_with("-]") && self.eat("-") {
                    let last = Some(self.character()?).filter(|last| *last >= first).ok_or("a range runs backwards")?;
                    self.out.push('-');
                    self.literal(last);
                }
            }
            if self.eat("]") {
                self.out.push(']');
                return Ok(());
            }
        }
    }

    fn posix_class(&mut self) -> Parsed<bool> {
        const NAMES: &str = "alnum alpha ascii blank cntrl digit graph lower print punct space upper word xdigit";
        let Some((name, rest)) = self.rest.strip_prefix("[:").and_then(|rest| rest.split_once(":]")) else {
            return Ok(false);
        };
        if !NAMES.split(' ').any(|known| known == name.strip_prefix('^').unwrap_or(name)) {
            return Err("a named character class does not exist");
        }
        self.out += &format!("[:{name}:]");
        self.rest = rest;
        Ok(true)
    }

    /// `\d`, `\s` and `\w`, which are ASCII here, and Unicode's classes.
    fn named_class(&mut self) -> Parsed<bool> {
        let [b'\\', letter, ..] = *self.rest.as_bytes() else { return Ok(false) };
        let mut negated = letter.is_ascii_uppercase();
        let members = match letter.to_ascii_lowercase() {
            b'd' => "0-9",
            b's' => "\\t\\n\\f\\r ",
            b'w' => "0-9A-Za-z_",
            b'p' => "",
            _ => return Ok(false),
        };
        self.rest = &self.rest[2..];
        let mut members = members.to_string();
        if members.is_empty() {
            let name = if self.eat("{") { self.until("}").map(String::from) } else { self.next().map(String::from) };
            let name = name.ok_or("a Unicode class has no name")?;
            negated ^= name.starts_with('^');
            let name = name.strip_prefix('^').unwrap_or(&name);
            if !name.chars().all(|c| c.is_ascii_alphabetic() || "_- ".contains(c)) {
                return Err("a Unicode class does not exist");
            }
            members = format!("\\p{{{name}}}");
        }
        self.out += &format!("[{}{members}]", if negated { "^" } else { "" });
        Ok(true)
    }

    /// One character, plain or escaped.
    fn character(&mut self) -> Parsed<char> {
        const INVALID: &str = "an escape sequence is not valid; there are no back-references";
        if !self.eat("\\") {
            return self.next().ok_or("a bracket is never closed");
        }
        let octal = self.rest.bytes().take(3).take_while(|byte| (b'0'..=b'7').contains(byte)).count();
        let (digits, base) = if octal > 1 || self.rest.starts_with('0') {
            (self.take(octal), 8)
        } else if self.eat("x{") {
            (self.until("}"), 16)
        } else if self.eat("x") {
            (self.take(2), 16)
        } else {
            return match self.next().ok_or("the pattern ends in a backslash")? {
                mark if mark.is_ascii() && !mark.is_ascii_alphanumeric() => Ok(mark),
                letter => "afnrtv".find(letter).map(|at| char::from(b"\x07\x0c\n\r\t\x0b"[at])).ok_or(INVALID),
            };
        };
        let digits = digits.filter(|digits| !digits.starts_with('+'));
        digits.and_then(|digits| char::from_u32(u32::from_str_radix(digits, base).ok()?)).ok_or(INVALID)
    }

    fn take(&mut self, length: usize) -> Option<&'a str> {
        let (taken, rest) = self.rest.split_at_checked(length)?;
        self.rest = rest;
        Some(taken)
    }
}
