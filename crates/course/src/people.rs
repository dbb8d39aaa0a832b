//! Finds a student in a list of people. A match counts only if all that is known of the two agrees.

use std::collections::{BTreeSet, HashMap};

use rps_lab_files::class::{IdKind, ParsedName};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// A longer name is not searched in every order.
const MOST_WORDS: usize = 10;

#[derive(Debug, Clone)]
pub struct Person {
    /// It is empty if the list has no names.
    pub name: String,
    /// One for each of the list's kinds of id. It is empty where the person has none.
    pub ids: Vec<String>,
}

/// The people of a gradebook, of a table of groups or of a download.
pub struct People {
    pub all: Vec<Person>,
    pub id_kinds: Vec<IdKind>,
    /// The people who have an id, each with the column that holds it.
    by_id: HashMap<String, Vec<(usize, usize)>>,
    by_spelling: HashMap<String, Vec<usize>>,
}

/// People are given by their places in the list.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Found {
    One(usize),
    Nobody,
    /// This many fit.
    Several(usize),
    /// This person has the id, but under another name.
    OtherName(usize),
}

impl Person {
    /// Their name, or else an id.
    pub fn shown(&self) -> &str {
        [&self.name].into_iter().chain(&self.ids).find(|text| !text.is_empty()).map_or("", |text| text)
    }
}

impl People {
    pub fn new(all: Vec<Person>, id_kinds: Vec<IdKind>) -> Self {
        let (mut by_id, mut by_spelling) = (HashMap::<_, Vec<_>>::new(), HashMap::<_, Vec<_>>::new());
        for (place, person) in all.iter().enumerate() {
            for (column, id) in person.ids.iter().enumerate().filter(|(_, id)| !id.is_empty()) {
                by_id.entry(comparable(id)).or_default().push((place, column));
            }
            spellings(&person.name)
                .into_iter()
                .for_each(|one| by_spelling.entry(one).or_default().push(place));
        }
        Self { all, id_kinds, by_id, by_spelling }
    }

    /// Who is meant by `text`, which someone typed as a name or as an id.
    pub fn called(&self, text: &str) -> Found {
        let by_id = self.holders(text, IdKind::Unknown).map(|(person, _)| person);
        only(by_id.chain(self.named(text)))
    }

    /// Who each of a download's students is.
    pub fn find_each(&self, students: &[ParsedName]) -> Vec<Found> {
        // If a column has the ids of some students, it speaks for all of them.
        let confirmed = students.iter().flat_map(|student| self.by_id_and_name(student));
        let columns_in_common = BTreeSet::from_iter(confirmed.map(|(_, column)| column));
        students.iter().map(|student| self.find(student, &columns_in_common)).collect()
    }

    /// The people who have `id`, each with its column, among the ids that one of this `kind` can be compared with.
    pub fn holders(&self, id: &str, kind: IdKind) -> impl Iterator<Item = (usize, usize)> {
        let all = self.by_id.get(&comparable(id)).into_iter().flatten().copied();
        all.filter(move |&(_, column)| kind.may_equal(self.id_kinds[column]))
    }

    fn find(&self, student: &ParsedName, columns_in_common: &BTreeSet<usize>) -> Found {
        let Some(id) = &student.id else { return self.called(&student.student) };
        let confirmed = self.by_id_and_name(student);
        if !confirmed.is_empty() {
            return only(confirmed.into_iter().map(|(person, _)| person));
        }
        let is_same_id = |column: usize| {
            let kind = self.id_kinds[column];
            matches!(kind, IdKind::Of(_)) && kind == student.id_kind
                || columns_in_common.contains(&column) && kind.may_equal(student.id_kind)
        };
        if let Some((person, _)) = self.holders(id, student.id_kind).find(|&(_, column)| is_same_id(column)) {
            return Found::OtherName(person);
        }
        let has_other_id = |person: usize| {
            self.all[person].ids.iter().enumerate().any(|(column, id)| !id.is_empty() && is_same_id(column))
        };
        only(
            student
                .name()
                .into_iter()
                .flat_map(|name| self.named(name))
                .filter(|&person| !has_other_id(person)),
        )
    }

    fn by_id_and_name(&self, student: &ParsedName) -> Vec<(usize, usize)> {
        let namesakes = student.name().map(|name| self.named(name)).unwrap_or_default();
        let agrees = |&(person, _): &(usize, usize)| match (student.name(), self.all[person].name.as_str()) {
            (None, _) | (_, "") => true,
            (Some(name), listed) if namesakes.is_empty() => only_adds_words(name, listed),
            _ => namesakes.contains(&person),
        };
        student.id.iter().flat_map(|id| self.holders(id, student.id_kind)).filter(agrees).collect()
    }

    fn named(&self, name: &str) -> BTreeSet<usize> {
        spellings(name).iter().filter_map(|one| self.by_spelling.get(one)).flatten().copied().collect()
    }
}

fn only(people: impl Iterator<Item = usize>) -> Found {
    match Vec::from_iter(BTreeSet::from_iter(people)).as_slice() {
        [] => Found::Nobody,
        &[one] => Found::One(one),
        several => Found::Several(several.len()),
    }
}

/// D2L writes `#alee`, pandas turns 101 into `101.0`, and a spreadsheet drops the zeros of `007`.
fn comparable(id: &str) -> String {
    let id = id.trim_start_matches('#');
    id.strip_suffix(".0").unwrap_or(id).trim_start_matches('0').to_lowercase()
}

/// The words of a name, in small letters and without accents.
pub fn words(name: &str) -> Vec<String> {
    let letters = String::from_iter(name.to_lowercase().nfkd().filter(|&c| !is_combining_mark(c)));
    letters.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(String::from).collect()
}

/// The name's letters, once for each rotation of its words. So `Lee, Ann`, `Ann Lee` and `leeann` have a spelling in
/// common.
fn spellings(name: &str) -> BTreeSet<String> {
    let words = words(name);
    (0..words.len().min(MOST_WORDS))
        .map(|first| [&words[first..], &words[..first]].concat().concat())
        .collect()
}

/// Whether one name is the other with more words, such as a middle name.
fn only_adds_words(first: &str, second: &str) -> bool {
    let [first, second] = [first, second].map(|name| BTreeSet::from_iter(words(name)));
    first.len().min(second.len()) >= 2 && (first.is_subset(&second) || second.is_subset(&first))
}
