"""Reads the almost-XML that some font and atlas exporters write, and that their engines take."""

import re
from pathlib import Path
from xml.etree.ElementTree import Element

from glsprites.errors import AssetError, LimitError
from glsprites.formats.parsing import read_text, read_xml, warn_of_lost_letters

# A font's name and a glyph's own character are written unescaped, as in letter=""" or letter="<".
_RAW_ATTRIBUTE = re.compile(r'\s(?:face|letter|char)="(?:"|[^"]*+)"')
_BARE_AMPERSAND = re.compile(r"&(?!#?\w++;)")


def read_xml_in_any_encoding(path: Path) -> Element:
    """Return the root of a sound file whose encoding may be misstated, or unknown to the parser."""
    try:
        return read_xml(path)
    except LimitError:
        raise
    except AssetError:
        root = read_xml(path, text := read_text(path))
    warn_of_lost_letters(path, text)
    return root


def read_untidy_xml(path: Path) -> Element:
    """Return the root of a file that may have unescaped text, or not be in its stated encoding."""
    try:
        return read_xml(path)
    except LimitError:
        raise
    except AssetError:
        text = _RAW_ATTRIBUTE.sub("", read_text(path).strip(" \t\r\n\0"))
        return read_xml(path, _BARE_AMPERSAND.sub("&amp;", text))
