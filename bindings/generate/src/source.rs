//! The structs and enums that are written or read as JSON, found by parsing the source.

use std::collections::HashMap;
use std::path::PathBuf;

use regex_lite::Regex;
use syn::punctuated::Punctuated;
use syn::{
    Attribute, Expr, Field, GenericArgument, Item, ItemEnum, ItemStruct, Lit, Meta, PathArguments, Token,
    Type,
};

pub struct Source(Vec<Item>);

/// One key of a JSON object.
pub struct JsonField<'a> {
    pub key: String,
    pub kind: &'a Type,
    pub may_be_absent: bool,
    /// Whether it comes from an optional struct that was flattened into the object.
    pub is_in_option: bool,
}

impl<'a> JsonField<'a> {
    pub fn new(field: &Field, kind: &'a Type, rename_all: Option<&String>) -> Self {
        let mut serde = options(&field.attrs, "serde");
        let known = ["skip_serializing_if", "rename", "serialize_with", "default"];
        assert!(serde.keys().all(|key| known.contains(&&**key)), "unknown option in {serde:?}");
        let name = field.ident.as_ref().expect("a key needs a named field").to_string();
        Self {
            key: serde.remove("rename").unwrap_or_else(|| renamed(&name, rename_all)),
            kind,
            may_be_absent: serde.contains_key("skip_serializing_if"),
            is_in_option: false,
        }
    }
}

impl Source {
    pub fn read(folders: impl IntoIterator<Item = PathBuf>) -> Self {
        let files =
            folders.into_iter().flat_map(walkdir::WalkDir::new).map(|entry| entry.unwrap().into_path());
        let files = files.filter(|file| file.extension().is_some_and(|extension| extension == "rs"));
        Self(
            files
                .flat_map(|file| syn::parse_file(&std::fs::read_to_string(file).unwrap()).unwrap().items)
                .collect(),
        )
    }

    /// The struct or enum of this name that derives `Serialize` or `Deserialize`.
    pub fn item(&self, name: &str) -> Option<&Item> {
        let is_it = |item: &&Item| {
            let (Item::Struct(ItemStruct { ident, attrs, .. }) | Item::Enum(ItemEnum { ident, attrs, .. })) =
                item
            else {
                return false;
            };
            ident == name
                && options(attrs, "derive").keys().any(|name| name == "Serialize" || name == "Deserialize")
        };
        let found = Vec::from_iter(self.0.iter().filter(is_it));
        assert!(found.len() < 2, "two types are called {name}");
        found.first().copied()
    }

    pub fn struct_named(&self, name: &str) -> &ItemStruct {
        let Some(Item::Struct(item)) = self.item(name) else { panic!("no struct {name} is in any JSON") };
        item
    }

    pub fn enum_named(&self, name: &str) -> &ItemEnum {
        let Some(Item::Enum(item)) = self.item(name) else { panic!("no enum {name} is in any JSON") };
        item
    }

    /// The keys of the struct `name`, given its type arguments.
    pub fn fields<'a>(&'a self, name: &str, arguments: &[&'a Type]) -> Vec<JsonField<'a>> {
        let item = self.struct_named(name);
        let of_struct = options(&item.attrs, "serde");
        let mut fields = Vec::new();
        for field in &item.fields {
            let serde = options(&field.attrs, "serde");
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
                fields.extend(self.flattened(kind));
            } else if !serde.contains_key("skip") {
                fields.push(JsonField::new(field, kind, of_struct.get("rename_all")));
            }
        }
        fields.iter_mut().for_each(|field| field.may_be_absent |= of_struct.contains_key("default"));
        fields
    }

    fn flattened<'a>(&'a self, kind: &'a Type) -> Vec<JsonField<'a>> {
        let (name, arguments) = parts(kind);
        if name != "Option" {
            return self.fields(&name, &arguments);
        }
        let optional = |field| JsonField { may_be_absent: true, is_in_option: true, ..field };
        self.flattened(arguments[0]).into_iter().map(optional).collect()
    }
}

/// A field's or a variant's name under serde's `rename_all`.
pub fn renamed(name: &str, rule: Option<&String>) -> String {
    let boundary = |pattern| Regex::new(pattern).unwrap();
    match rule.map(String::as_str) {
        None => name.into(),
        Some("lowercase") => name.to_lowercase(),
        Some("kebab-case") => boundary("(.)([A-Z])").replace_all(name, "$1-$2").to_lowercase(),
        Some("camelCase") => {
            let joined =
                boundary("_(.)").replace_all(name, |found: &regex_lite::Captures| found[1].to_uppercase());
            joined[..1].to_lowercase() + &joined[1..]
        }
        Some(rule) => panic!("add {rule} to `renamed`"),
    }
}

/// A type's name and its type arguments. An array or a slice counts as a `Vec`.
pub fn parts(kind: &Type) -> (String, Vec<&Type>) {
    match kind {
        Type::Reference(reference) => parts(&reference.elem),
        Type::Array(array) => ("Vec".into(), vec![&array.elem]),
        Type::Slice(slice) => ("Vec".into(), vec![&slice.elem]),
        Type::Tuple(tuple) => ("Tuple".into(), tuple.elems.iter().collect()),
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
        _ => panic!("a result's field must be a named type, a tuple, an array or a slice"),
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
pub fn options(attributes: &[Attribute], name: &str) -> HashMap<String, String> {
    let lists = attributes.iter().filter(|attribute| attribute.path().is_ident(name));
    lists
        .flat_map(|list| list.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated).unwrap())
        .map(|meta| (meta.path().segments.last().unwrap().ident.to_string(), text(&meta)))
        .collect()
}

/// The first sentence of a doc comment, with its links as plain text.
pub fn summary(attributes: &[Attribute]) -> String {
    let lines = attributes.iter().filter(|attribute| attribute.path().is_ident("doc"));
    let comment: String = lines.map(|line| text(&line.meta)).collect();
    let sentence = comment.split_inclusive(". ").next().unwrap_or_default().trim();
    Regex::new(r"\[(`.*?`)\](\(.*?\))?").unwrap().replace_all(sentence, "$1").into()
}
