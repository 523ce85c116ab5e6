//! The list separator and decimal mark that a spreadsheet expects in a region.

use anyhow::{Result, bail};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Region {
    pub separator: char,
    pub decimal_mark: char,
}

const POINT: Region = Region { separator: ',', decimal_mark: '.' };
const COMMA: Region = Region { separator: ';', decimal_mark: ',' };
const SWISS: Region = Region { separator: ';', decimal_mark: '.' };

/// Countries that decide whatever the language, as in `en-DE` or `es-MX`.
const COUNTRIES: [(&str, Region); 3] = [
    ("ch li", SWISS),
    ("us gb ie au nz in mx pr do gt hn ni pa pe sv", POINT),
    ("de at fr be nl lu es it pt br dk se no fi pl cz za", COMMA),
];

const LANGUAGES: [(&str, Region); 2] = [
    ("c posix en zh ja ko th he ar hi bn ta te mr gu kn ml pa ur ms fil tl sw ga cy mt ne si my am", POINT),
    (
        "de fr es it nl pt ca gl eu da sv no nb nn fi is et lv lt pl cs sk sl hr bs sr mk sq hu ro bg el tr ru uk be \
         kk az uz hy ka id vi af lb",
        COMMA,
    ),
];

impl Region {
    /// What programs other than spreadsheets read.
    pub const PLAIN: Self = POINT;

    /// The region of a tag such as `de-DE`, `de_DE.UTF-8` or `de`.
    pub fn named(locale: &str) -> Result<Self> {
        let tag = locale.trim().split(['.', '@']).next().unwrap_or_default().to_lowercase();
        let mut parts = tag.split(['-', '_']);
        let find = |table: &[(&str, Self)], code: &str| {
            table.iter().find(|(codes, _)| codes.split(' ').any(|known| known == code)).map(|&(_, region)| region)
        };
        let Some(by_language) = parts.next().and_then(|language| find(&LANGUAGES, language)) else {
            bail!("\"{locale}\" is not a region Vouch knows. Use one such as en-US (1234.50) or de-DE (1234,50).");
        };
        Ok(parts.find_map(|country| find(&COUNTRIES, country)).unwrap_or(by_language))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_country_decides_before_the_language() {
        let cases = [
            ("en-US", POINT),
            ("C.UTF-8", POINT),
            ("zh-Hans-CN", POINT),
            ("es-MX", POINT),
            ("es", COMMA),
            ("de_DE.UTF-8@euro", COMMA),
            ("fr-CA", COMMA),
            ("en-CA", POINT),
            ("en-DK", COMMA),
            ("DE-ch", SWISS),
        ];
        for (locale, region) in cases {
            assert_eq!(Region::named(locale).unwrap(), region, "{locale}");
        }
        assert!(Region::named("German").unwrap_err().to_string().contains("de-DE"));
    }
}
