//! The small part of Markdown that lessons are written in. `docs/learning.md` describes it.

pub struct Document {
    pub title: &'static str,
    pub summary: String,
    sections: Vec<Section>,
}

#[derive(Default)]
pub struct Section {
    /// `Exercise`, `Question` or `Scenario`; empty for a page.
    kind: &'static str,
    pub title: &'static str,
    pub blocks: Vec<Block>,
    pub hints: Vec<String>,
    /// Each with whether it is ticked.
    pub options: Vec<(&'static str, bool)>,
    /// What follows the options.
    pub explanation: String,
}

pub enum Block {
    Paragraph(String),
    /// The opening line is "```hcl TAG REMARK".
    Fence {
        tag: &'static str,
        remark: &'static str,
        code: String,
    },
}

impl Document {
    pub fn parse(text: &'static str) -> Document {
        let mut lines = text.lines().peekable();
        let title = lines.next().unwrap_or_default().trim_start_matches("# ");
        let (mut sections, mut section) = (Vec::new(), Section::default());
        while let Some(line) = lines.next() {
            if let Some(heading) = line.strip_prefix("## ") {
                let (kind, title) = heading.split_once(": ").unwrap_or((heading, ""));
                let is_page = !matches!(kind, "Exercise" | "Question" | "Scenario");
                let (kind, title) = if is_page { ("", heading) } else { (kind, title) };
                sections.push(std::mem::replace(&mut section, Section { kind, title, ..Section::default() }));
            } else if let Some(info) = line.strip_prefix("```hcl").map(str::trim) {
                let (tag, remark) = info.split_once(' ').unwrap_or((info, ""));
                let code: Vec<&str> = lines.by_ref().take_while(|line| *line != "```").collect();
                section.blocks.push(Block::Fence { tag, remark, code: code.join("\n") });
            } else if let Some(option) = line.strip_prefix("- ") {
                let ticked = option.strip_prefix("[x] ");
                section.options.push((ticked.unwrap_or(option), ticked.is_some()));
            } else if !line.is_empty() {
                let rest = std::iter::from_fn(|| lines.next_if(|line| !line.is_empty()));
                section.add_paragraph([line].into_iter().chain(rest).collect::<Vec<_>>().join(" "));
            }
        }
        sections.push(section);
        let summary = match sections.remove(0).blocks.pop() {
            Some(Block::Paragraph(summary)) => summary,
            _ => String::new(),
        };
        Document { title, summary, sections }
    }

    pub fn of_kind(&self, kind: &'static str) -> impl Iterator<Item = &Section> {
        self.sections.iter().filter(move |section| section.kind == kind)
    }

    pub fn exercises(&self) -> impl Iterator<Item = &Section> {
        self.of_kind("Exercise")
    }
}

impl Section {
    fn add_paragraph(&mut self, text: String) {
        match text.strip_prefix("Hint: ") {
            Some(hint) => self.hints.push(hint.into()),
            None if self.options.is_empty() => self.blocks.push(Block::Paragraph(text)),
            None => self.explanation = text,
        }
    }

    /// The code and the remark of each fence with this tag.
    pub fn fences(&self, wanted: &'static str) -> impl Iterator<Item = (&str, &'static str)> {
        self.blocks.iter().filter_map(move |block| match block {
            Block::Fence { tag, remark, code } if *tag == wanted => Some((&**code, *remark)),
            _ => None,
        })
    }

    pub fn fence(&self, tag: &'static str) -> Option<&str> {
        self.fences(tag).next().map(|(code, _)| code)
    }
}
