//! The names that a file is given when its own is taken.

/// `stem`, `stem-2`, `stem-3` and so on without end, each followed by `suffix`.
pub fn numbered_names(stem: &str, suffix: &str) -> impl Iterator<Item = String> {
    let numbered = (2u64..).map(move |number| format!("{stem}-{number}{suffix}"));
    std::iter::once(format!("{stem}{suffix}")).chain(numbered)
}

/// The first of the [`numbered_names`] that `is_free` accepts.
pub fn first_free_name(stem: &str, suffix: &str, is_free: impl Fn(&str) -> bool) -> String {
    numbered_names(stem, suffix).find(|name| is_free(name)).expect("the names have no end")
}
