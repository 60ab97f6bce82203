"""Reads an export with other people's parsers, and prints what they saw as JSON.

Usage: read.py gedcom FILE | markdown FILE | vault FOLDER | svg FILE
"""

import json
import posixpath
import re
import sys
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree

import yaml
from ged4py import GedcomReader
from ged4py.date import DateValueSimple
from markdown_it import MarkdownIt

WIKILINK = re.compile(r"(!?)\[\[([^\]|\n]+)(?:\|([^\]\n]*))?\]\]")
# Syntax that Obsidian and GitHub add to CommonMark: comments, highlights, tags, maths, fields and bare addresses.
EXTENSION = re.compile(r"%%|==|#\w|\$|::|\^\w|://|www\.|\w@\w")


def gedcom(path):
    def text(record, tag):
        # ged4py leaves a doubled at sign as it is.
        return (record.sub_tag_value(tag) or "").replace("@@", "@")

    def year(event):
        date = event and event.sub_tag_value("DATE")
        if isinstance(date, DateValueSimple):
            return -date.date.year if date.date.bc else date.date.year
        return date and date.phrase

    def pointers(record, *tags):
        return [target.xref_id for target in record.sub_tags(*tags)]

    with GedcomReader(str(path), require_char=True) as reader:
        people = {
            person.xref_id: {
                "name": person.name.format().replace("@@", "@"),
                "sex": person.sex,
                "born": year(person.sub_tag("BIRT")),
                "died": year(person.sub_tag("DEAT")),
                "events": [text(event, "NOTE") for event in person.sub_tags("EVEN")],
                "note": text(person, "NOTE"),
                "child_in": pointers(person, "FAMC"),
                "adult_in": pointers(person, "FAMS"),
            }
            for person in reader.records0("INDI")
        }
        families = {
            family.xref_id: {
                "adults": pointers(family, "HUSB", "WIFE"),
                "children": pointers(family, "CHIL"),
                "events": [[event.tag, year(event)] for event in family.sub_tags("MARR", "DIV")],
            }
            for family in reader.records0("FAM")
        }
        return {"version": reader.header.sub_tag_value("GEDC/VERS"), "people": people, "families": families}


def wikilink(state, silent):
    found = WIKILINK.match(state.src, state.pos)
    if found and not silent:
        token = state.push("embed" if found[1] else "wikilink", "", 0)
        token.content, token.meta = found[3] or found[2], {"target": found[2] + ".md"}
    state.pos += len(found[0]) if found else 0
    return bool(found)


def parse(source, folder=""):
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"]).disable("text_join")
    parser.inline.ruler.before("text", "wikilink", wikilink)
    blocks, kinds, links = [], set(), []
    for block in parser.parse(source):
        kinds.add(block.type)
        for token in block.children or []:
            kinds.add(token.type)
            if token.type == "text" and EXTENSION.search(token.content):
                kinds.add(f"extension in {token.content}")
            elif token.type == "wikilink":
                links.append(token.meta["target"])
            elif token.type == "link_open":
                links.append(posixpath.normpath(posixpath.join(folder, unquote(token.attrs["href"]))))
        if block.type == "inline":
            blocks.append("".join(token.content for token in block.children))
    kinds = sorted({re.sub("_(open|close|special)$", "", kind) for kind in kinds})
    return {"blocks": blocks, "kinds": kinds, "links": links}


def markdown(path):
    return parse(path.read_text(encoding="utf-8"))


class NoRepeatedKeys(yaml.SafeLoader):
    def construct_mapping(self, node, deep=False):
        mapping = super().construct_mapping(node, deep)
        assert len(mapping) == len(node.value) and all(isinstance(key, str) for key in mapping), mapping
        return mapping


def vault(root):
    notes = {}
    for path in root.rglob("*.md"):
        name = path.relative_to(root).as_posix()
        front, body = path.read_text(encoding="utf-8").removeprefix("---\n").split("\n---\n", 1)
        note = notes[name] = parse(body, posixpath.dirname(name))
        note["front"] = yaml.load(front, NoRepeatedKeys)
        for value in note["front"].values():
            for member in value if isinstance(value, list) else [value]:
                if isinstance(member, str) and (found := WIKILINK.fullmatch(member)):
                    note["links"].append(found[2] + ".md")
    return notes


def svg(path):
    """The lines of each label that Graphviz drew, and its edges."""
    nodes, edges = {}, []
    for group in ElementTree.parse(path).iterfind(".//{*}g"):
        title = group.findtext("{*}title")
        if group.get("class") == "node":
            nodes[title] = [text.text.replace("\xa0", " ") for text in group.iterfind("{*}text")]
        elif group.get("class") == "edge":
            edges.append(title)
    return {"nodes": nodes, "edges": sorted(edges)}


if __name__ == "__main__":
    readers = {reader.__name__: reader for reader in [gedcom, markdown, vault, svg]}
    json.dump(readers[sys.argv[1]](Path(sys.argv[2])), sys.stdout)
