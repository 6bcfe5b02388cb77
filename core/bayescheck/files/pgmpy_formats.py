"""BIF, Hugin NET and XMLBIF, through pgmpy.

Its readers search the text for keywords, and trip over quoted text, comments and unusual spacing. So each
gets a tidied copy, in which awkward names have aliases. What its writers make is read back and compared.
"""

import math
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np
from lxml import etree

from bayescheck.arrays import Floats
from bayescheck.errors import Cancelled, InputError
from bayescheck.files.checks import listed, repeated
from bayescheck.files.decoding import detect_encoding
from bayescheck.files.identifiers import identifiers
from bayescheck.files.limits import MAX_CELLS, check_limit
from bayescheck.files.pgmpy_models import from_pgmpy, to_pgmpy
from bayescheck.files.uai import from_uai, to_uai
from bayescheck.files.xdsl.document import parse_xml
from bayescheck.network import Network
from bayescheck.progress import Progress, silent

FORMATS = {
    ".bif": "BIF",
    ".net": "Hugin NET",
    **dict.fromkeys((".xmlbif", ".bifxml", ".xml"), "XMLBIF"),
    ".uai": "UAI",
}
QUOTED = r'"((?:[^"\\\n]|\\.)*+)"?'
KEYWORDS = ("node", "potential", "data", "states", "variable", "probability", "property", "table", "default")
BIF_BLOCK = re.compile(r"(network |probability ?\(|variable [^{}]*\{)[^{}]*\{[^{}]*\}( ?;[^{}]*\})?| ?")
BIF_WITH_DEFAULT = re.compile(
    r"^(probability ?\(([^)]*)\) ?\{)((?:[^{};]*;)*?) ?default ([\d.][^{};]*);", re.MULTILINE
)
BIF_ROW = r"(?:\((?P<states>[^()]*)\)|table) ?(?P<numbers>[-+.\d][-+.\deE, ]*)"
NO_BRACKETS = str.maketrans("()", "  ")
NOT_IN_BIF_STATE = r'[\s,;{}()|"]|/(?=[/*])'


class Aliases:
    """Plain words that stand in for names while pgmpy parses."""

    def __init__(self) -> None:
        self._aliases: dict[str, str] = {}

    def __call__(self, name: str) -> str:
        return self._aliases.setdefault(name, f"zq{len(self._aliases)}qz")

    def undo(self, network: Network) -> Network:
        names = {alias: name for name, alias in self._aliases.items()}
        return _renamed(network, *[lambda given: [names.get(name, name) for name in given]] * 2)


def read_with_pgmpy(source: bytes, suffix: str, title: str, progress: Progress = silent) -> Network:
    kind = FORMATS[suffix]
    progress(None, f"Reading {title}")
    try:
        if kind == "XMLBIF" or source.lstrip().startswith(b"<"):  # Weka ends XMLBIF in .bif too.
            return _read_xmlbif(source, title)
        text = source.decode(detect_encoding(source) or "ascii")
        if kind == "BIF":
            return _read_bif(text, title, progress)
        return _read_net(text, title, progress) if kind == "Hugin NET" else from_uai(text, title)
    except (InputError, Cancelled):
        raise
    except Exception as error:  # pgmpy lets through whatever a damaged file happens to cause.
        raise InputError(
            f"{title} could not be read as {kind} ({type(error).__name__}: {str(error)[:200]}). "
            "Check the file, or open it in GeNIe and save it as .xdsl."
        ) from error


def write_with_pgmpy(network: Network, suffix: str, title: str, progress: Progress) -> bytes:
    kind = FORMATS[suffix]
    if kind == "UAI":
        return to_uai(network).encode()
    if kind != "XMLBIF":
        illegal = NOT_IN_BIF_STATE if kind == "BIF" else r'["\\\n]'
        network = _renamed(
            replace(network, name=re.sub(r"\W", "_", network.name, flags=re.ASCII)),
            lambda ids: identifiers(ids, r"\W"),
            lambda states: identifiers(states, illegal, letter_first=False),
        )
    source = str(_writer(kind)(to_pgmpy(network))).encode()
    if changed := _differences(network, read_with_pgmpy(source, suffix, title, progress)):
        raise InputError(f"{title} cannot be saved: {kind} would alter {listed(changed)}. Save it as .xdsl.")
    return source


def _read_bif(text: str, title: str, progress: Progress) -> Network:
    aliases = Aliases()
    text = _without_quotes(text, r"//[^\n]*|/\*.*?(?:\*/|\Z)", aliases)
    text = re.sub(r"(?<=[{;]) ?property\b[^;]*;?", "", " ".join(text.split()))
    text = re.sub(r"\} ?(?![ ;])", "}\n", text + " ").replace("} ;", "};")
    text = re.sub(r"^network [^{]*", "network unnamed ", text)
    if stray := next((line for line in text.splitlines() if not BIF_BLOCK.fullmatch(line)), None):
        raise ValueError(f"“{stray[:60]}” is no network, variable or probability block")
    declared = re.findall(r"^variable ([^{]+?) ?\{[^{}]*\{([^}]*)\}", text, re.MULTILINE)
    states = {name: names.split("," if "," in names else None) for name, names in declared}
    sizes = {name: len(names) for name, names in states.items()}
    families = re.findall(r"^probability ?\(([^)]*)\)", text, re.MULTILINE)
    cells = sum(math.prod(sizes.get(name, 1) for name in re.split("[ ,|]+", family)) for family in families)
    check_limit(min(cells, 10**18), MAX_CELLS, title, "probabilities or more")
    _refuse_twice([name for name, _ in declared], title)
    _refuse_twice([re.split("[ |]", family.strip())[0] for family in families], title)
    text = BIF_WITH_DEFAULT.sub(lambda block: _without_default(block, states), text)
    # pgmpy takes names that differ only in letter case for one.
    spellings = Counter(name.lower() for name in sizes)
    alike = {name for name in sizes if spellings[name.lower()] > 1}
    if alike:
        text = re.sub(r"[^\s,;{}()|]+", lambda word: aliases(word[0]) if word[0] in alike else word[0], text)
    reader = _bif_reader(lambda: progress(None, f"Reading {title}"))
    return _named(aliases.undo(from_pgmpy(reader(string=text).get_model(), title)), title)


def _without_default(block: re.Match[str], states: dict[str, list[str]]) -> str:
    """pgmpy misreads a default row, so every row gets it first, and those that are given then replace it."""
    opening, family, given, default = block.groups()
    parents = re.findall(r"[^ ,|]+", family)[1:]
    rows = (f"({', '.join(row)})" if row else "table" for row in product(*map(states.__getitem__, parents)))
    return opening + "".join(f" {row} {default};" for row in rows) + given


def _bif_reader(on_row: Callable[[], None]) -> Any:
    """pgmpy's own grammars take seconds to build, and parse a row number by number."""
    from pgmpy.readwrite import BIFReader
    from pyparsing import Regex

    def cells(row: Any) -> list[str]:
        on_row()
        states = row["states"].split(",") if row.get("states") else []
        return [*map(str.strip, states), *row["numbers"].replace(",", " ").split()]

    name = Regex(r"variable [^{]+").add_parse_action(lambda found: found[0].split(maxsplit=1)[1].strip())

    class Reader(BIFReader):  # type: ignore[misc]
        get_variable_grammar = staticmethod(lambda: (name, None, None))
        get_probability_grammar = staticmethod(lambda: (None, Regex(BIF_ROW).add_parse_action(cells)))

    return Reader


def _read_net(text: str, title: str, progress: Progress) -> Network:
    from pgmpy.readwrite import NETReader

    aliases = Aliases()
    text = " ".join(_without_quotes(text, r"%[^\n]*", aliases).split())
    text = re.sub(r"\b\w*[^\x00-\x7f]\w*", lambda word: aliases(word[0]), text)
    if others := re.findall(r"\b(?:decision|utility|continuous node|function|instance) (\w+) ?[{:]", text):
        raise _not_chance_nodes(others, title)
    states = re.findall(r"\bnode ([\w-]+) ?\{[^{}]*?\bstates ?= ?\(([^(){}]*)\)", text)
    tables = re.findall(r"\bpotential ?(\([^(){}]*\)) ?\{[^{}]*?\bdata ?=([^;{}]*)", text)
    _refuse_twice([name for name, _ in states], title)
    _refuse_twice([re.split("[ |)]", family[1:].strip())[0] for family, _ in tables], title)

    class Reader(NETReader):  # type: ignore[misc]
        def get_states(self) -> dict[str, list[str]]:
            """pgmpy's own parses the whole file once for each node."""
            return {name: names.replace(",", " ").split() for name, names in states}

        def get_values(self) -> dict[str, Floats]:
            """pgmpy's own parses number by number, which takes many seconds for a large table."""
            values = {}
            for name, (_, data) in zip(self.variable_parents, tables, strict=True):
                progress(None, f"Reading {title}")
                numbers = np.array(data.translate(NO_BRACKETS).split(), np.float64)
                values[name] = numbers.reshape(-1, len(self.variable_states[name])).T
            return values

    tidy = [f"node {name} {{ }}" for name, _ in states] + [
        f"potential {family} {{ }}" for family, _ in tables
    ]
    reader = Reader(string="\n".join(["net { }", *tidy]))
    if len(re.findall(r"\bnode [\w-]+ ?\{", text)) != len(states):
        raise ValueError("a node has no states")
    return _named(aliases.undo(from_pgmpy(reader.get_model(), title)), title)


def _read_xmlbif(source: bytes, title: str) -> Network:
    from pgmpy.readwrite import XMLBIFReader

    root = parse_xml(source, title)
    variables = root.findall("NETWORK/VARIABLE")
    if not variables:
        raise InputError(f"{title} is XML, but neither XDSL nor XMLBIF. Choose a network file.")
    if others := [v.findtext("NAME") for v in variables if v.get("TYPE", "") in ("decision", "utility")]:
        raise _not_chance_nodes(others, title)
    etree.strip_elements(root, "PROPERTY", etree.Comment, with_tail=False)
    for element in root.iter("NAME", "OUTCOME", "FOR", "GIVEN"):
        element.text = (element.text or "").strip()
    for element in root.iter("PROBABILITY"):  # What older files call a definition.
        element.tag = "DEFINITION"
    _refuse_twice([variable.findtext("NAME") for variable in variables], title)
    _refuse_twice([element.text for element in root.iter("FOR")], title)
    return from_pgmpy(XMLBIFReader(string=etree.tostring(root, encoding="unicode")).get_model(), title)


def _writer(kind: str) -> Any:
    from pgmpy.readwrite import BIFWriter, NETWriter, XMLBIFWriter

    def net_cpd(writer: Any, node: str) -> str:
        """pgmpy's own keeps eight decimals."""
        nested = str(np.moveaxis(writer.tables[node], 0, -1).tolist())
        return nested.translate(str.maketrans("[]", "()", ","))

    return {
        "BIF": BIFWriter,
        "Hugin NET": type("Writer", (NETWriter,), {"net_cpd": net_cpd}),
        "XMLBIF": type("Writer", (XMLBIFWriter,), {"_make_valid_state_name": lambda writer, state: state}),
    }[kind]


def _without_quotes(text: str, comment: str, aliases: Aliases) -> str:
    """Comments go, and quoted text becomes one word."""

    def word(match: re.Match[str]) -> str:
        quoted = match[1]
        if quoted is None:
            return " "
        is_plain = re.fullmatch(r"[A-Za-z]\w*", quoted, re.ASCII) and quoted not in KEYWORDS
        return f" {quoted if is_plain else aliases(quoted)} "

    return re.sub(f"{QUOTED}|{comment}", word, text, flags=re.DOTALL)


def _refuse_twice(names: list[str], title: str) -> None:
    if twice := repeated(names):
        raise InputError(f"{title} defines the node {twice} twice. Remove one of the definitions.")


def _not_chance_nodes(names: list[str], title: str) -> InputError:
    return InputError(
        f"{title} has nodes that are not discrete chance nodes: {listed(names)}. "
        "Open it in GeNIe and save it as .xdsl."
    )


def _named(network: Network, title: str) -> Network:
    return replace(network, name=title.rpartition(".")[0])


def _renamed(
    network: Network, new_ids: Callable[[list[str]], list[str]], new_states: Callable[[list[str]], list[str]]
) -> Network:
    ids = dict(zip(network.index, new_ids(list(network.index)), strict=True))
    nodes = tuple(
        replace(
            node,
            id=ids[node.id],
            states=tuple(new_states(list(node.states))),
            parents=tuple(ids[parent] for parent in node.parents),
        )
        for node in network.nodes
    )
    return replace(network, nodes=nodes)


def _differences(network: Network, copy: Network) -> list[str]:
    return [
        node.id
        for node in network.nodes
        if node.id not in copy.index
        or (copy[node.id].states, copy[node.id].parents) != (node.states, node.table_parents)
        or not np.allclose(copy[node.id].table, node.table, rtol=1e-12, atol=0)
    ]
