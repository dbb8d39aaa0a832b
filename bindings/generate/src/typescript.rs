//! The types of what passes between the page's TypeScript and its Rust.

use std::collections::BTreeMap;

use syn::{Attribute, Expr, Fields, Item, ItemEnum, Lit, Type};

use crate::source::{JsonField, Source, options, parts, renamed, summary};

/// The enums whose variants are the kinds of request. The enum `PageAnswer` has a variant of the same name for each.
const REQUESTS: [&str; 2] = ["Request", "CodeRequest"];
/// What the library sends the page when it would start a process, and what it gets back.
const CALLBACKS: [&str; 2] = ["PageRequest", "PageReply"];

struct Generator<'a> {
    source: &'a Source,
    declarations: BTreeMap<String, String>,
}

pub fn generate(source: &Source) -> String {
    let mut generator = Generator { source, declarations: BTreeMap::new() };
    let answers = &source.enum_named("PageAnswer").variants;
    let mut text =
        "\n/** For each kind of request, its question and its answer. */\nexport interface Requests {\n"
            .to_owned();
    for request in REQUESTS.iter().flat_map(|name| &source.enum_named(name).variants) {
        // The one variant with no answer of its own holds the other enum of requests.
        let Some(answer) = answers.iter().find(|answer| answer.ident == request.ident) else { continue };
        let (question, answer) =
            (generator.payload(&request.fields, None, true), generator.payload(&answer.fields, None, false));
        text += &format!("  {}: [{question}, {answer}];\n", request.ident.to_string().to_lowercase());
    }
    CALLBACKS.iter().for_each(|name| generator.declare(name));
    text + "}\n" + &String::from_iter(generator.declarations.into_values())
}

impl Generator<'_> {
    fn declare(&mut self, name: &str) {
        if self.declarations.contains_key(name) {
            return;
        }
        self.declarations.insert(name.into(), String::new());
        let (attributes, declaration) = match self.source.item(name) {
            Some(Item::Struct(item)) => {
                let members = self.members(self.source.fields(name, &[]), is_input(&item.attrs));
                let lines = String::from_iter(members.iter().map(|member| format!("  {member};\n")));
                (&item.attrs, format!("export interface {name} {{\n{lines}}}"))
            }
            Some(Item::Enum(item)) => (&item.attrs, format!("export type {name} = {};", self.union(item))),
            _ => panic!("no type {name} derives Serialize or Deserialize"),
        };
        let comment = Some(summary(attributes)).filter(|text| !text.is_empty());
        let comment = comment.map_or(String::new(), |text| format!("/** {text} */\n"));
        self.declarations.insert(name.into(), format!("\n{comment}{declaration}\n"));
    }

    fn union(&mut self, item: &ItemEnum) -> String {
        let serde = options(&item.attrs, "serde");
        let mut cases = Vec::new();
        for variant in &item.variants {
            let own_name = options(&variant.attrs, "serde").remove("rename");
            let name =
                own_name.unwrap_or_else(|| renamed(&variant.ident.to_string(), serde.get("rename_all")));
            if variant.fields.is_empty() {
                cases.push(format!("{name:?}"));
                continue;
            }
            let payload =
                self.payload(&variant.fields, serde.get("rename_all_fields"), is_input(&item.attrs));
            cases.push(match serde.get("tag") {
                Some(tag) => format!("({{ {tag}: {name:?} }} & {payload})"),
                None => payload,
            });
        }
        cases.join(" | ")
    }

    /// The type of what a variant holds.
    fn payload(&mut self, fields: &Fields, rename_all: Option<&String>, is_input: bool) -> String {
        if let Fields::Unnamed(only) = fields {
            return self.type_of(&only.unnamed[0].ty);
        }
        let fields = fields.iter().map(|field| JsonField::new(field, &field.ty, rename_all));
        match self.members(fields.collect(), is_input).as_slice() {
            [] => "Record<string, never>".into(),
            members => format!("{{ {} }}", members.join("; ")),
        }
    }

    fn members(&mut self, fields: Vec<JsonField>, is_input: bool) -> Vec<String> {
        let member = |field: JsonField| match parts(field.kind) {
            (name, inner) if name == "Option" && (is_input || field.may_be_absent) => {
                format!("{}?: {}", field.key, self.type_of(inner[0]))
            }
            _ if field.may_be_absent => format!("{}?: {}", field.key, self.type_of(field.kind)),
            _ => format!("{}: {}", field.key, self.type_of(field.kind)),
        };
        fields.into_iter().map(member).collect()
    }

    fn type_of(&mut self, kind: &Type) -> String {
        let (name, arguments) = parts(kind);
        let inner = Vec::from_iter(arguments.iter().map(|argument| self.type_of(argument)));
        match &*name {
            "Option" => format!("{} | null", inner[0]),
            "Vec" if is_pair(kind) => format!("[{0}, {0}]", inner[0]),
            "Vec" if inner[0].contains(" | ") => format!("({})[]", inner[0]),
            "Vec" => format!("{}[]", inner[0]),
            "Tuple" => format!("[{}]", inner.join(", ")),
            "Box" => inner[0].clone(),
            "BTreeMap" => format!("Record<string, {}>", inner[1]),
            "Options" => "Record<string, number>".into(),
            "bool" => "boolean".into(),
            "f64" | "u8" | "u32" | "u64" | "usize" | "i32" | "i64" => "number".into(),
            "String" | "str" | "char" | "PathBuf" => "string".into(),
            _ => {
                self.declare(&name);
                name
            }
        }
    }
}

/// Whether the page writes this type, and so may leave out what is optional.
fn is_input(attributes: &[Attribute]) -> bool {
    !options(attributes, "derive").contains_key("Serialize")
}

fn is_pair(kind: &Type) -> bool {
    let Type::Array(array) = kind else { return false };
    matches!(&array.len, Expr::Lit(length) if matches!(&length.lit, Lit::Int(number) if number.base10_digits() == "2"))
}
