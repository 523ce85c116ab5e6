//! Countries and currencies, from `assets/countries.toml`.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use serde::Deserialize;

#[derive(Debug, PartialEq, Eq, Deserialize)]
pub struct Country {
    pub code: String,
    pub names: Vec<String>,
    pub currency: String,
    #[serde(default)]
    pub month_first: bool,
    pub phone: String,
    pub domain: String,
    /// Words that only this country's documents print.
    #[serde(default)]
    pub signs: Vec<String>,
    /// The abbreviations of its states, as they stand before a postal code.
    #[serde(default)]
    pub states: Vec<String>,
}

#[derive(Deserialize)]
struct Currency {
    code: String,
    #[serde(default)]
    symbols: Vec<String>,
    #[serde(default)]
    shared_symbols: Vec<String>,
    decimals: Option<u32>,
}

#[derive(Deserialize)]
struct File {
    country: Vec<Country>,
    currency: Vec<Currency>,
}

/// The currencies that a printed sign can mean, the commonest first.
pub type CurrencySign = &'static [&'static str];

static FILE: LazyLock<File> =
    LazyLock::new(|| toml::from_str(include_str!("../../assets/countries.toml")).expect("countries.toml is valid"));

pub fn countries() -> &'static [Country] {
    &FILE.country
}

pub fn currency_decimals(code: &str) -> u32 {
    FILE.currency.iter().find(|currency| currency.code == code).and_then(|currency| currency.decimals).unwrap_or(2)
}

/// What a symbol or code such as `€`, `US$`, `Rs.` or `CHF` can mean.
pub fn currency_sign(text: &str) -> Option<CurrencySign> {
    static SIGNS: LazyLock<FxHashMap<String, Vec<&str>>> = LazyLock::new(|| {
        let mut signs = FxHashMap::<_, Vec<_>>::default();
        for currency in &FILE.currency {
            for sign in currency.symbols.iter().chain(&currency.shared_symbols).chain([&currency.code]) {
                let codes = signs.entry(sign.trim_end_matches('.').to_owned()).or_default();
                codes.extend((!codes.contains(&currency.code.as_str())).then_some(currency.code.as_str()));
            }
        }
        signs
    });
    let text = text.trim_end_matches('.');
    if text.is_empty() || text.len() > 10 {
        return None;
    }
    // Codes count only in capitals, since some are words: "try", "all".
    SIGNS.get(text).or_else(|| SIGNS.get(&text.to_lowercase())).map(Vec::as_slice)
}
