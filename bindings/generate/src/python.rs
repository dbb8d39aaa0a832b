//! Writes the Python package's result classes from the library's structs. With `--check`, it only compares.
//!
//! It parses the library's source, so the library needs no extra derive and need not be compiled first.

use std::collections::HashMap;
use std::path::Path;
use std::process::ExitCode;

use regex_lite::Regex;
use syn::punctuated::Punctuated;
use syn::{Attribute, Expr, GenericArgument, Item, ItemStruct, Lit, Meta, PathArguments, Token, Type};

/// The structs that a function returns, each with the key that `to_pandas` shows. What they hold is found from them.
const RESULTS: &[(&str, &str)] = &[
    ("MatchResult", ""),
    ("TournamentResult", "standings"),
    ("Evaluation", "opponents"),
    ("Comparison", "opponents"),
    ("Tuning", "candidates"),
    ("Settable", "names"),
    ("Analysis", "standings"),
    ("Improvement", "edits"),
    ("Evolution", "trajectory"),
    ("Explanation", "phases"),
    ("Fit", "players"),
    ("GroupedFit", "groups"),
    ("GroupExplanation", "groups"),
];

/// The structs that a function returns a list of. Their lists' classes are in `template.py.in`.
const ROWS: &[&str] = &["GameExplanation", "Checkup", "Grade", "Builtin"];

/// Base classes. Release 1.1 gave most of them, so `isinstance` must go on seeing them.
const BASES: &[(&str, &[&str])] = &[
    ("Estimate", &["PairResult", "OpponentResult", "Candidate", "SampledPair", "Phase", "OpponentScore"]),
    ("Forfeit", &["ForfeitSummary"]),
    ("Account", &["Explanation", "GameExplanation"]),
    ("Fit", &["GroupedFit"]),
];

/// Release 1.1 declared these on `Account`. In Rust, each struct that holds an account has them.
const ACCOUNT_EXTRAS: [&str; 3] = ["player: str", "rounds: int", "phases: list[Phase]"];

/// The types, other than enums, that JSON has as text.
const TEXT: &[&str] = &["String", "str", "Machine", "Pattern"];

#[derive(Default)]
struct Generator<'a> {
    structs: HashMap<String, &'a ItemStruct>,
    enums: Vec<String>,
    /// The attributes of each class that has been written.
    attributes: HashMap<String, Vec<String>>,
    classes: String,
}

impl Generator<'_> {
    /// Writes the class for the struct `name`, after those that it needs.
    fn write_class(&mut self, name: &str) {
        if self.attributes.contains_key(name) {
            return;
        }
        let mut attributes = self.fields(name, &[]);
        if name == "Account" {
            self.write_class("Phase");
            attributes.extend(ACCOUNT_EXTRAS.map(String::from));
        }
        self.attributes.insert(name.into(), attributes.clone());

        let mut bases = Vec::new();
        if let Some((_, table)) = RESULTS.iter().find(|result| result.0 == name) {
            bases.push("Result");
            attributes.extend((!table.is_empty()).then(|| format!("_main_table = {table:?}")));
        }
        if let Some(&(base, _)) = BASES.iter().find(|base| base.1.contains(&name)) {
            self.write_class(base);
            bases.retain(|_| RESULTS.iter().all(|result| result.0 != base));
            bases.push(base);
            attributes.retain(|attribute| !self.attributes[base].contains(attribute));
        }
        let bases = if bases.is_empty() { "Fields".into() } else { bases.join(", ") };
        let (summary, body) = (summary(&self.structs[name].attrs), attributes.join("\n    "));
        self.classes += &format!("class {name}({bases}):\n    \"\"\"{summary}\"\"\"\n\n    {body}\n\n\n");
    }

    /// A line such as `mean: float` for each JSON key of the struct `name`, given its type arguments.
    fn fields(&mut self, name: &str, arguments: &[&Type]) -> Vec<String> {
        let item = *self.structs.get(name).unwrap_or_else(|| panic!("no struct {name} derives Serialize"));
        assert!(options(&item.attrs, "serde").is_empty(), "{name}: serde's options on a struct are not read");
        let mut lines = Vec::new();
        for field in &item.fields {
            let serde = options(&field.attrs, "serde");
            let known = ["skip", "skip_serializing_if", "flatten", "rename", "serialize_with", "default"];
            assert!(serde.keys().all(|key| known.contains(&&**key)), "{name}: unknown option in {serde:?}");
            if serde.contains_key("skip") {
                continue;
            }
            let parameter =
                item.generics.type_params().enumerate().find(|(_, p)| p.ident == parts(&field.ty).0);
            let kind = parameter.map_or(&field.ty, |(place, parameter)| {
                arguments
                    .get(place)
                    .copied()
                    .or(parameter.default.as_ref().map(|default| &default.1))
                    .unwrap()
            });
            if serde.contains_key("flatten") {
                lines.extend(self.flattened(kind));
                continue;
            }
            let key = serde.get("rename").cloned().unwrap_or(field.ident.as_ref().unwrap().to_string());
            let default = if serde.contains_key("skip_serializing_if") { default_of(kind) } else { "" };
            lines.push(format!(
                "{}: {}{default}",
                if key == "from" { "from_" } else { &key },
                self.hint(kind)
            ));
        }
        lines
    }

    fn flattened(&mut self, kind: &Type) -> Vec<String> {
        let (name, arguments) = parts(kind);
        if name != "Option" {
            return self.fields(&name, &arguments);
        }
        let optional = |line: &String| {
            format!("{} | None = None", line.split(" = ").next().unwrap().trim_end_matches(" | None"))
        };
        self.flattened(arguments[0]).iter().map(optional).collect()
    }

    /// The Python type of a value's JSON.
    fn hint(&mut self, kind: &Type) -> String {
        let (name, arguments) = parts(kind);
        let inner: Vec<String> = arguments.iter().map(|argument| self.hint(argument)).collect();
        match &*name {
            "Option" if inner[0] == "list[float]" && matches!(arguments[0], Type::Array(_)) => {
                "Interval".into()
            }
            "Option" => format!("{} | None", inner[0]),
            "Vec" => format!("list[{}]", inner[0]),
            "BTreeMap" => format!("dict[str, {}]", inner[1]),
            "bool" => name,
            "f64" => "float".into(),
            "u32" | "u64" | "usize" | "i32" | "i64" => "int".into(),
            _ if TEXT.contains(&&*name) || self.enums.contains(&name) => "str".into(),
            _ => {
                self.write_class(&name);
                name
            }
        }
    }
}

/// A type's name and its type arguments. An array or a slice counts as a `Vec`.
fn parts(kind: &Type) -> (String, Vec<&Type>) {
    match kind {
        Type::Reference(reference) => parts(&reference.elem),
        Type::Array(array) => ("Vec".into(), vec![&array.elem]),
        Type::Slice(slice) => ("Vec".into(), vec![&slice.elem]),
        Type::Path(path) => {
            let last = path.path.segments.last().unwrap();
            let mut types = Vec::new();
            if let PathArguments::AngleBracketed(list) = &last.arguments {
                for argument in &list.args {
                    if let GenericArgument::Type(kind) = argument {
                        types.push(kind);
                    }
                }
            }
            (last.ident.to_string(), types)
        }
        _ => panic!("a result's field must be a named type, an array or a slice"),
    }
}

/// The value of an attribute whose key the JSON leaves out.
fn default_of(kind: &Type) -> &'static str {
    match &*parts(kind).0 {
        "Option" => " = None",
        "Vec" => " = []",
        "f64" => " = 0.0",
        "Rules" => " = \"standard\"",
        name => panic!("add the default of {name} to `default_of`"),
    }
}

/// The string in an attribute such as `rename = "x"`, or an empty one.
fn text(meta: &Meta) -> String {
    match meta.require_name_value().map(|pair| &pair.value) {
        Ok(Expr::Lit(syn::ExprLit { lit: Lit::Str(text), .. })) => text.value(),
        _ => String::new(),
    }
}

/// What the attributes called `name` list, such as the traits of `derive`, each with its string.
fn options(attributes: &[Attribute], name: &str) -> HashMap<String, String> {
    let lists = attributes.iter().filter(|attribute| attribute.path().is_ident(name));
    lists
        .flat_map(|list| list.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated).unwrap())
        .map(|meta| (meta.path().segments.last().unwrap().ident.to_string(), text(&meta)))
        .collect()
}

/// The first sentence of a doc comment, with its links as plain text.
fn summary(attributes: &[Attribute]) -> String {
    let lines = attributes.iter().filter(|attribute| attribute.path().is_ident("doc"));
    let comment: String = lines.map(|line| text(&line.meta)).collect();
    let sentence = comment.split_inclusive(". ").next().unwrap().trim();
    Regex::new(r"\[(`.*?`)\](\(.*?\))?").unwrap().replace_all(sentence, "$1").into()
}

fn generate(root: &Path) -> String {
    let files = ["crates", "src"]
        .into_iter()
        .flat_map(|folder| walkdir::WalkDir::new(root.join(folder)))
        .map(|entry| entry.unwrap().into_path());
    let items: Vec<Item> = files
        .filter(|file| file.extension().is_some_and(|extension| extension == "rs"))
        .flat_map(|file| syn::parse_file(&std::fs::read_to_string(file).unwrap()).unwrap().items)
        .collect();
    let mut generator = Generator::default();
    for item in &items {
        match item {
            Item::Struct(item) if options(&item.attrs, "derive").contains_key("Serialize") => {
                let earlier = generator.structs.insert(item.ident.to_string(), item);
                assert!(earlier.is_none(), "two structs are called {}", item.ident);
            }
            Item::Enum(item) if item.variants.iter().all(|variant| variant.fields.is_empty()) => {
                generator.enums.push(item.ident.to_string());
            }
            _ => {}
        }
    }
    RESULTS.iter().map(|result| &result.0).chain(ROWS).for_each(|name| generator.write_class(name));
    let header =
        "# Generated by `cargo run -p rps-lab-python-results` from the library's structs. Do not edit it.\n";
    header.to_owned()
        + &include_str!("template.py.in").replace("# The generated classes go here.\n", &generator.classes)
}

fn main() -> ExitCode {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let (file, classes) = (root.join("bindings/python/python/rps_lab/results.py"), generate(&root));
    if !std::env::args().any(|argument| argument == "--check") {
        std::fs::write(file, classes).unwrap();
    } else if std::fs::read_to_string(file).unwrap() != classes {
        eprintln!("results.py is out of date. Run `cargo run -p rps-lab-python-results`.");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
