"""XML from other people."""

from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree

from .builder import Builder


def parse_xml(data: bytes, builder: Builder) -> Element:
    try:
        return ElementTree.fromstring(data)
    except DefusedXmlException:
        raise builder.error("XML that declares entities is refused") from None
    except (ParseError, ValueError, LookupError) as error:
        raise builder.error(f"this is not well-formed XML: {error}") from None
