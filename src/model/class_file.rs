//! Reads and writes class files, and says what is wrong with a class and how to mend it.

use std::sync::LazyLock;

use fancy_regex::{Regex, RegexBuilder};
use toml::de::{DeTable, DeValue};

use super::audit::{RESERVED_COLUMNS, RESERVED_TABLES};
use super::{Class, FieldSpec};

/// Steps that a pattern with look-around or back-references may take back in one text.
const BACKTRACK_LIMIT: usize = 1_000_000;
const LONGEST_NAME: usize = 60;

/// A mistake in a class. The message says how to mend it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{message}", line.map(|line| format!("line {line}: ")).unwrap_or_default())]
pub struct Mistake {
    pub part: Part,
    /// The key of the class file that is at fault, such as `pattern`.
    pub key: &'static str,
    /// Known if the class came from a file.
    pub line: Option<usize>,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Class,
    /// By its index in the class.
    Field(usize),
    Column(usize),
}

/// A file that names a built-in class adds to it: the result is the whole class.
pub fn read(text: &str) -> Result<Class, Mistake> {
    let text = text.trim_start_matches('\u{feff}');
    let line_at = |offset: usize| text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1;
    let class: Class = toml::from_str(text).map_err(|error| {
        let line = error.span().map_or(1, |span| line_at(span.start));
        let message = mend_of_syntax(error.message(), text.lines().nth(line - 1).unwrap_or_default());
        Mistake { part: Part::Class, key: "", line: Some(line), message }
    })?;
    validate(&class).map_err(|mistake| Mistake { line: offset_of(text, &mistake).map(line_at), ..mistake })?;
    Ok(completed(class))
}

pub fn write(class: &Class) -> String {
    let text = toml::to_string(class).expect("a class is plain data");
    text.replace("\ntype = \"text\"\n", "\n")
}

/// A class without the fields and columns that are built in.
pub fn additions(class: &Class) -> Class {
    let mut own = class.clone();
    if let Some(base) = built_in(&class.name) {
        own.fields.retain(|field| base.field(&field.name).is_none());
        own.columns.retain(|column| base.column(&column.name).is_none());
    }
    own
}

/// The built-in classes with what `own` adds to them, then the other classes of `own`. The last of a name wins.
pub fn all_classes(own: impl IntoIterator<Item = Class>) -> Vec<Class> {
    let mut classes = Class::built_in().to_vec();
    for class in own.into_iter().map(completed) {
        match classes.iter_mut().find(|known| known.name == class.name) {
            Some(known) => *known = class,
            None => classes.push(class),
        }
    }
    classes
}

fn built_in(name: &str) -> Option<&'static Class> {
    Class::built_in().iter().find(|class| class.name == name)
}

fn completed(class: Class) -> Class {
    let Some(base) = built_in(&class.name) else { return class };
    let added = additions(&class);
    let fields = [base.fields.clone(), added.fields].concat();
    Class { fields, columns: [base.columns.clone(), added.columns].concat(), ..class }
}

/// A name for a class, field or column from what people call it: "TIV (USD)" and "TivUSD" are `tiv_usd`.
pub fn name_from(title: &str) -> String {
    static BOUNDARY: LazyLock<regex::Regex> =
        LazyLock::new(|| regex::Regex::new(r"(\p{Ll})(\p{Lu})").expect("a valid pattern"));
    let spaced = BOUNDARY.replace_all(title, "$1 $2").replace(['\'', '’'], "").replace('#', " number ").to_lowercase();
    let words = spaced.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
    let words = words.skip_while(|word| !word.starts_with(char::is_alphabetic));
    let name: String = words.collect::<Vec<_>>().join("_").chars().take(LONGEST_NAME).collect();
    name.trim_end_matches('_').to_owned()
}

/// `^` and `$` match at every line, since a page is many lines.
pub fn pattern(text: &str) -> Result<Regex, Box<fancy_regex::Error>> {
    RegexBuilder::new(text).multi_line(true).backtrack_limit(BACKTRACK_LIMIT).build().map_err(Box::new)
}

static PLACEHOLDER: LazyLock<regex::Regex> =
    LazyLock::new(|| regex::Regex::new(r"\{(\w+)\}").expect("a valid pattern"));

/// The names between braces in a prompt.
pub fn placeholders(prompt: &str) -> impl Iterator<Item = &str> {
    PLACEHOLDER.find_iter(prompt).map(|found| found.as_str().trim_matches(['{', '}']))
}

/// The prompt with each placeholder replaced by its value. Braces within values stay as they are.
pub fn filled<'a>(prompt: &str, value: impl Fn(&str) -> &'a str) -> String {
    PLACEHOLDER.replace_all(prompt, |found: &regex::Captures| value(&found[1])).into_owned()
}

pub fn validate(class: &Class) -> Result<(), Mistake> {
    let mistake = |part: Part| move |(key, message)| Mistake { part, key, line: None, message };
    check_class_name(&class.name).map_err(|message| mistake(Part::Class)(("name", message)))?;
    let (whole, base) = (completed(class.clone()), built_in(&class.name));
    for (index, field) in class.fields.iter().enumerate() {
        let built_in = base.and_then(|base| base.field(&field.name));
        check_spec(field, &class.fields[..index], built_in, &whole, false).map_err(mistake(Part::Field(index)))?;
    }
    for (index, column) in class.columns.iter().enumerate() {
        let built_in = base.and_then(|base| base.column(&column.name));
        check_spec(column, &class.columns[..index], built_in, &whole, true).map_err(mistake(Part::Column(index)))?;
    }
    Ok(())
}

fn check_name(name: &str) -> Result<(), String> {
    match name_from(name) {
        mended if mended.is_empty() => Err("a name needs a letter: write one such as \"project_id\"".into()),
        mended if mended != name => {
            Err(format!("a name is lower-case words joined by _: write \"{mended}\" for \"{name}\""))
        }
        _ => Ok(()),
    }
}

fn check_class_name(name: &str) -> Result<(), String> {
    check_name(name)?;
    if !name.is_ascii() {
        Err(format!("a class's name becomes a file name: write \"{name}\" with the letters a to z"))
    } else if RESERVED_TABLES.contains(&name) || name.ends_with("_lines") || name.starts_with("sqlite_") {
        Err(format!(
            "\"{name}\" is kept for one of Vouch's own tables: choose another name, such as \"my_{name}_list\""
        ))
    } else {
        Ok(())
    }
}

fn check_spec(
    spec: &FieldSpec,
    earlier: &[FieldSpec],
    built_in: Option<&FieldSpec>,
    class: &Class,
    is_column: bool,
) -> Result<(), (&'static str, String)> {
    let name = spec.name.as_str();
    let refuse = |key: &'static str, message: String| Err((key, message));
    check_name(name).map_err(|message| ("name", message))?;
    if RESERVED_COLUMNS.contains(&name) || name == "line_items" {
        return refuse(
            "name",
            format!("exports use \"{name}\" themselves: choose another name, such as \"own_{name}\""),
        );
    }
    if earlier.iter().any(|other| other.name == name) {
        return refuse("name", format!("\"{name}\" is there twice: remove or rename one"));
    }
    if built_in.is_some_and(|built_in| built_in != spec) {
        return refuse(
            "name",
            format!("\"{name}\" is built into {}: leave it out, or choose another name", class.name),
        );
    }
    if is_column && !class.is_built_in() && class.field(name).is_some() {
        return refuse(
            "name",
            format!("\"{name}\" is also a field, and line rows repeat the fields: call it \"line_{name}\""),
        );
    }
    let finds = spec.pattern.is_some() || spec.from.is_some();
    if spec.manual && (finds || spec.prompt.is_some()) {
        return refuse(
            "manual",
            format!(
                "a manual field is only ever typed: remove manual from \"{name}\", or its pattern, from and prompt"
            ),
        );
    }
    if spec.prompt.is_some() && finds {
        return refuse(
            "prompt",
            format!("\"{name}\" is either written or found: remove its prompt, or its pattern and from"),
        );
    }
    if let Some(Err(error)) = spec.pattern.as_deref().map(pattern) {
        return refuse(
            "pattern",
            format!(
                "the pattern of \"{name}\" is not valid ({error}): put \\ before a bracket or sign that is meant as it stands"
            ),
        );
    }
    let siblings = if is_column { &class.columns } else { &class.fields };
    let others = siblings.iter().filter(|other| other.name != name && other.prompt.is_none());
    if let Some(source) = &spec.from {
        let sources = others.clone().filter(|other| other.from.is_none() && !other.manual);
        check_reference(source, sources)
            .map_err(|mend| ("from", format!("\"{name}\" cannot be taken from \"{source}\": {mend}")))?;
    }
    for used in spec.prompt.iter().flat_map(|prompt| placeholders(prompt)) {
        let usable = others.clone().chain(class.fields.iter().filter(|field| is_column && field.prompt.is_none()));
        check_reference(used, usable)
            .map_err(|mend| ("prompt", format!("the prompt of \"{name}\" cannot use {{{used}}}: {mend}")))?;
    }
    if spec.prompt.as_deref().is_some_and(|prompt| placeholders(prompt).next().is_none()) {
        return refuse(
            "prompt",
            format!(
                "the prompt of \"{name}\" uses nothing of the document: put in a field's name in braces, such as {{scope}}"
            ),
        );
    }
    Ok(())
}

fn check_reference<'a>(name: &str, known: impl Iterator<Item = &'a FieldSpec>) -> Result<(), String> {
    let known: Vec<&str> = known.map(|spec| spec.name.as_str()).collect();
    match known.as_slice() {
        _ if known.contains(&name) => Ok(()),
        [] => Err("add that to the class first".into()),
        _ => Err(format!("use one of {}", known.join(", "))),
    }
}

fn offset_of(text: &str, mistake: &Mistake) -> Option<usize> {
    let root = DeValue::Table(DeTable::parse(text).ok()?.into_inner());
    let holder = match mistake.part {
        Part::Class => &root,
        Part::Field(index) => root.get("field")?.get_ref().get(index)?.get_ref(),
        Part::Column(index) => root.get("column")?.get_ref().get(index)?.get_ref(),
    };
    Some(holder.get(mistake.key)?.span().start)
}

fn mend_of_syntax(message: &str, line: &str) -> String {
    let message = message.trim().replace("unknown field", "unknown key").replace("unknown variant", "unknown type");
    let quoted: Vec<&str> = message.split('`').skip(1).step_by(2).collect();
    let mend = match quoted.split_first() {
        Some((wrong, known)) if message.starts_with("unknown") => {
            let likeness = |name: &str| strsim::jaro_winkler(&wrong.to_lowercase(), name);
            let nearest = known.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
            match nearest.filter(|name| likeness(name) > 0.8) {
                Some(name) => format!("write `{name}`"),
                None => "write one of those".into(),
            }
        }
        _ if message.starts_with("missing field") => {
            return "a name is missing: add a line such as name = \"tender\"".into();
        }
        _ if line.contains('\\') || line.contains("= r") => {
            r"put a pattern in single quotes, as in pattern = 'BDT/\d+'".into()
        }
        _ if line.trim_start().starts_with('[') => {
            "start each field with [[field]] and each column with [[column]]".into()
        }
        _ if message.contains("duplicate") => "remove one, or put [[field]] or [[column]] before the second".into(),
        _ if message.contains("sequence") => "write a list, as in labels = [\"Project No.\"]".into(),
        _ if message.contains("boolean") => "write true or false, without quotes".into(),
        _ => "write key = \"text\", with straight quotes around the text".into(),
    };
    format!("{message}; {mend}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mistake_names_its_line_and_the_mend() {
        let cases = [
            ("[[field]]\nname = \"a\"\ntype = \"mony\"", 4, "write `money`"),
            ("[[field]]\nname = \"a\"\nlabel = [\"A\"]", 4, "write `labels`"),
            ("[[field]]\nname = \"a\"\nlabels = \"A\"", 4, "write a list"),
            ("[[field]]\nname = \"Project ID\"", 3, "write \"project_id\""),
            ("[[field]]\nname = a", 3, "straight quotes"),
            ("[field]\nname = \"a\"", 2, "[[field]]"),
            ("[[field]]\ntype = \"id\"", 2, "a name is missing"),
            ("[[field]]\nname = \"a\"\npattern = \"\\d+\"", 4, "single quotes"),
            ("[[field]]\nname = \"a\"\npattern = '(\\d+'", 4, "put \\ before"),
            ("[[field]]\nname = \"a\"\n[[field]]\nname = \"a\"", 5, "twice"),
            ("[[field]]\nname = \"source_file\"", 3, "another name"),
            ("[[column]]\nname = \"text\"\n[[column]]\nname = \"b\"\nfrom = \"txt\"", 6, "use one of text"),
            ("[[field]]\nname = \"scope\"\n[[field]]\nname = \"b\"\nprompt = \"Say {scop}\"", 6, "use one of scope"),
        ];
        for (rest, line, mend) in cases {
            let mistake = read(&format!("name = \"tender\"\n{rest}")).unwrap_err();
            assert_eq!(mistake.line, Some(line), "{mistake}");
            assert!(mistake.message.contains(mend), "{mistake}");
        }
    }

    #[test]
    fn a_file_adds_to_a_built_in_class_and_is_written_as_it_was_read() {
        let text = "name = \"invoice\"\n\n[[field]]\nname = \"cost_centre\"\nmanual = true\nchoices = [\"Works\"]\n";
        let class = read(text).unwrap();
        assert_eq!(class.fields[0].name, "vendor_name");
        assert_eq!(class.fields.last().unwrap().name, "cost_centre");
        assert_eq!(write(&additions(&class)), text);
        assert_eq!(read(&write(&class)).unwrap(), class);
        assert!(read("name = \"invoice\"\n[[field]]\nname = \"total\"").unwrap_err().message.contains("built into"));
    }
}
