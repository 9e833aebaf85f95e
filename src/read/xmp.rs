//! The simple properties of XMP packets.

use quick_xml::NsReader;
use quick_xml::events::Event;
use quick_xml::name::ResolveResult;

const RDF: &str = "http://www.w3.org/1999/02/22-rdf-syntax-ns#";

/// Each value with its namespace and name. A list has one entry for each item.
#[derive(Default)]
pub(super) struct Xmp(Vec<(Name, String)>);

type Name = (String, String);

impl Xmp {
    /// Takes what there is up to any damage, which is usually far from the properties that matter.
    pub fn read<'a>(packets: impl IntoIterator<Item = &'a [u8]>) -> Self {
        let mut xmp = Self::default();
        packets.into_iter().for_each(|packet| xmp.add(&String::from_utf8_lossy(packet)));
        xmp
    }

    pub fn values(&self, namespace: &str, name: &str) -> Vec<&str> {
        let found = self.0.iter().filter(|(key, _)| key.0 == namespace && key.1 == name);
        found.map(|(_, value)| value.as_str()).collect()
    }

    /// The last, where tools have each added their own.
    pub fn value(&self, namespace: &str, name: &str) -> Option<&str> {
        self.values(namespace, name).pop()
    }

    fn add(&mut self, packet: &str) {
        let name = |namespace: ResolveResult<'_>, local: &str| match namespace {
            ResolveResult::Bound(namespace) => (namespace.0.to_owned(), local.to_owned()),
            _ => Name::default(),
        };
        let mut reader = NsReader::from_str(packet);
        reader.config_mut().allow_dangling_amp = true;
        let mut open: Vec<Name> = Vec::new();
        while let Ok(event) = reader.read_event() {
            match &event {
                Event::Start(element) | Event::Empty(element) => {
                    for attribute in element.attributes().with_checks(false).map_while(Result::ok) {
                        let (namespace, local) = reader.resolver().resolve_attribute(attribute.key);
                        self.0
                            .push((name(namespace, local.as_ref()), attribute.value.trim().into()));
                    }
                    if matches!(event, Event::Start(_)) {
                        let (namespace, local) = reader.resolver().resolve_element(element.name());
                        let own = name(namespace, local.as_ref());
                        // A list's items are values of the property around it.
                        let outer = open.last().filter(|_| own.0 == RDF).cloned();
                        open.push(outer.unwrap_or(own));
                    }
                }
                Event::Text(text) if !text.trim().is_empty() => {
                    self.0.extend(open.last().map(|name| (name.clone(), text.trim().into())));
                }
                Event::End(_) => drop(open.pop()),
                Event::Eof => break,
                _ => {}
            }
        }
    }
}
