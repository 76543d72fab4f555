//! What the words of RDF, OWL, SKOS and OBO mean.

pub(super) const RDF: &str = "http://www.w3.org/1999/02/22-rdf-syntax-ns#";
pub(super) const RDFS: &str = "http://www.w3.org/2000/01/rdf-schema#";
pub(super) const OWL: &str = "http://www.w3.org/2002/07/owl#";
pub(super) const OBO_IN_OWL: &str = "http://www.geneontology.org/formats/oboInOwl#";
const XSD: &str = "http://www.w3.org/2001/XMLSchema#";
const SKOS: &str = "http://www.w3.org/2004/02/skos/core#";
const SKOS_XL: &str = "http://www.w3.org/2008/05/skos-xl#";
const SWRL: &str = "http://www.w3.org/2003/11/swrl";

pub(super) const SUBCLASS_OF: &str = "http://www.w3.org/2000/01/rdf-schema#subClassOf";

/// Whether an IRI belongs to the languages in which ontologies are written.
pub(super) fn is_vocabulary(iri: &str) -> bool {
    [RDF, RDFS, OWL, XSD, SKOS, SKOS_XL, SWRL, OBO_IN_OWL].iter().any(|namespace| iri.starts_with(namespace))
}

/// Whether the predicate's object only carries a name or a note, even if it has an IRI.
pub(super) fn leads_to_text(predicate: &str) -> bool {
    let is_note = |word: &str| word.ends_with("Synonym") || matches!(word, "hasDefinition" | "hasDbXref");
    predicate.strip_prefix(OBO_IN_OWL).is_some_and(is_note)
        || predicate.strip_prefix(SKOS_XL).is_some_and(|word| word.ends_with("Label"))
}

/// The last part of an IRI.
pub(super) fn local_name(iri: &str) -> &str {
    iri.rsplit(['/', '#', ':']).find(|part| !part.is_empty()).unwrap_or(iri)
}

/// The word that an IRI is in RDF, RDFS or OWL, which have few words in common. Otherwise it is empty.
fn core_word(iri: &str) -> &str {
    [RDF, RDFS, OWL].iter().find_map(|namespace| iri.strip_prefix(namespace)).unwrap_or("")
}

/// A literal as a table would spell it. A day may come with a time zone, or as its midnight.
pub(super) fn spelling<'a>(literal: &'a str, datatype: &str) -> &'a str {
    let unsigned = literal.trim().trim_start_matches('+');
    match (datatype.strip_prefix(XSD), unsigned.split_once('T')) {
        (Some("date"), _) => unsigned.get(..10).filter(|_| !unsigned.starts_with('-')).unwrap_or(unsigned),
        (Some("dateTime" | "dateTimeStamp"), Some((day, time))) if time.starts_with("00:00:00") => day,
        (Some("decimal" | "double" | "float" | "integer" | "dateTime"), _) => unsigned,
        _ => literal,
    }
}

/// What a predicate does.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Verb {
    Type,
    SubclassOf,
    EquivalentClass,
    /// It relates two properties.
    PropertyLink,
    InverseOf,
    DomainOrRange,
    DisjointWith,
    SameOrDifferent,
    Deprecated,
    Label,
    Synonym,
    /// The text of a resource that only carries text.
    Value,
    OnProperty,
    /// The class or the value that a restriction asks for.
    Filler,
    /// How many a restriction allows at most.
    AtMost,
    IntersectionOf,
    UnionOf,
    OneOf,
    First,
    Rest,
    /// The subject, the predicate or the object of the statement that an axiom annotates.
    Annotated(usize),
    /// It only keeps the file's books.
    Ignored,
    Other,
}

impl Verb {
    pub(super) fn of(predicate: &str) -> Self {
        match core_word(predicate) {
            "type" => Self::Type,
            "subClassOf" => Self::SubclassOf,
            "equivalentClass" => Self::EquivalentClass,
            "subPropertyOf" | "equivalentProperty" => Self::PropertyLink,
            "inverseOf" => Self::InverseOf,
            "domain" | "range" => Self::DomainOrRange,
            "disjointWith" => Self::DisjointWith,
            "sameAs" | "differentFrom" => Self::SameOrDifferent,
            "deprecated" => Self::Deprecated,
            "label" => Self::Label,
            "value" => Self::Value,
            "onProperty" => Self::OnProperty,
            "someValuesFrom" | "allValuesFrom" | "hasValue" | "onClass" => Self::Filler,
            "cardinality" | "maxCardinality" | "qualifiedCardinality" | "maxQualifiedCardinality" => {
                Self::AtMost
            }
            "intersectionOf" => Self::IntersectionOf,
            "unionOf" | "disjointUnionOf" => Self::UnionOf,
            "oneOf" => Self::OneOf,
            "first" => Self::First,
            "rest" => Self::Rest,
            "annotatedSource" => Self::Annotated(0),
            "annotatedProperty" => Self::Annotated(1),
            "annotatedTarget" => Self::Annotated(2),
            "isDefinedBy" | "imports" | "versionInfo" | "onDatatype" | "withRestrictions" => Self::Ignored,
            _ => Self::of_annotation(predicate),
        }
    }

    /// Many vocabularies have their own word for a name, so these go by the IRI's last part.
    fn of_annotation(predicate: &str) -> Self {
        let is_obo = predicate.starts_with(OBO_IN_OWL);
        match &*local_name(predicate).to_lowercase() {
            "preflabel" | "name" => Self::Label,
            // The last three are "alternative term" in OBO, and the NCI Thesaurus's synonym and preferred name.
            "altlabel" | "hiddenlabel" | "alternatename" | "alternative_term" | "iao_0000118" | "p90"
            | "p108" => Self::Synonym,
            word if word.ends_with("synonym") => Self::Synonym,
            "literalform" => Self::Value,
            "id" | "shorthand" | "insubset" | "hassynonymtype" if is_obo => Self::Ignored,
            _ => Self::Other,
        }
    }

    pub(super) fn is_name(self) -> bool {
        matches!(self, Self::Label | Self::Synonym)
    }

    /// Whether it says the same either way round.
    pub(super) fn is_symmetric(self) -> bool {
        matches!(self, Self::EquivalentClass | Self::InverseOf | Self::DisjointWith | Self::SameOrDifferent)
    }
}

/// What is known of a resource, a bit for each fact.
pub(super) mod fact {
    pub(in crate::rdf) const CLASS: u8 = 1;
    pub(in crate::rdf) const PROPERTY: u8 = 1 << 1;
    pub(in crate::rdf) const INDIVIDUAL: u8 = 1 << 2;
    pub(in crate::rdf) const DEPRECATED: u8 = 1 << 3;
    /// It is a word of the language, or about the file rather than the world.
    pub(in crate::rdf) const VOCABULARY: u8 = 1 << 4;
    /// It is the object of a name or a note.
    pub(in crate::rdf) const CARRIES_TEXT: u8 = 1 << 5;
}

/// The facts about a resource whose type, or whose superclass, is a word of the vocabulary.
pub(super) fn facts_of_type(iri: &str) -> u8 {
    match (core_word(iri), iri.strip_prefix(OBO_IN_OWL)) {
        ("Class", _) => fact::CLASS,
        ("NamedIndividual" | "Thing", _) => fact::INDIVIDUAL,
        ("DeprecatedClass" | "DeprecatedProperty", _) | (_, Some("ObsoleteClass" | "ObsoleteProperty")) => {
            fact::DEPRECATED
        }
        ("AnnotationProperty" | "OntologyProperty" | "Ontology" | "Datatype" | "Axiom" | "Annotation", _)
        | (
            "AllDisjointClasses" | "AllDisjointProperties" | "AllDifferent" | "NegativePropertyAssertion",
            _,
        )
        | ("Statement", _)
        | (_, Some("Subset" | "SynonymType")) => fact::VOCABULARY,
        (word, _) if word.ends_with("Property") => fact::PROPERTY,
        _ if iri.starts_with(SWRL) => fact::VOCABULARY,
        _ => 0,
    }
}
