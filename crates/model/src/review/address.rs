//! What a street address looks like, for whatever hides one.
//!
//! Invariant: it knows an address by a house number beside a word for a street, or by a postcode of a telling shape.
//! A town or a street's name alone is none.

/// A regular expression for the `regex` crate. It captures nothing, so it can stand inside another.
pub fn street_address_pattern() -> String {
    let edge = r"(?-u:\b)";
    let letters = "[A-Za-zÀ-ɏ'’-]";
    let name = format!("[A-ZÀ-ÞĆŁŚŹŻ]{letters}+");
    let house = "[0-9]{1,5}[A-Za-z]?(?:[-/][0-9]{1,4})?";
    let ordinal = "[0-9]{1,3}(?:st|nd|rd|th)";
    let postcode = "(?:[A-Z]{1,2}[0-9][A-Z0-9]? [0-9][A-Z]{2}|[A-Z][0-9][A-Z] [0-9][A-Z][0-9])";

    // The first are a street in any letter case. The others are common words, unless a name stands before them.
    let street = "street|st|road|rd|avenue|ave|boulevard|blvd|lane|ln|crescent|terrace|parkway|pkwy|highway|hwy";
    let also_street = "drive|dr|way|court|ct|place|pl|square|sq|close|circle|gardens|grove|hill|row|mews|trail|plaza";
    let english = format!(
        "{house},? (?:(?:(?:{name}|{ordinal}|[NSEW]|St)\\.? ){{1,4}}(?i-u:{street}|{also_street})\
         |(?:(?:[a-z]+|{ordinal}) ){{1,2}}(?i-u:{street}))(?: [NS][EW])?"
    );
    let germanic = format!(
        "{name}(?: ?[Ss]tr(?:aße|asse|\\.)| (?:Weg|Allee|Platz|Gasse)\
         |weg|gasse|allee|platz|damm|ufer|straat|laan|gracht|plein|gatan|vägen|gade|vej|veien|katu) ?{house}"
    );
    let named = format!("(?:(?:de|du|des|del|della|di|da|do|das|dos|la|las|los) |[dl]['’]){{0,2}}{name}");
    let named = format!("{named}(?: {named}){{0,2}}");
    let french = format!(
        "{house}(?: bis| ter)?,? (?:[Rr]ue|[Aa]venue|[Bb]oulevard|[Ii]mpasse|[Cc]hemin|[Qq]uai|[Aa]llée|place) {named}"
    );
    let number_last = format!(
        "(?:[Cc]alle|[Aa]venida|Avda\\.|Av\\.|Carrer|Paseo|Plaza|[Rr]ua|Travessa|Praça|Viale|Via|Piazza|Corso\
         |[Uu]l\\.|[Uu]lica|[Aa]leja) {named},? (?:n[º°o]\\.? ?)?{house}"
    );

    let flat = "(?:\\.?,? (?:(?i-u:apt|apartment|suite|unit|flat|floor)\\.? #?|#)[0-9]{1,5}[A-Za-z]?)?";
    let town = format!("{name}(?: {name}){{0,2}}");
    let town = format!(
        "(?:\\.?,?[ \\n](?:{town},? (?:(?:[A-Z]{{2}} )?(?:[0-9]{{5}}(?:-[0-9]{{4}})?|{postcode}))\
         |(?:[0-9]{{4}} ?[A-Z]{{2}}|[0-9]{{4,5}}|[0-9]{{2}}-[0-9]{{3}}) {name}))?"
    );
    let post_box = "(?i-u:p\\.? ?o\\.? box|postfach) [0-9]{1,6}";
    let han = "[一-鿿]";
    let unspaced = format!(
        "{han}{{1,12}}(?:[路街道巷弄]|胡同)[甲乙丙]?[0-9]{{1,5}}[号號]院?(?:[0-9]{{1,4}}(?:号楼|单元|[楼层室]))*\
         |{han}{{1,12}}[0-9一二三四五六七八九]{{1,2}}丁目[0-9]{{1,3}}[-番]?[0-9]{{0,3}}号?"
    );
    format!(
        "(?:{edge}(?:(?:{english}|{french}|{number_last}|{post_box}){flat}{town}|{postcode}){edge}\
         |{germanic}{town}{edge}|{unspaced})"
    )
}
