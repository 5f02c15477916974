"""LangChain transformers. They need the extra `langchain`."""

import asyncio
import hashlib
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

try:
    from langchain_core.documents import BaseDocumentTransformer, Document
    from langchain_neo4j.graphs.graph_document import GraphDocument, Node, Relationship
except ImportError as error:
    raise ImportError(
        "bridgegraph.langchain needs: pip install 'bridgegraph[langchain]'"
    ) from error

from bridgegraph import Chunk, Resolution, Resolver
from bridgegraph._adapting import Resolved, Text, opened, resolved
from bridgegraph._graphs import Identities, PlainNode, plain_graph

__all__ = ["BridgingChunker", "BridgingGraphTransformer"]
# A Document of LangChain's writer has no batch.
_STORED_BY_US = (
    "UNWIND $ids AS wanted MATCH (d:Document {id: wanted}) WHERE d.batch IS NOT NULL "
    "RETURN d.id AS id"
)


def _digest(document: Document) -> str:
    return hashlib.sha256(document.page_content.encode(errors="surrogatepass")).hexdigest()[:16]


def _id(document: Document) -> str:
    """Not `metadata["id"]`, which LangChain's splitters copy to every piece of a document."""
    return document.id or _digest(document)


def _given_id(document: Document) -> Any:
    """The id under which LangChain's writer knows it, if it has one."""
    return document.metadata.get("id")


def _resolved(documents: Sequence[Document], resolver: Resolver) -> list[Resolved]:
    texts = [
        Text(f"The document {_given_id(document) or _id(document)!r}", document.page_content)
        for document in documents
    ]
    return resolved(texts, resolver)


class BridgingChunker(BaseDocumentTransformer):
    """Cuts documents into passages that say in brackets what they leave unsaid.

    `options` are those of `Resolver`, for use without a `resolver`.
    """

    def __init__(
        self, resolver: Resolver | None = None, *, chunk_size: int = 1000, **options: Any
    ) -> None:
        self.resolver, self.chunk_size, self.options = resolver, chunk_size, options

    def transform_documents(self, documents: Sequence[Document], **_: Any) -> list[Document]:
        with opened(self.resolver, self.options) as resolver:
            results = _resolved(documents, resolver)
        least = self.options.get("min_confidence")
        return [
            _passage(document, number, chunk)
            for document, result in zip(documents, results, strict=True)
            for number, chunk in enumerate(result.resolution.chunks(self.chunk_size, least))
        ]


def _passage(parent: Document, number: int, chunk: Chunk) -> Document:
    id_, parent_id = f"{_id(parent)}#c{number}", _given_id(parent) or _id(parent)
    # Plain values, which every vector store takes.
    metadata = {
        # The writer merges on this, so it may not be the parent's, nor that of an equal text.
        "id": id_ if parent_id == _id(parent) else f"{parent_id}#{id_}",
        "parent_id": parent.metadata.get("parent_id", parent_id),
        "start_index": chunk.start,
        "end_index": chunk.end,
        "original": chunk.text,
        "entities": "; ".join(entity["name"] for entity in chunk.entities),
    }
    return Document(chunk.enriched, id=id_, metadata=parent.metadata | metadata)


class BridgingGraphTransformer:
    """As `LLMGraphTransformer`, with no LLM: the result goes to `add_graph_documents`.

    A named thing's node is its identity, among all documents that this object has converted. The
    id of any other node holds its document's, and with `identities=False` that of every node does.
    """

    def __init__(
        self, resolver: Resolver | None = None, *, identities: bool = True, **options: Any
    ) -> None:
        self.resolver, self.options = resolver, options
        self._identities = Identities() if identities else None

    def convert_to_graph_documents(
        self, documents: Sequence[Document], config: object = None
    ) -> list[GraphDocument]:
        with opened(self.resolver, self.options) as resolver:
            results = _resolved(documents, resolver)
            sources = _sources(documents, resolver)
        identities = self._identities.of(results) if self._identities else [{} for _ in results]
        return list(map(_graph, sources, (result.resolution for result in results), identities))

    async def aconvert_to_graph_documents(
        self, documents: Sequence[Document], config: object = None
    ) -> list[GraphDocument]:
        return await asyncio.to_thread(self.convert_to_graph_documents, documents)


def _sources(documents: Sequence[Document], resolver: Resolver) -> list[Document]:
    """The documents, with another id where the writer would overwrite a different `Document`."""
    texts = defaultdict(set)
    for document in filter(_given_id, documents):
        texts[str(_given_id(document))].add(document.page_content)
    taken = {id_ for id_, contents in texts.items() if len(contents) > 1}
    if texts:
        taken |= {row["id"] for row in resolver.graph.query(_STORED_BY_US, {"ids": list(texts)})}

    def renamed(document: Document) -> Document:
        given = _given_id(document)
        ids = {"id": f"{given}#{_digest(document)}"}
        return document.model_copy(
            update={"metadata": {"parent_id": given} | document.metadata | ids}
        )

    return [
        renamed(document) if str(_given_id(document)) in taken else document
        for document in documents
    ]


def _graph(source: Document, result: Resolution, identities: dict[str, PlainNode]) -> GraphDocument:
    plain_nodes, plain_edges = plain_graph(result, f"{_id(source)}#", identities)
    nodes = {n.id: Node(id=n.id, type=n.label, properties=n.properties) for n in plain_nodes}
    edges = [
        Relationship(
            source=nodes[edge.source],
            target=nodes[edge.target],
            type=edge.type,
            properties=edge.properties,
        )
        for edge in plain_edges
    ]
    return GraphDocument(nodes=list(nodes.values()), relationships=edges, source=source)
