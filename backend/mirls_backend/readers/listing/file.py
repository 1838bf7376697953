"""Puts listings together as a `.mir` file."""

from collections.abc import Sequence

from mirls_backend.facets.listings import Listings
from mirls_backend.model import Target
from mirls_backend.readers.listing.body import BodyWriter, quoted
from mirls_backend.readers.listing.header import HeaderWriter, History, yaml_text
from mirls_backend.readers.listing.ir import IrNeeds, module_lines
from mirls_backend.readers.listing.logged_ir import LoggedModule, Signature
from mirls_backend.readers.listing.metadata import MadeUpMetadata
from mirls_backend.readers.listing.offsets import MappedText
from mirls_grammar.listing.parts import Listing
from mirls_grammar.named_tuple import NamedTuple


class ListedFunction(NamedTuple):
    name: str
    listing: Listing
    target: Target
    history: History = History()
    signature: Signature | None = None
    definition: Sequence[str] = ()
    """Its lines of IR, if they are to be used."""


class Translation(NamedTuple):
    mir: MappedText
    """The map is of use only if there is one function."""
    made_up: list[str]


def translate(
    functions: Sequence[ListedFunction], module: LoggedModule | None, preamble: str, *, is_tidy: bool
) -> Translation:
    """A tidy text is for people and llc. The other keeps every word, and is lenient where it must guess."""
    metadata = MadeUpMetadata(
        line.text for each in functions for line in each.listing.body() if "!" in line.text
    )
    documents, needs = MappedText(), []
    made_up: dict[str, None] = {}
    for function in functions:
        header, body = header_and_body(function, metadata, is_tidy=is_tidy)
        documents.add("---\n")
        documents.add_line("", f"name: {yaml_text(function.name)}", function.listing.heading)
        documents.extend(header)
        documents.add("body: |\n")
        documents.extend(body.out)
        documents.add("...\n")
        signature = function.signature or _shown_signature(function, body.out.text)
        subprogram = metadata.subprograms.get(function.name, "")
        needs.append(
            IrNeeds(quoted(function.name), body.mentions, signature, function.definition, subprogram)
        )
        if not function.definition:
            lost = "" if function.signature else ", without its attributes"
            made_up[f"the IR of `{function.name}` is a stand-in that only defines names{lost}"] = None
        made_up |= body.made_up
    made_up["`frameInfo`, `machineFunctionInfo` and the kinds of slots hold only what the code shows"] = None
    mir = MappedText()
    mir.add(f"{preamble}--- |\n" + "".join(f"  {line}\n" for line in module_lines(needs, module, metadata)))
    mir.add("...\n")
    mir.extend(documents)
    return Translation(mir, list(made_up))


def header_and_body(
    function: ListedFunction, metadata: MadeUpMetadata | None, *, is_tidy: bool
) -> tuple[MappedText, BodyWriter]:
    """The header lacks `name:` and `body:`."""
    body = BodyWriter(function.name, function.target, metadata, is_tidy=is_tidy)
    body.write(function.listing.blocks)
    header = HeaderWriter(function.listing, function.target, function.history, body)
    header.write(is_tidy=is_tidy)
    return header.out, body


def _shown_signature(function: ListedFunction, body: str) -> Signature:
    has_scopes = any(word in body for word in ("ehfunclet-entry", "CATCHRET", "CLEANUPRET"))
    personality = "__CxxFrameHandler3" if has_scopes else "__gxx_personality_v0" * ("landing-pad" in body)
    return Signature(Listings.of(function.target).convention(body), "", personality)
